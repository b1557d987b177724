//! The licence texts that an SBOM brings along. They are read as they would be in a licence file.

use crate::db::expr::Expr;
use crate::detect::manifest::{families, is_known};
use crate::detect::{Alteration, Detector};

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
