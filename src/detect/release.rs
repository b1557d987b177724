//! The name and version that code gives itself: in a banner, a version macro or a build script.

use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;

use crate::role;
use crate::store::Location;

/// A banner starts within this many bytes, and its version follows the name within the next figure.
const BANNER_BYTES: usize = 1000;
const NAME_TO_VERSION: usize = 300;
/// A header defines its version within this many bytes, and all parts of it within the next figure.
const HEADER_BYTES: usize = 64 << 10;
const PARTS_BYTES: usize = 1000;
const LONGEST_LINE: usize = 200;
const LAST_PARTS: [&str; 6] = ["PATCH", "RELEASE", "MICRO", "REVISION", "BUILD", "PATCHLEVEL"];
/// A version after one of these is a licence's, or that of something that the code needs.
const NOT_THE_CODE: [&str; 8] =
    ["licen", "gpl", "apache", "mpl", "either", "requires", "based on", "spec"];

#[derive(Clone, Debug)]
pub struct StatedRelease {
    /// As `spelling` gives it. It is empty in a file that holds only a version.
    pub name: String,
    pub version: String,
    pub is_in_code: bool,
    /// Its banner gives an address for the licence.
    pub points_to_terms: bool,
}

fn pattern(pattern: &str) -> Regex {
    let pattern =
        pattern.replace("NUMBER", r"(?<version>\d{1,4}(?:\.\d{1,4}[a-z]?){1,3}(?:-[a-z]\w*)?)\b");
    Regex::new(&format!("(?-u){pattern}")).expect("the pattern is valid")
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// One spelling for `LibPNG`, `png` and `libpng16`.
pub fn spelling(name: &str) -> String {
    let mut name: String = name.to_lowercase().matches(char::is_alphanumeric).collect();
    if name.starts_with("lib") && name.len() > "lib".len() + 1 {
        name.drain(.."lib".len());
    }
    let bare = name.trim_end_matches(|it: char| it.is_ascii_digit()).len();
    name.truncate(if bare > 2 { bare } else { name.len() });
    name
}

/// The two parts of a name such as `slide-2.4.1.min.js` or `slide-2.4.1`.
pub fn split_name(name: &str) -> (&str, Option<&str>) {
    static VERSIONED: LazyLock<Regex> = LazyLock::new(|| pattern(r"[-_@]v?NUMBER"));
    let found = name
        .as_bytes()
        .windows(2)
        .any(|it| it[0].is_ascii_digit() && it[1] == b'.')
        .then(|| VERSIONED.captures(name.as_bytes()))
        .flatten();
    match found.and_then(|it| it.get(0).zip(it.name("version"))).filter(|it| it.0.start() > 0) {
        Some((whole, version)) => (&name[..whole.start()], Some(&name[version.range()])),
        None => (name, None),
    }
}

/// A file's name without its version and extensions.
pub fn base_name(name: &str) -> &str {
    split_name(name).0.split('.').next().unwrap_or_default()
}

pub fn read(path: &Location, text: &[u8]) -> Option<StatedRelease> {
    let name = path.name().strip_suffix(".in").unwrap_or(path.name());
    let head = &text[..text.len().min(HEADER_BYTES)];
    if let Some(found) = in_build_script(path, name, head) {
        return Some(found);
    }
    let base = role::is_code(name).then(|| base_name(name))?;
    let defined = role::is_header(name).then(|| in_macros(head, base)).flatten();
    match defined {
        Some(found) if found.name == spelling(base) => Some(found),
        // `XXH_VERSION_MAJOR` in `xxhash.h` is short for the file's name, and `ZIP_VERSION` in `zip_file.h` is not.
        Some(found)
            if found.name.len() > 2
                && base.chars().all(char::is_alphanumeric)
                && spelling(base).starts_with(&found.name) =>
        {
            in_banner(head, base).or(Some(StatedRelease { name: spelling(base), ..found }))
        }
        _ => in_banner(head, base).or(defined),
    }
}

fn in_build_script(path: &Location, name: &str, text: &[u8]) -> Option<StatedRelease> {
    static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        [
            r#"(?im)^\s*project\s*\(\s*"?(?<name>[\w+-]+)[^)]*?\bVERSION\s+"?NUMBER"#,
            r"(?m)^AC_INIT\(\s*\[?(?<name>[\w +-]+)\]?\s*,\s*\[?NUMBER",
            r"(?m)^project\(\s*'(?<name>[\w+-]+)'[^)]*?\sversion\s*:\s*'NUMBER",
            r"\Av?NUMBER\s*\z",
            r#"(?m)^__version__\s*(?::\s*str\s*)?=\s*["']NUMBER"#,
        ]
        .map(pattern)
    });
    let which = match name {
        "CMakeLists.txt" => 0,
        "configure.ac" => 1,
        "meson.build" => 2,
        "VERSION" | "VERSION.txt" | "version.txt" => 3,
        "__init__.py" | "_version.py" | "__version__.py" | "version.py" => 4,
        _ => return None,
    };
    let found = PATTERNS[which].captures(text)?;
    let package = if path.extension() == "py" { path.name_above(0) } else { "" };
    let name = found.name("name").map_or(package.into(), |it| text_of(it.as_bytes()));
    Some(StatedRelease {
        name: spelling(&name),
        version: text_of(&found["version"]),
        is_in_code: false,
        points_to_terms: false,
    })
}

fn in_banner(text: &[u8], base: &str) -> Option<StatedRelease> {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:\A(?:\.[a-z]{1,3})?[ \t@:-]{1,3}|\bv|\bversion:?[ \t]+v?)NUMBER")
    });
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"licen[cs].{0,60}\w\.[a-z]+/|\w\.[a-z]+/\S*(?:licen[cs]|eula|terms)")
    });
    let head = &text[..text.len().min(BANNER_BYTES)];
    memchr::memchr_iter(b'.', head).any(|dot| may_be_in_version(head, dot)).then_some(())?;
    let head = head.to_ascii_lowercase();
    let start = head.trim_ascii_start();
    [&b"/*"[..], b"//", b"#", b"--", b"\"\"\""].iter().find(|mark| start.starts_with(mark))?;
    let wanted = base.to_ascii_lowercase();
    let is_word =
        |at: Option<usize>| at.and_then(|at| head.get(at)).is_some_and(u8::is_ascii_alphanumeric);
    let names = memmem::find_iter(&head, wanted.as_bytes()).take_while(|_| base.len() > 1);
    // A minified file may have only the end of its library's name.
    let is_kept_banner = start.starts_with(b"/*!");
    let ends =
        names.filter(|&at| is_kept_banner || !is_word(at.checked_sub(1))).map(|at| at + base.len());
    let mut ends = ends.filter(|&end| !is_word(Some(end))).peekable();
    // The first line may describe the library, and leave its name to a later one.
    let first_line = ends.peek().and(start.split(|&it| it == b'\n').next());
    let after_names = ends.map(|end| &head[end..head.len().min(end + NAME_TO_VERSION)]);
    let version = after_names.chain(first_line).find_map(|after| {
        let version = VERSION.captures(after)?.name("version")?;
        let between = text_of(&after[version.start().saturating_sub(40)..version.start()]);
        (!NOT_THE_CODE.iter().any(|word| between.contains(word)))
            .then(|| text_of(version.as_bytes()))
    })?;
    let points_to_terms = ADDRESS.is_match(&head);
    Some(StatedRelease { name: spelling(base), version, is_in_code: true, points_to_terms })
}

/// A quick test that a file with only a tag such as `GPL-2.0` fails.
fn may_be_in_version(text: &[u8], dot: usize) -> bool {
    let digits = text[..dot].iter().rev().take_while(|it| it.is_ascii_digit()).count();
    digits > 0
        && text.get(dot + 1).is_some_and(u8::is_ascii_digit)
        && !text[..dot - digits].ends_with(b"PL-")
}

/// The name and the value of the macro that the line around `at` defines.
fn macro_at(text: &[u8], at: usize) -> Option<(&str, &str)> {
    let from = at.saturating_sub(LONGEST_LINE);
    let start = memchr::memrchr(b'\n', &text[from..at]).map_or(from, |before| from + before + 1);
    let line =
        text[start..text.len().min(at + LONGEST_LINE)].trim_ascii_start().strip_prefix(b"#")?;
    let line = str::from_utf8(&line[..memchr::memchr(b'\n', line).unwrap_or(line.len())]).ok()?;
    let mut words = line.trim_start().strip_prefix("define")?.split_whitespace();
    Some((
        words.next()?,
        words.next()?.trim_matches(['"', '(', ')']).trim_end_matches(['u', 'U', 'L']),
    ))
}

/// Of several, the macro that is named for its file counts, and else the first.
fn in_macros(text: &[u8], base: &str) -> Option<StatedRelease> {
    static WHOLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\Av?NUMBER"));
    static MARKS: LazyLock<[memmem::Finder; 2]> =
        LazyLock::new(|| ["_VER", "_MAJOR"].map(memmem::Finder::new));
    let read = |at: usize| {
        let (name, value) = macro_at(text, at)?;
        let version = match name.contains("_MAJOR") {
            true => joined_parts(&text[at..text.len().min(at + PARTS_BYTES)], name, value)?,
            false => text_of(&WHOLE.captures(value.as_bytes())?["version"]),
        };
        let is_filler =
            |word: &&str| ["VERSION", "VER", "MAJOR", "STRING", "STR", "TEXT"].contains(word);
        let words: Vec<_> =
            name.split('_').take_while(|word| !is_filler(word)).map(spelling).collect();
        // `PNG_LIBPNG_VER_STRING` has the name twice.
        let name = if words.len() == 2 && words[0] == words[1] {
            words[0].clone()
        } else {
            spelling(&words.concat())
        };
        Some(StatedRelease { name, version, is_in_code: true, points_to_terms: false })
    };
    let mut found = MARKS.iter().flat_map(|mark| mark.find_iter(text)).filter_map(read).peekable();
    let first = found.peek()?.clone();
    let own_name = spelling(base);
    Some(found.find(|it| it.name == own_name).unwrap_or(first))
}

fn joined_parts(after: &[u8], major_name: &str, major: &str) -> Option<String> {
    let is_number = |value: &&str| !value.is_empty() && value.bytes().all(|it| it.is_ascii_digit());
    let part = |word: &str| {
        let name = major_name.replace("MAJOR", word);
        let mut defined =
            memmem::find_iter(after, name.as_bytes()).filter_map(|at| macro_at(after, at));
        defined.find(|(its, _)| *its == name).map(|(_, value)| value).filter(is_number)
    };
    let parts = [
        Some(Some(major).filter(is_number)?),
        Some(part("MINOR")?),
        LAST_PARTS.into_iter().find_map(part),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("."))
}
