//! A typed view of the licence data that the build compiles into the binary.

pub mod expr;
pub mod facts;
pub mod ids;
pub mod index;
pub mod layout;
pub mod lexicon;
pub mod names;
pub mod roles;
pub mod rules;
mod table;
pub mod token;
pub mod weights;
