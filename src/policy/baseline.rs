//! The file of the violations that a project has accepted for now.

use std::io::{self, Write};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::Audit;
use super::accepted::{self, Accepted};
use super::capitals::Respelling;
use crate::rule::Rule;
use crate::store;

const FORMAT_KEY: &str = "licit_baseline";
/// Format 2 also reads the entries of format 1, and keeps those that a run has not looked at.
const FORMAT: u64 = 2;

#[derive(Default)]
pub struct Baseline(Vec<Accepted>);

impl Baseline {
    /// Accepts what an audit raises, and keeps the entries for whatever lies outside its PATHs.
    pub fn renewed(mut self, audit: &Audit) -> Self {
        let fresh = Accepted::all(audit, |_| true);
        let paths: foldhash::HashSet<_> = fresh.iter().map(|entry| &entry.path).collect();
        let renewed: std::collections::BTreeSet<_> = fresh.iter().collect();
        // A narrowed audit cannot tell whether the other entries are still needed.
        self.0.retain(|it| match audit.narrowing.is_active() {
            true => !renewed.contains(it),
            false if it.is_of(Rule::CodeCopied) && !audit.is_traced => true,
            false => !paths.contains(&it.path) && !audit.repository_paths.cover(&it.path),
        });
        self.0.extend(fresh);
        self.0.sort();
        self
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the text is a baseline, perhaps a broken one, and not some other file.
    pub fn resembles(text: &str) -> bool {
        text.contains(&format!("\"{FORMAT_KEY}\":"))
    }

    /// Whether the text is a baseline and nothing more.
    pub fn is_one(text: &str) -> bool {
        let root =
            Self::resembles(text).then(|| serde_json::from_str::<Value>(text).ok()).flatten();
        let is_list = |root: &Value| Vec::<Accepted>::deserialize(&root["violations"]).is_ok();
        root.is_some_and(|root| {
            root.as_object().is_some_and(|keys| keys.len() == 2) && is_list(&root)
        })
    }

    pub fn read(file: &Path) -> Result<Self, String> {
        let name = file.display();
        let way_out = format!("write it with `licit baseline {name}`");
        let text = store::read_text(file)
            .map_err(|error| format!("cannot read the baseline {name}: {error}; {way_out}"))?;
        let broken = |error| format!("{name} is not a baseline: {error}; {way_out}");
        let mut root: Value = serde_json::from_str(&text).map_err(broken)?;
        match root.get(FORMAT_KEY).and_then(Value::as_u64) {
            Some(1..=FORMAT) => {
                serde_json::from_value(root["violations"].take()).map(Self).map_err(broken)
            }
            Some(other) => Err(format!(
                "{name} is a baseline of format {other}, and this licit reads up to {FORMAT}; upgrade licit"
            )),
            None => Err(format!(
                "{name} is not a baseline: it has no number under `{FORMAT_KEY}`; {way_out}"
            )),
        }
    }

    /// One violation on each line, so that a diff shows what was accepted.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\n  \"{FORMAT_KEY}\": {FORMAT},\n  \"violations\": [")?;
        for (position, entry) in self.0.iter().enumerate() {
            write!(out, "{}\n    ", if position == 0 { "" } else { "," })?;
            serde_json::to_writer(&mut *out, entry)?;
        }
        writeln!(out, "\n  ]\n}}")
    }

    pub fn set_aside(&self, file: &Path, audit: &mut Audit) {
        let respelt = Respelling::of(&audit.inventory.packages).map(|respelling| {
            self.0.iter().map(|entry| entry.respelt(&respelling)).collect::<Vec<_>>()
        });
        accepted::set_aside(audit, respelt.as_deref().unwrap_or(&self.0));
        if self.0.iter().any(Accepted::is_of_format_1) {
            let name = file.display();
            audit.notes.push(format!(
                "{name} has entries of format 1, which also cover a wider scope and other terms or bytes. \
                 While this audit passes, bring it up to date with `licit baseline {name}`."
            ));
        }
    }
}
