//! The addresses that packages are fetched from.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use crate::store::LocationBuf;

/// The query keys that select a revision. Any other may carry a token.
const PLAIN_QUERY_KEYS: [&str; 5] = ["rev", "ref", "tag", "branch", "subdirectory"];

const GIT_SHORTHANDS: [(&str, &str); 3] =
    [("github:", "github.com"), ("gitlab:", "gitlab.com"), ("bitbucket:", "bitbucket.org")];

/// Hosts are compared only among addresses of one purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// A registry's list of releases.
    Index,
    /// A registry's copy of an archive.
    Download,
    /// A version-control repository.
    Repository,
    /// An archive that is asked for by its address.
    Direct,
}

/// Git's `user@host:path`, where the user may be left out. Some clients put `git+ssh://` before it, and a number there is a port.
static SCP_FORM: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:(?:git\+)?ssh://([^/:\[]+):([^0-9]|[0-9]+[^0-9/])|([^/:@\s]+@[^/:@\s]+|[\w-]+(?:\.[\w-]+)+):([^/]|/[^/]))";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Clone, Debug)]
pub struct Address {
    /// As the lockfile spells it, without credentials.
    pub url: String,
    /// Its whole query. That may hold a token, so only a request may have it.
    pub query: Option<String>,
    pub purpose: Purpose,
    /// Its path is that of another package or version than its entry.
    pub names_another: bool,
}

impl Address {
    pub fn new(url: &str, purpose: Purpose) -> Self {
        let query = url
            .trim()
            .split('#')
            .next()
            .and_then(|it| it.split_once('?'))
            .map(|(_, query)| query.into());
        Self { url: without_credentials(url.trim()), query, purpose, names_another: false }
    }

    /// The protocol, without a prefix such as `git+` or `sparse+`, in lower case.
    pub fn protocol(&self) -> String {
        let scheme = self.url.split_once("://").map_or("", |(scheme, _)| scheme);
        scheme.rsplit('+').next().unwrap_or(scheme).to_ascii_lowercase()
    }

    pub fn parsed(&self) -> Option<Url> {
        let mut shorthands = GIT_SHORTHANDS.iter();
        let spelt = shorthands.find_map(|(prefix, host)| {
            Some(format!("https://{host}/{}", self.url.strip_prefix(prefix)?))
        });
        let spelt = spelt.unwrap_or_else(|| {
            match (SCP_FORM.is_match(&self.url), self.url.split_once("://")) {
                (false, Some((_, rest))) => format!("{}://{rest}", self.protocol()),
                _ => SCP_FORM.replace(&self.url, "ssh://$1$3/$2$4").into(),
            }
        });
        Url::parse(&spelt).ok()
    }

    /// In lower case, with its port unless that is the protocol's own. `None` for a place on disk.
    pub fn host(&self) -> Option<String> {
        match self.parsed() {
            _ if self.protocol() == "file" => None,
            Some(url) => {
                let port = url.port().filter(|&port| (url.scheme(), port) != ("ssh", 22));
                let port = port.map(|port| format!(":{port}")).unwrap_or_default();
                Some(url.host_str()?.to_ascii_lowercase() + &port)
            }
            // An address that does not parse, such as one with a variable in it, still leads somewhere.
            None => Some(authority(self.url.split_once("://")?.1).to_ascii_lowercase()),
        }
    }

    /// Decoded, and without the query and the fragment.
    pub fn path(&self) -> LocationBuf {
        self.parsed().map(|url| decoded(url.path()).into_owned()).unwrap_or_default().into()
    }

    /// Whether it has a `..` in it, so that it does not lead where it seems to.
    pub fn climbs(&self) -> bool {
        let place = decoded(self.url.split(['?', '#']).next().unwrap_or_default());
        place.split(['/', '\\']).any(|part| part == "..")
    }

    /// Whether a host or a URL prefix from a policy covers this address.
    pub fn is_within(&self, allowed: &str) -> bool {
        let spelt =
            if allowed.contains("://") { allowed.into() } else { format!("https://{allowed}") };
        let allowed = Self::new(&spelt, self.purpose);
        let (Some(host), Some(allowed_host)) = (self.host(), allowed.host()) else { return false };
        let any_port = authority(spelt.split_once("://").unwrap_or_default().1)
            .rsplit_once(':')
            .is_none_or(|(_, port)| !is_port(port))
            && host.rsplit_once(':').is_some_and(|(name, _)| name == allowed_host);
        let (path, prefix) = (self.path(), allowed.path());
        let prefix = prefix.trim_matches('/');
        let inside = path.trim_start_matches('/').strip_prefix(prefix).is_some_and(|rest| {
            (rest.is_empty() || rest.starts_with(['/', '@']) || rest == ".git") && !self.climbs()
        });
        (host == allowed_host || any_port) && (prefix.is_empty() || inside)
    }
}

pub fn decoded(text: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy()
}

fn authority(after_scheme: &str) -> &str {
    after_scheme.split(['/', '\\', '?', '#']).next().unwrap_or(after_scheme)
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Drops the user, the password and every query value that could be a token.
/// The `url` crate would respell the rest, and baselines hold a hash of it as it is written.
pub fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.into() };
    let authority = authority(rest);
    // A password may hold an unescaped `/`, which makes its start look like a port that is no number.
    let cut_password = authority.rsplit_once(':').is_some_and(|(_, port)| !is_port(port));
    let user_end = authority.rfind('@').or_else(|| rest.find('@').filter(|_| cut_password));
    let rest = match user_end {
        Some(at) if &rest[..at] != "git" => &rest[at + 1..],
        _ => rest,
    };
    let (rest, fragment) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    let is_plain =
        |pair: &&str| pair.split_once('=').is_some_and(|(key, _)| PLAIN_QUERY_KEYS.contains(&key));
    let query = query.split('&').filter(is_plain).collect::<Vec<_>>().join("&");
    format!("{scheme}://{place}{}{query}{fragment}", if query.is_empty() { "" } else { "?" })
}

pub fn is_git(url: &str) -> bool {
    let repository = url.split('#').next().unwrap_or(url);
    ["git+", "git:", "git@", "ssh:"].iter().any(|prefix| url.starts_with(prefix))
        || GIT_SHORTHANDS.iter().any(|(prefix, _)| url.starts_with(prefix))
        || repository.ends_with(".git")
        || SCP_FORM.is_match(url)
}

pub fn is_commit(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && is_short_commit(text)
}

pub fn is_short_commit(text: &str) -> bool {
    text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The full commit that an address names, wherever its host puts it.
pub fn commit_in(url: &str) -> Option<&str> {
    url.rsplit(['#', '@', '/', '=', '&', '?', '.', ':']).find(|part| is_commit(part))
}

/// The hosts of all the addresses in a text.
pub fn hosts_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|character: char| character.is_whitespace() || "\"'<>=,".contains(character))
        .filter(|word| word.contains(':'))
        .filter_map(|word| Address::new(word, Purpose::Index).host())
}
