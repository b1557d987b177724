//! What the requests of one run share: the policy, the user's settings, the connections and the answers so far.

use std::sync::Arc;

use url::Url;

use super::http::{Answer, Http, unwritable};
use super::{Limits, client, trust};
use crate::audit::Request;
use crate::ecosystem::model::fetching::{Access, Fetching, Link, Miss, Remote, Route, Want};
use crate::ecosystem::model::{Address, Purpose};
use crate::store::machine::{text_variable, value_of};
use crate::store::{Draft, Fetched, Location, Memo};

/// Where a page was found, and its text.
type Page = Result<(Link, String), Miss>;

const MAX_REDIRECTS: usize = 10;

pub struct Session<'a> {
    request: &'a Request,
    http: Http<'a>,
    pub cache: Fetched,
    /// By ecosystem.
    access: Memo<&'static str, Arc<Access>>,
    /// By address, and by the address in the tree that led to it.
    pages: Memo<(String, Option<String>), Page>,
    answers: Memo<String, Option<String>>,
}

/// A session, as it serves one file.
pub struct Errand<'a> {
    session: &'a Session<'a>,
    access: Arc<Access>,
    project_route: Route,
}

impl<'a> Session<'a> {
    pub fn new(request: &'a Request, limits: &'a Limits) -> Self {
        let (access, pages, answers) = Default::default();
        Self { request, http: Http::new(limits), cache: Fetched::locate(), access, pages, answers }
    }

    pub fn errand(&'a self, want: &Want, fetching: &Fetching) -> Errand<'a> {
        let access = self
            .access
            .get(want.lock.ecosystem_of(want.entry).purl_type(), || Arc::new((fetching.access)()));
        let project_route = fetching.project_route.map(|[file, proxy, certificates]| {
            let (settings, policy) = (want.project_settings(file), &self.request.policy);
            let is_allowed = |url: &&str| {
                policy.registries.is_none()
                    || trust::is_listed(&Address::new(url, Purpose::Index), policy)
            };
            let in_tree = |path| {
                want.lock.path.ancestors().find_map(|it| want.tree.read(&it.join(path)).ok())
            };
            Route {
                proxy: value_of(settings, proxy).filter(is_allowed).map(String::from),
                certificates: value_of(settings, certificates)
                    .and_then(in_tree)
                    .unwrap_or_default()
                    .into(),
            }
        });
        Errand { session: self, access, project_route: project_route.unwrap_or_default() }
    }
}

impl Errand<'_> {
    /// The bytes, and the address at which they were found.
    pub fn download(&self, link: &Link) -> Result<(Link, Draft), Miss> {
        let Session { request, http, cache, .. } = self.session;
        trust::admit(link, &request.policy)?;
        let (mut link, draft) = (link.clone(), cache.draft().map_err(|error| unwritable(&error))?);
        for _ in 0..=MAX_REDIRECTS {
            let url = trust::admit(&link, &request.policy)?;
            let credentials = trust::credentials(&url, &self.access);
            match http.get(
                &url,
                credentials.as_deref(),
                &self.route(&url, credentials.is_some()),
                &draft,
            )? {
                Answer::Body => return Ok((link, draft)),
                Answer::Redirect(target) => link = link.onward(&target)?,
            }
        }
        Err(Miss::Failed(format!(
            "its server redirects more than {MAX_REDIRECTS} times; check the mirror settings"
        )))
    }

    /// With its own proxy and certificate, a project could read the user's credentials, so those never go its way.
    fn route(&self, url: &Url, has_credentials: bool) -> Route {
        let either_case =
            |name: &str| text_variable(name).or_else(|| text_variable(&name.to_uppercase()));
        let (own, project) =
            (&self.access.route, Some(&self.project_route).filter(|_| !has_credentials));
        let of_system =
            || either_case(&format!("{}_proxy", url.scheme())).or_else(|| either_case("all_proxy"));
        let proxy =
            project.and_then(|it| it.proxy.clone()).or(own.proxy.clone()).or_else(of_system);
        let direct =
            self.access.no_proxy.clone().or_else(|| either_case("no_proxy")).unwrap_or_default();
        let host = url.host_str().unwrap_or_default();
        let is_direct = direct.split([',', '|', ' ']).any(|listed| {
            let listed = listed
                .strip_suffix(&format!(":{}", url.port_or_known_default().unwrap_or(0)))
                .unwrap_or(listed);
            let domain = listed.trim_start_matches(['*', '.']);
            listed == "*"
                || !domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}")))
        });
        let certificates =
            format!("{}\n{}", own.certificates, project.map_or("", |it| &it.certificates));
        Route { proxy: proxy.filter(|_| !is_direct), certificates }
    }
}

impl Remote for Errand<'_> {
    fn page(&self, link: &Link) -> Result<(Link, String), Miss> {
        trust::admit(link, &self.session.request.policy)?;
        let key = (link.url.clone(), link.statement.as_ref().map(|it| it.address.url.clone()));
        self.session.pages.get(key, || {
            let (link, draft) = self.download(link)?;
            let text = draft.store().text(Location::new("page"));
            Ok((
                link,
                text.map_err(|unread| {
                    Miss::Failed(format!("the registry's page cannot be read: {}", unread.0))
                })?,
            ))
        })
    }

    fn ask(&self, command: &[&str], files: &[(&str, &str)]) -> Option<String> {
        self.session
            .answers
            .get(command.join(" "), || client::ask(command, files, &self.session.request.paths))
    }
}
