//! The registries that a project's settings name, for the lockfiles that record no address.

use super::{BERRY, BUN, PNPM, YARN};
use crate::ecosystem::prelude::*;

/// The registry for each scope such as `@acme`. That for all other packages has an empty key.
pub type Registries = HashMap<String, String>;

pub fn apply(source: &LockSource, lock: &mut Lock) {
    let registries = of_project(lock, |name| {
        // Only yarn 1 reads the .npmrc of a folder above the project.
        let file = if name == ".npmrc" && !lock.is(&YARN) {
            source.beside(name)
        } else {
            source.nearest(name)
        };
        file.map(|(_, text)| text.into()).unwrap_or_default()
    });
    lock.set_registries(|entry| {
        let scope = entry.name.split_once('/').map_or("", |(scope, _)| scope);
        let registry = registries.get(scope).or(registries.get(""));
        registry.map(String::as_str).filter(|url| entry.addresses.is_empty() && url.contains("://"))
    });
}

/// `text` gives that of a settings file, by its name.
pub fn of_project(lock: &Lock, text: impl Fn(&'static str) -> String) -> Registries {
    let mut registries = Registries::default();
    if !lock.is(&BERRY) {
        add_lines(&mut registries, &text(".npmrc"));
    }
    add_client(&mut registries, lock, text);
    registries
}

/// Each client's own file wins over .npmrc.
pub fn add_client(registries: &mut Registries, lock: &Lock, text: impl Fn(&'static str) -> String) {
    if lock.is(&BERRY) {
        for settings in syntax::readable_yaml(&text(".yarnrc.yml")) {
            add_table(registries, &settings, "npmRegistryServer", "npmScopes");
        }
    } else if lock.is(&YARN) {
        add_lines(registries, &text(".yarnrc"));
    } else if lock.is(&BUN) {
        let settings = syntax::readable(syntax::toml(&text("bunfig.toml")));
        add_table(registries, settings.get("install"), "registry", "scopes");
    } else if lock.is(&PNPM) {
        for settings in syntax::readable_yaml(&text("pnpm-workspace.yaml")) {
            add_table(registries, &settings, "registry", "registries");
        }
    }
}

/// `registry=URL` and `@scope:registry=URL`, or the same with a space and quotes.
pub fn add_lines(registries: &mut Registries, text: &str) {
    for (key, url) in text.lines().filter_map(|line| line.trim().split_once(['=', ' ', '\t'])) {
        if let Some(scope) = unquoted(key).strip_suffix("registry") {
            let url = url.trim_start_matches(['=', ' ', '\t']).split([' ', '\t']).next();
            registries.insert(
                scope.trim_end_matches(':').into(),
                unquoted(url.unwrap_or_default()).into(),
            );
        }
    }
}

fn add_table(registries: &mut Registries, settings: &Node, for_all: &str, by_scope: &str) {
    let scoped = settings.get(by_scope).fields().iter().map(|scope| match scope.key.as_str() {
        "default" => (String::new(), &scope.value),
        name => (format!("@{}", name.trim_start_matches('@')), &scope.value),
    });
    for (scope, value) in [(String::new(), settings.get(for_all))].into_iter().chain(scoped) {
        let url = value.str().or(value.get("url").str()).or(value.get(for_all).str());
        registries.extend(url.map(|url| (scope, url.into())));
    }
}
