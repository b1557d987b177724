//! Which of a POM's profiles a plain build turns on.

use std::env::consts::{ARCH, OS};

use super::version;
use crate::ecosystem::prelude::*;

/// What a build is started with.
#[derive(Default, PartialEq, Eq, Hash, Clone)]
pub struct Options {
    /// Those that `-D` gives, which win over any POM's.
    pub properties: std::collections::BTreeMap<String, String>,
    /// Those that `-P` names. One that it turns off starts with `!`.
    pub profiles: Vec<String>,
    pub java_version: Option<String>,
    /// A profile for any of them is on.
    pub platforms: Vec<Platform>,
}

/// The operating system and the architecture, as Rust names them.
type Platform = (&'static str, &'static str);

impl Options {
    /// `config` is the text of `.mvn/maven.config`.
    pub fn new(config: &str, java_version: Option<String>, targets: &[Target]) -> Self {
        let named = targets.iter().map(|target| (target.os(), target.arch()));
        let platforms = named.chain(targets.is_empty().then_some((OS, ARCH))).collect();
        let mut options = Self { java_version, platforms, ..Self::default() };
        let lines = config.lines().filter(|line| !line.starts_with('#'));
        let short = |line: &str| {
            line.replace("--define", "-D")
                .replace("--activate-profiles", "-P")
                .replace("-D=", "-D")
                .replace("-P=", "-P")
        };
        let text = lines.map(short).collect::<Vec<_>>().join(" ");
        let mut words = text.split_whitespace();
        while let Some(word) = words.next() {
            let mut value = |flag| {
                word.strip_prefix(flag)
                    .and_then(|it| if it.is_empty() { words.next() } else { Some(it) })
            };
            if let Some(property) = value("-D") {
                let (name, value) = property.split_once('=').unwrap_or((property, "true"));
                options.properties.insert(name.into(), value.into());
            } else if let Some(profiles) = value("-P") {
                options.profiles.extend(profiles.split(',').map(String::from));
            }
        }
        options
    }

    /// `has_file` looks for a file of the POM's project. A POM from a repository has none.
    pub fn active<'a>(
        &self,
        pom: &'a Node,
        has_file: Option<&dyn Fn(&str) -> bool>,
    ) -> Vec<&'a Node> {
        let is_named = |profile: &Node, mark: &str| {
            has_file.is_some()
                && self.profiles.iter().any(|it| it.strip_prefix(mark) == profile.get("id").str())
        };
        let profiles = pom
            .get("profiles")
            .all("profile")
            .filter(|it| !is_named(it, "!") && !is_named(it, "-"));
        let (active, others): (Vec<_>, Vec<_>) = profiles.partition(|it| {
            is_named(it, "")
                || self.platforms.iter().any(|&on| self.meets(it.get("activation"), has_file, on))
        });
        let by_default =
            others.into_iter().filter(|it| it.get("activation").get("activeByDefault").is_true());
        if active.is_empty() { by_default.collect() } else { active }
    }

    fn meets(
        &self,
        activation: &Node,
        has_file: Option<&dyn Fn(&str) -> bool>,
        platform: Platform,
    ) -> bool {
        let mut tests = activation.fields().iter().filter_map(|test| {
            let field = |key| test.value.get(key).str();
            match test.key.as_str() {
                "jdk" => Some(self.has_java(test.value.str()?)),
                "os" => Some(Self::is_system(&test.value, platform)),
                "property" => Some(self.has_property(field("name")?, field("value"), platform)),
                "file" => Some(has_file.is_some_and(|has_file| match field("exists") {
                    Some(path) => has_file(path),
                    None => field("missing").is_some_and(|path| !has_file(path)),
                })),
                _ => None,
            }
        });
        tests.next() == Some(true) && tests.all(|holds| holds)
    }

    /// Without a JDK on the machine, the newest is assumed.
    fn has_java(&self, wanted: &str) -> bool {
        let own = self.java_version.as_deref().unwrap_or("999");
        match version::is_range(wanted) {
            true if wanted.ends_with([']', ')']) => version::admits(wanted, own),
            true => version::admits(&format!("{wanted})"), own),
            false => negated(wanted, |start| own.starts_with(start)),
        }
    }

    fn has_property(&self, name: &str, value: Option<&str>, platform: Platform) -> bool {
        // The machine's values only choose profiles. In a dependency's name, they could be sent to a repository.
        let of_machine = |name: &str| match name {
            "java.version" => self.java_version.clone().or(Some("999".into())),
            "os.name" => Some(
                [("macos", "Mac OS X"), ("windows", "Windows")]
                    .iter()
                    .find(|it| it.0 == platform.0)
                    .map_or("Linux", |it| it.1)
                    .into(),
            ),
            "java.home" | "user.home" | "os.arch" | "maven.version" => Some(String::new()),
            _ => text_variable(name.strip_prefix("env.")?),
        };
        let bare = name.trim_start_matches('!');
        let own = self.properties.get(bare).cloned().or_else(|| of_machine(bare));
        let own = own.as_deref();
        match value {
            Some(value) => negated(value, |value| own == Some(value)),
            None => own.is_some() != name.starts_with('!'),
        }
    }

    fn is_system(wanted: &Node, platform: Platform) -> bool {
        let (name, families): (_, &[&str]) = match platform.0 {
            "macos" => ("mac os x", &["mac", "unix"]),
            "windows" => ("windows", &["windows", "winnt", "dos"]),
            other => (other, &["unix"]),
        };
        let arch = match platform {
            (os, "x86_64") if os != "macos" => "amd64",
            (_, arch) => arch,
        };
        wanted.fields().iter().all(|test| {
            negated(&test.value.str().unwrap_or_default().to_lowercase(), |value| {
                match test.key.as_str() {
                    "family" => families.contains(&value) || name.contains(value),
                    "name" => value == name,
                    "arch" => value == arch,
                    _ => false,
                }
            })
        })
    }
}

fn negated(written: &str, holds: impl Fn(&str) -> bool) -> bool {
    holds(written.trim_start_matches('!')) != written.starts_with('!')
}
