//! A folder, an archive of it and a git revision of it give the same packages and the same checks.

use std::path::Path;

use serde_json::json;

use super::fixtures::{files, raised, sha256, status, zip};
use crate::pack;
use crate::sandbox::{Report, Run, Sandbox};

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Tar,
    TarGz,
    Zip,
    Revision,
}

#[derive(Default)]
pub struct Project {
    pub files: Vec<(String, Vec<u8>)>,
    /// Symbolic links, each with its target.
    pub links: Vec<(String, String)>,
    pub home: Vec<(String, Vec<u8>)>,
    /// Each names a place in the home folder.
    pub variables: Vec<(String, String)>,
    /// What is audited in place of the whole folder.
    pub paths: Vec<String>,
}

impl Project {
    fn of(files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> Self {
        let files = files.into_iter().map(|(path, content)| (path.into(), content.into()));
        Self { files: files.collect(), ..Self::default() }
    }

    /// The folder's report, and where those of the other forms differ from it.
    pub fn audit(&self, forms: &[Form]) -> (Report, Vec<String>) {
        let sandbox = Sandbox::new();
        for (path, content) in &self.home {
            sandbox.write(sandbox.home().join(path), content);
        }
        for (path, content) in &self.files {
            sandbox.write(path, content);
        }
        #[cfg(unix)]
        for (link, target) in &self.links {
            let link = sandbox.tree().join(link);
            std::fs::create_dir_all(link.parent().unwrap()).unwrap();
            std::os::unix::fs::symlink(target, link).unwrap();
        }
        let audit = |arguments: &[&str]| {
            let mut command =
                sandbox.command(&[&["audit", "--format", "json"], arguments].concat());
            command.envs(self.variables.iter().map(|(name, it)| (name, sandbox.home().join(it))));
            Report::from(Run::from(command.output().unwrap()))
        };
        sandbox.git(&["init", "--quiet"]);
        let folder = audit(&self.paths.iter().map(String::as_str).collect::<Vec<_>>());

        sandbox.git(&["add", "--all", "--force"]).git(&["commit", "--quiet", "-m", "Start"]);
        empty_work_tree(&sandbox);
        let mut differences = Vec::new();
        for form in forms {
            let packed = |name: &str, bytes: Vec<u8>| {
                sandbox.write(name, bytes);
                checks(&audit(&[name]), &format!("{name}!/{TOP}"))
            };
            let found = match form {
                Form::Tar => packed("release.tar", self.tar(&[])),
                Form::TarGz => packed("release.tar.gz", pack::gzip(&self.tar(&[]))),
                Form::Zip => packed("release.zip", self.zip()),
                Form::Revision => checks(&audit(&["--revision", "HEAD"]), ""),
            };
            let expected = checks(&folder, "");
            let lacked = expected.iter().filter(|row| !found.contains(row));
            differences.extend(lacked.map(|row| format!("{form:?} lacks {row}")));
            let added = found.iter().filter(|row| !expected.contains(row));
            differences.extend(added.map(|row| format!("{form:?} adds {row}")));
        }
        (folder, differences)
    }

    /// Each hard link comes with the file that it repeats.
    fn tar(&self, hard_links: &[(&str, &str)]) -> Vec<u8> {
        let mut archive = tar::Builder::new(Vec::new());
        for (path, content) in self.members() {
            let mut header = tar::Header::new_gnu();
            header.set_size(content.len() as u64);
            archive.append_data(&mut header, path, content).unwrap();
        }
        let soft =
            self.links.iter().map(|(link, to)| (tar::EntryType::Symlink, &**link, to.clone()));
        let hard =
            hard_links.iter().map(|(link, to)| (tar::EntryType::Link, *link, format!("{TOP}{to}")));
        for (kind, link, target) in soft.chain(hard) {
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(kind);
            header.set_size(0);
            archive.append_link(&mut header, format!("{TOP}{link}"), target).unwrap();
        }
        archive.into_inner().unwrap()
    }

    fn zip(&self) -> Vec<u8> {
        let members = self.members();
        pack::zip(&members.iter().map(|(path, content)| (&**path, *content)).collect::<Vec<_>>())
    }

    fn members(&self) -> Vec<(String, &[u8])> {
        let own = self.files.iter().filter(|(path, _)| path != POLICY);
        own.map(|(path, content)| (format!("{TOP}{path}"), &**content)).collect()
    }
}

/// The folder that a release archive keeps its files in.
const TOP: &str = "shop-1.0/";
/// It belongs to whoever audits, so it stays in the working directory.
const POLICY: &str = "policy.yaml";

/// Afterwards only git can supply the files.
fn empty_work_tree(sandbox: &Sandbox) {
    for entry in std::fs::read_dir(sandbox.tree()).unwrap().map(Result::unwrap) {
        if entry.file_name() == ".git" || entry.file_name() == POLICY {
            continue;
        }
        match entry.file_type().unwrap().is_dir() {
            true => std::fs::remove_dir_all(entry.path()).unwrap(),
            false => std::fs::remove_file(entry.path()).unwrap(),
        }
    }
}

/// The exit code, and each package, lockfile and violation, without `prefix` in any path or message.
fn checks(report: &Report, prefix: &str) -> Vec<String> {
    let mut rows = vec![format!("exit {}", report.code)];
    for list in ["packages", "lockfiles", "violations"] {
        rows.push(format!("{} {list}", report.rows(list).len()));
        rows.extend(report.rows(list).iter().map(|row| row.to_string().replace(prefix, "")));
    }
    rows
}

#[test]
fn every_lockfile_format_reads_the_same_in_every_form() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/packages");
    let mut wrong = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let forms = [Form::Tar, Form::TarGz, Form::Zip, Form::Revision];
        let (report, differences) = Project::of(files(name)).audit(&forms);
        assert!(!report.rows("packages").is_empty(), "{name}");
        wrong.extend(differences.iter().map(|difference| format!("{name}: {difference}")));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

const SOURCE: &str = "pub fn probe() {}\n";

/// The vendored crate `probe`, whose list says that `src/unix.rs` is the same as `src/lib.rs`.
fn vendored_crate_without_one_file() -> Project {
    let manifest = "[package]\nname = \"probe\"\nversion = \"1.0.0\"\nlicense = \"ISC\"\n";
    let hashes = json!({"Cargo.toml": sha256(manifest), "src/lib.rs": sha256(SOURCE), "src/unix.rs": sha256(SOURCE)});
    let list = json!({"package": sha256("probe"), "files": hashes}).to_string();
    let vendored =
        [("Cargo.toml", manifest), ("src/lib.rs", SOURCE), (".cargo-checksum.json", &list)];
    let vendored = vendored.map(|(path, text)| (format!("vendor/probe/{path}"), text.to_owned()));
    Project::of(files("cargo").into_iter().chain(vendored))
}

fn audit_tar(bytes: Vec<u8>) -> Report {
    Sandbox::new().write("a.tar", bytes).audit(&["a.tar"])
}

#[test]
fn a_hard_link_in_a_tar_is_checked_as_the_file_that_it_repeats() {
    let project = vendored_crate_without_one_file();
    let linked_to =
        |target| raised(&audit_tar(project.tar(&[("vendor/probe/src/unix.rs", target)])));
    assert_eq!(linked_to("vendor/probe/src/lib.rs"), [""; 0]);
    let edited = "vendor-modified a.tar!/shop-1.0/vendor/probe/src/unix.rs:1";
    assert_eq!(linked_to("vendor/probe/Cargo.toml"), [edited]);
}

#[test]
fn a_lockfile_that_is_a_hard_link_to_another_in_a_tar_is_read() {
    let pins = "--index-url http://registry.example.com/\nquill==2.0\n";
    let project = Project::of([("web/requirements.txt", pins)]);
    let report = audit_tar(project.tar(&[("api/requirements.txt", "web/requirements.txt")]));
    let expected =
        ["api", "web"].map(|it| format!("source-insecure a.tar!/{TOP}{it}/requirements.txt:2"));
    assert_eq!(raised(&report), expected);
}

#[test]
fn a_git_folder_in_a_tar_is_skipped_as_it_is_on_the_disk() {
    let notice = "// SPDX-License-Identifier: AGPL-3.0-only\n";
    let in_folder = |folder: &str| {
        let files = [("hooks/check.js", notice), ("requirements.txt", "quill==2.0\n")];
        audit_tar(
            Project::of(files.map(|(path, text)| (format!("{folder}/{path}"), text))).tar(&[]),
        )
    };
    let report = in_folder(".git");
    assert_eq!(
        (report.code, report.rules(), report.rows("packages").len()),
        (0, vec!["not-covered"], 0)
    );
    assert_eq!(report.column("skipped", "reason"), ["version-control"]);
    assert_eq!(
        raised(&in_folder(".github")),
        ["license-denied a.tar!/shop-1.0/.github/hooks/check.js:1"]
    );
}

#[test]
fn an_archive_on_standard_input_says_which_hashes_it_could_not_check() {
    let metadata = "Metadata-Version: 2.4\nName: quill\nVersion: 2.0\nLicense-Expression: ISC\n";
    let wheel = zip(&[("quill-2.0.dist-info/METADATA", metadata)]);
    let pin = format!("quill==2.0 --hash=sha256:{}\n", sha256("another wheel"));
    let with_wheel = Project::of([
        ("requirements.txt", pin.into_bytes()),
        ("wheels/quill-2.0-py3-none-any.whl", wheel),
    ]);
    let piped = |project: &Project| {
        let sandbox = Sandbox::new();
        sandbox.write("a.tar", project.tar(&[]));
        let input = std::fs::File::open(sandbox.tree().join("a.tar")).unwrap();
        let output = sandbox.command(&["audit", "--format", "json", "-"]).stdin(input).output();
        Report::from(Run::from(output.unwrap()))
    };
    let report = piped(&with_wheel);
    assert_eq!((report.rules(), status(&report, "quill")), (vec!["not-covered"], "recorded"));
    let mut vendored = vendored_crate_without_one_file();
    vendored.files.push(("vendor/probe/src/unix.rs".into(), "pub fn other() {}\n".into()));
    assert!(piped(&vendored).rules().contains(&"not-covered"));
    assert_eq!(raised(&piped(&Project::of(files("cargo")))), [""; 0]);
}
