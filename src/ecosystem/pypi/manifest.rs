//! pyproject.toml, setup.cfg and the metadata of built packages.

use super::requirement::request;
use crate::detect::manifest::fields::{Field, Style, groups};
use crate::detect::manifest::{
    Manifest, Upstream, extent, families, field_license, first_person, is_known, repository_among,
};
use crate::ecosystem::prelude::*;

/// A value with its first and last line.
type Placed<'a> = (&'a str, (u32, u32));

pub fn pyproject(text: &str) -> Manifest {
    let root = syntax::readable(syntax::toml(text));
    let tables = [root.get("project"), root.get("tool").get("poetry")];
    let field = |key| tables[usize::from(tables[0].get(key).is_null())].get(key);
    let author = first_person(field("authors"));
    let mut manifest = Manifest::of(field("name").str(), field("version").str(), author);
    let license = field("license");
    manifest.point_to(license.get("file").str(), license.line);
    let stated = license.str().or(license.get("text").str()).map(|text| (text, extent(license)));
    manifest.echoes.extend(Some(field("license-files")).filter(|it| !it.is_null()).map(extent));
    let classifiers = field("classifiers").items().iter();
    state(&mut manifest, stated, classifiers.filter_map(|item| Some((item.str()?, extent(item)))));
    manifest
}

pub fn setup_cfg(text: &str) -> Manifest {
    let sections = groups(text, Style::Sections);
    let Some(metadata) = sections.iter().find(|group| group.section == "metadata") else {
        return Manifest::default();
    };
    let version = metadata.text("version").filter(|version| !version.contains(':'));
    let mut manifest = Manifest::of(metadata.text("name"), version, metadata.text("author"));
    let license = metadata.get("license_expression").or(metadata.get("license")).map(whole);
    manifest.echoes.extend(metadata.all("license_files").map(|field| field.lines));
    let lists = metadata.all("classifiers").chain(metadata.all("classifier"));
    let classifiers = lists.flat_map(|list| {
        list.value.iter().zip(list.lines.0..).map(|(item, line)| (*item, (line, line)))
    });
    state(&mut manifest, license.as_ref().map(|(text, lines)| (&**text, *lines)), classifiers);
    manifest
}

pub fn metadata(text: &str) -> Manifest {
    let paragraphs = groups(text, Style::Paragraphs);
    let Some(head) = paragraphs.first().filter(|head| head.get("Metadata-Version").is_some())
    else {
        return Manifest::default();
    };
    let author = head.text("Author").or(head.text("Author-email")).or(head.text("Maintainer"));
    let mut manifest = Manifest::of(head.text("Name"), head.text("Version"), author);
    let links = || head.all("Project-URL").filter_map(|field| field.first_line().split_once(','));
    let homepage = links().find(|(label, _)| label.to_lowercase().starts_with("home"));
    let homepage = head.text("Home-page").or(homepage.map(|(_, address)| address));
    let authors = author.into_iter().flat_map(|list| list.split(">,"));
    manifest.upstream = Upstream::new(authors, repository_among(links()), homepage);
    let license = head.get("License-Expression").or(head.get("License")).map(whole);
    manifest.echoes.extend(head.all("License-File").map(|field| field.lines));
    let classifiers = head.all("Classifier").map(|field| (field.first_line(), field.lines));
    state(&mut manifest, license.as_ref().map(|(text, lines)| (&**text, *lines)), classifiers);
    manifest
}

/// The packages that built metadata requires. An extra's are left out, as nothing records who asked for it.
pub fn needs(text: &str) -> Vec<Request> {
    let head = text.lines().take_while(|line| !line.is_empty());
    let required = head.filter_map(|line| line.strip_prefix("Requires-Dist:"));
    let firm = required
        .filter(|it| it.split_once(';').is_none_or(|(_, marker)| !marker.contains("extra")));
    firm.filter_map(|it| request(it, Scope::Unknown, 1)).collect()
}

fn whole(field: &Field) -> (String, (u32, u32)) {
    (field.value.join("\n"), field.lines)
}

/// The licence field is the more exact, so a classifier counts only if it names another family.
fn state<'a>(
    manifest: &mut Manifest,
    field: Option<Placed>,
    classifiers: impl Iterator<Item = Placed<'a>>,
) {
    let stated = field.and_then(|(text, _)| field_license(text));
    let named = stated.as_ref().map(families).unwrap_or_default();
    let classified = classifiers.filter_map(|(text, lines)| Some((classified(text)?, lines)));
    let classified: Vec<_> = classified.collect();
    manifest.echoes.extend(classified.iter().map(|(_, lines)| lines));
    let has_known_classifier = classified.iter().any(|(license, _)| is_known(license));
    let is_vague = !stated.as_ref().is_some_and(is_known);
    let further = classified.into_iter().filter(|(license, _)| {
        let is_new = families(license).iter().any(|family| !named.contains(family));
        is_new && (is_known(license) || is_vague && !has_known_classifier)
    });
    let (further, places): (Vec<Expr>, Vec<(u32, u32)>) = further.unzip();

    let (text, lines) = field.unwrap_or_default();
    // Classifiers cannot say how they combine, but the field may speak of a choice.
    let is_choice = is_vague && text.to_lowercase().contains("dual");
    if !(is_vague && has_known_classifier) {
        manifest.state(stated, lines);
    }
    if let (Some(first), Some(last)) = (places.first(), places.last()) {
        if is_choice {
            manifest.state(Expr::any(further), (first.0, last.1));
        } else {
            manifest.list(further, (first.0, last.1));
        }
    }
}

/// The licence in `License :: OSI Approved :: MIT License`.
fn classified(classifier: &str) -> Option<Expr> {
    let name = classifier.strip_prefix("License ::")?.rsplit("::").next()?.trim();
    if matches!(name, "OSI Approved" | "DFSG approved") {
        return None;
    }
    // Many end with the identifier in brackets, which is surer than the name before it.
    let short = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    short.and_then(|(_, short)| Expr::parse(short).ok()).or_else(|| field_license(name))
}
