//! GitHub Actions workflow commands, which become annotations on a pull request.

use std::io::{self, Write};

use super::annotation::{self, Annotation};
use super::text::printable;
use super::{TOOL, outline};
use crate::policy::Audit;

pub fn write(audit: &Audit, out: &mut impl Write) -> io::Result<()> {
    for Annotation { rule, severity, path, line, message, .. } in annotation::all(audit) {
        let (level, file) = (severity.name(), property(&path));
        writeln!(out, "::{level} file={file},line={line},title={rule}::{}", data(&message))?;
    }
    let summary: Vec<_> =
        [outline::verdict(audit)].into_iter().chain(outline::remarks(audit)).collect();
    writeln!(out, "::notice title={TOOL}::{}", data(&summary.join("\n")))
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
