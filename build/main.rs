//! Compiles the SPDX texts and `license-db/` into tables that the binary reads in place.

mod facts;
mod ids;
mod source;

fn main() {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-changed=license-db");
    ids::write();
    facts::write();
}
