//! Lockfiles, package licences and provenance.
