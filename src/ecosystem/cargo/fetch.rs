//! Where Cargo gets a crate from, and with which token.

use crate::ecosystem::prelude::*;

pub static FETCHING: Fetching = Fetching {
    links,
    access,
    project_route: Some([super::SETTINGS[0], "proxy", "cainfo"]),
    ..Fetching::STATED
};

/// A source may be replaced by one that is replaced in turn.
const MAX_REPLACEMENTS: usize = 8;

/// The user's own settings and credentials.
struct Settings([Node; 2]);

impl Settings {
    fn read() -> Self {
        let home = variable("CARGO_HOME").or_else(|| in_home(".cargo"));
        Self(["config", "credentials"].map(|stem| {
            let mut files = [format!("{stem}.toml"), stem.into()]
                .into_iter()
                .filter_map(|name| Some(home.as_ref()?.child(&name)));
            syntax::readable(syntax::toml(&machine::settings(
                files.find(|file| machine::is_file(file)),
            )))
        }))
    }

    /// A field of a registry's table, which a variable may give too.
    fn of_registry(&self, name: &str, key: &str) -> Option<String> {
        let in_files =
            || self.0.iter().rev().find_map(|it| it.get("registries").get(name).get(key).str());
        text_variable(&format!("CARGO_REGISTRIES_{name}_{key}").to_uppercase().replace('-', "_"))
            .or_else(|| in_files().map(String::from))
    }

    /// The index that stands in for the one in a lockfile.
    fn mirror(&self, locked: &str) -> Option<String> {
        let sources = self.0[0].get("source");
        let is_its = |it: &&syntax::Field| {
            it.value.get("registry").str().is_some_and(|url| {
                locked.trim_end_matches('/').ends_with(url.trim_end_matches('/'))
            })
        };
        let is_named = keys(self.0[0].get("registries"))
            .filter_map(|it| self.of_registry(it, "index"))
            .any(|url| locked.ends_with(&url));
        let default = (!locked.starts_with("sparse+") && !is_named).then_some("crates-io");
        let first = sources.fields().iter().find(is_its).map(|it| it.key.as_str()).or(default);
        let chain =
            std::iter::successors(first, |name| sources.get(name).get("replace-with").str());
        let last = chain.skip(1).take(MAX_REPLACEMENTS).last()?;
        sources
            .get(last)
            .get("registry")
            .str()
            .map(String::from)
            .or_else(|| self.of_registry(last, "index"))
    }
}

fn links(want: &Want, remote: &dyn Remote) -> Result<Vec<Link>, Miss> {
    // A program's list of crates has no addresses.
    let default = Address::new("", Purpose::Index);
    let locked = want.entry.addresses.first().unwrap_or(&default);
    let of_user = want
        .machine
        .once(Settings::read)
        .mirror(&locked.url)
        .filter(|_| want.entry.registries.is_empty());
    let (index, written) = match (&of_user, want.links.last()) {
        (Some(url), _) => (Link::of_user(url.trim_start_matches("sparse+")), url),
        (None, Some(link)) => (link.clone(), &want.entry.registries.last().unwrap_or(locked).url),
        (None, None) => return Err(Miss::Failed("no registry is known for it; set `source.crates-io.replace-with` to a sparse index in ~/.cargo/config.toml".into())),
    };
    let settings = match written.starts_with("sparse+") {
        true => index.below("config.json")?,
        // Git is not run, and the hosts of repositories serve single files too.
        false => Link { url: index.url.trim_end_matches(".git").into(), ..index }
            .below("raw/HEAD/config.json")?,
    };
    let (page, text) = remote.page(&settings)?;
    let settings = syntax::readable(syntax::json(&text));
    let unknown = || {
        Miss::Failed("its index has no `dl` address; replace the source with a sparse mirror in ~/.cargo/config.toml".into())
    };
    let pattern = settings.get("dl").str().ok_or_else(unknown)?;
    let (name, version) = (want.entry.name.as_str(), want.version()?);
    if !name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
        || semver::Version::parse(version).is_err()
    {
        return Err(Miss::Refused("its name or version is not one that a crate can have".into()));
    }
    let prefix = match name.len() {
        ..=2 => name.len().to_string(),
        3 => format!("3/{}", &name[..1]),
        _ => format!("{}/{}", &name[..2], &name[2..4]),
    };
    let checksum = want
        .entry
        .hashes
        .iter()
        .find_map(|it| it.digest.as_ref().ok())
        .map(Digest::hex)
        .unwrap_or_default();
    let markers = [
        ("{crate}", name),
        ("{version}", version),
        ("{prefix}", &prefix),
        ("{lowerprefix}", &prefix.to_lowercase()),
        ("{sha256-checksum}", &checksum),
    ];
    let url = match markers.iter().any(|(marker, _)| pattern.contains(marker)) {
        true => markers
            .iter()
            .fold(pattern.to_owned(), |url, (marker, value)| url.replace(marker, value)),
        false => format!("{}/{name}/{version}/download", pattern.trim_end_matches('/')),
    };
    Ok(vec![page.onward(&url)?])
}

/// A token serves its index's whole host, as the crates lie at another path there.
fn access() -> Access {
    let (settings, mut access) = (Settings::read(), Access::default());
    let variables = std::env::vars_os().filter_map(|(name, _)| {
        Some(name.to_str()?.strip_prefix("CARGO_REGISTRIES_")?.strip_suffix("_INDEX")?.to_owned())
    });
    let names = keys(settings.0[0].get("registries")).map(String::from).chain(variables);
    for (index, token) in names.filter_map(|name| {
        settings.of_registry(&name, "index").zip(settings.of_registry(&name, "token"))
    }) {
        let Some(index) = Address::new(&index, Purpose::Index).parsed() else { continue };
        access
            .credentials
            .extend([(index.origin().ascii_serialization(), token.clone()), (index.into(), token)]);
    }
    let http = |key: &str| {
        text_variable(&format!("CARGO_HTTP_{}", key.to_uppercase())).or(settings.0[0]
            .get("http")
            .get(key)
            .str()
            .map(String::from))
    };
    Access { route: Route::new(http("proxy"), http("cainfo")), ..access }
}
