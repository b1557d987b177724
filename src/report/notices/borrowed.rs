//! Other people's code among the project's own files, where nothing names a component.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::Kind;
use crate::inventory::Located;
use crate::policy::Audit;
use crate::report::{component, product};
use crate::role::{self, FileRole};

/// The words that do not tell one holder from another.
const FILLERS: &str = "the and inc ltd llc gmbh corp corporation limited contributors authors developers project team";

/// The statements of other holders, or of other licences than the project's, by the licence that the policy took.
pub fn code(audit: &Audit) -> BTreeMap<Expr, Vec<&Located>> {
    let project = Identity::of(audit);
    let mut by_license: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (found, ruling) in component::own_findings(audit) {
        let ships = matches!(
            found.role,
            FileRole::Source | FileRole::Data | FileRole::License | FileRole::Notices
        ) && !audit.development_files.contains(&found.path);
        if ships
            && found.governs()
            && found.finding.copied.is_none()
            && component::vendored_name(found).is_none()
            && !project.owns(found, audit)
        {
            let chosen = ruling.chosen.clone().filter(|_| !found.finding.is_modified());
            by_license
                .entry(chosen.unwrap_or_else(|| product::as_judged(found)))
                .or_default()
                .push(found);
        }
    }
    by_license
}

/// What the project's manifests, its policy and the licence files at its top say about it.
#[derive(Default)]
struct Identity<'a> {
    holders: HashSet<String>,
    licenses: HashSet<&'a str>,
}

impl<'a> Identity<'a> {
    fn of(audit: &'a Audit) -> Self {
        let (project, mut identity) = (&audit.project, Self::default());
        let members = audit.inventory.packages.iter().filter(|package| package.first_party);
        let names = [&project.name, &project.supplier, &audit.author]
            .into_iter()
            .chain(members.map(|it| &it.supplier));
        identity.holders.extend(names.flatten().map(|name| key(name)));
        identity
            .licenses
            .extend(project.license.iter().flat_map(|(it, _)| it.terms()).map(|it| it.text_id()));
        let mut files = HashSet::default();
        for (found, _) in component::own_findings(audit) {
            // A licence file states the project's terms first, and those of bundled code after them.
            if speaks_for_project(found, audit) && files.insert(&found.path) {
                identity.holders.extend(found.finding.holders.iter().take(1).map(|name| key(name)));
                identity
                    .licenses
                    .extend(found.finding.license.terms().iter().map(|it| it.text_id()));
            }
        }
        identity
    }

    fn owns(&self, found: &Located, audit: &Audit) -> bool {
        let (holders, terms) = (&found.finding.holders, found.judged().terms());
        let is_closed = terms.iter().all(|term| {
            term.id == ids::PROPRIETARY
                || holders.is_empty() && ids::UNLISTED_TERMS.contains(&&*term.id)
        });
        match () {
            _ if role::is_of_others(audit.places.absolute(&found.path).in_project()) => false,
            // Closed terms in the project's files are its own, whichever name it goes by there.
            _ if is_closed => true,
            _ if !holders.is_empty() => {
                holders.iter().all(|name| self.holders.contains(&key(name)))
            }
            _ => {
                found.role != FileRole::Notices && self.licenses.is_empty()
                    || terms.iter().any(|term| self.licenses.contains(term.text_id()))
            }
        }
    }
}

fn speaks_for_project(found: &Located, audit: &Audit) -> bool {
    let may_speak = matches!(found.role, FileRole::License | FileRole::Readme | FileRole::Manifest)
        && found.finding.kind != Kind::VendorBlock
        && found.governs();
    may_speak && {
        let place = audit.places.absolute(&found.path);
        let is_at_top = !place.in_project().contains('/');
        is_at_top || found.role == FileRole::Manifest && !role::is_of_others(place.in_project())
    }
}

fn key(holder: &str) -> String {
    let holder = holder.to_lowercase();
    let words = holder.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !FILLERS.split(' ').any(|filler| filler == *word)).collect()
}
