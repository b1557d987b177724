//! The names that SBOMs give to altered licences, such as `LicenseRef-licit-altered-MIT-1a2b3c4d`.

use sha2::{Digest, Sha256};

use crate::db::expr::{Expr, Term};
use crate::db::ids;
use crate::detect::Alteration;

const PREFIX: &str = "LicenseRef-licit-altered-";
/// Stands for a `+`, which no `LicenseRef-` may hold.
const PLUS: &str = ".plus";

/// The same changes to the same licence get the same name.
pub fn term(plain: &Term, alterations: &[Alteration]) -> Term {
    let changes = alterations.iter().flat_map(|it| [&it.added, "\n", &it.removed, "\n"]);
    let hash = hex::encode(&Sha256::digest(changes.collect::<String>())[..4]);
    let plus = if plain.or_later { PLUS } else { "" };
    let id = format!("{PREFIX}{}{plus}-{hash}", plain.id);
    Term { id: id.into(), or_later: false, exception: plain.exception.clone() }
}

/// The licence that was altered, if this is such a name.
pub fn plain(term: &Term) -> Option<Term> {
    let (id, _) = term.id.strip_prefix(PREFIX)?.rsplit_once('-')?;
    let (or_later, id) = (id.ends_with(PLUS), ids::license(id.trim_end_matches(PLUS))?);
    Some(Term { id: id.into(), or_later, exception: term.exception.clone() })
}

/// The expression as an audit has it, where a finding says that its terms are altered.
pub fn restored(license: &Expr) -> Expr {
    license.map_terms(&|term| Expr::Term(plain(term).unwrap_or_else(|| term.clone())))
}
