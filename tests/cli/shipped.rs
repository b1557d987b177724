//! Images and programs. System packages, jars, wheels and bundles are cases in `tests/fixtures/inventory`.

mod images;
mod programs;
