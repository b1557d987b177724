//! Writes an audit in each output format.

mod annotation;
mod attention;
mod component;
mod csv;
mod defuse;
mod evidence;
mod github;
mod gitlab;
mod html;
mod json;
mod markdown;
mod notices;
mod outline;
mod product;
mod sarif;
mod sbom;
mod seal;
mod stream;
mod table;
mod text;

use std::io::{self, BufWriter, Write};

use self::notices::Notices;
use crate::policy::Audit;

pub use attention::of as attention;
pub use defuse::{Syntax, defused};
pub use evidence::{write as write_evidence, write_package};
pub use seal::{is_own, may_be_own};
pub use text::{clipped, counted, message, printable};

const TOOL: &str = env!("CARGO_PKG_NAME");
const TOOL_VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal or a log
    Table,
    /// Everything, for scripts
    Json,
    /// One row for each violation, finding and package
    Csv,
    /// A job summary or a pull request comment
    Markdown,
    /// One self-contained page for a reviewer
    Html,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitHub Actions annotations
    Github,
    /// A GitLab code quality report
    Gitlab,
    /// An SPDX 2.3 SBOM in JSON (alias: spdx)
    #[value(name = "spdx-2.3", alias = "spdx")]
    Spdx2,
    /// An SPDX 3.0.1 SBOM in JSON-LD (alias: spdx3)
    #[value(name = "spdx-3.0", alias = "spdx3")]
    Spdx3,
    /// A CycloneDX 1.6 SBOM in JSON (alias: cyclonedx)
    #[value(name = "cyclonedx-1.6", alias = "cyclonedx")]
    CycloneDx,
    /// The attribution file that ships with a product
    Notices,
    /// The attribution file in Markdown
    NoticesMarkdown,
    /// The attribution file as one web page
    NoticesHtml,
}

/// How the table is shown. Markdown follows `all` and `waivers`; other formats ignore it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// The terminal's width; `None` for a pipe or a file, which get plain text.
    pub terminal_width: Option<u16>,
    pub color: bool,
    /// Show every row, however large the audit.
    pub all: bool,
    /// Show the waiver that would cover each violation.
    pub waivers: bool,
}

impl Format {
    /// Whether it describes the product, and not one run.
    pub fn is_document(self) -> bool {
        matches!(self, Self::Spdx2 | Self::Spdx3 | Self::CycloneDx) || self.is_notices()
    }

    fn is_notices(self) -> bool {
        matches!(self, Self::Notices | Self::NoticesMarkdown | Self::NoticesHtml)
    }

    fn syntax(self) -> Syntax {
        match self {
            Self::Table | Self::Csv | Self::Markdown | Self::Notices => Syntax::Text,
            Self::NoticesMarkdown | Self::NoticesHtml => Syntax::Text,
            Self::Github => Syntax::Annotations,
            Self::Json | Self::Sarif | Self::Gitlab | Self::Html => Syntax::Json,
            Self::Spdx2 | Self::Spdx3 | Self::CycloneDx => Syntax::Json,
        }
    }
}

pub fn write(audit: &Audit, format: Format, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let write = |out: &mut dyn Write| {
        defused(format.syntax(), out, |out| render(audit, format, style, out))
    };
    let frame = match format {
        Format::Notices => seal::PLAIN,
        Format::Markdown | Format::NoticesMarkdown => seal::MARKDOWN,
        Format::Html | Format::NoticesHtml => seal::HTML,
        _ => return write(out),
    };
    let mut sealed = seal::Sealed::new(out);
    write(&mut sealed)?;
    sealed.end(frame)
}

fn render(audit: &Audit, format: Format, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let out = &mut BufWriter::with_capacity(1 << 16, out);
    match format {
        Format::Table => table::write(audit, style, out),
        Format::Json => json::write(audit, out),
        Format::Csv => csv::write(audit, out),
        Format::Markdown => markdown::write(audit, style, out),
        Format::Sarif => sarif::write(audit, out),
        Format::Github => github::write(audit, out),
        Format::Gitlab => gitlab::write(audit, out),
        Format::Html => html::write(audit, out),
        Format::Spdx2 => sbom::write(audit, sbom::spdx2::write, out),
        Format::Spdx3 => sbom::write(audit, sbom::spdx3::write, out),
        Format::CycloneDx => sbom::write(audit, sbom::cyclonedx::write, out),
        Format::Notices => notices::plain::write(&Notices::of(audit), out),
        Format::NoticesMarkdown => notices::markdown::write(&Notices::of(audit), out),
        Format::NoticesHtml => notices::html::write(&Notices::of(audit), out),
    }?;
    out.flush()
}
