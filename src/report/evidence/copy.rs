//! A copy beside its origin.

use std::io;

use super::Page;
use crate::detect::Copied;
use crate::report::text::{clipped, counted, printable, without_secrets};
use crate::trace::Excerpt;

/// The characters of a line that are shown. Two such columns fit a terminal of 120.
const COLUMN: usize = 50;

impl Page<'_> {
    pub(super) fn copy(
        &mut self,
        copied: &Copied,
        [ours, theirs]: &[Excerpt; 2],
    ) -> io::Result<()> {
        self.heading("Match")?;
        let names = if copied.is_renamed { ", under other names" } else { "" };
        self.say(format!("{}% of it matches {}{names}.", copied.percent(), theirs.span()))?;
        if copied.lacks_notice {
            self.say(
                "The origin's notice is neither in this file nor in a licence or notice file.",
            )?;
        }
        if ours.lines.is_empty() {
            self.say("This file cannot be read again, so its lines are not shown.")?;
        }
        if theirs.lines.is_empty() {
            self.say("The origin is not where it was indexed, or has changed, so its lines are not shown.")?;
        }
        let [left, right] = [ours, theirs].map(column);
        let width = left.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        match (left.is_empty(), right.is_empty()) {
            (false, false) => self.heading(&format!("{:width$}    Origin", "Here"))?,
            (false, true) => self.heading("Here")?,
            (true, false) => self.heading("Origin")?,
            (true, true) => {}
        }
        for row in 0..left.len().max(right.len()) {
            let [left, right] =
                [&left, &right].map(|side| side.get(row).map_or("", String::as_str));
            writeln!(self.out, "{}", format!("  {left:width$}  {right}").trim_end())?;
        }
        Ok(())
    }
}

/// The numbered lines of one side, without the indentation that they share.
fn column(side: &Excerpt) -> Vec<String> {
    let lines: Vec<_> =
        side.lines.iter().map(|line| without_secrets(line).replace('\t', "  ")).collect();
    let filled = lines.iter().filter(|line| !line.trim().is_empty());
    let indent =
        filled.map(|line| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
    let digits = side.end_line.to_string().len();
    let numbered = (side.start_line..=side.end_line).zip(&lines).map(|(number, line)| {
        let line = printable(line.get(indent..).unwrap_or_default());
        format!("{number:>digits$} | {}", clipped(line.trim_end(), COLUMN))
    });
    let rest = (side.start_line..=side.end_line).count() - lines.len();
    let folded = (rest > 0 && !lines.is_empty())
        .then(|| format!("{:digits$} | ... {}", "", counted(rest, "more line")));
    numbered.chain(folded).collect()
}
