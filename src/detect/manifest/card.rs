//! The YAML front matter of a model's or a data set's card.

use super::{Manifest, extent, field_license, is_known};
use crate::db::expr::Expr;
use crate::syntax;

pub fn front_matter(text: &str) -> Manifest {
    let mut manifest = Manifest::default();
    let Some((matter, _)) = text.split_once("\n---") else { return manifest };
    let documents = syntax::readable_yaml(matter);
    let Some(card) = documents.first() else { return manifest };
    let (field, details) =
        (card.get("license"), [card.get("license_name"), card.get("license_link")]);
    // `license: other` leaves it to these two keys.
    let named = |name: &str| [field_license(name), field_license(&format!("{name} license"))];
    let detailed =
        || details.iter().filter_map(|it| it.str()).flat_map(named).flatten().find(is_known);
    let licenses = field.strings().filter_map(field_license);
    let licenses = licenses.map(|it| if is_known(&it) { it } else { detailed().unwrap_or(it) });
    manifest.state(Expr::all(licenses), extent(field));
    manifest.echoes.extend(details.into_iter().filter(|it| !it.is_null()).map(extent));
    manifest
}
