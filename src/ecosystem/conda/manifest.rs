//! environment.yml, pixi's manifest, and a package's own description.

use super::package;
use crate::detect::manifest::{Manifest, extent};
use crate::ecosystem::prelude::*;
use crate::ecosystem::pypi;

/// What a manifest asks each registry for.
#[derive(Default)]
pub struct Wanted {
    pub conda: Vec<Request>,
    pub pypi: Vec<Request>,
}

impl Wanted {
    pub fn all(self) -> Vec<Request> {
        self.conda.into_iter().chain(self.pypi).collect()
    }
}

/// A record in `conda-meta`, or `info/index.json`.
pub fn package(text: &str) -> Manifest {
    let root = syntax::readable(syntax::json(text));
    if root.get("build").is_null() {
        return Manifest::default();
    }
    let mut manifest = Manifest::of(root.get("name").str(), root.get("version").str(), None);
    let license = root.get("license");
    manifest.state(license.str().and_then(package::license), extent(license));
    manifest.echoes.extend(Some(root.get("license_family")).filter(|it| !it.is_null()).map(extent));
    manifest
}

/// Other tools have files of this name too, and some are templates.
pub fn environment_requests(text: &str) -> Requests {
    if !text.contains("dependencies") {
        return Ok(Vec::new());
    }
    Ok(syntax::yaml(text)?.iter().flat_map(|root| environment(root, text).all()).collect())
}

pub fn requests_if_conda(text: &str) -> Requests {
    let has_key = |key| text.lines().any(|line| line.starts_with(key));
    environment_requests(if has_key("dependencies:") { text } else { "" })
}

pub fn environment(root: &Node, text: &str) -> Wanted {
    let scope = root.get("category").str().map_or(Scope::Runtime, pypi::group_scope);
    let selector = |(line, number): (&str, u32)| {
        let comment = line.split_once('#')?.1.trim();
        comment.starts_with('[').then(|| (number, comment.to_owned()))
    };
    let selectors: HashMap<_, _> = numbered_lines(text).filter_map(selector).collect();
    let selected = |request: Request| match selectors.get(&request.line) {
        Some(selector) => Request { condition: selector.clone(), ..request },
        None => request,
    };
    let from_pip = |item: &Node| {
        let spec = item.str()?;
        // An option names a file that is audited by itself, an index or a folder.
        let is_local = spec.starts_with(['-', '.', '/']) && !spec.contains("git+");
        let unnamed = Request { scope, ..Request::unnamed(item.line) };
        (!is_local).then(|| pypi::request(spec, scope, item.line).unwrap_or(unnamed))
    };
    let items = root.get("dependencies").items();
    let conda = items.iter().filter_map(|item| package::request(item.str()?, scope, item.line));
    let pip = items.iter().flat_map(|item| item.get("pip").items()).filter_map(from_pip);
    Wanted { conda: conda.map(selected).collect(), pypi: pip.map(selected).collect() }
}

/// `root` is pixi.toml, or the table `tool.pixi`.
pub fn pixi(root: &Node) -> Wanted {
    let environments = root.get("environments").children();
    let used: HashSet<_> =
        environments.flat_map(|it| it.strings().chain(it.get("features").strings())).collect();
    // A feature that no environment has is not locked.
    let features = root.get("feature").fields().iter().filter(|it| used.contains(it.key.as_str()));
    let features = features.map(|it| (&it.value, pypi::group_scope(&it.key)));
    let mut wanted = Wanted::default();
    for (feature, scope) in [(root, Scope::Runtime)].into_iter().chain(features) {
        let targets = feature.get("target").fields().iter().map(|it| (&it.value, it.key.as_str()));
        for (table, platform) in [(feature, "")].into_iter().chain(targets) {
            let asked = |key| {
                let requests = requests_in(table.get(key), scope);
                let requests = requests.filter(|request| !request.name.starts_with("__"));
                requests.map(|request| Request { condition: platform.into(), ..request })
            };
            wanted.conda.extend(
                ["dependencies", "host-dependencies", "build-dependencies"]
                    .into_iter()
                    .flat_map(asked),
            );
            wanted.pypi.extend(asked("pypi-dependencies"));
        }
    }
    wanted
}

/// A fault in the file is reported for Python already.
pub fn pyproject_requests(text: &str) -> Requests {
    let root = syntax::readable(syntax::toml(if text.contains("pixi") { text } else { "" }));
    Ok(pixi(root.get("tool").get("pixi")).all())
}

/// What `project` in a pyproject.toml adds. Extras and groups are locked only where an environment has them.
pub fn python_project(root: &Node) -> Vec<Request> {
    let firm: HashSet<_> =
        root.get("project").get("dependencies").items().iter().map(|it| it.line).collect();
    let loosened = |request: Request| match firm.contains(&request.line) {
        true => request,
        false => Request { condition: "an environment has its group".into(), ..request },
    };
    pypi::project_requests(root).into_iter().map(loosened).collect()
}
