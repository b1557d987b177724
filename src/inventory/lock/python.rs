//! What the Python lockfiles share: requirement strings, pyproject.toml and the names of release files.

use super::{Entry, Lock, Names, Request, Source, requests_in};
use crate::digest::{Algorithm, Hash};
use crate::inventory::address::{self, Purpose};
use crate::inventory::{Scope, tree};
use crate::syntax::{self, Node};

/// Splits a requirement such as `name[extra] >=1 ; marker` into its name and what follows the extras.
pub fn split_requirement(requirement: &str) -> Option<(&str, &str)> {
    let requirement = requirement.trim();
    let end = requirement.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    let (name, rest) = requirement.split_at(end.unwrap_or(requirement.len()));
    let rest = rest.trim_start();
    let rest = if rest.starts_with('[') { rest.split_once(']')?.1 } else { rest };
    let rest = rest.split(';').next().unwrap_or(rest).trim();
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && (rest.is_empty() || rest.starts_with(['=', '<', '>', '~', '!', '@', '(']));
    is_valid.then_some((name, rest))
}

/// Whether an environment marker tests the system or the interpreter, and not only extras and groups.
pub fn tests_system(marker: Option<&str>) -> bool {
    let variables = ["os_name", "platform", "python_", "implementation_"];
    marker.is_some_and(|marker| variables.iter().any(|variable| marker.contains(variable)))
}

/// The name and version in the name of a wheel or of a source archive.
pub fn parse_file_name(file_name: &str) -> Option<(&str, &str)> {
    if let Some(stem) = file_name.strip_suffix(".whl") {
        let mut parts = stem.split('-');
        return parts.next().zip(parts.next());
    }
    let stem =
        [".tar.gz", ".zip", ".tar.bz2"].iter().find_map(|end| file_name.strip_suffix(end))?;
    stem.rsplit_once('-')
        .filter(|(_, version)| version.starts_with(|first: char| first.is_ascii_digit()))
}

/// Adds one file of a release: its `url`, `path`, `file` or `name`, and its `hash` or `hashes`.
pub fn add_file(entry: &mut Entry, file: &Node) {
    let url = file.get("url").str();
    if let Some(url) = url {
        entry.add_address(url, Purpose::Download);
    }
    let place = ["url", "path", "file", "name"].iter().find_map(|key| file.get(key).str());
    let name = place.map(|place| tree::name_of(place.split(['?', '#']).next().unwrap_or(place)));
    entry.file_names.extend(name.map(|name| address::decoded(name).into_owned()));
    entry.hashes.extend(file.get("hash").str().and_then(Hash::prefixed));
    // A file may have hashes of further algorithms, such as BLAKE2, beside one that licit knows.
    let hashes = file.get("hashes").entries();
    let is_known = |hash: &syntax::Entry| Algorithm::named(&hash.key).is_some();
    for hash in hashes.iter().filter(|hash| is_known(hash) || !hashes.iter().any(is_known)) {
        entry.hashes.extend(Hash::prefixed(&format!(
            "{}:{}",
            hash.key,
            hash.value.str().unwrap_or_default()
        )));
    }
}

/// What a pyproject.toml asks for, in the standard tables and in Poetry's.
pub fn requests(manifest: &Node) -> Vec<Request> {
    fn values(table: &Node) -> impl Iterator<Item = &Node> {
        table.entries().iter().map(|entry| &entry.value)
    }
    let (project, tool) = (manifest.get("project"), manifest.get("tool"));
    let lists = std::iter::once((project.get("dependencies"), Scope::Runtime))
        .chain(values(project.get("optional-dependencies")).map(|list| (list, Scope::Optional)))
        .chain(values(manifest.get("dependency-groups")).map(|list| (list, Scope::Dev)))
        .chain([(tool.get("uv").get("dev-dependencies"), Scope::Dev)]);
    let mut requests = Vec::new();
    for (list, scope) in lists {
        for item in list.items() {
            let Some((name, range)) = item.str().and_then(split_requirement) else { continue };
            requests.push(Request {
                name: name.into(),
                range: range.into(),
                scope,
                line: item.line,
            });
        }
    }
    let poetry = tool.get("poetry");
    let main = poetry.get("dependencies");
    requests.extend(requests_in(main, Scope::Runtime).map(|request| {
        let is_optional = main.get(&request.name).get("optional").is_true();
        Request { scope: if is_optional { Scope::Optional } else { Scope::Runtime }, ..request }
    }));
    let groups = values(poetry.get("group")).map(|group| group.get("dependencies"));
    for table in groups.chain([poetry.get("dev-dependencies")]) {
        requests.extend(requests_in(table, Scope::Dev));
    }
    let own_name = project.get("name").str().or(poetry.get("name").str());
    requests.retain(|request| request.name != "python" && Some(request.name.as_str()) != own_name);
    requests
}

/// The pyproject.toml beside a lockfile, with its path.
pub fn manifest(source: &Source) -> Option<(String, Node)> {
    source
        .beside("pyproject.toml")
        .map(|(path, text)| (path, syntax::readable(syntax::toml(&text))))
}

pub fn link_manifest(lock: &mut Lock, path: &str, manifest: &Node, names: &Names) {
    let tool = manifest.get("tool");
    let project = manifest.get("project");
    for sources in [
        tool.get("uv"),
        tool.get("poetry").get("source"),
        tool.get("poetry").get("dependencies"),
        project.get("dependencies"),
    ] {
        lock.configure_hosts(sources);
    }
    lock.link_requests(path, &requests(manifest), names);
}
