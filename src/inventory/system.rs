//! The licences of an operating system's packages, and the files in which it keeps its records.

use super::contents::Contents;
use super::standing::{self, Standing};
use super::{LegalFile, Located, weigh};
use crate::db::expr::Expr;
use crate::db::facts::{self, Category};
use crate::db::ids;
use crate::detect::{Kind, Subject};
use crate::ecosystem::model::{Lock, PackageCopy};
use crate::role::FileRole;
use crate::store::{Location, LocationBuf};
use crate::walk::File;

const SPOKEN_FOR: &str = "in a file that the distribution's own statement speaks for";

fn is_closed(license: &Expr) -> bool {
    let closed = [Category::SourceAvailable, Category::Restricted, Category::Proprietary];
    license
        .terms()
        .into_iter()
        .any(|term| facts::category_of(term).is_some_and(|it| closed.contains(&it)))
}

/// A distribution has read all of a package's files, and states their terms in its `copyright` file or its
/// database. So any other file counts only where it states closed terms for itself.
pub fn contents(copy: &PackageCopy, files: &[&File]) -> Contents {
    let mut contents = Contents::default();
    let is_statement =
        |file: &File| file.path.name() == "copyright" && file.path.name_above(1) == "doc";
    let has_statement = files.iter().any(|it| is_statement(it));
    let shared = copy.ecosystem.conventions().bookkeeping;
    for file in files.iter().filter(|file| !shared.iter().any(|folder| file.path.contains(folder)))
    {
        let is_text = file.path.name_above(1) == "licenses"
            || !has_statement && FileRole::of_name(&file.path).is_legal();
        if let Some(text) = file.text.clone().filter(|_| is_statement(file) || is_text) {
            contents.legal_files.push(LegalFile {
                path: file.path.clone(),
                is_notice: false,
                text,
            });
        }
        let role = if is_statement(file) {
            FileRole::Notices
        } else {
            FileRole::in_dependency(file.path.name())
        };
        let has_fields = file.findings.iter().any(|it| it.kind == Kind::Manifest);
        contents.evidence.extend(Located::all_in(file, role).map(|found| {
            let finding = &found.finding;
            let standing = match standing::in_dependency(role, finding, false) {
                _ if is_statement(file) => in_statement(&found, has_fields),
                weighed
                    if is_closed(&finding.license)
                        && (!standing::is_remark(finding) || role == FileRole::License) =>
                {
                    weighed
                }
                // A package that does not come from the distribution may have only a licence file.
                weighed
                    if role == FileRole::License && !has_statement && copy.license.is_none() =>
                {
                    weighed
                }
                _ => Standing::Aside(SPOKEN_FOR),
            };
            Located { standing, ..found }
        }));
    }
    weigh::doubt_changes_in_collections(&mut contents.evidence);
    contents
}

/// Where the file has fields, the texts and remarks below them only spell those out.
fn in_statement(found: &Located, has_fields: bool) -> Standing {
    let finding = &found.finding;
    match finding.kind {
        Kind::Manifest
            if finding
                .annotated
                .as_ref()
                .is_some_and(|it| it.globs.iter().all(|it| it.starts_with("debian/"))) =>
        {
            Standing::Aside("for the files that build the package")
        }
        Kind::Manifest => Standing::Governs,
        _ if finding.subject == Subject::Elsewhere => {
            Standing::Aside("in a remark about another work")
        }
        _ if has_fields && !is_closed(&finding.license) => {
            Standing::Aside("below the field that names its licence")
        }
        _ if finding.license.names(ids::UNKNOWN) && finding.only_grants() => {
            Standing::Aside("in a grant that limits nothing")
        }
        _ => Standing::Governs,
    }
}

/// The folders in which the systems of these locks keep their records and shared licence texts.
pub fn bookkeeping(locks: &[Lock]) -> Vec<LocationBuf> {
    let mut folders = Vec::new();
    for lock in locks {
        let listed = lock.ecosystem.conventions().bookkeeping;
        let is_root =
            |root: &&Location| listed.iter().any(|it| lock.path[root.len()..].starts_with(it));
        folders.extend(
            lock.path
                .ancestors()
                .filter(is_root)
                .last()
                .iter()
                .flat_map(|root| listed.iter().map(|it| root.child(it))),
        );
    }
    folders.sort();
    folders.dedup();
    folders
}
