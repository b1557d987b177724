//! Picks one version and one scope for each dependency, as Maven 3 does: the nearest wins.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::dependency::{Dependency, Key};
use super::model::{MAX_NESTING, Model, Modeller};
use super::repository::Coordinates;
use super::version;
use crate::ecosystem::prelude::*;

/// A range that rules out the nearest version starts the search again, at most so often.
const MAX_RESTARTS: usize = 16;

/// From the widest on. A dependency gets the widest scope of the chains that reach it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Classpath {
    Compile,
    Runtime,
    Provided,
    Test,
}

impl Classpath {
    fn of(scope: &str) -> Self {
        match scope {
            "runtime" => Self::Runtime,
            "provided" => Self::Provided,
            "test" => Self::Test,
            _ => Self::Compile,
        }
    }
}

pub struct Resolved {
    pub dependency: Dependency,
    /// `None` if its POM is not at hand.
    pub model: Option<Arc<Model>>,
    /// The one before it on its nearest chain.
    pub parent: Option<usize>,
    pub needs: Vec<Need>,
    pub classpath: Classpath,
    /// Every chain to it starts with an optional dependency.
    pub is_optional: bool,
}

#[derive(Clone, Copy)]
pub struct Need {
    pub to: usize,
    classpath: Classpath,
    /// The project's management gives the scope, whatever the chain has.
    is_managed: bool,
}

#[derive(Default)]
pub struct Resolution {
    pub all: Vec<Resolved>,
    pub missing: BTreeSet<Coordinates>,
    places: HashMap<Key, usize>,
    /// The ranges that a chosen version must lie in.
    ranges: HashMap<Key, Vec<String>>,
    must_restart: bool,
}

/// Exclusions and management apply to the name that an artifact has moved to, too.
fn relocated(asked: &Dependency, project: &Model, modeller: &Modeller) -> Dependency {
    let mut managed = asked.clone();
    project.managed.get(&asked.key()).iter().for_each(|it| managed.overrule(it));
    let moved = modeller.find(&managed.coordinates).and_then(|model| model.relocation.clone());
    moved.map_or(asked.clone(), |coordinates| Dependency { coordinates, ..asked.clone() })
}

impl Resolution {
    pub fn of(project: &Model, modeller: &Modeller) -> Self {
        let mut resolution = Self::default();
        for _ in 0..MAX_RESTARTS {
            resolution = Self {
                ranges: resolution.ranges,
                missing: project.missing.clone(),
                ..Self::default()
            };
            resolution.collect(project, modeller);
            if !resolution.must_restart {
                break;
            }
        }
        resolution.spread_scopes();
        resolution
    }

    /// Going level by level, the first to be met is the nearest, and the first declared of equally near ones.
    fn collect(&mut self, project: &Model, modeller: &Modeller) {
        for dependency in &project.dependencies {
            let mut dependency = dependency.clone();
            let managed = project.managed.get(&dependency.key());
            dependency
                .exclusions
                .extend(managed.iter().flat_map(|it| it.exclusions.iter().cloned()));
            self.add(dependency, None, modeller);
        }
        let mut from = 0;
        while from < self.all.len().min(MAX_ENTRIES) {
            let model = self.all[from]
                .model
                .clone()
                .filter(|_| !self.all[from].dependency.is_self_contained());
            for asked in model.iter().flat_map(|model| &model.dependencies) {
                let (old, asked) = (asked, &relocated(asked, project, modeller));
                let mut chain = std::iter::successors(Some(&self.all[from]), |it| {
                    it.parent.map(|at| &self.all[at])
                });
                if asked.is_optional()
                    || Classpath::of(&asked.scope) > Classpath::Runtime
                    || asked.coordinates.name() == project.coordinates.name()
                        && asked.key().3.is_empty()
                    || chain.any(|above| {
                        [old, asked].iter().any(|it| above.dependency.excludes(&it.coordinates))
                    })
                {
                    continue;
                }
                let (mut dependency, managed) = (asked.clone(), project.managed.get(&asked.key()));
                managed.iter().for_each(|managed| dependency.overrule(managed));
                let (classpath, is_managed) = (
                    Classpath::of(&dependency.scope),
                    managed.is_some_and(|it| !it.scope.is_empty()),
                );
                let to = self.add(dependency, Some(from), modeller);
                self.all[from].needs.push(Need { to, classpath, is_managed });
            }
            from += 1;
        }
    }

    /// The position of the dependency, or of the nearer one that wins over it.
    fn add(
        &mut self,
        mut dependency: Dependency,
        parent: Option<usize>,
        modeller: &Modeller,
    ) -> usize {
        let (key, asked) = (dependency.key(), dependency.coordinates.version.clone());
        let is_new = version::is_range(&asked)
            && !self.ranges.get(&key).is_some_and(|it| it.contains(&asked));
        if is_new {
            self.ranges.entry(key.clone()).or_default().push(asked.clone());
        }
        if let Some(&at) = self.places.get(&key) {
            let chosen = &self.all[at].dependency.coordinates.version;
            self.must_restart |=
                is_new && self.all[at].model.is_some() && !version::admits(&asked, chosen);
            return at;
        }
        let ranges = self.ranges.get(&key).map_or(&[][..], Vec::as_slice);
        let is_admitted =
            |version: &String| ranges.iter().all(|range| version::admits(range, version));
        if version::is_range(&asked) || !is_admitted(&asked) {
            let only = asked
                .strip_prefix('[')
                .and_then(|it| it.strip_suffix(']'))
                .filter(|it| !it.contains(','));
            let chosen = only
                .map(String::from)
                .or_else(|| modeller.repository.highest(&dependency.coordinates, is_admitted));
            // With no version at hand that fits, the range is what is missing.
            dependency.coordinates.version = chosen.or(ranges.last().cloned()).unwrap_or(asked);
        }
        let mut model =
            modeller.find(&dependency.coordinates).filter(|_| dependency.scope != "system");
        for _ in 0..MAX_NESTING {
            let Some(moved) = model.as_ref().and_then(|model| model.relocation.clone()) else {
                break;
            };
            (model, dependency.coordinates) = (modeller.find(&moved), moved);
        }
        let at = *self.places.entry(dependency.key()).or_insert(self.all.len());
        self.places.insert(key, at);
        if at == self.all.len() {
            match &model {
                Some(model) => self.missing.extend(model.missing.iter().cloned()),
                None => self
                    .missing
                    .extend((dependency.scope != "system").then(|| dependency.coordinates.clone())),
            }
            let classpath =
                if parent.is_none() { Classpath::of(&dependency.scope) } else { Classpath::Test };
            let is_optional = parent.is_some() || dependency.is_optional();
            self.all.push(Resolved {
                dependency,
                model,
                parent,
                needs: Vec::new(),
                classpath,
                is_optional,
            });
        }
        at
    }

    /// What the project asks for itself keeps the scope that it was given.
    fn spread_scopes(&mut self) {
        let mut pending: Vec<usize> = (0..self.all.len()).rev().collect();
        while let Some(from) = pending.pop() {
            let (above, is_optional) = (self.all[from].classpath, self.all[from].is_optional);
            for need in self.all[from].needs.clone() {
                let classpath =
                    if need.is_managed { need.classpath } else { need.classpath.max(above) };
                let it = &mut self.all[need.to];
                // A chain for tests alone does not make a dependency a firm part of the product.
                let is_optional =
                    is_optional || above == Classpath::Test && classpath > Classpath::Runtime;
                if it.parent.is_some()
                    && (classpath < it.classpath || it.is_optional && !is_optional)
                {
                    (it.classpath, it.is_optional) =
                        (classpath.min(it.classpath), it.is_optional && is_optional);
                    pending.push(need.to);
                }
            }
        }
    }
}
