//! Where the JavaScript clients get a tarball from, and with which credentials.

use super::settings::{Registries, add_client, add_lines, of_project};
use super::{BERRY, repack};
use crate::ecosystem::prelude::*;

pub static FETCHING: Fetching = Fetching {
    links,
    access,
    project_route: Some([".npmrc", "https-proxy", "cafile"]),
    quiet: &[("npm_config_ignore_scripts", "true"), ("npm_config_update_notifier", "false")],
    repack: repack::of,
    ..Fetching::STATED
};

/// The user's settings files, with their variables filled in.
struct Settings {
    /// The variables that stand for its keys come last, and so win.
    npmrc: String,
    from_variables: String,
    others: HashMap<&'static str, String>,
}

impl Settings {
    fn read() -> Self {
        let keys = std::env::vars_os().filter_map(|(name, value)| {
            let (name, value) = (name.into_string().ok()?, value.into_string().ok()?);
            let key = name
                .get(11..)
                .filter(|_| name[..11].eq_ignore_ascii_case("npm_config_") && !value.is_empty())?;
            let key = if key.starts_with("//") {
                key.into()
            } else {
                key.to_lowercase().replace('_', "-")
            };
            Some(format!("{key}={value}\n"))
        });
        let from_variables: String = keys.collect();
        let read = |file| machine::with_variables(&machine::settings(file));
        let ini = |file| {
            read(file)
                .lines()
                .map(|line| line.split([';', '#']).next().unwrap_or_default())
                .collect::<Vec<_>>()
                .join("\n")
        };
        let chosen = machine::value_of(&from_variables, "userconfig").map(LocationBuf::from);
        let of_pnpm = ini(machine::user_settings("pnpm/rc"));
        let npmrc =
            format!("{of_pnpm}\n{}\n{from_variables}", ini(chosen.or_else(|| in_home(".npmrc"))));
        let bun = variable("XDG_CONFIG_HOME")
            .map(|it| it.child(".bunfig.toml"))
            .filter(|it| machine::is_file(it));
        let files = [
            (".yarnrc", in_home(".yarnrc")),
            (".yarnrc.yml", in_home(".yarnrc.yml")),
            ("bunfig.toml", bun.or(in_home(".bunfig.toml"))),
        ];
        Self {
            npmrc,
            from_variables,
            others: files.into_iter().map(|(name, file)| (name, read(file))).collect(),
        }
    }

    fn value(&self, key: &str) -> Option<String> {
        let lines = self.npmrc.lines().filter_map(|line| line.split_once('='));
        lines
            .rev()
            .find(|(name, _)| name.trim() == key)
            .map(|(_, value)| unquoted(value.trim()).into())
    }
}

/// A variable wins over the project's settings, and those over the user's.
fn registry(want: &Want, settings: &Settings) -> Option<Link> {
    let (mut by_variable, mut own) = (Registries::default(), Registries::default());
    add_lines(&mut own, &settings.npmrc);
    add_client(&mut own, want.lock, |name| settings.others.get(name).cloned().unwrap_or_default());
    add_lines(&mut by_variable, &settings.from_variables);
    let variables = [
        (&BERRY, "YARN_NPM_REGISTRY_SERVER"),
        (&super::YARN, "YARN_REGISTRY"),
        (&super::BUN, "BUN_CONFIG_REGISTRY"),
    ];
    let of_client = variables
        .iter()
        .find(|(format, _)| want.lock.is(format))
        .and_then(|(_, name)| text_variable(name));
    by_variable.extend(of_client.map(|url| (String::new(), url)));
    let project = of_project(want.lock, |name| want.project_settings(name).into());
    let scope = want.entry.name.split_once('/').map_or("", |(scope, _)| scope);
    [scope, ""].into_iter().find_map(|key| {
        let of_user = |all: &Registries| all.get(key).map(|url| Link::of_user(url));
        of_user(&by_variable)
            .or_else(|| project.get(key).map(|url| Link::of_project(url)))
            .or_else(|| of_user(&own))
    })
}

fn links(want: &Want, remote: &dyn Remote) -> Result<Vec<Link>, Miss> {
    let settings = want.machine.once(Settings::read);
    let (name, registry) = (&want.entry.name, registry(want, &settings));
    let tarball = format!("{name}/-/{}-{}.tgz", Location::new(name).name(), want.version()?);
    if let Some(stated) = want.stated(Purpose::Download).next() {
        let is_plain = |it: &Link| {
            it.statement
                .as_ref()
                .is_some_and(|it| it.address.path().strip_prefix('/') == Some(&tarball))
        };
        let is_replaced = match settings.value("replace-registry-host").as_deref() {
            Some("never") => false,
            Some("always") => true,
            Some(host) if host.contains('.') => {
                url::Url::parse(&stated.url).is_ok_and(|it| it.host_str() == Some(host))
            }
            _ => stated.is_default() && is_plain(stated),
        };
        if registry.is_none() || !is_replaced {
            return Ok(vec![stated.clone()]);
        }
    }
    let default = || {
        remote.ask(&["npm", "config", "get", "registry"], &[]).map(|url| Link::of_user(url.trim()))
    };
    let unknown = || {
        Miss::Failed("no registry is set, and npm is not installed to name its own; set `registry` in ~/.npmrc".into())
    };
    Ok(vec![registry.or_else(default).ok_or_else(unknown)?.below(&tarball)?])
}

fn access() -> Access {
    let (settings, mut access) = (Settings::read(), Access::default());
    for (key, value) in settings.npmrc.lines().filter_map(|line| line.trim().split_once('=')) {
        let (key, value) = (key.trim(), unquoted(value.trim()));
        let (prefix, field) =
            key.rsplit_once(':').filter(|_| key.starts_with("//")).unwrap_or(("", key));
        let header = match field {
            _ if value.is_empty() || field.starts_with(['#', ';']) => None,
            "_authToken" => Some(format!("Bearer {value}")),
            "_auth" => Some(format!("Basic {value}")),
            "_password" => {
                let password =
                    base64::Engine::decode(&base64::engine::general_purpose::STANDARD, value)
                        .unwrap_or_default();
                settings
                    .value(&format!("{prefix}:username"))
                    .map(|user| Access::basic(&user, &String::from_utf8_lossy(&password)))
            }
            _ => {
                access.add_url(if field == "registry" || field.ends_with(":registry") {
                    value
                } else {
                    ""
                });
                None
            }
        };
        access
            .credentials
            .extend(header.filter(|_| !prefix.is_empty()).map(|header| (prefix.into(), header)));
    }
    let yarn = syntax::readable_yaml(&settings.others[".yarnrc.yml"]);
    let bun = syntax::readable(syntax::toml(&settings.others["bunfig.toml"]));
    let bun = bun.get("install");
    let tables = yarn.iter().flat_map(|it| it.get("npmScopes").children().chain([it]));
    let tables = tables.chain(bun.get("scopes").children()).chain([bun.get("registry")]);
    let hosts = yarn
        .iter()
        .flat_map(|it| it.get("npmRegistries").fields())
        .map(|it| (Some(it.key.as_str()), &it.value));
    for (prefix, table) in tables
        .map(|it| (it.get("npmRegistryServer").str().or(it.get("url").str()), it))
        .chain(hosts)
    {
        prefix.into_iter().chain(table.str()).for_each(|url| access.add_url(url));
        access.credentials.extend(prefix.map(String::from).zip(header_in(table)));
    }
    let by_variable = text_variable("YARN_NPM_AUTH_TOKEN").map(|token| format!("Bearer {token}"));
    let own_server = || yarn.first()?.get("npmRegistryServer").str().map(String::from);
    access
        .credentials
        .extend(text_variable("YARN_NPM_REGISTRY_SERVER").or_else(own_server).zip(by_variable));
    let of_yarn = |key| yarn.first()?.get(key).str().map(String::from);
    let proxy = ["https-proxy", "proxy"]
        .iter()
        .find_map(|key| settings.value(key))
        .filter(|it| it.contains("://"));
    let certificates = settings
        .value("cafile")
        .or(of_yarn("httpsCaFilePath"))
        .or(text_variable("NODE_EXTRA_CA_CERTS"));
    Access {
        route: Route::new(proxy.or(of_yarn("httpsProxy")), certificates),
        no_proxy: settings.value("noproxy"),
        ..access
    }
}

/// The credentials in a table of Yarn's or bun's settings.
fn header_in(table: &Node) -> Option<String> {
    // Bun writes a variable as `$NAME`.
    let field = |key| {
        table
            .get(key)
            .str()
            .and_then(|it| it.strip_prefix('$').map_or(Some(it.into()), text_variable))
            .filter(|it| !it.is_empty())
    };
    let ident = field("npmAuthIdent").map(|it| {
        it.split_once(':')
            .map_or(format!("Basic {it}"), |(user, password)| Access::basic(user, password))
    });
    let token = field("npmAuthToken").or(field("token")).map(|token| format!("Bearer {token}"));
    token.or(ident).or_else(|| Some(Access::basic(&field("username")?, &field("password")?)))
}
