//! An offline licence and provenance auditor.
//!
//! Data flows one way: `store` gives bytes, `walk` hands their text to `detect`, `inventory` makes packages
//! with the help of each `ecosystem`, `trace` finds copied code, `policy` judges it all and `report` prints the outcome.
//! `fetch` alone uses the network, to fill a cache.
//!
//! The stable interfaces are the command line and its JSON. [`run`] is the whole public library.

mod audit;
mod cli;
mod db;
mod detect;
mod digest;
mod ecosystem;
mod fetch;
#[cfg(fuzzing)]
pub mod fuzzing;
mod inventory;
mod narrowing;
mod parallel;
mod policy;
mod problem;
mod report;
mod role;
mod rule;
mod scope;
mod store;
mod syntax;
mod trace;
mod walk;

pub use cli::run;
