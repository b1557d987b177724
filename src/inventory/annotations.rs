//! What REUSE lets a project say about its own files: that a statement is only an example, or is overridden.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::Located;
use super::standing::Standing;
use crate::role;
use crate::store::{Location, LocationBuf};
use crate::walk::Roots;

pub const IGNORED: &str = "between REUSE's ignore markers";
pub const OVERRIDDEN: &str = "in a file that REUSE.toml overrides";

/// The annotations of one REUSE.toml, in its order.
struct Annotations {
    folder: LocationBuf,
    globs: GlobSet,
    /// For each glob, whether its annotation overrides.
    overrides: Vec<bool>,
}

/// Neither counts inside a dependency, which could hide its terms with them.
pub fn apply(findings: &mut [Located], roots: &Roots) {
    let is_own =
        |found: &Located| found.package.is_none() && !role::is_of_others(roots.within(&found.path));
    let annotating = findings.iter().filter(|it| it.finding.annotated.is_some() && is_own(it));
    let annotating: Vec<_> = annotating.filter(|it| it.path.name() == "REUSE.toml").collect();
    let mut files: Vec<_> =
        annotating.chunk_by(|a, b| a.path == b.path).filter_map(compile).collect();
    files.sort_by(|a, b| a.folder.cmp(&b.folder));
    let is_overridden = |path: &Location| {
        let mut above = path
            .ancestors()
            .filter_map(|folder| files.binary_search_by(|file| (*file.folder).cmp(folder)).ok());
        // Of the annotations that match, the last counts.
        above.any(|at| {
            let Annotations { folder, globs, overrides } = &files[at];
            globs.matches(&path[folder.len()..]).last().is_some_and(|&glob| overrides[glob])
        })
    };
    for found in findings {
        let is_overridden =
            !files.is_empty() && found.finding.annotated.is_none() && is_overridden(&found.path);
        if (found.finding.is_ignored || is_overridden) && is_own(found) {
            found.standing = Standing::Aside(if is_overridden { OVERRIDDEN } else { IGNORED });
        }
    }
}

fn compile(file: &[&Located]) -> Option<Annotations> {
    let (mut globs, mut overrides) = (GlobSetBuilder::new(), Vec::new());
    for annotated in file.iter().filter_map(|found| found.finding.annotated.as_ref()) {
        for written in &annotated.globs {
            // Only `*` and `**` are special, and `**` crosses folders wherever it stands.
            let escaped = globset::escape(written).replace("[*]", "*").replace("**.", "**/*.");
            let glob = GlobBuilder::new(&escaped).literal_separator(true).build();
            overrides.extend(glob.map(|glob| globs.add(glob)).map(|_| annotated.overrides));
        }
    }
    let folder = file[0].path.folder().to_owned();
    Some(Annotations { folder, globs: globs.build().ok()?, overrides })
}
