//! The module proxies that Go would ask.

use super::cache::{escaped, setting_text};
use crate::ecosystem::prelude::*;

pub static FETCHING: Fetching =
    Fetching { links, access, quiet: &[("GOTOOLCHAIN", "local")], ..Fetching::STATED };

struct Settings {
    proxies: Option<String>,
    /// The modules whose names no proxy may see.
    private: globset::GlobSet,
}

impl Settings {
    fn read() -> Self {
        let patterns =
            setting_text("GONOPROXY").or_else(|| setting_text("GOPRIVATE")).unwrap_or_default();
        let patterns = patterns
            .split(',')
            .map(|it| it.trim().trim_end_matches('/'))
            .filter(|it| !it.is_empty());
        let globs = patterns.flat_map(|it| [it.into(), format!("{it}/**")]);
        let globs = globs.filter_map(|it: String| {
            globset::GlobBuilder::new(&it).literal_separator(true).build().ok()
        });
        Self {
            proxies: setting_text("GOPROXY"),
            private: globset::GlobSet::new(globs).unwrap_or_default(),
        }
    }
}

fn links(want: &Want, remote: &dyn Remote) -> Result<Vec<Link>, Miss> {
    let settings = want.machine.once(Settings::read);
    if settings.private.is_match(&want.entry.name) {
        return Err(Miss::Failed(
            "GOPRIVATE or GONOPROXY keeps it from every proxy; run `go mod download`".into(),
        ));
    }
    let listed = settings
        .proxies
        .clone()
        .or_else(|| remote.ask(&["go", "env", "GOPROXY"], &[]))
        .unwrap_or_default();
    let proxies =
        listed.split([',', '|']).map(str::trim).take_while(|it| !matches!(*it, "direct" | "off"));
    let path = format!("{}/@v/{}.zip", escaped(&want.entry.name), escaped(want.version()?));
    let link = |url: &str| {
        Link::of_user(&if url.contains("://") { url.into() } else { format!("https://{url}") })
            .below(&path)
    };
    let links = proxies
        .filter(|it| !it.is_empty() && !it.starts_with("file:"))
        .map(link)
        .collect::<Result<Vec<_>, _>>()?;
    Some(links)
        .filter(|it| !it.is_empty())
        .ok_or(Miss::Failed("no module proxy is known; set GOPROXY to one".into()))
}

fn access() -> Access {
    let mut access = Access::with_netrc();
    setting_text("GOPROXY")
        .unwrap_or_default()
        .split([',', '|'])
        .for_each(|url| access.add_url(url));
    access
}
