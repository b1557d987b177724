//! One line on a terminal that counts the files of a long run, and is gone when the run ends.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A run shorter than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

/// `None` if standard error is not a terminal.
pub struct Progress(Option<Mutex<Line>>);

struct Line {
    due: Instant,
    width: usize,
}

impl Progress {
    pub fn start() -> Self {
        let line = || Mutex::new(Line { due: Instant::now() + PATIENCE, width: 0 });
        Self(io::stderr().is_terminal().then(line))
    }

    pub fn show(&self, state: std::fmt::Arguments) {
        let Some(Ok(mut line)) = self.0.as_ref().map(Mutex::try_lock) else { return };
        let now = Instant::now();
        if now >= line.due {
            let text = format!("licit: {state}");
            let _ = write!(io::stderr(), "\r{text:0$}", line.width);
            *line = Line { due: now + REFRESH, width: text.len().max(line.width) };
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Ok(Line { width: width @ 1.., .. })) = self.0.take().map(Mutex::into_inner) {
            let _ = write!(io::stderr(), "\r{:width$}\r", "");
        }
    }
}
