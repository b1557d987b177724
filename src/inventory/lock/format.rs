//! The lockfile formats: how each is told, and the commands that go with it.

use super::{Lock, Room, Source};
use super::{berry, bun, cargo, composer, gem, go, gradle, npm, nuget, pipfile, pnpm, poetry};
use super::{pylock, requirements, uv, yarn};
use crate::ecosystem::Ecosystem;
use crate::inventory::tree;
use crate::syntax;

/// Of the formats that are read line by line. The parsers in `syntax` have limits of their own.
const MAX_MILLION_MARKS: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Npm,
    Yarn,
    Berry,
    Pnpm,
    Bun,
    Cargo,
    Go,
    Requirements,
    Poetry,
    Uv,
    Pylock,
    Pipfile,
    Composer,
    Gem,
    NuGet,
    Gradle,
}

impl Format {
    /// Only its text tells yarn berry's lockfile from yarn 1's.
    pub fn of(path: &str) -> Option<Self> {
        let name = tree::name_of(path);
        let spelt = |start, end| name.starts_with(start) && name.ends_with(end);
        Some(match name {
            "package-lock.json" | "npm-shrinkwrap.json" => Self::Npm,
            "yarn.lock" => Self::Yarn,
            "pnpm-lock.yaml" => Self::Pnpm,
            "bun.lock" => Self::Bun,
            "Cargo.lock" => Self::Cargo,
            "go.mod" => Self::Go,
            "poetry.lock" => Self::Poetry,
            "uv.lock" => Self::Uv,
            "Pipfile.lock" => Self::Pipfile,
            "composer.lock" => Self::Composer,
            "Gemfile.lock" | "gems.locked" => Self::Gem,
            _ if name.ends_with(".gemfile.lock") => Self::Gem,
            _ if spelt("pylock.", ".toml") => Self::Pylock,
            _ if spelt("packages.", ".lock.json") => Self::NuGet,
            _ if name.ends_with("gradle.lockfile") => Self::Gradle,
            _ if requirements::is_named_so(path) => Self::Requirements,
            _ => return None,
        })
    }

    /// `None` if the file only looks like a lockfile by its name.
    pub fn read(self, source: &Source, room: Room) -> Option<Lock> {
        let is_berry = || source.text.lines().any(|line| line.starts_with("__metadata:"));
        let format = if self == Self::Yarn && is_berry() { Self::Berry } else { self };
        let mut lock = Lock::new(source.file, format, room);
        if matches!(format, Self::Yarn | Self::Go | Self::Requirements | Self::Gem | Self::Gradle)
            && let Err(error) = syntax::check_marks(source.text, MAX_MILLION_MARKS)
        {
            lock.fail(error.line, error.cause);
            return Some(lock);
        }
        let read = match format {
            Self::Npm => npm::read,
            Self::Yarn => yarn::read,
            Self::Berry => berry::read,
            Self::Pnpm => pnpm::read,
            Self::Bun => bun::read,
            Self::Cargo => cargo::read,
            Self::Go => go::read,
            Self::Requirements if requirements::is_prose(source) => return None,
            Self::Requirements => requirements::read,
            Self::Poetry => poetry::read,
            Self::Uv => uv::read,
            Self::Pylock => pylock::read,
            Self::Pipfile => pipfile::read,
            Self::Composer => composer::read,
            Self::Gem => gem::read,
            Self::NuGet => nuget::read,
            Self::Gradle => gradle::read,
        };
        if !room.is_exceeded() {
            read(source, &mut lock);
        }
        Some(if lock.room.is_exceeded() { Lock::new(source.file, format, lock.room) } else { lock })
    }

    pub fn ecosystem(self) -> Ecosystem {
        match self {
            Self::Npm | Self::Yarn | Self::Berry | Self::Pnpm | Self::Bun => Ecosystem::Npm,
            Self::Requirements | Self::Poetry | Self::Uv | Self::Pylock | Self::Pipfile => {
                Ecosystem::PyPi
            }
            Self::Cargo => Ecosystem::Cargo,
            Self::Go => Ecosystem::Go,
            Self::Composer => Ecosystem::Composer,
            Self::Gem => Ecosystem::Gem,
            Self::NuGet => Ecosystem::NuGet,
            Self::Gradle => Ecosystem::Maven,
        }
    }

    /// Where the installer keeps its own record, in the lockfile's format, relative to the lockfile.
    pub fn installer_record(self) -> Option<&'static str> {
        match self {
            Self::Npm => Some("node_modules/.package-lock.json"),
            Self::Pnpm => Some("node_modules/.pnpm/lock.yaml"),
            _ => None,
        }
    }

    /// The command is run in the lockfile's folder.
    pub fn fetch_command(self, path: &str) -> String {
        let name = tree::name_of(path);
        // The name is the audited tree's choice, and the command gets pasted into a shell.
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|each| each.is_alphanumeric() || "-_.".contains(each));
        self.commands().0.replace("LOCKFILE", if is_plain { name } else { "LOCKFILE" })
    }

    pub fn lock_command(self) -> &'static str {
        self.commands().1
    }

    /// The command that fetches what is locked, and the one that writes the lockfile.
    fn commands(self) -> (&'static str, &'static str) {
        match self {
            Self::Npm => ("npm ci --ignore-scripts", "npm install"),
            Self::Yarn => ("yarn install --frozen-lockfile --ignore-scripts", "yarn install"),
            Self::Berry => ("yarn install --immutable --mode=skip-build", "yarn install"),
            Self::Pnpm => ("pnpm install --frozen-lockfile --ignore-scripts", "pnpm install"),
            Self::Bun => ("bun install --frozen-lockfile --ignore-scripts", "bun install"),
            Self::Cargo => ("cargo fetch --locked", "cargo update --workspace"),
            Self::Go => ("go mod download", "go mod tidy"),
            Self::Requirements => {
                ("pip download --dest wheels -r LOCKFILE", "pip-compile --generate-hashes")
            }
            Self::Poetry => ("poetry install --no-root --all-extras --all-groups", "poetry lock"),
            Self::Uv => ("uv sync --frozen --all-extras --all-groups", "uv lock"),
            Self::Pylock => ("uv pip sync LOCKFILE", "pip lock"),
            Self::Pipfile => ("pipenv sync --dev", "pipenv lock"),
            Self::Composer => ("composer install --no-scripts", "composer update"),
            Self::Gem => ("bundle cache", "bundle lock"),
            Self::NuGet => ("dotnet restore --locked-mode", "dotnet restore --force-evaluate"),
            Self::Gradle => ("gradle build", "gradle dependencies --write-locks"),
        }
    }
}
