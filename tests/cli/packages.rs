//! Lockfiles, installed copies, caches and provenance.

mod caches;
mod coverage;
mod fixtures;
mod formats;
mod licenses;
mod provenance;
