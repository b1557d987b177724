//! The user's environment, settings and package caches.
//!
//! A cache that cannot be listed holds nothing, and its packages are then `license-unavailable`.

use std::any::{Any, TypeId};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use regex::Regex;

use super::disk::{Disk, path_of};
use super::memo::Memo;
use super::{Location, LocationBuf, Store, Volume};

/// What one run has found out about the caches.
#[derive(Default)]
pub struct Machine(Memo<TypeId, Arc<dyn Any + Send + Sync>>);

impl Machine {
    /// Calls `locate` once in a run for each type, and only if a lockfile needs that cache.
    pub fn once<Cache: Any + Send + Sync>(&self, locate: fn() -> Cache) -> Arc<Cache> {
        let known = self.0.get(TypeId::of::<Cache>(), || Arc::new(locate()));
        known.downcast().unwrap_or_else(|_| Arc::new(locate()))
    }
}

pub fn variable(name: &str) -> Option<LocationBuf> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(LocationBuf::of_path(Path::new(&value)))
}

/// The folders in a variable that lists several, as PATH does.
pub fn variable_list(name: &str) -> Vec<LocationBuf> {
    let value = std::env::var_os(name).unwrap_or_default();
    let paths = std::env::split_paths(&value).filter(|path| !path.as_os_str().is_empty());
    paths.map(|path| LocationBuf::of_path(&path)).collect()
}

pub fn text_variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The text of one of the user's settings files. It is empty if there is none.
pub fn settings(file: Option<LocationBuf>) -> String {
    file.map(|file| Store::disk().settings(&file)).unwrap_or_default()
}

/// Fills in each `${NAME}`. Only the user's own settings may be given to it, as variables hold secrets.
pub fn with_variables(text: &str) -> String {
    let mut parts = text.split("${");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let (inside, rest) = part.split_once('}').unwrap_or(("", part));
        let (name, default) = inside.split_once(":-").unwrap_or((inside, ""));
        let value = text_variable(name.trim_start_matches("env.").trim_end_matches('?'));
        done + value.as_deref().unwrap_or(default) + rest
    })
}

/// The options in a variable that a tool splits as a shell does.
pub fn words(name: &str) -> Vec<String> {
    shlex::split(&std::env::var(name).unwrap_or_default()).unwrap_or_default()
}

pub fn in_home(relative: &str) -> Option<LocationBuf> {
    Some(variable("HOME").or_else(|| variable("USERPROFILE"))?.child(relative))
}

/// A tool's folder among the user's caches, by what the tool calls it on Linux, macOS and Windows.
pub fn user_cache(names: [&str; 3]) -> Option<LocationBuf> {
    user_place(["XDG_CACHE_HOME", ".cache", "Library/Caches", "LOCALAPPDATA"], names)
}

/// The same among the user's data.
pub fn user_data(names: [&str; 3]) -> Option<LocationBuf> {
    user_place(["XDG_DATA_HOME", ".local/share", "Library", "LOCALAPPDATA"], names)
}

/// A tool's file among the user's settings.
pub fn user_settings(name: &str) -> Option<LocationBuf> {
    user_place(["XDG_CONFIG_HOME", ".config", "Library/Application Support", "APPDATA"], [name; 3])
}

fn user_place([xdg, linux, macos, windows]: [&str; 4], names: [&str; 3]) -> Option<LocationBuf> {
    let bases =
        [(variable(xdg), 0), (in_home(linux), 0), (in_home(macos), 1), (variable(windows), 2)];
    let mut places = bases.into_iter().filter_map(|(base, name)| Some(base?.child(names[name])));
    places.find(|place| path_of(place).exists())
}

/// The last value of a key in INI, TOML, YAML or JSON settings, whichever section it stands in.
pub fn value_of<'a>(settings: &'a str, key: &str) -> Option<&'a str> {
    settings.contains(key).then_some(())?;
    let key = regex::escape(key);
    let pattern =
        format!(r#"(?m)(?:^|[{{,])[ \t]*"?{key}"?[ \t]*[=: ][ \t]*(?:"(.*?)"|'(.*?)'|(\S.*))"#);
    let (_, [value]) = Regex::new(&pattern).ok()?.captures_iter(settings).last()?.extract();
    Some(value.trim())
}

/// The folder that one of the user's settings files gives under a key.
pub fn setting(file: Option<LocationBuf>, key: &str) -> Option<LocationBuf> {
    let file = file?;
    Some(expanded(value_of(&Store::disk().settings(&file), key)?, file.folder()))
}

/// A path in a settings file, which may start at the user's home or at the file's folder.
pub fn expanded(path: &str, folder: &Location) -> LocationBuf {
    let homes = ["~/", "$HOME/", "${HOME}/", "%HOME%/"];
    let in_home = homes.iter().find_map(|home| in_home(path.strip_prefix(home)?));
    in_home.unwrap_or_else(|| LocationBuf::of_path(&path_of(folder).join(path)))
}

/// Where a program on the PATH really lies.
pub fn program(name: &str) -> Option<LocationBuf> {
    let mut places = variable_list("PATH").into_iter().map(|folder| folder.child(name));
    let real = places.find_map(|place| path_of(&place).canonicalize().ok())?;
    Some(LocationBuf::of_path(&real))
}

pub fn is_file(file: &Location) -> bool {
    path_of(file).is_file()
}

/// The folder, if there is one. Links are followed.
pub fn folder(place: Option<LocationBuf>) -> Option<LocationBuf> {
    place.filter(|place| path_of(place).is_dir()).map(|place| place.as_folder())
}

pub fn children(folder: impl std::borrow::Borrow<Location>) -> Vec<LocationBuf> {
    Disk.children(folder.borrow())
}

pub fn files_below(folder: &Location) -> Vec<LocationBuf> {
    Disk.files_below(folder).unwrap_or_default()
}

/// The last bytes of a file.
pub fn tail(file: &Location, length: u64) -> Option<Vec<u8>> {
    let (mut file, mut tail) = (File::open(path_of(file)).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(length))).ok()?;
    file.take(length).read_to_end(&mut tail).ok().map(|_| tail)
}
