//! Gradle's version catalog, whose aliases a script uses as `libs.NAME`.

use crate::ecosystem::prelude::*;

pub const FILE: &str = "gradle/libs.versions.toml";

/// The artifacts that each alias stands for. A script writes `-` and `_` in one as `.`.
pub fn read(text: &str) -> HashMap<String, Vec<String>> {
    let (root, spelt) =
        (syntax::readable(syntax::toml(text)), |alias: &str| alias.replace(['-', '_'], "."));
    let libraries = root.get("libraries").fields().iter();
    let mut aliases: HashMap<_, _> =
        libraries.map(|it| (spelt(&it.key), Vec::from_iter(name(&it.value)))).collect();
    for bundle in root.get("bundles").fields() {
        let members =
            bundle.value.strings().filter_map(|it| aliases.get(&spelt(it))?.first().cloned());
        aliases.insert(format!("bundles.{}", spelt(&bundle.key)), members.collect());
    }
    aliases
}

fn name(library: &Node) -> Option<String> {
    let mut written =
        library.str().or(library.get("module").str()).into_iter().flat_map(|it| it.split(':'));
    let group = written.next().or(library.get("group").str())?;
    Some(format!("{group}:{}", written.next().or(library.get("name").str())?))
}
