//! Maven's local repository and Gradle's cache.

use std::sync::Arc;

use super::model::Models;
use crate::ecosystem::prelude::*;
use crate::store::Memo;

/// One release, which may have several files.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coordinates {
    pub group: String,
    pub artifact: String,
    pub version: String,
}

impl Coordinates {
    pub fn name(&self) -> String {
        format!("{}:{}", self.group, self.artifact)
    }

    pub fn of(entry: &LockEntry) -> Option<Self> {
        let (group, artifact) = entry.name.split_once(':')?;
        Some(Self {
            group: group.into(),
            artifact: artifact.into(),
            version: entry.version.clone()?,
        })
    }

    pub fn file_name(&self, classifier: &str, extension: &str) -> String {
        let dash = if classifier.is_empty() { "" } else { "-" };
        format!("{}-{}{dash}{classifier}.{extension}", self.artifact, self.version)
    }

    /// The folder of all the artifact's versions, as a repository lays it out.
    fn artifact_path(&self) -> String {
        format!("{}/{}", self.group.replace('.', "/"), self.artifact)
    }
}

impl std::fmt::Display for Coordinates {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}:{}", self.group, self.artifact, self.version)
    }
}

pub struct Repository {
    local: Option<LocationBuf>,
    gradle: Option<LocationBuf>,
    /// That of the JDK on this machine, which some profiles depend on.
    pub java_version: Option<String>,
    poms: Memo<Coordinates, Option<Arc<Node>>>,
    pub models: Models,
}

impl Repository {
    pub fn locate() -> Self {
        let options = ["MAVEN_ARGS", "MAVEN_OPTS"].map(|name| machine::words(name)).concat();
        let given = options.iter().find_map(|option| option.strip_prefix("-Dmaven.repo.local="));
        let settings = in_home(".m2/settings.xml").map(|file| Store::disk().settings(&file));
        let settings = syntax::readable(syntax::xml(&settings.unwrap_or_default()));
        let stated = settings
            .get("localRepository")
            .str()
            .map(|it| it.replace("${user.home}", "~").replace("${env.", "${"));
        let local =
            given.or(stated.as_deref()).map(|path| machine::expanded(path, Location::new("")));
        let gradle = variable("GRADLE_USER_HOME").or_else(|| in_home(".gradle"));
        let java = variable("JAVA_HOME")
            .or_else(|| Some(machine::program("java")?.folder().folder().to_owned()));
        let release =
            java.map(|home| Store::disk().settings(&home.child("release"))).unwrap_or_default();
        Self {
            local: machine::folder(local.or_else(|| in_home(".m2/repository"))),
            gradle: machine::folder(gradle.map(|home| home.child("caches/modules-2/files-2.1"))),
            java_version: machine::value_of(&release, "JAVA_VERSION").map(String::from),
            poms: Memo::default(),
            models: Models::default(),
        }
    }

    /// Gradle keeps each file in a folder that is named for its hash.
    pub fn gradle_files(&self, it: &Coordinates) -> Vec<LocationBuf> {
        let folder = self.gradle.as_ref().and_then(|cache| {
            cache.inside(&format!("{}/{}/{}", it.group, it.artifact, it.version))
        });
        machine::folder(folder).map(|folder| machine::files_below(&folder)).unwrap_or_default()
    }

    pub fn file(&self, it: &Coordinates, name: &str) -> Option<LocationBuf> {
        let local = self.local.as_ref().and_then(|local| {
            local.inside(&format!("{}/{}/{name}", it.artifact_path(), it.version))
        });
        let in_gradle = || self.gradle_files(it).into_iter().find(|file| file.name() == name);
        local.filter(|file| machine::is_file(file)).or_else(in_gradle)
    }

    /// `None` if it is not on this machine, or does not parse.
    pub fn pom(&self, it: &Coordinates) -> Option<Arc<Node>> {
        self.poms.get(it.clone(), || {
            let text = Store::disk().text(&self.file(it, &it.file_name("", "pom"))?).ok()?;
            super::pom::parse(&text).ok().map(Arc::new)
        })
    }

    /// The versions of an artifact whose POM is in the local repository.
    pub fn versions(&self, it: &Coordinates) -> Vec<String> {
        let folder = self.local.as_ref().and_then(|local| local.inside(&it.artifact_path()));
        let versions =
            folder.into_iter().flat_map(machine::children).map(|it| it.name().to_owned());
        versions
            .filter(|version| {
                self.pom(&Coordinates { version: version.clone(), ..it.clone() }).is_some()
            })
            .collect()
    }
}
