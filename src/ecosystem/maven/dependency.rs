//! One `<dependency>`, with its properties filled in.

use super::repository::Coordinates;
use crate::ecosystem::prelude::*;

/// The group, artifact, extension and classifier. A build has one version of each.
pub type Key = (String, String, String, String);

/// Each field is empty where the POM is silent.
#[derive(Clone, Default)]
pub struct Dependency {
    pub coordinates: Coordinates,
    pub kind: String,
    pub classifier: String,
    pub scope: String,
    pub optional: String,
    pub system_path: String,
    /// Groups and artifacts, either of which may be `*`.
    pub exclusions: Vec<(String, String)>,
    pub line: u32,
}

impl Dependency {
    pub fn read(node: &Node, line: u32, fill: impl Fn(&Node) -> String) -> Self {
        let field = |key| fill(node.get(key));
        let exclusions = node.get("exclusions").all("exclusion");
        Self {
            coordinates: Coordinates {
                group: field("groupId"),
                artifact: field("artifactId"),
                version: field("version"),
            },
            kind: field("type"),
            classifier: field("classifier"),
            scope: field("scope"),
            optional: field("optional"),
            system_path: field("systemPath"),
            exclusions: exclusions
                .map(|it| (fill(it.get("groupId")), fill(it.get("artifactId"))))
                .collect(),
            line,
        }
    }

    pub fn key(&self) -> Key {
        let (extension, classifier) = match self.kind.as_str() {
            "" | "bundle" | "maven-plugin" | "ejb" => ("jar", ""),
            "test-jar" => ("jar", "tests"),
            "ejb-client" => ("jar", "client"),
            "java-source" => ("jar", "sources"),
            "javadoc" => ("jar", "javadoc"),
            other => (other, ""),
        };
        let classifier = if self.classifier.is_empty() { classifier } else { &self.classifier };
        let Coordinates { group, artifact, .. } = self.coordinates.clone();
        (group, artifact, extension.into(), classifier.into())
    }

    pub fn is_optional(&self) -> bool {
        self.optional.eq_ignore_ascii_case("true")
    }

    /// Its file holds what it needs, so Maven looks no further.
    pub fn is_self_contained(&self) -> bool {
        matches!(self.kind.as_str(), "war" | "ear" | "rar" | "par") || self.scope == "system"
    }

    /// A POM's own management only fills the gaps in its own dependencies.
    pub fn complete(&mut self, managed: &Self) {
        for (own, given) in self.managed_fields(managed) {
            if own.is_empty() {
                own.clone_from(given);
            }
        }
        if self.exclusions.is_empty() {
            self.exclusions.clone_from(&managed.exclusions);
        }
    }

    /// The project's management has the last word on what other POMs ask for.
    pub fn overrule(&mut self, managed: &Self) {
        for (own, given) in
            self.managed_fields(managed).into_iter().filter(|(_, given)| !given.is_empty())
        {
            own.clone_from(given);
        }
        self.exclusions.extend(managed.exclusions.iter().cloned());
    }

    fn managed_fields<'a>(&'a mut self, managed: &'a Self) -> [(&'a mut String, &'a String); 3] {
        [
            (&mut self.coordinates.version, &managed.coordinates.version),
            (&mut self.scope, &managed.scope),
            (&mut self.system_path, &managed.system_path),
        ]
    }

    pub fn excludes(&self, other: &Coordinates) -> bool {
        let fits = |pattern: &str, name: &str| pattern == "*" || pattern == name;
        self.exclusions
            .iter()
            .any(|(group, artifact)| fits(group, &other.group) && fits(artifact, &other.artifact))
    }
}
