//! Where Bundler gets a gem from, and with which credentials.

use super::installed::gem_file;
use crate::ecosystem::prelude::*;

pub static FETCHING: Fetching = Fetching { links, access, ..Fetching::STATED };

/// The user's own settings, by their keys without `BUNDLE_`. A variable wins over the file.
struct Settings(HashMap<String, String>);

impl Settings {
    fn read() -> Self {
        let file = variable("BUNDLE_USER_CONFIG")
            .or_else(|| Some(variable("BUNDLE_USER_HOME")?.child("config")));
        let documents =
            syntax::readable_yaml(&machine::settings(file.or_else(|| in_home(super::SETTINGS))));
        let in_file = documents
            .iter()
            .flat_map(Node::fields)
            .filter_map(|it| Some((it.key.clone(), it.value.str()?.into())));
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        Self(
            in_file
                .chain(variables)
                .filter_map(|(key, value)| Some((key.strip_prefix("BUNDLE_")?.into(), value)))
                .collect(),
        )
    }
}

/// A key spells a dot as `__`, and a dash as `___`.
fn address_in(key: &str) -> String {
    key.replace("___", "-").replace("__", ".").to_lowercase()
}

fn links(want: &Want, _: &dyn Remote) -> Result<Vec<Link>, Miss> {
    let settings = want.machine.once(Settings::read);
    let mirror = |remote: &Link| {
        let mirrors = settings
            .0
            .iter()
            .filter_map(|(key, url)| Some((address_in(key.strip_prefix("MIRROR__")?), url)));
        let host = remote.statement.as_ref().and_then(|it| it.address.host());
        let fitting = mirrors.filter(|(of, _)| {
            of == "all"
                || of.trim_end_matches('/') == remote.url.trim_end_matches('/')
                || host.as_ref() == Some(of)
        });
        fitting.min().map(|(_, url)| Link::of_user(url))
    };
    // The project's own mirrors follow the lockfile's remotes.
    let (remotes, of_project) =
        want.links.split_at(want.links.len().saturating_sub(want.entry.registries.len()));
    let places = if of_project.is_empty() {
        remotes.iter().map(|it| mirror(it).unwrap_or(it.clone())).collect()
    } else {
        of_project.to_vec()
    };
    places.iter().map(|it| it.below(&format!("gems/{}", gem_file(want.entry)))).collect()
}

fn access() -> Access {
    let mut access = Access::default();
    for (key, value) in Settings::read().0 {
        let (place, (user, password)) =
            (address_in(&key), value.split_once(':').unwrap_or((&value, "")));
        if key.starts_with("MIRROR__") {
            access.add_url(&value);
        } else if place.contains('.')
            && !["build.", "local.", "gem."].iter().any(|it| place.starts_with(it))
        {
            let prefix = if place.contains("://") { place } else { format!("//{place}") };
            access.credentials.push((
                prefix,
                Access::basic(&address::decoded(user), &address::decoded(password)),
            ));
        }
    }
    access
}
