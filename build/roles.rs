//! Compiles the names and folders that give a file its role.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::source::{emit, read};

pub fn write() {
    let mut code = String::new();
    for (group, lists) in read::<BTreeMap<String, BTreeMap<String, Vec<String>>>>("roles.yaml") {
        let _ = writeln!(code, "pub mod {group} {{");
        for (name, list) in lists {
            let _ = writeln!(code, "pub static {}: &[&str] = &{list:?};", name.to_uppercase());
        }
        code += "}\n";
    }
    emit("roles.rs", code);
}
