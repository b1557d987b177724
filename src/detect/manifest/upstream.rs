//! Who makes a package, and where they keep it.

use crate::ecosystem::model::Purpose;
use crate::ecosystem::model::address::Address;
use crate::syntax::Node;

#[derive(Clone, Debug, Default)]
pub struct Upstream {
    /// Their names, without addresses.
    pub authors: Vec<String>,
    pub repository: Option<String>,
    pub homepage: Option<String>,
}

impl Upstream {
    pub fn new<'a>(
        authors: impl IntoIterator<Item = &'a str>,
        repository: Option<&str>,
        homepage: Option<&str>,
    ) -> Self {
        Self {
            authors: authors.into_iter().filter_map(name_alone).map(String::from).collect(),
            repository: repository.and_then(web_address),
            homepage: homepage.and_then(web_address),
        }
    }
}

/// The names in a list of people, each a string or a map with a name.
pub fn people(list: &Node) -> impl Iterator<Item = &str> {
    list.one_or_many().iter().filter_map(|person| person.get("name").str().or(person.str()))
}

/// The repository among links that each have a label, such as "Source code".
pub fn repository_among<'a>(
    links: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Option<&'a str> {
    let is_repository = |label: &str| {
        let label = label.to_lowercase();
        ["source", "repo", "code", "git"].iter().any(|start| label.trim().starts_with(start))
            && !["conduct", "issue", "cover"].iter().any(|word| label.contains(word))
    };
    links.into_iter().find(|(label, _)| is_repository(label)).map(|(_, address)| address)
}

/// `Ada Example` for `"Ada Example" <ada@example.com>`.
pub(super) fn name_alone(person: &str) -> Option<&str> {
    let name = person.split(['<', '(']).next()?.trim().trim_matches('"').trim();
    Some(name).filter(|name| !name.contains('@') && !matches!(*name, "" | "UNKNOWN"))
}

/// An address as a browser takes it, without credentials. Most hosts serve a repository's page where they serve git.
fn web_address(written: &str) -> Option<String> {
    let url = Address::new(written.trim().trim_start_matches("scm:git:"), Purpose::Repository)
        .parsed()?;
    let host = url.host_str().filter(|host| host.contains('.') && !written.contains("${"))?;
    let path = url.path().trim_end_matches('/').trim_end_matches(".git");
    // SBOM validators refuse what a browser would mend.
    if host.contains('_') || path.contains(['[', ']', '|', '^', '\\']) {
        return None;
    }
    match url.scheme() {
        scheme @ ("http" | "https") => {
            let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
            Some(format!("{scheme}://{host}{port}{path}"))
        }
        "git" | "ssh" => Some(format!("https://{host}{path}")),
        _ => None,
    }
}
