//! Where the source of a copyleft component is, and the written offer of it.

use crate::db::expr::Expr;
use crate::db::facts;
use crate::ecosystem::model::address::decoded;
use crate::inventory::{Package, Project, altered};
use crate::report::component::Component;
use crate::report::product;
use crate::scope::Scope;

pub const LABEL: &str = "Source";
pub const FROM_SUPPLIER: &str = "from the supplier of this software";

/// An exception frees the code that links to a library, but not the library itself.
pub fn is_needed(license: &Expr) -> bool {
    license.terms().into_iter().any(|term| {
        let plain = altered::plain(term);
        facts::category(&plain.as_ref().unwrap_or(term).id)
            .is_some_and(facts::Category::is_copyleft)
    })
}

/// Never empty.
pub fn places(component: &Component) -> Vec<String> {
    let repository = component.packages().find_map(|package| package.upstream.repository.clone());
    let mut places: Vec<_> =
        repository.into_iter().chain(product::download_url(component)).collect();
    places.dedup();
    if places.is_empty() {
        places.push(component.packages().find_map(by_name).unwrap_or(FROM_SUPPLIER.into()));
    }
    places
}

/// How the package's manager finds it.
fn by_name(package: &Package) -> Option<String> {
    let (name, purl, kind) =
        (package.name.as_deref()?, package.purl.as_deref()?, package.ecosystem.purl_type());
    let (release, qualifiers) = purl.split_once('?').unwrap_or((purl, ""));
    let qualifier =
        |key: &str| qualifiers.split('&').find_map(|pair| pair.strip_prefix(key)).map(decoded);
    if package.scope == Scope::System {
        let (source, version) =
            (qualifier("upstream=").unwrap_or(name.into()), package.version.as_deref()?);
        let source = match source.split_once('@') {
            Some((name, version)) => format!("{name} {version}"),
            None if source.ends_with(".rpm") => source.into(),
            None => format!("{source} {version}"),
        };
        let system = product::distribution(package).unwrap_or("its distribution".into());
        let number =
            qualifier("distro=").and_then(|it| Some(format!(" {}", it.rsplit_once('-')?.1)));
        let system = system + &number.unwrap_or_default();
        return Some(format!("the source package {source} of {system}"));
    }
    let index =
        package.source.as_deref().and_then(|source| Some(&source[source.find("https://")?..]));
    match (index, package.upstream.homepage.clone()) {
        (_, Some(homepage)) => Some(homepage),
        (Some(index), _) => {
            Some(format!("the release {} in the registry {index}", package.label()))
        }
        // Such a name is the address of the repository.
        _ if matches!(kind, "golang" | "swift") => Some(format!("https://{name}")),
        _ if kind == "generic" => None,
        _ => Some(format!("the release {} in its registry", decoded(release))),
    }
}

pub fn offer(project: &Project) -> Vec<String> {
    let right = format!(
        "The licences of some components give you the right to their source code. \
         Each of those has a line \"{LABEL}\" below, which says where to get it."
    );
    let offer = project.source_contact.iter().flat_map(|contact| {
        let supplier = project.supplier.as_deref().unwrap_or("The supplier of this software");
        let promise = format!(
            "Written offer: {supplier} will give anyone the complete corresponding source code of \
             those components, with any changes made to them, for no more than the cost of \
             providing it. This offer holds for at least three years from the day on which you \
             received this software, and for as long as spare parts or support are offered for it."
        );
        [promise, format!("Send your request to: {}", contact.trim())]
    });
    [right].into_iter().chain(offer).collect()
}
