//! Writes an audit in each output format.

use std::io::{self, Write};

use crate::policy::Audit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
}

/// How the table is shown. Other formats ignore it.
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

pub fn write(audit: &Audit, _format: Format, _style: Style, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{} findings", audit.inventory.findings.len())
}

/// Makes text from an audited file safe to print on a terminal.
pub fn printable(text: &str) -> std::borrow::Cow<'_, str> {
    text.replace(char::is_control, " ").into()
}
