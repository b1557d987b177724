//! Runs the cases in `tests/fixtures/inventory`, each as a folder, as a tar and as a git revision.
//!
//! A case starts at a line `== TITLE => VIOLATIONS`. VIOLATIONS is `nothing`, or all that are raised but
//! `license-unavailable`, parted by `; `, each as `RULE PATH`. A case that starts with `=~` is a variant: it
//! begins with the files of the last `==` case, before that case's edits. These lines may follow:
//!
//! - `from: NAME` begins with the files of that fixture in `tests/fixtures/packages`.
//! - `edit: PATH: OLD => NEW`, `cut: PATH: WORDS` (from them to the end) and `remove: PATH` change the files.
//! - `env: NAME=~/PATH` sets a variable.
//! - `audit: ARGUMENTS` audits with that PATH or those options, and in no other form.
//! - `package: NAME FIELD=VALUE` checks a field of the first package of that name, or its integrity `status`.
//! - `packages: NAME NAME` are the names of all packages, sorted, or `none`.
//! - `says: WORDS` must stand in a violation's message.
//!
//! Then each file starts at a line `-- PATH --`. A PATH that starts with `~/` lies in the home folder,
//! `ARCHIVE!/MEMBER` is packed as the archive's name says, and `LINK -> TARGET` is a symbolic link.
//! `%KIND:WORD%` is a hash of the word. `%KIND:@PATH%` is one of that file before any edit, and with
//! `@ARCHIVE!/` it is one of the list of members that Go hashes. With `@ARCHIVE!/A+B` it is one of those
//! members, end to end.

use std::collections::BTreeMap;

use serde_json::Value;

use super::fixtures::{fixture, gzip, sections, sha256, with_hashes};
use super::forms::{Form, Project};
use crate::pack;
use crate::sandbox::Report;

type Texts = BTreeMap<String, String>;

fn members(texts: &Texts, archive: &str) -> Texts {
    let member = |(path, text): (&String, &String)| {
        Some((path.strip_prefix(archive)?.strip_prefix("!/")?.into(), text.clone()))
    };
    texts.iter().filter_map(member).collect()
}

/// The bytes of each file, with the members of archives packed.
fn packed(texts: &Texts) -> BTreeMap<String, Vec<u8>> {
    let file = |(path, text): (&String, &String)| {
        let Some((archive, _)) = path.split_once("!/") else {
            let bytes =
                if path.ends_with(".gz") { gzip(text.as_bytes()) } else { text.clone().into() };
            return (path.clone(), bytes);
        };
        let inner = packed(&members(texts, archive));
        let inner: Vec<_> = inner.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
        let bytes = match archive.rsplit('.').next() {
            Some("gem" | "tar") => pack::tar(&inner),
            Some("gz" | "tgz" | "crate" | "apk") => gzip(&pack::tar(&inner)),
            Some("bz2") => pack::bzip2(&pack::tar(&inner)),
            Some("zst") => pack::zstd(&pack::tar(&inner)),
            _ => pack::zip(&inner),
        };
        (archive.into(), bytes)
    };
    texts.iter().map(file).collect()
}

fn hashed_bytes(word: &str, texts: &Texts) -> Vec<u8> {
    let Some(path) = word.strip_prefix('@') else { return word.into() };
    if let Some((archive, names)) = path.split_once("!/").filter(|(_, names)| names.contains('+')) {
        let members = packed(&members(texts, archive));
        return names.split('+').flat_map(|name| members[name].clone()).collect();
    }
    let Some(archive) = path.strip_suffix("!/") else {
        return packed(texts).remove(path).expect(path);
    };
    let line = |(name, text): (String, String)| format!("{}  {name}\n", sha256(text));
    members(texts, archive).into_iter().map(line).collect::<String>().into()
}

fn project(original: &Texts, keys: &[(&str, &str)]) -> Project {
    let (mut project, mut texts) = (Project::default(), original.clone());
    for &(key, value) in keys {
        match key {
            "edit" | "cut" => {
                let (path, change) = value.split_once(": ").unwrap();
                let (old, new) = change.split_once(" => ").unwrap_or((change, ""));
                let text = texts.get_mut(path).expect(path);
                let start = text.find(old).unwrap_or_else(|| panic!("{path} lacks {old}"));
                let end = if key == "cut" { text.len() } else { start + old.len() };
                text.replace_range(start..end, new);
            }
            "remove" => drop(texts.remove(value).expect(value)),
            "env" => {
                let (name, folder) = value.split_once("=~/").unwrap();
                project.variables.push((name.into(), folder.into()));
            }
            "audit" => project.paths.extend(value.split(' ').map(String::from)),
            _ => {}
        }
    }
    let hashed = |text: &str| with_hashes(text, |word| hashed_bytes(word, original));
    let texts = texts.iter().map(|(path, text)| (hashed(path), hashed(text))).collect();
    for (path, bytes) in packed(&texts) {
        match (path.strip_prefix("~/"), path.split_once(" -> ")) {
            (Some(path), _) => project.home.push((path.into(), bytes)),
            (_, Some((link, target))) => project.links.push((link.into(), target.into())),
            _ => project.files.push((path, bytes)),
        }
    }
    project
}

/// What is wrong with the report of one case.
fn faults(report: &Report, violations: &str, keys: &[(&str, &str)]) -> Vec<String> {
    let mut expected: Vec<_> = violations.split("; ").filter(|it| *it != "nothing").collect();
    let places = report.rules().into_iter().zip(report.column("violations", "path"));
    let places = places.filter(|(rule, _)| *rule != "license-unavailable");
    let mut raised: Vec<_> = places.map(|(rule, path)| format!("{rule} {path}")).collect();
    expected.sort();
    raised.sort();
    let messages = report.column("violations", "message").join("; ");
    let code = i32::from(report.column("violations", "severity").contains(&"error"));
    let mut faults = Vec::new();
    if raised != expected || report.code != code {
        faults.push(format!("exited {} with {raised:?}: {messages}", report.code));
    }
    for &(key, expected) in keys {
        let found = match key {
            "package" => {
                let (name, field) = expected.split_once('=').unwrap().0.split_once(' ').unwrap();
                let row = report.rows("packages").iter().find(|row| row["name"] == name);
                let value = row.map(|row| row.get(field).unwrap_or(&row["integrity"][field]));
                let shown = |it: &Value| it.as_str().map_or_else(|| it.to_string(), String::from);
                let value = value.map_or("no such package".into(), shown);
                format!("{name} {field}={value}")
            }
            "packages" => {
                let mut names = report.column("packages", "name");
                names.sort();
                if names.is_empty() { "none".into() } else { names.join(" ") }
            }
            "says" if !messages.contains(expected) => messages.clone(),
            "says" | "from" | "edit" | "cut" | "remove" | "env" | "audit" => continue,
            _ => panic!("unknown key `{key}`"),
        };
        if found != expected {
            faults.push(format!("expected `{key}: {expected}`, found `{found}`"));
        }
    }
    faults
}

fn check(name: &str) {
    let text = format!("\n{}", fixture(&format!("inventory/{name}.txt")));
    let text = text.replace("\n=~ ", "\n== ~");
    let cases: Vec<_> = text.split("\n== ").skip(1).collect();
    assert!(!cases.is_empty());
    let (mut base, mut wrong) = (Texts::new(), Vec::new());
    for case in cases {
        let mut lines = case.lines().take_while(|line| !line.starts_with("-- "));
        let (title, violations) = lines.next().unwrap().split_once(" => ").unwrap();
        let keys: Vec<_> = lines.map(|line| line.split_once(": ").expect(line)).collect();
        let shared = keys.iter().filter(|(key, _)| *key == "from");
        let shared =
            shared.flat_map(|(_, name)| sections(&fixture(&format!("packages/{name}.txt"))));
        if !title.starts_with('~') {
            base = shared.chain(sections(case)).collect();
        }
        let project = project(&base.clone().into_iter().chain(sections(case)).collect(), &keys);
        let forms: &[_] = if project.paths.is_empty() { &[Form::Tar, Form::Revision] } else { &[] };
        let (report, differences) = project.audit(forms);
        let all = faults(&report, violations, &keys).into_iter().chain(differences);
        wrong.extend(all.map(|fault| format!("{title}: {fault}")));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_pom_is_resolved_as_maven_resolves_it() {
    check("maven");
}

#[test]
fn go_workspaces_and_tools_are_read_as_go_reads_them() {
    check("go");
}

#[test]
fn a_member_and_a_target_reach_only_their_own_packages() {
    check("workspaces");
}

#[test]
fn system_packages_own_their_files() {
    check("system");
}

#[test]
fn jars_wheels_and_bundles_name_what_they_hold() {
    check("bundles");
}

#[test]
fn vendored_code_is_a_component_and_own_code_is_not() {
    check("components");
}

#[test]
fn tampering_is_found_in_every_form() {
    check("tampering");
}

#[test]
fn what_is_not_read_does_not_pass() {
    check("unread");
}

#[cfg(unix)]
#[test]
fn a_linked_list_of_packages_does_not_pass() {
    check("links");
}

#[test]
fn a_lockfile_covers_only_what_it_locks() {
    check("coverage");
}

#[test]
fn what_ships_is_never_dev() {
    check("scopes");
}

#[test]
fn every_address_that_a_client_would_use_is_judged() {
    check("sources");
}

#[test]
fn caches_are_found_where_the_users_settings_put_them() {
    check("caches");
}

#[test]
fn hashes_and_versions_are_read_as_their_formats_say() {
    check("releases");
}

#[test]
fn swift_packages_are_audited() {
    check("swift");
}

#[test]
fn pods_are_audited() {
    check("cocoapods");
}

#[test]
fn dart_packages_are_audited() {
    check("dart");
}

#[test]
fn hex_packages_are_audited() {
    check("hex");
}

#[test]
fn a_licence_goes_to_the_package_that_it_is_of() {
    check("licenses");
}

#[test]
fn conda_lockfiles_and_environments_are_read() {
    check("conda");
}

#[test]
fn conan_and_vcpkg_are_read() {
    check("native");
}

#[test]
fn deno_is_read() {
    check("deno");
}

#[test]
fn pdm_is_read() {
    check("pdm");
}

#[test]
fn other_ways_to_pull_in_code_are_not_covered() {
    check("downloads");
}

#[test]
fn an_sbom_is_judged_whole_or_not_covered() {
    check("sboms");
}
