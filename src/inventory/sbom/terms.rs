//! The licence texts that an SBOM brings along. They are read as they would be in a licence file.

use crate::db::expr::Expr;
use crate::detect::manifest::{families, field_license, is_known};
use crate::detect::{Alteration, Detector};

/// In bytes. A longer expression is read part by part.
const LONG_EXPRESSION: usize = 1000;
const MOST_PARTS: usize = 5000;

pub struct Terms {
    pub license: Expr,
    pub alterations: Vec<Alteration>,
}

impl Terms {
    /// `None` if the text is no known licence, and restricts nothing that licit can see.
    pub fn of(text: &str) -> Option<Self> {
        let findings = Detector::default().scan("LICENSE", text.as_bytes()).findings;
        let license = Expr::all(findings.iter().map(|it| it.license.clone()).filter(is_known))?;
        Some(Self {
            license,
            alterations: findings.into_iter().flat_map(|it| it.alterations).collect(),
        })
    }

    /// What the text and the name that the SBOM gives it come to. A name is the more exact if they agree.
    pub fn with_name(&self, named: Option<Expr>) -> Expr {
        let is_listed =
            |it: &Expr| it.terms().iter().all(|term| !term.id.starts_with("LicenseRef-"));
        match named.filter(is_listed) {
            Some(named) if families(&named) == families(&self.license) => named,
            named => Expr::all(named.into_iter().chain([self.license.clone()]))
                .unwrap_or(self.license.clone()),
        }
    }
}

/// Our own names say all that their texts would.
pub fn is_own_name(name: &str) -> bool {
    name.contains("LicenseRef-licit-")
}

/// Reads an expression. All that a large tree states may come to more words than one may have.
pub fn expression(written: &str) -> Option<Expr> {
    let (mut depth, mut start, mut parts) = (0, 0, Vec::new());
    for (at, letter) in written.char_indices().filter(|_| written.len() > LONG_EXPRESSION) {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        if depth == 0 && at >= start && written[at..].starts_with(" OR ") {
            return field_license(written);
        } else if depth == 0 && at >= start && written[at..].starts_with(" AND ") {
            parts.push(&written[start..at]);
            start = at + " AND ".len();
        }
    }
    if parts.len() > MOST_PARTS {
        return field_license(written);
    }
    Expr::all(parts.into_iter().chain([&written[start..]]).filter_map(field_license))
}
