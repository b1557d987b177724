//! Which addresses may be contacted, and which get the user's credentials.

use std::sync::LazyLock;

use url::Url;

use crate::ecosystem::model::fetching::{Access, Link, Miss};
use crate::ecosystem::model::{Address, Purpose, address};
use crate::policy::Policy;
use crate::rule::Rule;
use crate::store::machine;

static NETRC: LazyLock<netrc::Netrc> = LazyLock::new(|| {
    let file = machine::variable("NETRC")
        .or_else(|| machine::in_home(if cfg!(windows) { "_netrc" } else { ".netrc" }));
    machine::settings(file).parse().unwrap_or_default()
});

/// All that is ever shown of an address, as a token may stand anywhere after the host.
pub fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

pub fn is_listed(address: &Address, policy: &Policy) -> bool {
    policy.registries.iter().flatten().any(|registry| address.is_within(registry))
}

/// The address to send the request to, without a user or a password.
pub fn admit(link: &Link, policy: &Policy) -> Result<Url, Miss> {
    let url = Url::parse(&link.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or(Miss::Failed(
        "its address is neither http nor https; fetch it with its own client".into(),
    ))?;
    let _ = (url.set_username(""), url.set_password(None));
    let asked = Address::new(url.as_str(), Purpose::Download);
    let has_list = policy.registries.is_some();
    let (judged, is_trusted) = match (&link.referrer, &link.statement) {
        (None, None) => return Ok(url),
        (Some(referrer), _) if Url::parse(referrer).is_ok_and(|it| it.origin() == url.origin()) => {
            return Ok(url);
        }
        (None, Some(stated)) => (&stated.address, stated.is_usual && !has_list),
        // A registry chooses where its files lie. But where a lockfile chose the whole address, it may
        // have picked one that redirects anywhere.
        (Some(_), stated) => (
            &asked,
            !has_list || stated.as_ref().is_none_or(|it| it.address.purpose == Purpose::Index),
        ),
    };
    let is_plain = url.scheme() == "http" || matches!(judged.protocol().as_str(), "git" | "ftp");
    let faults = [(is_plain, Rule::SourceInsecure), (!is_trusted, Rule::SourceUntrusted)];
    let fault = faults.into_iter().find(|&(holds, rule)| holds && policy.severity(rule).is_some());
    match fault.filter(|_| !is_listed(judged, policy)) {
        None => Ok(url),
        Some((_, rule)) => Err(Miss::Refused(format!(
            "{} was not contacted, as the policy reports it as {}; if you trust it, list it in integrity.registries",
            origin(&url),
            rule.name()
        ))),
    }
}

/// The `Authorization` header that the user's own settings give for an address. The longest prefix wins.
pub fn credentials(url: &Url, access: &Access) -> Option<String> {
    let length = |prefix: &str| {
        let prefix = Url::parse(&if prefix.starts_with("//") {
            format!("{}:{prefix}", url.scheme())
        } else {
            prefix.into()
        })
        .ok()?;
        let (path, folder) = (address::decoded(url.path()), address::decoded(prefix.path()));
        let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
        (prefix.origin() == url.origin() && (rest.is_empty() || rest.starts_with('/')))
            .then_some(folder.len())
    };
    let fitting =
        access.credentials.iter().filter_map(|(prefix, header)| Some((length(prefix)?, header)));
    fitting.max_by_key(|(length, _)| *length).map(|(_, header)| header.clone()).or_else(|| {
        // The entry called `default` names no host, so it is never sent.
        let host = url.host_str().filter(|&host| access.uses_netrc && host != "default")?;
        let with_port = url.port().and_then(|port| NETRC.hosts.get(&format!("{host}:{port}")));
        with_port.or(NETRC.hosts.get(host)).map(|it| Access::basic(&it.login, &it.password))
    })
}
