//! Path globs, and the absolute places that they are matched against.
//!
//! Matching absolute places makes a glob mean the same however PATH was typed.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobSet};

use super::lookup::{Keyed, fixed_keys};
use crate::store::{self, Location};

/// An absolute path without `.` or `..`, with `/` before each part. The root is empty.
#[derive(Clone, Debug, Default)]
pub struct Place(
    String,
    /// How much of its start leads to the top of its project.
    usize,
);

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Place {
    /// Follows links, as far as the path exists.
    pub fn resolve(path: &Path) -> Self {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        Self::default().join(&store::resolve(path))
    }

    fn join(&self, path: &Path) -> Self {
        let mut place = String::with_capacity(self.0.len() + path.as_os_str().len() + 1);
        place.push_str(if path.has_root() { "" } else { &self.0 });
        for part in path.components() {
            match part {
                Component::RootDir | Component::CurDir => {}
                Component::ParentDir => place.truncate(place.rfind('/').unwrap_or(0)),
                Component::Prefix(_) | Component::Normal(_) => {
                    place.push('/');
                    let name = part.as_os_str().to_string_lossy();
                    place.push_str(name.strip_prefix(r"\\?\").unwrap_or(&name));
                }
            }
        }
        Self(place, 0)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The path from the top of its project down to here.
    pub fn in_project(&self) -> &str {
        self.0[self.1..].trim_start_matches('/')
    }

    /// The path from `folder` down to here, if this lies within it. An archive counts as a folder.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        Location::new(&self.0).part_of(Location::new(&folder.0)).map(Location::as_str)
    }

    /// The path from `folder` to here, going up where it must.
    pub fn seen_from(&self, folder: &Self) -> String {
        let (mut folder, mut up) = (folder.clone(), String::new());
        loop {
            if let Some(down) = self.below(&folder) {
                return up + down;
            }
            folder = folder.join(Path::new(".."));
            up.push_str("../");
        }
    }
}

/// Turns the paths of one run's report into places.
#[derive(Clone, Default)]
pub struct Places {
    pub working_folder: Place,
    /// Where each PATH leads.
    roots: Vec<Place>,
    /// The tops of their projects, and last the working directory, where cached files are taken to lie.
    tops: Vec<Place>,
    /// The PATHs that go through a link: as typed, and where they lead.
    detours: Vec<(Place, Place)>,
}

impl Places {
    pub fn new(paths: &[PathBuf]) -> Self {
        let mut places = Self { working_folder: Place::resolve(Path::new(".")), ..Self::default() };
        for path in paths {
            let (typed, real) = (places.working_folder.join(path), Place::resolve(path));
            if typed != real {
                places.detours.push((typed, real.clone()));
            }
            places.roots.push(real);
        }
        let tops = paths.iter().map(|path| Place::default().join(&store::project_top(path)));
        places.tops = tops.chain([places.working_folder.clone()]).collect();
        places.tops.dedup();
        places
    }

    pub fn absolute(&self, path: &str) -> Place {
        let typed = self.working_folder.join(Path::new(path));
        let detour = self.detours.iter().find(|(from, _)| typed.below(from).is_some());
        let place = detour
            .map_or(typed.clone(), |(from, to)| Place(typed.0.replacen(&from.0, &to.0, 1), 0));
        let top = self.tops.iter().find(|top| place.below(top).is_some());
        Place(place.0, top.map_or(0, |top| top.0.len()))
    }

    /// The place of a package's file. One in an archive or a cache also has the place that vendoring would give it.
    pub fn in_package(
        &self,
        path: &Location,
        package: Option<&str>,
    ) -> impl Iterator<Item = Place> + use<> {
        let member = path.below(&path.outermost().members()).zip(package);
        let vendored = member.map(|(member, package)| {
            let is_wrapper =
                |top: &str| top == "package" || top.starts_with(&format!("{package}-"));
            let unwrapped = member.split_once('/').filter(|(top, _)| is_wrapper(top));
            // No glob that starts in the project's own folders can reach it there.
            Place(format!("/{package}/{}", unwrapped.map_or(member.as_str(), |(_, rest)| rest)), 0)
        });
        [self.absolute(path)].into_iter().chain(vendored)
    }

    /// Whether `path` leads to `place`. Most are told apart by their last part, at no cost.
    pub fn is(&self, path: &str, place: &Place) -> bool {
        Location::new(path).name() == Location::new(&place.0).name()
            && self.absolute(path) == *place
    }

    /// Whether this run has read everything within `place`.
    pub fn cover(&self, place: &Place) -> bool {
        self.roots.iter().any(|root| place.below(root).is_some())
    }
}

pub struct PathGlob {
    pub written: String,
    /// The part before the first wildcard. Whatever matches lies within it.
    pub base: Place,
    /// The rest. Without one, the glob names a file, or a folder and all that is in it.
    pattern: Option<GlobSet>,
    /// It starts with `**/`, so it matches in any project, and never in the folders above one.
    anywhere: bool,
}

impl Keyed for PathGlob {
    fn keys(&self) -> Vec<&str> {
        let base =
            Some(self.base.as_str()).filter(|_| !self.anywhere).into_iter().flat_map(fixed_keys);
        let wild =
            fixed_keys(&self.written).filter(|it| *it != "." && !self.written.contains(".."));
        base.chain(wild).collect()
    }
}

impl PathGlob {
    pub fn new(written: &str, folder: &Place) -> Result<Self, String> {
        if written.starts_with('!') {
            return Err(format!(
                "`{written}`: a glob cannot be negated; name what you mean instead"
            ));
        }
        if written.contains('\\') {
            return Err(format!("`{written}`: separate folders with /, on Windows too"));
        }
        let parts: Vec<_> = written.split('/').filter(|part| !part.is_empty()).collect();
        let is_literal = |part: &&&str| !part.contains(['*', '?', '[', '{']);
        let (literal, wild) = parts.split_at(parts.iter().take_while(is_literal).count());
        let compile = || {
            let glob = GlobBuilder::new(&wild.join("/")).literal_separator(true).build()?;
            GlobSet::builder().add(glob).build()
        };
        let pattern = (!wild.is_empty()).then(compile).transpose();
        Ok(Self {
            written: written.into(),
            base: folder.join(Path::new(&literal.join("/"))),
            pattern: pattern
                .map_err(|error| format!("`{written}` is not a glob: {}", error.kind()))?,
            anywhere: written.starts_with("**/"),
        })
    }

    /// The glob that matches this path and no other.
    pub fn escape(path: &str) -> String {
        let escaped = globset::escape(path).replace('\\', "?");
        escaped.strip_prefix('!').map(|rest| format!("./!{rest}")).unwrap_or(escaped)
    }

    pub fn reaches_caches(&self) -> bool {
        self.anywhere
    }

    fn rest<'a>(&self, place: &'a Place) -> Option<&'a str> {
        let is_policy_outside = self.base.0.len() < place.1;
        match place.below(&self.base) {
            Some(rest) if !(self.anywhere && is_policy_outside) => Some(rest),
            _ => self.anywhere.then(|| place.in_project()),
        }
    }

    pub fn matches(&self, place: &Place) -> bool {
        self.rest(place).is_some_and(|rest| {
            self.pattern.as_ref().is_none_or(|pattern| !rest.is_empty() && pattern.is_match(rest))
        })
    }

    /// Also true within a folder that matches.
    pub fn matches_or_contains(&self, place: &Place) -> bool {
        let in_matching_folder = |(rest, pattern): (&str, &GlobSet)| {
            rest.match_indices('/').any(|(end, _)| pattern.is_match(&rest[..end]))
        };
        self.matches(place)
            || self.rest(place).zip(self.pattern.as_ref()).is_some_and(in_matching_folder)
    }
}
