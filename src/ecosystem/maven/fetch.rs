//! The files that a Maven or Gradle build lacks, and the repositories that have them.

use super::reactor::Reactor;
use super::repository::{Coordinates, METADATA, Repository, user_settings};
use super::{GRADLE, version};
use crate::digest;
use crate::ecosystem::prelude::*;

pub static FETCHING: Fetching = Fetching {
    links,
    access,
    lacking: Some(lacking),
    quiet: &[("MAVEN_SKIP_RC", "true")],
    ..Fetching::STATED
};

/// Maven's name for its default repository.
const DEFAULT_ID: &str = "central";

const EMPTY_POM: &str = "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version></project>";

/// The POM of a release, or the list of an artifact's versions if a range stands for it.
pub fn description(release: &Coordinates) -> LockEntry {
    match version::is_range(&release.version) {
        true => Coordinates { version: String::new(), ..release.clone() }.file(METADATA),
        false => release.file(&release.file_name("", "pom")),
    }
}

/// The POMs come first, as they say which jars there are.
fn lacking(lock: &Lock, machine: &Machine) -> Vec<Vec<LockEntry>> {
    let (repository, published) = (machine.once(Repository::locate), Reactor::default());
    let (mut poms, mut files) = (lock.lacking.clone(), Vec::new());
    for entry in lock.entries.iter().filter(|entry| entry.source == PackageSource::Registry) {
        let Some(release) = Coordinates::of(entry) else {
            files.extend(lock.lacking.is_empty().then(|| entry.clone()));
            continue;
        };
        let with_hashes = |file: LockEntry| {
            let is_its = |hash: &&Hash| hash.of == Hashed::File(file.file_names.first().cloned());
            LockEntry { hashes: entry.hashes.iter().filter(is_its).cloned().collect(), ..file }
        };
        let Some(model) = published.modeller(&repository, None).find(&release) else {
            poms.extend(lock.is(&GRADLE).then(|| with_hashes(description(&release))));
            continue;
        };
        poms.extend(model.missing.iter().filter(|_| lock.is(&GRADLE)).map(description));
        let packaging =
            repository.pom(&release).and_then(|pom| pom.get("packaging").str().map(String::from));
        let own = match packaging.as_deref().filter(|_| lock.is(&GRADLE)) {
            Some(kind @ ("pom" | "aar")) => release.file_name("", kind),
            _ => release.own_file_name(entry),
        };
        let listed: Vec<_> =
            entry.file_names.iter().filter(|name| !name.ends_with(".module")).collect();
        let names = if listed.is_empty() { vec![&own] } else { listed };
        let is_here = |wanted: &LockEntry| {
            let (file, expected) = (
                repository.file(&release, &wanted.file_names[0]),
                digest::accepted(&wanted.hashes),
            );
            let has = |file: &Location, it: &Digest| {
                Store::disk().digest(file, it.algorithm).is_ok_and(|own| own == *it)
            };
            file.is_some_and(|file| expected.is_empty() || expected.iter().any(|it| has(&file, it)))
        };
        files.extend(
            names.into_iter().map(|name| with_hashes(release.file(name))).filter(|it| !is_here(it)),
        );
    }
    vec![poms, files]
}

fn field(node: &Node, key: &str) -> Option<String> {
    node.get(key).str().map(machine::with_variables)
}

/// The repositories of the profiles that the user's settings turn on.
fn own_repositories(settings: &Node) -> impl Iterator<Item = &Node> {
    let is_active = |profile: &&Node| {
        profile.get("activation").get("activeByDefault").is_true()
            || settings
                .get("activeProfiles")
                .children()
                .any(|it| it.str() == profile.get("id").str())
    };
    settings
        .get("profiles")
        .all("profile")
        .filter(is_active)
        .flat_map(|it| it.get("repositories").all("repository"))
}

/// A project's own names for its repositories are not kept, so only a mirror of all of them stands in for those.
fn mirror(settings: &Node, id: &str) -> Option<Link> {
    let mirrors =
        || settings.get("mirrors").all("mirror").filter(|it| !it.get("blocked").is_true());
    let patterns = |mirror: &Node| -> Vec<String> {
        field(mirror, "mirrorOf")
            .unwrap_or_default()
            .split(',')
            .map(|it| it.trim().into())
            .collect()
    };
    let covers = |mirror: &&Node| {
        let patterns = patterns(mirror);
        !patterns.contains(&format!("!{id}"))
            && patterns.iter().any(|it| [id, "*", "external:*"].contains(&it.as_str()))
    };
    let mirror = mirrors().find(|it| patterns(it) == [id]).or_else(|| mirrors().find(covers))?;
    Some(Link::of_user(&field(mirror, "url")?))
}

fn links(want: &Want, remote: &dyn Remote) -> Result<Vec<Link>, Miss> {
    if want.entry.file_names.is_empty() {
        want.version()?;
    }
    let settings = want.machine.once(user_settings);
    let mut own: Vec<_> = own_repositories(&settings)
        .filter_map(|it| field(it, "id").zip(field(it, "url")))
        .collect();
    let central =
        own.iter().position(|(id, _)| id == DEFAULT_ID).map(|at| Link::of_user(&own.remove(at).1));
    let asked = || {
        let log = remote.ask(
            &["mvn", "--offline", "--batch-mode", "-X", "validate"],
            &[("pom.xml", EMPTY_POM)],
        )?;
        let listed = log.split_once("Repositories (dependencies): [")?.1;
        Some(Link::of_user(listed.split_once('(')?.1.split_once(',')?.0))
    };
    // The default is asked before a project's own, so that a project cannot pass off its files as the default's.
    let default = mirror(&settings, DEFAULT_ID).or(central).or_else(asked);
    let own =
        own.iter().map(|(id, url)| mirror(&settings, id).unwrap_or_else(|| Link::of_user(url)));
    // A mirror may leave out some repositories by their names.
    let has_exceptions = settings
        .get("mirrors")
        .children()
        .any(|it| it.get("mirrorOf").str().is_some_and(|it| it.contains('!')));
    let stated = want
        .links
        .iter()
        .cloned()
        .chain(want.lock.fallback_registries.iter().map(|url| Link::of_project(url)));
    let direct = stated.clone().filter(|_| has_exceptions || mirror(&settings, "").is_none());
    let of_project = stated.take(1).filter_map(|_| mirror(&settings, "")).chain(direct);
    let mut repositories: Vec<_> = own.chain(default).chain(of_project).collect();
    let mut seen = HashSet::default();
    repositories.retain(|it| seen.insert(it.url.clone()));
    if repositories.is_empty() {
        return Err(Miss::Failed("no repository is set, and Maven is not installed to name its own; add a <mirror> to ~/.m2/settings.xml".into()));
    }
    let (group, artifact) = want.entry.name.split_once(':').unwrap_or_default();
    let version =
        want.entry.version.iter().map(|version| format!("{version}/")).collect::<String>();
    let path = format!(
        "{}/{artifact}/{version}{}",
        group.replace('.', "/"),
        want.entry.file_names.concat()
    );
    repositories.iter().map(|repository| repository.below(&path)).collect()
}

/// Credentials go by a server's name. A project could give that name to any host, so only the user's own addresses count.
fn access() -> Access {
    let (settings, mut access) = (user_settings(), Access::default());
    for place in settings.get("mirrors").all("mirror").chain(own_repositories(&settings)) {
        let Some(url) = field(place, "url") else { continue };
        access.add_url(&url);
        let Some(server) =
            settings.get("servers").all("server").find(|it| field(it, "id") == field(place, "id"))
        else {
            continue;
        };
        let mut headers = server.get("configuration").get("httpHeaders").children();
        let stated = headers
            .find(|it| it.get("name").str() == Some("Authorization"))
            .and_then(|it| field(it, "value"));
        let basic = field(server, "username")
            .zip(field(server, "password"))
            .map(|(user, password)| Access::basic(&user, &password));
        access.credentials.extend(stated.or(basic).map(|header| (url, header)));
    }
    let proxy =
        settings.get("proxies").all("proxy").find(|it| it.get("active").str() != Some("false"));
    let address = proxy.and_then(|proxy| {
        let port = field(proxy, "port").unwrap_or("8080".into());
        let mut url = url::Url::parse(&format!("http://{}:{port}", field(proxy, "host")?)).ok()?;
        url.set_username(&field(proxy, "username").unwrap_or_default()).ok()?;
        url.set_password(field(proxy, "password").as_deref()).ok()?;
        Some(url.into())
    });
    Access {
        route: Route::new(address, None),
        no_proxy: proxy.and_then(|it| field(it, "nonProxyHosts")),
        ..access
    }
}
