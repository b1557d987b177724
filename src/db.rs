//! A typed view of the licence data that the build compiles into the binary.

pub mod expr;
pub mod facts;
pub mod ids;
