//! A package's .nuspec, the project files of MSBuild, and NuGet's settings.

use crate::detect::manifest::{Manifest, Upstream, extent, field_license};
use crate::ecosystem::prelude::*;

pub fn read(text: &str) -> Manifest {
    let root = syntax::readable(syntax::xml(text));
    let field = |key| root.get("metadata").get(key);
    let mut manifest =
        Manifest::of(field("id").str(), field("version").str(), field("authors").str());
    let repository = field("repository").get("@url").str();
    manifest.upstream =
        Upstream::new(field("authors").str(), repository, field("projectUrl").str());
    let (license, url) = (field("license"), field("licenseUrl"));
    manifest.echoes.extend((!url.is_null()).then(|| extent(url)));
    if license.get("@type").str() == Some("file") {
        manifest.point_to(license.str(), license.line);
    } else if license.str().is_some() {
        manifest.state(license.str().and_then(field_license), extent(license));
    } else {
        manifest.state(url.str().and_then(field_license), extent(url));
    }
    manifest
}

pub fn requests(project: &str) -> Requests {
    let mut requests = Vec::new();
    add_references(&syntax::xml(project)?, "", &mut requests);
    // An imported file of the project's own may have references, and one that is only updated here surely does.
    let shows_some = |line: &str| {
        line.trim_start().starts_with("<PackageReference")
            || line.contains("<Import ") && line.contains(".props") && !line.contains("$(MSBuildE")
    };
    let line = numbered_lines(project).find(|(line, _)| requests.is_empty() && shows_some(line));
    requests.extend(
        line.map(|(_, number)| Request { scope: Scope::Unknown, ..Request::unnamed(number) }),
    );
    Ok(requests)
}

/// MSBuild adds the references in these files to every project below.
pub fn inherited_requests(text: &str) -> Requests {
    let mut requests = Vec::new();
    add_references(&syntax::xml(text)?, "", &mut requests);
    Ok(requests.into_iter().map(|request| Request { is_inherited: true, ..request }).collect())
}

fn add_references(element: &Node, condition: &str, requests: &mut Vec<Request>) {
    for syntax::Field { key, value, .. } in element.fields() {
        let property = |name: &str| value.get(name).str().or(value.get(&format!("@{name}")).str());
        let condition =
            value.get("@Condition").str().unwrap_or(if key == "Choose" { key } else { condition });
        let Some(name) = property("Include").filter(|_| key.ends_with("PackageReference")) else {
            add_references(value, condition, requests);
            continue;
        };
        let is_private = key.starts_with("Global")
            || property("PrivateAssets").is_some_and(|it| it.eq_ignore_ascii_case("all"));
        let scope = if is_private { Scope::Build } else { Scope::Runtime };
        for name in name.split(';').map(|name| if name.contains("$(") { "" } else { name.trim() }) {
            let request =
                Request::new(name, property("Version").unwrap_or_default(), scope, value.line);
            requests.push(Request { condition: condition.into(), ..request });
        }
    }
}

/// The keys and values in one section of a NuGet.Config.
pub fn section<'a>(settings: &'a Node, name: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    settings.get(name).all("add").filter_map(|it| it.get("@key").str().zip(it.get("@value").str()))
}

/// The folder that a NuGet.Config has packages installed in.
pub fn packages_folder(settings: &str) -> Option<String> {
    let settings = syntax::readable(syntax::xml(settings));
    let mut keys = section(&settings, "config");
    keys.find(|(key, _)| key.eq_ignore_ascii_case("globalPackagesFolder"))
        .map(|(_, folder)| folder.into())
}

/// The keys of the sources that may serve a package: those whose pattern for it is the longest.
pub fn mapped_sources<'a>(mapping: &'a Node, name: &str) -> Vec<&'a str> {
    let (name, mut fitting) = (name.to_lowercase(), Vec::new());
    for source in mapping.all("packageSource") {
        for pattern in
            source.all("package").filter_map(|it| it.get("@pattern").str()).map(str::to_lowercase)
        {
            let length =
                pattern.strip_suffix('*').filter(|start| name.starts_with(start)).map(str::len);
            fitting.extend(
                length.or((pattern == name).then_some(usize::MAX)).zip(source.get("@key").str()),
            );
        }
    }
    let longest = fitting.iter().map(|(length, _)| *length).max();
    fitting.into_iter().filter(|(length, _)| Some(*length) == longest).map(|(_, key)| key).collect()
}

/// The file that gives the versions for all the projects below it.
pub fn draws_on(tree: Tree, path: &Location, _: &str) -> Vec<Ground> {
    let central = tree.nearest(path, "Directory.Packages.props");
    central.map(|it| Ground::File(it.path.clone())).into_iter().collect()
}
