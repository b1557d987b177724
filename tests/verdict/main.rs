//! Tests of the verdict that the real binary reaches: what it stops, and what it lets pass.

mod cases;
mod decisions;
mod first_release;
mod reuse;
mod roles;
mod sentences;
mod terms;

// These are shared with the `cli` tests, which use more of them.
#[allow(dead_code)]
#[path = "../cli/pack.rs"]
mod pack;
#[allow(dead_code)]
#[path = "../cli/sandbox.rs"]
mod sandbox;
