//! vcpkg.json, and the description that vcpkg writes of each port that it installs.

use crate::detect::manifest::{Manifest, extent, field_license};
use crate::ecosystem::prelude::*;

pub const NAME: &str = "vcpkg.json";

pub fn requests(root: &Node) -> Vec<Request> {
    let defaults = root.get("default-features").items().iter().filter_map(name_of);
    let defaults: HashSet<_> = defaults.collect();
    let features = root.get("features").fields().iter().map(|feature| {
        let scope = match feature.key.split('-').any(crate::scope::is_development) {
            _ if defaults.contains(feature.key.as_str()) => Scope::Runtime,
            true => Scope::Dev,
            false => Scope::Optional,
        };
        (&feature.value, scope, feature.key.as_str())
    });
    let mut requests = Vec::new();
    for (table, scope, feature) in [(root, Scope::Runtime, "")].into_iter().chain(features) {
        for item in table.get("dependencies").items() {
            // A feature may ask for another feature of the project itself.
            let Some(name) = name_of(item).filter(|&it| Some(it) != root.get("name").str()) else {
                continue;
            };
            let scope = if item.get("host").is_true() { scope.max(Scope::Build) } else { scope };
            let condition = item.get("platform").str().unwrap_or(feature).into();
            requests.push(Request { condition, ..Request::new(name, "", scope, item.line) });
        }
    }
    requests
}

fn name_of(item: &Node) -> Option<&str> {
    item.str().or(item.get("name").str())
}

/// The port itself, among the packages of vcpkg.spdx.json.
pub fn port_in(description: &Node) -> &Node {
    let mut packages = description.get("packages").items().iter();
    packages.find(|it| it.get("SPDXID").str() == Some("SPDXRef-port")).unwrap_or(Node::absent())
}

pub fn port(text: &str) -> Manifest {
    let root = syntax::readable(syntax::json(text));
    let port = port_in(&root);
    let version = port.get("versionInfo").str().and_then(|it| it.split('#').next());
    let mut manifest = Manifest::of(port.get("name").str(), version, None);
    let license = port.get("licenseConcluded");
    // vcpkg has this name for a licence that no expression describes.
    let stated = license.str().filter(|it| *it != "LicenseRef-vcpkg-null");
    manifest.state(stated.and_then(field_license), extent(license));
    manifest.point_to(Some("copyright"), license.line.max(1));
    let repeated = root.get("packages").items().iter().map(|it| it.get("licenseConcluded"));
    manifest
        .echoes
        .extend(repeated.chain([root.get("dataLicense")]).filter(|it| !it.is_null()).map(extent));
    manifest
}
