//! The effective model of a POM: with its parents, active profiles, properties and imported BOMs.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use super::dependency::{Dependency, Key};
use super::lineage::{Lineage, Pom};
use super::pom;
use super::profile::Options;
use super::reactor::Reactor;
use super::repository::{Coordinates, Repository};
use crate::ecosystem::prelude::*;

/// Of BOMs that import each other, and of relocations.
pub const MAX_NESTING: usize = 32;

/// The top folder of a reactor, and a release as that reactor sees it.
type InReactor = (LocationBuf, Coordinates);

/// The models that a run has made.
#[derive(Default)]
pub struct Models(Mutex<HashMap<InReactor, Option<Arc<Model>>>>);

#[derive(Default)]
pub struct Model {
    pub coordinates: Coordinates,
    /// Its folder, if it is one of the project's own.
    pub folder: Option<LocationBuf>,
    pub dependencies: Vec<Dependency>,
    pub managed: HashMap<Key, Arc<Dependency>>,
    pub license: Option<Expr>,
    pub relocation: Option<Coordinates>,
    /// The parents and BOMs that are not on this machine. Anything else in the model may be wrong then.
    pub missing: BTreeSet<Coordinates>,
    /// The addresses that the project's own POMs add.
    pub repositories: Vec<String>,
    /// Those that any of its POMs adds, as far as Maven would contact them.
    pub published_repositories: Vec<String>,
}

/// Makes the models of one build.
pub struct Modeller<'a> {
    pub repository: &'a Repository,
    pub reactor: &'a Reactor,
    pub options: &'a Options,
    /// `None` where only the repository is asked.
    pub tree: Option<Tree<'a>>,
}

impl Modeller<'_> {
    /// `None` if its POM is not on this machine.
    pub fn find(&self, wanted: &Coordinates) -> Option<Arc<Model>> {
        self.find_below(wanted, &mut Vec::new())
    }

    /// `importing` are the POMs whose imports lead here.
    fn find_below(
        &self,
        wanted: &Coordinates,
        importing: &mut Vec<Coordinates>,
    ) -> Option<Arc<Model>> {
        let (key, models) = ((self.reactor.top.clone(), wanted.clone()), &self.repository.models.0);
        let models = || models.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = models().get(&key) {
            return known.clone();
        }
        if importing.contains(wanted) || importing.len() > MAX_NESTING {
            return None;
        }
        importing.push(wanted.clone());
        let model = self.pom(wanted).map(|pom| Arc::new(self.build(pom, importing)));
        importing.pop();
        models().insert(key, model.clone());
        model
    }

    pub fn pom(&self, wanted: &Coordinates) -> Option<Pom> {
        let published = || Some(Pom { root: self.repository.pom(wanted)?, path: None });
        self.reactor.module(wanted).cloned().or_else(published)
    }

    pub fn build(&self, pom: Pom, importing: &mut Vec<Coordinates>) -> Model {
        let folder = pom.path.as_ref().map(|path| path.folder().to_owned());
        let lineage = Lineage::of(pom, self);
        let (parts, own) = (lineage.parts(self), &lineage.poms[0].root);
        let properties = lineage.properties(&parts, self.options);
        let fill = |node: &Node| properties.fill(node);
        // What a parent asks for is reported where the POM names its parent.
        let parent_line = own.get("parent").line;
        let listed = |holder: fn(&Node) -> &Node, last_wins: bool| {
            let mut all: Vec<Dependency> = Vec::new();
            let mut places: HashMap<Key, (usize, usize)> = HashMap::default();
            for &(generation, part) in &parts {
                for node in holder(part).get("dependencies").all("dependency") {
                    let dependency = Dependency::read(
                        node,
                        if generation == 0 { node.line } else { parent_line },
                        fill,
                    );
                    // A child wins over its parents.
                    match *places.entry(dependency.key()).or_insert((generation, all.len())) {
                        (_, at) if at == all.len() => all.push(dependency),
                        (its, at) if its == generation && last_wins => all[at] = dependency,
                        _ => {}
                    }
                }
            }
            all
        };
        let mut model = Model { coordinates: properties.coordinates(), folder, ..Model::default() };
        model.missing.extend(lineage.missing_parent.clone());
        let (imports, managed): (Vec<_>, Vec<_>) =
            listed(|part| part.get("dependencyManagement"), false)
                .into_iter()
                .partition(|it| it.scope == "import" && it.kind == "pom");
        model.managed = managed.into_iter().map(|it| (it.key(), Arc::new(it))).collect();
        for import in imports {
            let Some(bom) = self.find_below(&import.coordinates, importing) else {
                model.missing.insert(import.coordinates);
                continue;
            };
            model.missing.extend(bom.missing.iter().cloned());
            for (key, managed) in &bom.managed {
                model.managed.entry(key.clone()).or_insert_with(|| managed.clone());
            }
        }
        model.dependencies = listed(|part| part, true);
        for dependency in &mut model.dependencies {
            model
                .managed
                .get(&dependency.key())
                .iter()
                .for_each(|managed| dependency.complete(managed));
        }
        let mut licenses = lineage.poms.iter().map(|pom| pom.root.get("licenses"));
        model.license =
            licenses.find(|it| !it.get("license").is_null()).and_then(|it| pom::license(it, fill));
        let moved = own.get("distributionManagement").get("relocation");
        let moved_to = |key, old: &String| {
            Some(fill(moved.get(key))).filter(|it| !it.is_empty()).unwrap_or(old.clone())
        };
        let Coordinates { group, artifact, version } = &model.coordinates;
        let moved = Coordinates {
            group: moved_to("groupId", group),
            artifact: moved_to("artifactId", artifact),
            version: moved_to("version", version),
        };
        model.relocation = Some(moved).filter(|it| *it != model.coordinates);
        let all = parts.iter().flat_map(|(_, part)| part.get("repositories").all("repository"));
        let all = all
            .filter(|it| it.get("releases").get("enabled").str() != Some("false"))
            .map(|it| fill(it.get("url")));
        model.published_repositories = all.filter(|url| url.starts_with("https://")).collect();
        let in_tree =
            parts.iter().filter(|(generation, _)| lineage.poms[*generation].path.is_some());
        let repositories = in_tree.flat_map(|(_, part)| part.get("repositories").all("repository"));
        model.repositories =
            repositories.map(|it| fill(it.get("url"))).filter(|url| url.contains("://")).collect();
        model
    }
}
