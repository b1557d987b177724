//! The user's credentials for the addresses in a composer.lock.

use crate::ecosystem::prelude::*;

pub static FETCHING: Fetching = Fetching { access, ..Fetching::STATED };

fn access() -> Access {
    let file = variable("COMPOSER_HOME").map(|home| home.child("auth.json"));
    let file = file
        .or_else(|| machine::user_settings("composer/auth.json"))
        .or_else(|| in_home(".composer/auth.json"));
    let mut access = Access::default();
    for text in [machine::settings(file), text_variable("COMPOSER_AUTH").unwrap_or_default()] {
        let all = syntax::readable(syntax::json(&text));
        for (kind, host) in all
            .fields()
            .iter()
            .flat_map(|kind| kind.value.fields().iter().map(move |it| (kind.key.as_str(), it)))
        {
            let (field, token) = (
                |key| host.value.get(key).str(),
                host.value.str().map(|it| format!("Bearer {it}")),
            );
            let (prefix, header) = match kind {
                "http-basic" => (
                    "//",
                    field("username")
                        .zip(field("password"))
                        .map(|(user, password)| Access::basic(user, password)),
                ),
                "bearer" | "gitlab-oauth" | "gitlab-token" => ("//", token),
                // The archives come from the host's API.
                "github-oauth" => ("https://api.", token),
                _ => continue,
            };
            access
                .credentials
                .extend(header.map(|header| (format!("{prefix}{}", host.key), header)));
        }
    }
    access
}
