//! The licence texts that an operating system keeps once, and that its packages' files only point to.

use std::sync::Arc;

use foldhash::HashMap;

use super::Package;
use crate::db::expr::Expr;
use crate::detect::Kind;
use crate::ecosystem::model::Lock;
use crate::ecosystem::model::system::System;
use crate::store::Location;
use crate::walk::Tree;

#[derive(Debug)]
pub struct CommonText {
    /// From the root of the system, with a leading `/`.
    pub path: String,
    pub license: Option<Expr>,
    pub text: String,
}

/// Gives each of a lock's packages the texts that its legal files point to.
pub fn attach(tree: Tree, lock: &Lock, packages: &mut [Package]) {
    let conventions = lock.ecosystem.conventions();
    let Some(folder) = conventions.common_texts else { return };
    let system = System::of(tree, &lock.path, conventions.bookkeeping);
    let read = |name: &str| {
        let file = tree.file(&system.resolve(&format!("{folder}{name}")))?;
        let text = file.findings.iter().find(|finding| finding.kind == Kind::Text);
        Some(Arc::new(CommonText {
            path: format!("/{folder}{}", file.path.name()),
            license: text.map(|finding| finding.license.clone()),
            text: file.text.clone()?,
        }))
    };
    let pointer = format!("{}/", Location::new(folder).name());
    let mut texts = HashMap::default();
    for Package { legal_files, common_texts, .. } in packages {
        for after in legal_files.iter().flat_map(|file| file.text.split(&pointer).skip(1)) {
            let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || ".-".contains(letter);
            let name = after.split(|letter| !is_in_name(letter)).next().unwrap_or_default();
            let name = name.trim_end_matches('.');
            let text = texts.entry(name.to_owned()).or_insert_with(|| read(name));
            if let Some(text) = text
                && !common_texts.iter().any(|known| known.path == text.path)
            {
                common_texts.push(text.clone());
            }
        }
    }
}
