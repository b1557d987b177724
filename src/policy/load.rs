//! Finds the policy in force, and follows `extends`.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::place::Place;
use super::read::{PolicyParser, TOP_KEYS};
use super::spelling::did_you_mean;
use super::yaml::{self, PolicyError};
use super::{Policy, PolicyLine};
use crate::store::{self, Location, Store};
use crate::syntax::Node;

pub const DEFAULT_FILE: &str = "policy.yaml";
pub const BUILT_IN: &str = "built-in";

pub const PRESETS: [(&str, &str); 5] = [
    ("default", include_str!("../../policy.yaml")),
    ("proprietary", include_str!("../../presets/proprietary.yaml")),
    ("saas", include_str!("../../presets/saas.yaml")),
    ("permissive", include_str!("../../presets/permissive.yaml")),
    ("copyleft", include_str!("../../presets/copyleft.yaml")),
];

const MAX_MIB: u64 = 8;
const MAX_EXTENDS: usize = 32;
const MAX_ERRORS_SHOWN: usize = 20;

struct Source {
    name: String,
    /// `None` for a preset.
    file: Option<PathBuf>,
    documents: Vec<Node>,
}

impl Policy {
    /// The policy that `--policy` names, else the working directory's, else the built-in one.
    pub fn find(choice: Option<&Path>, tell: impl Fn(&str)) -> Result<Self, String> {
        if let Some(choice) = choice {
            return Self::build(Source::open(choice, Path::new(""))?);
        }
        let own = Path::new(DEFAULT_FILE);
        if own.symlink_metadata().is_ok() && !own.is_dir() {
            if own.exists() && !own.is_file() {
                return Err(format!(
                    "{DEFAULT_FILE} is not a plain file; name a policy with --policy"
                ));
            }
            let source = Source::open(own, Path::new(""))?;
            if source.documents.iter().any(|root| root.field("licit").is_some()) {
                return Self::build(source);
            }
            tell(&format!("{DEFAULT_FILE} has no `licit` key, so the built-in policy is in force"));
        }
        let notes: Vec<_> = misnamed_policies().collect();
        notes.iter().for_each(|note| tell(note));
        let (name, text) = PRESETS[0];
        Ok(Self {
            name: BUILT_IN.into(),
            notes,
            ..Self::build(Source::parse(name.into(), None, text)?)?
        })
    }

    /// Whether the text is a policy and nothing more, valid or not.
    pub fn is_one(text: &str) -> bool {
        let is_policy = |root: &Node| {
            let mut keys = root.fields().iter().map(|field| field.key.as_str());
            root.get("licit").str().is_some() && keys.all(|key| TOP_KEYS.contains(&key))
        };
        text.contains("licit")
            && matches!(yaml::documents(text).as_deref(), Ok([root]) if is_policy(root))
    }

    fn build(source: Source) -> Result<Self, String> {
        let mut policy = Self { name: source.name.clone(), ..Self::default() };
        policy.merge(&source, 0)?;
        Ok(policy)
    }

    /// Merges what `source` extends, and then `source` over it.
    fn merge(&mut self, source: &Source, depth: usize) -> Result<(), String> {
        let root = source.root()?;
        self.files.extend(source.file.clone());
        let folder = source.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let extends = root.get("extends");
        if let Some(name) = extends.str() {
            let here = |cause: &str| format!("{}:{}: {cause}", source.name, extends.line);
            // Unlike `--policy`, this name comes from a file, and a pipe would block for ever.
            let is_preset = PRESETS.iter().any(|(preset, _)| *preset == name);
            if !is_preset && folder.join(name).metadata().is_ok_and(|found| !found.is_file()) {
                return Err(here(&format!(
                    "{name} is not a plain file; name a policy or a preset"
                )));
            }
            let parent = Source::open(Path::new(name), folder).map_err(|cause| here(&cause))?;
            self.check_for_cycle(&parent).map_err(|cause| here(&cause))?;
            self.merge(&parent, depth + 1)?;
        }
        let origin = PolicyLine {
            source: source.name.as_str().into(),
            line: 1,
            is_preset: source.file.is_none(),
        };
        let errors = PolicyParser::new(origin, Place::resolve(folder), depth).read(root, self);
        if errors.is_empty() { Ok(()) } else { Err(list(&source.name, &errors)) }
    }

    fn check_for_cycle(&self, next: &Source) -> Result<(), String> {
        let Some(next_file) = next.file.as_deref().map(Place::resolve) else { return Ok(()) };
        if self.files.iter().any(|file| Place::resolve(file) == next_file) {
            let chain: Vec<_> = self.files.iter().map(|file| shown(file)).collect();
            let chain = chain.join(" -> ");
            Err(format!("`extends` makes a cycle: {chain} -> {}; remove one link", next.name))
        } else if self.files.len() >= MAX_EXTENDS {
            Err(format!("`extends` goes through more than {MAX_EXTENDS} files; merge some"))
        } else {
            Ok(())
        }
    }
}

impl Source {
    /// A preset wins over a file of its name, so that audited code cannot stand in for one.
    fn open(choice: &Path, folder: &Path) -> Result<Self, String> {
        if let Some((name, text)) = PRESETS.iter().find(|(name, _)| choice.as_os_str() == *name) {
            return Self::parse((*name).into(), None, text);
        }
        let file = folder.join(choice);
        let name = shown(&file);
        let mut bytes = Vec::new();
        let opened = std::fs::File::open(&file);
        opened.and_then(|file| file.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes)).map_err(
            |error| {
                let presets = PRESETS.map(|(name, _)| name);
                let way_out =
                    did_you_mean(&choice.to_string_lossy(), presets).unwrap_or_else(|| {
                        format!("; name a file, or a preset: {}", presets.join(", "))
                    });
                format!("cannot read the policy {name}: {error}{way_out}")
            },
        )?;
        if bytes.len() as u64 > MAX_MIB << 20 {
            return Err(format!("{name}: a policy may not be larger than {MAX_MIB} MiB"));
        }
        Self::parse(name, Some(file), &store::decode_text(&bytes))
    }

    fn parse(name: String, file: Option<PathBuf>, text: &str) -> Result<Self, String> {
        let documents = yaml::documents(text).map_err(|error| list(&name, &[error]))?;
        Ok(Self { name, file, documents })
    }

    fn root(&self) -> Result<&Node, String> {
        let name = &self.name;
        match self.documents.as_slice() {
            [root] => Ok(root),
            [] => Err(format!("{name}:1: the policy is empty; `licit init` writes one")),
            [_, second, ..] => Err(format!(
                "{name}:{}: a policy is one YAML document; remove the `---`",
                second.line
            )),
        }
    }
}

/// The policies in the working directory whose name is nearly the one that is looked for.
fn misnamed_policies() -> impl Iterator<Item = String> {
    let store = Store::disk();
    store.children(Location::new("")).into_iter().filter_map(move |file| {
        let name = file.to_lowercase();
        let is_near = matches!(file.extension().to_lowercase().as_str(), "yaml" | "yml")
            && (name.contains("policy") && name.len() <= DEFAULT_FILE.len() + 1
                || name.contains("licit"));
        let is_policy = is_near
            && store
                .settings(&file)
                .lines()
                .any(|line| line.strip_prefix("licit:").is_some_and(|it| !it.trim().is_empty()));
        is_policy.then(|| {
            format!(
                "{file} is not in force; rename it to {DEFAULT_FILE}, or pass `--policy {file}`."
            )
        })
    })
}

fn shown(file: &Path) -> String {
    let path = file.strip_prefix(".").unwrap_or(file).to_string_lossy();
    path.replace(std::path::MAIN_SEPARATOR, "/")
}

fn list(name: &str, errors: &[PolicyError]) -> String {
    let line = |PolicyError { line, cause }: &PolicyError| format!("{name}:{line}: {cause}");
    let mut lines: Vec<_> = errors.iter().take(MAX_ERRORS_SHOWN).map(line).collect();
    if errors.len() > lines.len() {
        lines.push(format!("and {} more", errors.len() - lines.len()));
    }
    lines.join("\n")
}
