//! Where pub gets an archive from, and with which token.

use crate::ecosystem::prelude::*;

pub static FETCHING: Fetching = Fetching { links, access, ..Fetching::STATED };

fn links(want: &Want, remote: &dyn Remote) -> Result<Vec<Link>, Miss> {
    let stated = want.stated(Purpose::Index).next().ok_or_else(|| want.no_address())?;
    let mirror = text_variable("PUB_HOSTED_URL")
        .filter(|_| stated.is_default())
        .map(|url| Link::of_user(&url));
    let (page, text) = remote.page(
        &mirror.as_ref().unwrap_or(stated).below(&format!("api/packages/{}", want.entry.name))?,
    )?;
    let (listing, version) = (syntax::readable(syntax::json(&text)), want.version()?);
    let release =
        listing.get("versions").items().iter().find(|it| it.get("version").str() == Some(version));
    let absent =
        || Miss::Absent("its registry does not list this version; check PUB_HOSTED_URL".into());
    Ok(vec![page.onward(release.and_then(|it| it.get("archive_url").str()).ok_or_else(absent)?)?])
}

/// What `dart pub token add` has stored.
fn access() -> Access {
    let stored = syntax::readable(syntax::json(&machine::settings(machine::user_settings(
        "dart/pub-tokens.json",
    ))));
    let credentials = stored.get("hosted").items().iter().filter_map(|it| {
        let token = it
            .get("token")
            .str()
            .map(String::from)
            .or_else(|| text_variable(it.get("env").str()?))?;
        Some((it.get("url").str()?.into(), format!("Bearer {token}")))
    });
    Access { credentials: credentials.collect(), ..Access::default() }
}
