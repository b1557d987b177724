//! A POM with its parents, and the properties that they define together.

use std::sync::Arc;

use super::model::{MAX_NESTING, Modeller};
use super::profile::Options;
use super::repository::Coordinates;
use crate::ecosystem::prelude::*;

/// Properties may stand for others so many times in one value, which stops those that swell or loop.
const MAX_REPLACEMENTS: usize = 64;
const MAX_VALUE_BYTES: usize = 4096;

#[derive(Clone)]
pub struct Pom {
    pub root: Arc<Node>,
    /// Where it lies in the audited tree, if it does.
    pub path: Option<LocationBuf>,
}

impl Pom {
    pub fn in_tree(tree: Tree, path: &Location) -> Option<Self> {
        let root = super::pom::parse(&tree.read(path).ok()?).ok()?;
        Some(Self { root: Arc::new(root), path: Some(path.to_owned()) })
    }

    /// The POM that a `<module>` or a `<relativePath>` of this one leads to.
    pub fn neighbour(&self, relative: &str, tree: Tree) -> Option<LocationBuf> {
        let folder = self.path.as_ref()?.folder();
        let file = folder.join(relative);
        Some(if tree.has(&file) { file } else { folder.join_folder(relative).child("pom.xml") })
    }

    /// A field that the POM may leave to its parent.
    pub fn stated(&self, key: &str) -> &str {
        self.root.get(key).str().or(self.root.get("parent").get(key).str()).unwrap_or_default()
    }
}

pub struct Lineage {
    /// The POM, its parent, and so on.
    pub poms: Vec<Pom>,
    pub missing_parent: Option<Coordinates>,
}

impl Lineage {
    pub fn of(pom: Pom, modeller: &Modeller) -> Self {
        let mut poms = vec![pom];
        while let Some(child) = poms.last().filter(|it| it.root.get("parent").is_map()) {
            let named = child.root.get("parent");
            let field = |key| named.get(key).str().unwrap_or_default();
            // An empty `<relativePath/>` says that the parent is not in the tree.
            let relative = if named.field("relativePath").is_none() {
                Some("../pom.xml")
            } else {
                named.get("relativePath").str()
            };
            let beside = modeller
                .tree
                .zip(relative)
                .and_then(|(tree, it)| modeller.reactor.at(&child.neighbour(it, tree)?, tree));
            let is_it = |it: &Pom| {
                let (version, wanted) = (it.stated("version"), field("version"));
                // Maven 4 lets a child leave out what its parent's file says.
                ["groupId", "artifactId"]
                    .iter()
                    .all(|key| field(key).is_empty() || field(key) == it.stated(key))
                    && (wanted.is_empty()
                        || version == wanted
                        || [version, wanted].iter().any(|it| it.contains(['$', '['])))
            };
            let alone = Self { poms: vec![child.clone()], missing_parent: None };
            let version =
                alone.properties(&[(0, &child.root)], modeller.options).fill(named.get("version"));
            let wanted = Coordinates {
                group: field("groupId").into(),
                artifact: field("artifactId").into(),
                version,
            };
            let in_range = |it: &String| super::version::admits(&wanted.version, it);
            let highest = super::version::is_range(&wanted.version)
                .then(|| modeller.repository.highest(&wanted, in_range));
            let wanted = Coordinates {
                version: highest.flatten().unwrap_or(wanted.version.clone()),
                ..wanted
            };
            match beside
                .filter(is_it)
                .or_else(|| modeller.pom(&wanted))
                .filter(|_| poms.len() <= MAX_NESTING)
            {
                Some(parent) => poms.push(parent),
                None => return Self { poms, missing_parent: Some(wanted) },
            }
        }
        Self { poms, missing_parent: None }
    }

    /// Each POM and then its active profiles, with how many generations above the first it stands.
    pub fn parts(&self, modeller: &Modeller) -> Vec<(usize, &Node)> {
        let project = modeller.tree.zip(self.poms[0].path.as_ref());
        let own: Vec<_> = self.poms.iter().map(|pom| &*pom.root).enumerate().collect();
        let has_file = project.map(|(tree, pom)| {
            move |written: &str| {
                let properties = self.properties(&own, modeller.options);
                let path = pom.folder().join(&properties.fill_text(written));
                tree.has(&path) || !tree.under(&path.as_folder()).is_empty()
            }
        });
        let has_file = has_file.as_ref().map(|it| it as &dyn Fn(&str) -> bool);
        let parts = self.poms.iter().enumerate().flat_map(|(generation, pom)| {
            let profiles = modeller.options.active(&pom.root, has_file);
            std::iter::once(&*pom.root).chain(profiles).map(move |part| (generation, part))
        });
        parts.collect()
    }

    pub fn properties<'a>(
        &'a self,
        parts: &[(usize, &'a Node)],
        options: &'a Options,
    ) -> Properties<'a> {
        let mut tables: Vec<_> = parts
            .iter()
            .map(|(generation, part)| (*generation, part.get("properties")))
            .rev()
            .collect();
        tables.sort_by_key(|(generation, _)| *generation);
        Properties {
            poms: &self.poms,
            tables: tables.into_iter().map(|(_, table)| table).collect(),
            options,
        }
    }
}

pub struct Properties<'a> {
    poms: &'a [Pom],
    /// The first that has a property wins.
    tables: Vec<&'a Node>,
    options: &'a Options,
}

impl Properties<'_> {
    pub fn coordinates(&self) -> Coordinates {
        let field = |key| self.fill_text(self.field(key).unwrap_or_default());
        Coordinates {
            group: field("groupId"),
            artifact: field("artifactId"),
            version: field("version"),
        }
    }

    /// An element's text with each `${name}` filled in. One that nothing defines stays as it is.
    pub fn fill(&self, element: &Node) -> String {
        self.fill_text(element.str().unwrap_or_default())
    }

    fn fill_text(&self, written: &str) -> String {
        let (mut text, mut done) = (written.to_owned(), 0);
        for _ in 0..MAX_REPLACEMENTS {
            let Some(start) = text[done..].find("${").map(|at| done + at) else { break };
            let Some(end) = text[start..].find('}').map(|at| start + at) else { break };
            match self
                .value(&text[start + 2..end])
                .filter(|it| text.len() + it.len() <= MAX_VALUE_BYTES)
            {
                Some(value) => text.replace_range(start..=end, value),
                None => done = end,
            }
        }
        text
    }

    fn value(&self, name: &str) -> Option<&str> {
        let path = name.strip_prefix("project.").or(name.strip_prefix("pom."));
        let defined = || {
            self.tables
                .iter()
                .find_map(|table| Some(table.field(name)?.value.str().unwrap_or_default()))
        };
        let given = || self.options.properties.get(name).map(String::as_str);
        path.and_then(|path| self.field(path))
            .or_else(given)
            .or_else(defined)
            .or_else(|| self.field(name))
    }

    /// A field of the model itself, such as `parent.version`.
    fn field(&self, path: &str) -> Option<&str> {
        match path {
            "basedir" | "maven.multiModuleProjectDirectory" => Some("."),
            "groupId" | "version" => {
                self.poms.iter().map(|pom| pom.stated(path)).find(|it| !it.is_empty())
            }
            _ => path.split('.').fold(&*self.poms[0].root, Node::get).str(),
        }
    }
}
