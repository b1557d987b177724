//! Tests that drive the real binary, one module for each area.

mod copies;
mod detect;
mod fetch;
mod gate;
mod input;
mod pack;
mod packages;
mod reports;
mod sandbox;
mod shipped;
