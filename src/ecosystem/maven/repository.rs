//! Maven's local repository, Gradle's cache and what `licit fetch` has kept.

use std::sync::{Arc, OnceLock};

use super::model::Models;
use super::version;
use crate::ecosystem::prelude::*;
use crate::store::{Fetched, Memo};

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

    /// The name of the file that an entry's classifier and type stand for.
    pub fn own_file_name(&self, entry: &LockEntry) -> String {
        let qualifier = |key| {
            entry.qualifiers.iter().find(|(its, _)| *its == key).map(|(_, value)| value.as_str())
        };
        self.file_name(
            qualifier("classifier").unwrap_or_default(),
            qualifier("type").unwrap_or("jar"),
        )
    }

    /// One of the release's files, as `licit fetch` is asked for it.
    pub fn file(&self, name: &str) -> LockEntry {
        LockEntry {
            file_names: vec![name.into()],
            ..LockEntry::new(&self.name(), Some(&self.version), 1)
        }
    }

    /// The builds of a snapshot, such as `1.2-20240101.101010-3`, share one.
    fn version_folder(&self) -> String {
        let is_stamp = |it: &str| {
            it.split_once('.').is_some_and(|(day, time)| (day.len(), time.len()) == (8, 6))
        };
        match self.version.rsplitn(3, '-').collect::<Vec<_>>()[..] {
            [_, stamp, base] if is_stamp(stamp) => format!("{base}-SNAPSHOT"),
            _ => self.version.clone(),
        }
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

/// The list of an artifact's versions.
pub const METADATA: &str = "maven-metadata.xml";

pub fn user_settings() -> Node {
    syntax::readable(syntax::xml(&machine::settings(in_home(".m2/settings.xml"))))
}

pub struct Repository {
    fetched: Fetched,
    local: Option<LocationBuf>,
    gradle: Option<LocationBuf>,
    /// That of the JDK on this machine, which some profiles depend on.
    pub java_version: Option<String>,
    /// The release of each jar in the local repository, by its name. `None` if two groups have one.
    jars: OnceLock<HashMap<String, Option<Coordinates>>>,
    poms: Memo<Coordinates, Option<Arc<Node>>>,
    pub models: Models,
}

impl Repository {
    pub fn locate() -> Self {
        let options = ["MAVEN_ARGS", "MAVEN_OPTS"].map(machine::words).concat();
        let given = options.iter().find_map(|option| option.strip_prefix("-Dmaven.repo.local="));
        let settings = user_settings();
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
            fetched: Fetched::locate(),
            jars: OnceLock::new(),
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
            local.inside(&format!("{}/{}/{name}", it.artifact_path(), it.version_folder()))
        });
        let in_gradle = || self.gradle_files(it).into_iter().find(|file| file.name() == name);
        local
            .filter(|file| machine::is_file(file))
            .or_else(in_gradle)
            .or_else(|| self.fetched(it, name))
    }

    fn fetched(&self, it: &Coordinates, name: &str) -> Option<LocationBuf> {
        self.fetched.intact(&it.file(name).file_cache_name(super::CONVENTIONS.purl_type, name))
    }

    /// `None` if it is not on this machine, or does not parse.
    pub fn pom(&self, it: &Coordinates) -> Option<Arc<Node>> {
        self.poms.get(it.clone(), || {
            let text = Store::disk().text(&self.file(it, &it.file_name("", "pom"))?).ok()?;
            super::pom::parse(&text)
                .ok()
                .filter(|pom| !pom.get("artifactId").is_null())
                .map(Arc::new)
        })
    }

    pub fn release_of(&self, jar: &str) -> Option<Coordinates> {
        let list = || {
            let mut jars = HashMap::default();
            for (top, is_gradles) in self
                .local
                .iter()
                .map(|it| (it, false))
                .chain(self.gradle.iter().map(|it| (it, true)))
            {
                for file in machine::files_below(top).iter().filter(|it| it.extension() == "jar") {
                    let mut folders: Vec<_> =
                        file.folder()[top.len()..].split_terminator('/').collect();
                    folders.truncate(folders.len().saturating_sub(usize::from(is_gradles)));
                    let [group @ .., artifact, version] = &folders[..] else { continue };
                    let release = Some(Coordinates {
                        group: group.join("."),
                        artifact: (*artifact).into(),
                        version: (*version).into(),
                    });
                    let known = jars.entry(file.name().to_owned()).or_insert(release.clone());
                    *known = known.take().filter(|it| Some(it) == release.as_ref());
                }
            }
            jars
        };
        self.jars.get_or_init(list).get(jar)?.clone()
    }

    /// The highest version that is wanted: of those in the local repository, else of those in a fetched list.
    pub fn highest(&self, it: &Coordinates, is_wanted: impl Fn(&String) -> bool) -> Option<String> {
        let folder = self.local.as_ref().and_then(|local| local.inside(&it.artifact_path()));
        let of = |version: &str| Coordinates { version: version.into(), ..it.clone() };
        let local = folder.into_iter().flat_map(machine::children).map(|it| it.name().to_owned());
        let local = local.filter(|version| is_wanted(version) && self.pom(&of(version)).is_some());
        local.max_by(|a, b| version::compare(a, b)).or_else(|| {
            let list =
                syntax::readable(syntax::xml(&machine::settings(self.fetched(&of(""), METADATA))));
            let listed = list
                .get("versioning")
                .get("versions")
                .children()
                .filter_map(|it| it.str().map(String::from));
            listed.filter(&is_wanted).max_by(|a, b| version::compare(a, b))
        })
    }
}
