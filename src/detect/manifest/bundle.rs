//! The `Bundle-License` header of an OSGi bundle's MANIFEST.MF.

use super::fields::{Style, groups};
use super::{Manifest, is_known, named_license};
use crate::db::expr::Expr;

pub fn manifest(text: &str) -> Manifest {
    let mut manifest = Manifest::default();
    let sections = groups(text, Style::Paragraphs);
    let Some(field) = sections.first().and_then(|main| main.get("Bundle-License")) else {
        return manifest;
    };
    // Lines are folded at 72 bytes, also inside a word.
    let value = field.value.concat();
    let read = |clause: &str| {
        let name = clause.split(';').next()?.trim().trim_matches('"');
        let link = clause.split_once("link=").map(|(_, link)| link.trim_matches(['"', ' ']));
        named_license(Some(name), link)
    };
    // A comma parts the licences of a choice, but may also stand inside a name.
    let sides: Vec<_> = value.split(',').filter_map(read).collect();
    let license = if sides.iter().all(is_known) { Expr::any(sides) } else { read(&value) };
    manifest.state(license, field.lines);
    manifest
}
