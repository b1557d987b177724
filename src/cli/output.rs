//! Writes to the standard streams and to files.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use atomic_write_file::AtomicWriteFile;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::report::{Syntax, defused, printable};

const BUFFER_BYTES: usize = 64 << 10;

/// Says something on standard error. If that is closed too, nobody is left to tell.
pub fn complain(message: &str) {
    let _ = defused(Syntax::Text, &mut io::stderr().lock(), |out| {
        message.lines().enumerate().try_for_each(|(number, line)| {
            writeln!(out, "{} {}", if number == 0 { "licit:" } else { " " }, printable(line))
        })
    });
}

pub fn color() -> bool {
    let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    io::stdout().is_terminal() && !refused && !dumb
}

pub fn terminal_width() -> Option<u16> {
    let measured = || comfy_table::Table::new().width().filter(|&width| width > 0).unwrap_or(80);
    io::stdout().is_terminal().then(measured)
}

pub fn print(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    stream(io::stdout(), content)
        .map_err(|error| format!("cannot write to standard output: {error}"))
}

/// Prints what may hold text from audited files, and is no report.
pub fn print_text(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    print(|out| defused(Syntax::Text, out, content))
}

pub fn print_lines(lines: &[String]) -> Result<(), String> {
    print_text(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line))))
}

/// Writes a file whole or not at all. A device or a pipe cannot be replaced, so it is written in place.
pub fn save(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), String> {
    let written = if is_stream(path) {
        File::options().append(true).open(path).and_then(|file| stream(file, content))
    } else {
        replace(path, content)
    };
    written.map_err(|error| {
        let way_out = match error.kind() {
            ErrorKind::NotFound => "; create its folder first",
            ErrorKind::IsADirectory => "; name a file",
            ErrorKind::StorageFull => "; free some space",
            ErrorKind::PermissionDenied => "; choose a place that you may write to",
            _ => "",
        };
        format!("cannot write {}: {error}{way_out}", path.display())
    })
}

/// `/dev/stdout` may lead to a plain file, which the shell holds open.
pub fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    descriptors.iter().any(|descriptor| path.starts_with(descriptor))
        || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// A reader that stops early has all it wanted: the exit code stays what the audit made it.
fn stream(
    to: impl Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    match buffered(to, content) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

fn buffered(
    to: impl Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, to);
    content(&mut out)?;
    out.flush()
}

fn replace(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Through a link, the file that it leads to is replaced and the link stays.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // On Linux the draft has no name until it is whole, so a run that is stopped leaves none behind.
    let mut draft = AtomicWriteFile::open(target)?;
    buffered(&mut draft, content)?;
    without_interruption(|| draft.commit())?
}

/// Holds back Ctrl-C and a request to terminate until `work` is done.
fn without_interruption<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    static IS_DONE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
    let signal = Arc::new(AtomicUsize::new(0));
    IS_DONE.store(false, Ordering::SeqCst);
    for number in [SIGINT, SIGTERM] {
        flag::register_usize(number, signal.clone(), number as usize)?;
        flag::register_conditional_default(number, IS_DONE.clone())?;
    }
    let result = work();
    IS_DONE.store(true, Ordering::SeqCst);
    match signal.load(Ordering::SeqCst) {
        0 => Ok(result),
        number => low_level::emulate_default_handler(number as i32).map(|()| result),
    }
}
