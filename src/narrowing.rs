//! What `--member` and `--target` ask for.

use cfg_expr::targets::{TargetInfo, get_builtin_target_by_triple};

use crate::store::Location;

#[derive(Clone, Default)]
pub struct Narrowing {
    pub members: Vec<String>,
    pub targets: Vec<Target>,
}

/// A platform, known by Rust's triple for it.
#[derive(Clone, Copy)]
pub struct Target(pub &'static TargetInfo);

impl Narrowing {
    pub fn is_active(&self) -> bool {
        !(self.members.is_empty() && self.targets.is_empty())
    }

    /// Whether targets are named, and none of them fits.
    pub fn rules_out(&self, fits: impl Fn(Target) -> bool) -> bool {
        !self.targets.is_empty() && !self.targets.iter().copied().any(fits)
    }

    /// The line by which a report says that it was narrowed.
    pub fn note(&self) -> Option<String> {
        let triples: Vec<_> = self.targets.iter().map(|target| target.triple()).collect();
        let (members, targets) = (self.members.join(", "), triples.join(", "));
        let to = match (members.is_empty(), targets.is_empty()) {
            (true, true) => return None,
            (false, true) => format!("--member {members}"),
            (true, false) => format!("--target {targets}"),
            (false, false) => format!("--member {members} and --target {targets}"),
        };
        Some(format!("This audit is narrowed to {to}: other packages are left out."))
    }
}

/// Whether a word on the command line is a path that ends in this folder.
pub fn names_folder(word: &str, folder: &Location) -> bool {
    let wanted = Location::new("").join_folder(word);
    folder.strip_suffix(wanted.as_str()).is_some_and(|above| {
        above.is_empty() || above.ends_with('/') && !wanted.is_empty() && word.contains('/')
    })
}

impl Target {
    /// Reads a triple, or a platform as container images name it, such as `linux/arm64`.
    pub fn parse(written: &str) -> Result<Self, String> {
        let of_image = written.split_once('/').and_then(|(os, arch)| {
            let arch = match arch {
                "amd64" => "x86_64",
                "arm64" | "arm64/v8" => "aarch64",
                "386" => "i686",
                "ppc64le" => "powerpc64le",
                "riscv64" => "riscv64gc",
                "arm" | "arm/v7" => return Some("armv7-unknown-linux-gnueabihf".into()),
                other => other,
            };
            let system = match os {
                "linux" => "unknown-linux-gnu",
                "darwin" => "apple-darwin",
                "windows" => "pc-windows-msvc",
                _ => return None,
            };
            Some(format!("{arch}-{system}"))
        });
        get_builtin_target_by_triple(of_image.as_deref().unwrap_or(written)).map(Self).ok_or(
            "it is no known platform; give a triple such as x86_64-unknown-linux-gnu, aarch64-apple-darwin \
             or x86_64-pc-windows-msvc, or a pair such as linux/arm64"
                .into(),
        )
    }

    pub fn triple(self) -> &'static str {
        self.0.triple.as_str()
    }

    /// Such as `linux`, `macos` or `windows`.
    pub fn os(self) -> &'static str {
        self.0.os.as_ref().map_or("", |os| os.as_str())
    }

    /// Such as `x86_64`, `x86` or `aarch64`.
    pub fn arch(self) -> &'static str {
        self.0.arch.as_str()
    }

    pub fn is_musl(self) -> bool {
        self.0.env.as_ref().is_some_and(|env| env.as_str() == "musl")
    }
}
