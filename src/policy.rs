//! Reads a policy and applies it to an inventory.

mod outcome;

pub use outcome::{
    Audit, Changes, Decision, PackageChange, Release, Ruling, Verdict, Violation, Waived,
};
