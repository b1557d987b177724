//! An offline licence and provenance auditor.
//!
//! Data flows one way: `walk` reads text and hands it to `detect`, `inventory` turns the result into
//! packages, `policy` judges them and `report` prints the outcome.
//!
//! The stable interfaces are the command line and its JSON. [`run`] is the whole public library.

mod audit;
mod cli;
mod db;
mod detect;
mod digest;
mod ecosystem;
#[cfg(fuzzing)]
pub mod fuzzing;
mod inventory;
mod parallel;
mod policy;
mod report;
mod role;
mod rule;
mod syntax;
mod walk;

pub use cli::run;
