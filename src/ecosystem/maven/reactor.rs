//! The modules that one build makes, which Maven takes from the tree and not from a repository.

use std::sync::Arc;

use super::lineage::{Lineage, Pom};
use super::model::{MAX_NESTING, Modeller};
use super::profile::Options;
use super::repository::{Coordinates, Repository};
use crate::ecosystem::prelude::*;
use crate::store::Memo;

pub const CONFIG: &str = ".mvn/maven.config";

/// A module with one of these plugins makes something that runs on its own.
const PACKING_PLUGINS: [&str; 6] = [
    "spring-boot-maven-plugin",
    "maven-shade-plugin",
    "maven-assembly-plugin",
    "quarkus-maven-plugin",
    "jib-maven-plugin",
    "native-maven-plugin",
];

#[derive(Default)]
pub struct Reactor {
    /// The outermost POM.
    pub top: LocationBuf,
    pub options: Options,
    poms: HashMap<LocationBuf, Pom>,
    modules: HashMap<Coordinates, LocationBuf>,
    /// The POMs of the libraries that are not published, and that other modules use only in their tests.
    pub for_tests: HashSet<LocationBuf>,
}

/// Each reactor is read once in a run, by its outermost POM.
#[derive(Default)]
struct Reactors(Memo<LocationBuf, Arc<Reactor>>);

impl Reactor {
    /// The build that a POM is a module of, or else a build of that POM alone.
    pub fn around(source: &LockSource, repository: &Repository) -> Arc<Self> {
        let (own, reactors) = (&source.file.path, source.machine.once(Reactors::default));
        let above = own.ancestors().take(MAX_NESTING).map(|folder| folder.child("pom.xml"));
        let tops: Vec<_> = above.filter(|top| source.tree.has(top) && top != own).collect();
        let read = |top: &LocationBuf| {
            reactors.0.get(top.clone(), || Arc::new(Self::read(top, source, repository)))
        };
        tops.iter()
            .rev()
            .map(read)
            .find(|it| it.poms.contains_key(own))
            .unwrap_or_else(|| read(own))
    }

    fn read(top: &Location, source: &LockSource, repository: &Repository) -> Self {
        let tree = source.tree;
        let config = tree.nearest(top, CONFIG).and_then(|file| file.text.as_deref());
        let options = Options::new(
            config.unwrap_or_default(),
            repository.java_version.clone(),
            &source.narrowing.targets,
        );
        let mut reactor = Self { top: top.to_owned(), options, ..Self::default() };
        let (mut pending, mut paths) = (vec![top.to_owned()], Vec::new());
        while let Some(path) = pending.pop() {
            let Some(pom) =
                (!reactor.poms.contains_key(&path)).then(|| Pom::in_tree(tree, &path)).flatten()
            else {
                continue;
            };
            // The modules of every profile count, as each POM in the tree is audited.
            let parts = pom.root.get("profiles").all("profile").chain([&*pom.root]);
            let listed = parts.flat_map(|it| {
                it.get("modules").children().chain(it.get("subprojects").children())
            });
            pending.extend(listed.filter_map(|module| pom.neighbour(module.str()?, tree)));
            reactor.poms.insert(path.clone(), pom);
            paths.push(path);
        }
        for path in &paths {
            let modeller = reactor.modeller(repository, Some(tree));
            let lineage = Lineage::of(reactor.poms[path].clone(), &modeller);
            let coordinates =
                lineage.properties(&lineage.parts(&modeller), &reactor.options).coordinates();
            reactor.modules.insert(coordinates, path.clone());
        }
        reactor.for_tests = reactor.used_only_in_tests(&reactor.modeller(repository, Some(tree)));
        reactor
    }

    pub fn modeller<'a>(
        &'a self,
        repository: &'a Repository,
        tree: Option<Tree<'a>>,
    ) -> Modeller<'a> {
        Modeller { repository, reactor: self, options: &self.options, tree }
    }

    pub fn module(&self, wanted: &Coordinates) -> Option<&Pom> {
        self.poms.get(self.modules.get(wanted)?)
    }

    pub fn at(&self, path: &Location, tree: Tree) -> Option<Pom> {
        self.poms.get(path).cloned().or_else(|| Pom::in_tree(tree, path))
    }

    fn used_only_in_tests(&self, modeller: &Modeller) -> HashSet<LocationBuf> {
        let mut uses: HashMap<&Coordinates, Vec<(&Coordinates, bool)>> = HashMap::default();
        let mut tools = HashSet::default();
        for (user, model) in self.modules.keys().filter_map(|it| Some((it, modeller.find(it)?))) {
            let is_test = |scope: &str| scope == "test";
            // A module that ships nothing may be a suite that tests the product.
            let stated = self
                .module(user)
                .into_iter()
                .flat_map(|pom| pom.root.get("dependencies").children());
            let ships = stated
                .into_iter()
                .any(|it| !matches!(it.get("scope").str(), Some("test" | "provided")));
            for dependency in &model.dependencies {
                let Some((used, _)) = self.modules.get_key_value(&dependency.coordinates) else {
                    continue;
                };
                uses.entry(user).or_default().push((used, is_test(&dependency.scope)));
                tools.extend((ships && self.is_internal(used, modeller)).then_some(used));
            }
        }
        let mut pending: Vec<_> = self.modules.keys().filter(|it| !tools.contains(it)).collect();
        while let Some(shipped) = pending.pop() {
            let used = uses.get(shipped).into_iter().flatten();
            pending.extend(
                used.filter(|(it, is_test)| !is_test && tools.remove(it)).map(|(it, _)| *it),
            );
        }
        tools.into_iter().map(|it| self.modules[it].clone()).collect()
    }

    /// Whether the module is a plain library that is not deployed to a repository.
    fn is_internal(&self, module: &Coordinates, modeller: &Modeller) -> bool {
        let Some(lineage) = self.module(module).map(|pom| Lineage::of(pom.clone(), modeller))
        else {
            return false;
        };
        let (own, mut all) = (&lineage.poms[0].root, lineage.poms.iter().map(|pom| &pom.root));
        let mut plugins = all
            .clone()
            .flat_map(|pom| pom.get("build").get("plugins").all("plugin"))
            .filter_map(|it| it.get("artifactId").str());
        let packs = plugins.any(|it| PACKING_PLUGINS.contains(&it));
        let is_deployed = all.clone().any(|pom| !pom.get("distributionManagement").is_null())
            && !all.any(|pom| pom.get("properties").get("maven.deploy.skip").is_true());
        own.get("packaging").str().is_none_or(|it| it == "jar") && !is_deployed && !packs
    }
}
