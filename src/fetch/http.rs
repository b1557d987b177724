//! One request, tried again where that may help.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use foldhash::HashMap;
use ureq::tls::{Certificate, PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};
use url::Url;

use super::Limits;
use super::trust::origin;
use crate::ecosystem::model::fetching::{Miss, Route};
use crate::store::{Draft, Memo};

const CONNECT_TIME: Duration = Duration::from_secs(10);
const SILENCE: Duration = Duration::from_secs(30);
const WHOLE_TIME: Duration = Duration::from_secs(15 * 60);
const ATTEMPTS: u32 = 4;
/// The wait doubles with each attempt.
const FIRST_WAIT: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

static SYSTEM_CERTIFICATES: LazyLock<Vec<Certificate>> = LazyLock::new(|| {
    let found = rustls_native_certs::load_native_certs().certs;
    found.iter().map(|der| Certificate::from_der(der).to_owned()).collect()
});

pub enum Answer {
    /// The body is in the draft.
    Body,
    Redirect(String),
}

/// How one attempt failed.
enum Setback {
    Final(Miss),
    /// With the wait that the server asks for.
    Passing(String, Option<Duration>),
    /// There is no connection, so the host's other files need not be tried either.
    Unreachable(String),
}

pub struct Http<'a> {
    limits: &'a Limits,
    agents: Memo<(Route, bool), Result<Agent, Miss>>,
    unreachable: Mutex<HashMap<String, Miss>>,
}

impl<'a> Http<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Self { limits, agents: Memo::default(), unreachable: Mutex::default() }
    }

    pub fn get(
        &self,
        url: &Url,
        authorization: Option<&str>,
        route: &Route,
        draft: &Draft,
    ) -> Result<Answer, Miss> {
        let is_secure = url.scheme() == "https" || route.proxy.is_some();
        let agent = self.agents.get((route.clone(), is_secure), || self.agent(route, is_secure))?;
        let (server, unreachable) =
            (origin(url), || self.unreachable.lock().unwrap_or_else(PoisonError::into_inner));
        let mut attempt = 0;
        loop {
            if let Some(miss) = unreachable().get(&server) {
                return Err(miss.clone());
            }
            attempt += 1;
            let asked = match self.attempt(&agent, url, authorization, draft) {
                Ok(answer) => return Ok(answer),
                Err(Setback::Final(miss)) => return Err(miss),
                Err(Setback::Passing(cause, wait))
                    if attempt == ATTEMPTS || wait > Some(LONGEST_WAIT) =>
                {
                    return Err(Miss::Failed(format!(
                        "{server} {cause}; run `licit fetch` again later"
                    )));
                }
                Err(Setback::Unreachable(cause)) if attempt == ATTEMPTS => {
                    let miss = format!(
                        "{server} cannot be reached: {cause}; check the network, the proxy and the mirror settings"
                    );
                    return Err(unreachable().entry(server).or_insert(Miss::Failed(miss)).clone());
                }
                Err(Setback::Passing(_, wait)) => wait,
                Err(Setback::Unreachable(_)) => None,
            };
            std::thread::sleep(asked.unwrap_or_default().max(FIRST_WAIT * (1 << (attempt - 1))));
        }
    }

    fn agent(&self, route: &Route, is_secure: bool) -> Result<Agent, Miss> {
        let invalid =
            |_| Miss::Failed("the proxy's address is not valid; check the proxy settings".into());
        let proxy = route.proxy.as_deref().map(Proxy::new).transpose().map_err(invalid)?;
        let further = ureq::tls::parse_pem(route.certificates.as_bytes());
        let further = further.filter_map(|item| {
            if let Ok(PemItem::Certificate(it)) = item { Some(it) } else { None }
        });
        // Reading the system's certificates takes a while.
        let roots: Vec<_> = further
            .chain(if is_secure { SYSTEM_CERTIFICATES.clone() } else { Vec::new() })
            .collect();
        #[expect(deprecated, reason = "the other provider takes minutes longer to build")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::new_with_certs(&roots))
            .unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy)
            .user_agent(concat!("licit/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("identity")
            .http_status_as_error(false)
            // Each redirect is judged before it is followed.
            .max_redirects(0)
            .max_idle_connections(self.limits.requests * 2)
            .max_idle_connections_per_host(self.limits.requests)
            .timeout_resolve(Some(CONNECT_TIME))
            .timeout_connect(Some(CONNECT_TIME))
            .timeout_per_read(Some(SILENCE))
            .timeout_global(Some(WHOLE_TIME));
        Ok(config.build().new_agent())
    }

    fn attempt(
        &self,
        agent: &Agent,
        url: &Url,
        authorization: Option<&str>,
        draft: &Draft,
    ) -> Result<Answer, Setback> {
        let (server, request) = (origin(url), agent.get(&url[..url::Position::AfterQuery]));
        let request = authorization
            .into_iter()
            .fold(request, |request, it| request.header("Authorization", it));
        let mut response = request.call().map_err(|error| setback(&server, error))?;
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let failed = |cause: String| Err(Setback::Final(Miss::Failed(format!("{server} {cause}"))));
        match (response.status().as_u16(), header("Location")) {
            (200, _) => {}
            (301..=303 | 307 | 308, Some(target)) => return Ok(Answer::Redirect(target.into())),
            (status @ (404 | 410), _) => {
                let cause = format!(
                    "{server} does not have it ({status}); check the registry and mirror settings"
                );
                return Err(Setback::Final(Miss::Absent(cause)));
            }
            (status @ (401 | 403), _) if authorization.is_some() => {
                return failed(format!(
                    "refused your credentials ({status}); renew them in your settings for this client"
                ));
            }
            (status @ (401 | 403), _) => {
                return failed(format!(
                    "asks for credentials ({status}); add them for this host to your own settings for this client"
                ));
            }
            (status @ (408 | 429 | 500 | 502..=504), _) => {
                return Err(Setback::Passing(
                    format!("answered {status}"),
                    header("Retry-After").and_then(wait),
                ));
            }
            (status, _) => {
                return failed(format!(
                    "answered {status}; check the registry and mirror settings"
                ));
            }
        }
        let limit = self.limits.file_mib.saturating_mul(1 << 20);
        let is_announced = response.body().content_length().is_some_and(|length| length > limit);
        let file = draft.emptied().map_err(|error| Setback::Final(unwritable(&error)))?;
        if is_announced
            || save(response.body_mut().as_reader().take(limit.saturating_add(1)), file)? > limit
        {
            return failed(format!(
                "sends more than the limit of {} MiB; raise --max-size",
                self.limits.file_mib
            ));
        }
        Ok(Answer::Body)
    }
}

/// A failure to read is the server's, and a failure to write is this machine's.
fn save(mut body: impl Read, mut file: File) -> Result<u64, Setback> {
    let (mut buffer, mut length) = (vec![0; 128 << 10], 0);
    loop {
        let count = body
            .read(&mut buffer)
            .map_err(|_| Setback::Passing("broke off its answer".into(), None))?;
        if count == 0 {
            return Ok(length);
        }
        file.write_all(&buffer[..count]).map_err(|error| Setback::Final(unwritable(&error)))?;
        length += count as u64;
    }
}

pub fn unwritable(error: &io::Error) -> Miss {
    Miss::Failed(format!(
        "the cache cannot be written: {error}; set LICIT_CACHE to a folder that you may write to"
    ))
}

/// `Retry-After` is a number of seconds or a date.
fn wait(written: &str) -> Option<Duration> {
    let until = || {
        Some(
            jiff::fmt::rfc2822::parse(written)
                .ok()?
                .timestamp()
                .duration_since(jiff::Timestamp::now()),
        )
    };
    written.trim().parse().ok().map(Duration::from_secs).or_else(|| until()?.try_into().ok())
}

/// Some of the library's messages quote the address or a header, so only those that cannot are passed on.
fn setback(server: &str, error: ureq::Error) -> Setback {
    use io::ErrorKind::{
        BrokenPipe, ConnectionAborted, ConnectionReset, InvalidData, UnexpectedEof,
    };
    use ureq::Error::*;
    let untrusted = |error: &dyn std::fmt::Display| {
        let cure = "name your authority's certificate in SSL_CERT_FILE or in the client's settings";
        Setback::Final(Miss::Failed(format!(
            "no secure connection to {server} was made: {error}; {cure}"
        )))
    };
    match error {
        Rustls(error) => untrusted(&error),
        Io(error) if error.kind() == InvalidData => untrusted(&error),
        Io(error)
            if matches!(
                error.kind(),
                BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof
            ) =>
        {
            Setback::Passing("broke off its answer".into(), None)
        }
        Io(error) => Setback::Unreachable(error.to_string()),
        HostNotFound | ConnectionFailed | Timeout(_) => Setback::Unreachable(error.to_string()),
        ConnectProxyFailed(_) => Setback::Unreachable("the proxy refused the connection".into()),
        Protocol(_) | LargeResponseHeader(..) => {
            Setback::Passing("gave an answer that is not valid".into(), None)
        }
        _ => Setback::Final(Miss::Failed(format!(
            "no request to {server} could be made; check its address and credentials in your settings"
        ))),
    }
}
