//! The jars in the tree, nested and shaded ones too.

use std::sync::LazyLock;

use regex::Regex;

use super::reactor::Reactor;
use super::repository::{Coordinates, Repository};
use super::{BUILD_SCRIPTS, Maven};
use crate::ecosystem::prelude::*;
use crate::role::FileRole;

pub const PROPERTIES: &str = "META-INF/maven/*/*/pom.properties";
pub const MANIFEST: &str = "META-INF/MANIFEST.MF";

const EXTENSIONS: [&str; 6] = ["jar", "war", "ear", "aar", "hpi", "jpi"];
/// A jar with one of these is the application itself, and its libraries are the packages.
const OWN_CLASSES: [&str; 2] = ["BOOT-INF/", "WEB-INF/"];

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?)-(\d[\w.+]*(?:-.+)?)\.\w+$").expect("the pattern is valid")
});

fn described(tree: Tree, file: &File) -> Option<Coordinates> {
    let text = tree.text(&file.path).filter(|_| known_file::matches(PROPERTIES, &file.path))?;
    let [group, artifact, version] = ["groupId", "artifactId", "version"]
        .map(|key| machine::value_of(text, key).map(String::from));
    Some(Coordinates { group: group?, artifact: artifact?, version: version? })
}

/// The project's own build has made it.
fn is_output(tree: Tree, jar: &Location) -> bool {
    let has = |levels, names: &[&str]| {
        jar.ancestors()
            .nth(levels)
            .is_some_and(|it| names.iter().any(|name| tree.has(&it.child(name))))
    };
    jar.name_above(0) == "target" && has(1, &["pom.xml"])
        || jar.folder().ends_with("build/libs/") && has(2, &BUILD_SCRIPTS)
}

/// The jar's own copy, and one for each further artifact whose classes are shaded into it.
pub fn copies(tree: Tree, file: &File) -> Vec<PackageCopy> {
    let Some((jar, _)) = file
        .text
        .as_ref()
        .and_then(|_| file.path.archive())
        .filter(|(jar, _)| EXTENSIONS.contains(&jar.extension()))
    else {
        return Vec::new();
    };
    let top = jar.members();
    let is_telling = |it: &File| {
        known_file::matches(MANIFEST, &it.path) || known_file::matches(PROPERTIES, &it.path)
    };
    let records = tree.under(&top.child("META-INF/"));
    if !is_telling(file)
        || records.iter().find(|it| is_telling(it)).is_none_or(|first| first.path != file.path)
    {
        return Vec::new();
    }
    let mut inside: Vec<_> =
        records.iter().filter_map(|it| Some((described(tree, it)?, it.path.folder()))).collect();
    let manifest = tree.text(&top.child(MANIFEST)).unwrap_or_default();
    let header = |keys: &[&str]| {
        keys.iter().find_map(|key| machine::value_of(manifest, key)?.split(';').next())
    };
    // Of several, the jar is the one that it is named for.
    let named =
        inside.iter().enumerate().filter(|(_, (it, _))| jar.name().starts_with(&it.artifact));
    let is_program = header(&["Main-Class"]).is_some() && inside.len() > 1;
    let own = named.max_by_key(|(_, (it, _))| it.artifact.len()).map(|(at, _)| at).or((inside
        .len()
        == 1
        && !FILE_NAME.is_match(jar.name()))
    .then_some(0));
    let own = own.map(|at| inside.remove(at).0).map(|it| (it.name(), it.version)).or_else(|| {
        let stated = || {
            header(&["Implementation-Title", "Bundle-SymbolicName"])
                .zip(header(&["Implementation-Version", "Bundle-Version"]))
        };
        let (artifact, version) =
            FILE_NAME.captures(jar.name()).map(|it| it.extract().1.into()).or_else(stated)?;
        Some((
            header(&["Implementation-Vendor-Id"])
                .map_or(artifact.into(), |group| format!("{group}:{artifact}")),
            version.into(),
        ))
    });
    let is_application = is_output(tree, jar)
        || tree.roots.all().any(|root| **root == *jar) && (is_program || !inside.is_empty())
        || OWN_CLASSES.iter().any(|it| !tree.under(&top.child(it)).is_empty());
    let is_in_jar = jar.archive().is_some_and(|(outer, _)| EXTENSIONS.contains(&outer.extension()));
    let copy = |root: &Location, name: &str, version: Option<&str>| PackageCopy {
        is_named_by_place: true,
        stands_alone: true,
        scope: if is_in_jar || root != &*top { Scope::Runtime } else { Scope::Unknown },
        ..PackageCopy::at(&Maven, root).called(name, version)
    };
    // A build tool's wrapper, a test's sample and a part of another jar are no libraries of the project.
    let is_library = !jar.ends_with("-wrapper.jar")
        && (!is_in_jar || matches!(jar.name_above(0), "lib" | "libs"))
        && FileRole::in_dependency(tree.roots.within(jar)) != FileRole::TestData;
    let unversioned = || Some((jar.name().rsplit_once('.').filter(|_| is_library)?.0.into(), None));
    let own = own.map(|(name, version)| (name, Some(version))).or_else(unversioned);
    let own = own.filter(|_| !is_application).map(|(name, version)| PackageCopy {
        archive: Some(jar.to_owned()),
        ..copy(&top, &name, version.as_deref())
    });
    own.into_iter()
        .chain(inside.iter().map(|(it, folder)| copy(folder, &it.name(), Some(&it.version))))
        .collect()
}

/// A jar that Gradle built does not say its group, and a POM in a jar may leave its licence to its parent.
pub fn identify(copy: &mut PackageCopy, machine: &Machine) {
    let (Some(name), Some(version), repository) =
        (&copy.name, &copy.version, machine.once(Repository::locate))
    else {
        return;
    };
    let (group, artifact) = name.split_once(':').unwrap_or(("", name));
    let stated =
        Coordinates { group: group.into(), artifact: artifact.into(), version: version.clone() };
    let by_file = || repository.release_of(copy.archive.as_ref()?.name());
    let Some(release) = repository.pom(&stated).map(|_| stated).or_else(by_file) else { return };
    copy.license = Reactor::default()
        .modeller(&repository, None)
        .find(&release)
        .and_then(|it| it.license.clone());
    (copy.name, copy.version) = (Some(release.name()), Some(release.version));
}
