//! The indexes and credentials in the user's own settings for pip, uv, Pipenv and Poetry.

use crate::detect::manifest::fields::{Style, groups};
use crate::ecosystem::prelude::*;

pub struct Indexes {
    /// It stands in for the default index.
    pub main: Option<String>,
    pub extra: Vec<String>,
}

/// The value of one of pip's options, from its variable or else from the user's or the system's file.
fn of_pip(key: &str) -> Option<String> {
    let files = [
        variable("PIP_CONFIG_FILE"),
        machine::user_settings("pip/pip.conf"),
        machine::user_settings("pip/pip.ini"),
        in_home(".pip/pip.conf"),
        Some("/etc/pip.conf".into()),
    ];
    let in_file = |file| {
        let text = machine::settings(file);
        let sections = groups(&text, Style::Sections);
        let sections = sections
            .iter()
            .rev()
            .filter(|it| matches!(it.section, "global" | "install" | "download"));
        let mut fields = sections
            .flat_map(|it| it.fields.iter().filter(|field| field.key.replace('_', "-") == key));
        fields.next().map(|it| it.value.join(" ").trim().into())
    };
    text_variable(&format!("PIP_{}", key.to_uppercase().replace('-', "_")))
        .or_else(|| files.into_iter().find_map(in_file))
}

fn toml(file: Option<LocationBuf>) -> Node {
    syntax::readable(syntax::toml(&machine::settings(file)))
}

fn of_uv() -> Node {
    toml(variable("UV_CONFIG_FILE").or_else(|| machine::user_settings("uv/uv.toml")))
}

/// uv's indexes, each with its name if it has one, and with whether it is the default.
fn uv_indexes() -> Vec<(String, String, bool)> {
    let named = |written: &str, is_default| {
        let (name, url) = written
            .split_once('=')
            .filter(|(name, _)| !name.contains('/'))
            .unwrap_or(("", written));
        (name.to_owned(), url.to_owned(), is_default)
    };
    let variables = [
        ("UV_DEFAULT_INDEX", true),
        ("UV_INDEX_URL", true),
        ("UV_INDEX", false),
        ("UV_EXTRA_INDEX_URL", false),
    ];
    let mut all = Vec::new();
    for (variable, is_default) in variables {
        all.extend(
            text_variable(variable)
                .unwrap_or_default()
                .split_whitespace()
                .map(|it| named(it, is_default)),
        );
    }
    let settings = of_uv();
    for index in settings.get("index").items() {
        let field = |key| index.get(key).str().unwrap_or_default().to_owned();
        all.push((field("name"), field("url"), index.get("default").is_true()));
    }
    for table in [&settings, settings.get("pip")] {
        all.extend(table.get("index-url").strings().map(|it| named(it, true)));
        all.extend(table.get("extra-index-url").strings().map(|it| named(it, false)));
    }
    all
}

impl Indexes {
    pub fn read() -> Self {
        let (defaults, others): (Vec<_>, Vec<_>) =
            uv_indexes().into_iter().partition(|(.., is_default)| *is_default);
        let main = of_pip("index-url")
            .or(defaults.into_iter().next().map(|(_, url, _)| url))
            .or(text_variable("PIPENV_PYPI_MIRROR"));
        let extra = of_pip("extra-index-url").unwrap_or_default();
        Self {
            main,
            extra: extra
                .split_whitespace()
                .map(String::from)
                .chain(others.into_iter().map(|(_, url, _)| url))
                .collect(),
        }
    }
}

/// pip has no command that prints its default index, but its help names it.
pub fn default(remote: &dyn Remote) -> Option<Link> {
    let commands: [&[&str]; 3] = [
        &["python3", "-I", "-m", "pip", "download", "--help"],
        &["pip", "download", "--help"],
        &["pip3", "download", "--help"],
    ];
    let help = commands.iter().find_map(|command| remote.ask(command, &[]))?;
    let url =
        help.split_once("--index-url")?.1.split_whitespace().find(|word| word.contains("://"))?;
    Some(Link::of_user(url.trim_end_matches([')', '.'])))
}

pub fn access() -> Access {
    let (Indexes { main, extra }, mut access) = (Indexes::read(), Access::with_netrc());
    main.iter().chain(&extra).for_each(|url| access.add_url(url));
    let poetry = |name: &str| {
        toml(
            variable("POETRY_CONFIG_DIR")
                .map(|it| it.child(name))
                .or_else(|| machine::user_settings(&format!("pypoetry/{name}"))),
        )
    };
    let (settings, secrets) = (poetry("config.toml"), poetry("auth.toml"));
    // These go by an index's name. A project could give that name to any host, so only the user's own indexes count.
    let of_poetry = settings.get("repositories").fields().iter().filter_map(|it| {
        Some(("POETRY_HTTP_BASIC", it.key.clone(), it.value.get("url").str()?.to_owned()))
    });
    for (start, name, url) in
        uv_indexes().into_iter().map(|(name, url, _)| ("UV_INDEX", name, url)).chain(of_poetry)
    {
        access.add_url(&url);
        let field = |key: &str| {
            let variable = format!("{start}_{name}_{key}").to_uppercase().replace(['-', '.'], "_");
            text_variable(&variable).or(secrets
                .get("http-basic")
                .get(&name)
                .get(key)
                .str()
                .map(String::from))
        };
        let origin =
            Address::new(&url, Purpose::Index).parsed().map(|it| it.origin().ascii_serialization());
        let header = field("password")
            .map(|password| Access::basic(&field("username").unwrap_or_default(), &password));
        access.credentials.extend(origin.zip(header));
    }
    Access {
        route: Route::new(of_pip("proxy"), of_pip("cert").or(text_variable("REQUESTS_CA_BUNDLE"))),
        ..access
    }
}
