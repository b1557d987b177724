//! Lockfiles, installed copies, caches and provenance.

mod caches;
mod cases;
mod components;
mod coverage;
pub mod fixtures;
mod formats;
mod forms;
mod licenses;
mod narrowing;
mod provenance;
