//! The violations that a project has accepted for now.

use std::io::{self, Write};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::Audit;
use super::identity::{self, Key};
use crate::store;

const FORMAT_KEY: &str = "licit_baseline";
const FORMAT: u64 = 1;

pub struct Baseline(Vec<Key>);

impl Baseline {
    pub fn of(audit: &Audit) -> Self {
        let mut keys: Vec<_> =
            audit.violations.iter().map(|violation| violation.key(audit)).collect();
        keys.sort();
        Self(keys)
    }

    /// Whether the text is a baseline, perhaps a broken one, and not some other file.
    pub fn resembles(text: &str) -> bool {
        text.contains(&format!("\"{FORMAT_KEY}\":"))
    }

    /// Whether the text is a baseline and nothing more.
    pub fn is_one(text: &str) -> bool {
        let root =
            Self::resembles(text).then(|| serde_json::from_str::<Value>(text).ok()).flatten();
        let is_list = |root: &Value| Vec::<Key>::deserialize(&root["violations"]).is_ok();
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
            Some(FORMAT) => {
                serde_json::from_value(root["violations"].take()).map(Self).map_err(broken)
            }
            Some(other) => Err(format!(
                "{name} is a baseline of format {other}, and this licit reads {FORMAT}; upgrade licit"
            )),
            None => Err(format!(
                "{name} is not a baseline: it has no number under `{FORMAT_KEY}`; {way_out}"
            )),
        }
    }

    /// One violation on each line, so that a diff shows what was accepted.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\n  \"{FORMAT_KEY}\": {FORMAT},\n  \"violations\": [")?;
        for (position, key) in self.0.iter().enumerate() {
            write!(out, "{}\n    ", if position == 0 { "" } else { "," })?;
            serde_json::to_writer(&mut *out, key)?;
        }
        writeln!(out, "\n  ]\n}}")
    }

    pub fn set_aside(self, audit: &mut Audit) {
        identity::set_aside(audit, self.0);
    }
}
