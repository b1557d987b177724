//! The table for a terminal or a log.
//!
//! Rows have no side borders, and what is long goes on lines of its own below its row, so that a path
//! is broken only when it is wider than the screen.

use std::io::{self, Write};

use comfy_table::{Attribute, Cell, CellAlignment, Color, ColumnConstraint, Table, Width, presets};

use super::Style;
use super::outline::{self, Row, Section, Tone};
use super::text::{clipped, printable};
use crate::policy::Audit;

const PIPE_WIDTH: usize = 80;
/// Prose is hard to read in longer lines, and columns cannot be had in shorter ones.
const TERMINAL_WIDTHS: std::ops::RangeInclusive<usize> = 40..=120;
const GAP: usize = 2;
/// How far the lines below a row are indented: they line up with the column after a decision.
const INDENT: usize = "Decision".len() + GAP;
/// A column is not made narrower than this to let another one keep its words whole.
const NARROWEST: usize = 8;
/// The most characters shown of one cell or line.
const LONGEST_TEXT: usize = 1000;

pub fn write(audit: &Audit, style: Style, out: &mut impl Write) -> io::Result<()> {
    let (least, most) = TERMINAL_WIDTHS.into_inner();
    let width =
        style.terminal_width.map_or(PIPE_WIDTH, |width| usize::from(width).clamp(least, most));
    let mut page = Page { out, style, width };
    for section in outline::sections(audit, style) {
        page.section(&section)?;
    }
    let waivers = outline::waivers(audit, style);
    if !waivers.is_empty() {
        page.paragraph(0, outline::WAIVERS_HEADING, Look::Strong(Tone::Plain))?;
        // Never wrapped, as that would break the YAML.
        waivers.iter().try_for_each(|line| page.line(0, &printable(line)))?;
        writeln!(page.out)?;
    }
    for remark in outline::remarks(audit) {
        page.paragraph(0, &remark, Look::Plain)?;
    }
    page.paragraph(0, &outline::verdict(audit), Look::Strong(outline::verdict_tone(audit)))
}

#[derive(Clone, Copy)]
enum Look {
    Plain,
    Faint,
    Advice,
    Strong(Tone),
}

struct Page<'a, W> {
    out: &'a mut W,
    style: Style,
    width: usize,
}

struct Column {
    width: usize,
    alignment: CellAlignment,
}

impl<W: Write> Page<'_, W> {
    fn section(&mut self, section: &Section) -> io::Result<()> {
        let columns = columns(section, self.width);
        let rule = if self.style.terminal_width.is_some() { "─" } else { "-" };
        self.paragraph(0, &section.title, Look::Strong(Tone::Plain))?;
        self.draw(0, &columns, section.headers.iter().map(|&header| (header, Look::Faint)))?;
        self.paragraph(0, &rule.repeat(self.width), Look::Faint)?;
        for row in &section.rows {
            self.row(&columns, row)?;
        }
        if let Some(footer) = &section.footer {
            self.paragraph(0, footer, Look::Faint)?;
        }
        writeln!(self.out)
    }

    fn row(&mut self, columns: &[Column], row: &Row) -> io::Result<()> {
        let first = if row.tone == Tone::Plain { Look::Plain } else { Look::Strong(row.tone) };
        let looks = [first].into_iter().chain(std::iter::repeat(Look::Plain));
        // A last cell with a word that its column would break goes below the row.
        let fits = |cell: &String| {
            columns.get(row.cells.len() - 1).is_some_and(|last| longest_word(cell) <= last.width)
        };
        let (beside, below) =
            row.cells.split_at(row.cells.len() - usize::from(!row.cells.last().is_none_or(fits)));
        self.draw(0, columns, beside.iter().map(String::as_str).zip(looks))?;
        for line in below.iter().chain(&row.details) {
            self.paragraph(INDENT, line, Look::Plain)?;
        }
        if let Some(remedy) = &row.remedy {
            self.paragraph(INDENT, &format!("Fix: {remedy}"), Look::Advice)?;
        }
        Ok(())
    }

    /// Wraps text across the page. A word that needs the indent's room gets it, on a line of its own.
    fn paragraph(&mut self, indent: usize, text: &str, look: Look) -> io::Result<()> {
        let (page, text) = (self.width, clipped(text, LONGEST_TEXT));
        let indent_for = |word: &str| {
            page.checked_sub(longest_word(word)).map_or(indent, |spare| indent.min(spare))
        };
        let words: Vec<_> = text.split(' ').collect();
        words.chunk_by(|a, b| indent_for(a) == indent_for(b)).try_for_each(|run| {
            let indent = indent_for(run[0]);
            let column = Column { width: page - indent, alignment: CellAlignment::Left };
            self.draw(indent, &[column], [(run.join(" ").as_str(), look)])
        })
    }

    fn draw<'t>(
        &mut self,
        indent: usize,
        columns: &[Column],
        cells: impl IntoIterator<Item = (&'t str, Look)>,
    ) -> io::Result<()> {
        let mut table = Table::new();
        table.load_style(presets::NOTHING).force_no_tty().style_text_only();
        if self.style.color {
            table.enforce_styling();
        }
        let cells =
            cells.into_iter().zip(columns).map(|((text, look), column)| cell(text, look, column));
        table.add_row(cells.collect::<Vec<_>>());
        for (drawn, column) in table.column_iter_mut().zip(columns) {
            let width = Width::Fixed((column.width + GAP) as u16);
            drawn.set_padding((0, GAP as u16)).set_constraint(ColumnConstraint::Absolute(width));
        }
        table.lines().try_for_each(|line| self.line(indent, line.trim_end()))
    }

    fn line(&mut self, indent: usize, text: &str) -> io::Result<()> {
        writeln!(self.out, "{:indent$}{text}", "")
    }
}

fn cell(text: &str, look: Look, column: &Column) -> Cell {
    let text = clipped(text, LONGEST_TEXT);
    let text = printable(&text);
    let words: Vec<_> = text.split(' ').map(|word| break_at_slashes(word, column.width)).collect();
    let cell = Cell::new_owned(words.join(" ")).set_alignment(column.alignment);
    match look {
        Look::Plain => cell,
        Look::Faint => cell.add_attribute(Attribute::Dim),
        Look::Advice => cell.fg(Color::DarkCyan),
        Look::Strong(Tone::Plain) => cell.add_attribute(Attribute::Bold),
        Look::Strong(Tone::Good) => cell.fg(Color::DarkGreen).add_attribute(Attribute::Bold),
        Look::Strong(Tone::Caution) => cell.fg(Color::DarkYellow).add_attribute(Attribute::Bold),
        Look::Strong(Tone::Bad) => cell.fg(Color::DarkRed).add_attribute(Attribute::Bold),
    }
}

/// Breaks a path that is too wide between its folders, so that each name stays whole.
fn break_at_slashes(word: &str, width: usize) -> String {
    let mut broken = String::with_capacity(word.len());
    let mut used = 0;
    for part in word.split_inclusive('/') {
        let length = part.chars().count();
        if used > 0 && used + length > width {
            broken.push('\n');
            used = 0;
        }
        broken.push_str(part);
        used += length;
    }
    broken
}

fn longest_word(text: &str) -> usize {
    printable(text).split(' ').map(|word| word.chars().count()).max().unwrap_or(0)
}

/// Shares out the page. There is no column for the last cells if most of them would not fit in it.
fn columns(section: &Section, page: usize) -> Vec<Column> {
    let texts = |at: usize| {
        section.rows.iter().map(move |row| row.cells[at].as_str()).chain([section.headers[at]])
    };
    let last = section.headers.len() - 1;
    let whole = |at| texts(at).map(|text| printable(text).chars().count()).max().unwrap_or(0);
    let unbroken = |at| texts(at).map(longest_word).max().unwrap_or(0);
    let mut widths: Vec<_> = (0..last).map(whole).collect();
    let floors: Vec<_> = (0..last).map(unbroken).collect();
    let total = |widths: &[usize]| widths.iter().map(|width| width + GAP).sum::<usize>();

    let mut last_words: Vec<_> = texts(last).map(longest_word).collect();
    last_words.sort_unstable();
    let typical_word = last_words[last_words.len() / 2];
    let has_last = total(&floors) + typical_word <= page;
    let room = if has_last {
        // The last column gets up to half the page, as far as the others' words allow.
        let lengths = texts(last).map(|text| text.chars().count());
        let wanted = lengths.filter(|&length| length <= page / 2).fold(typical_word, usize::max);
        (page - wanted).max(total(&floors))
    } else {
        page + GAP
    };
    shrink(&mut widths, |at| floors[at], room);
    shrink(&mut widths, |_| NARROWEST, room);
    shrink(&mut widths, |_| 1, room);
    if has_last {
        widths.push(page - total(&widths));
    }

    let is_count = |text: &String| text.chars().all(|each| each.is_ascii_digit() || each == ',');
    let column = |(at, width)| {
        let is_numeric = at < last && section.rows.iter().all(|row| is_count(&row.cells[at]));
        Column {
            width,
            alignment: if is_numeric { CellAlignment::Right } else { CellAlignment::Left },
        }
    };
    widths.into_iter().enumerate().map(column).collect()
}

/// Narrows the widest columns, none below its floor, until they and their gaps fit in `room`.
fn shrink(widths: &mut [usize], floor: impl Fn(usize) -> usize, room: usize) {
    widths.iter_mut().for_each(|width| *width = room.min(*width));
    while widths.iter().map(|width| width + GAP).sum::<usize>() > room {
        let can_give = (0..widths.len()).filter(|&at| widths[at] > floor(at));
        let Some(widest) = can_give.max_by_key(|&at| widths[at]) else { return };
        widths[widest] -= 1;
    }
}
