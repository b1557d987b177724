//! The names and folders of `license-db/roles.yaml`.

include!(concat!(env!("OUT_DIR"), "/roles.rs"));
