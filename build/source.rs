//! Reads `license-db/` and writes generated files. A mistake in the data stops the build.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

/// Stops the build with a message that names the data file.
pub fn reject(file: &str, cause: impl Display) -> ! {
    eprintln!("license-db/{file}: {cause}");
    std::process::exit(1)
}

pub fn read_text(file: &str) -> String {
    std::fs::read_to_string(Path::new("license-db").join(file))
        .unwrap_or_else(|error| reject(file, error))
}

pub fn read<T: DeserializeOwned>(file: &str) -> T {
    serde_yaml::from_str(&read_text(file)).unwrap_or_else(|error| reject(file, error))
}

pub fn emit(name: &str, content: impl AsRef<[u8]>) {
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    std::fs::write(folder.join(name), content).expect("OUT_DIR is writable");
}

pub fn emit_integers<const WIDTH: usize>(name: &str, integers: impl Iterator<Item = [u8; WIDTH]>) {
    emit(name, integers.flatten().collect::<Vec<u8>>());
}

/// `weak-copyleft` becomes `WeakCopyleft`.
pub fn variant(name: &str) -> String {
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at_checked(1).unwrap_or((word, ""));
        first.to_uppercase() + rest
    };
    name.split('-').map(capitalised).collect()
}
