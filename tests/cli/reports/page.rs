//! What the review page is given. `.ci/documents` drives it in a browser.

use serde_json::Value;

use super::{items, report, shop, tag};
use crate::sandbox::Sandbox;

fn data(sandbox: &Sandbox) -> Value {
    let page = report(sandbox, "html", &[]);
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn heading(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let page = report(sandbox, "html", arguments);
    page[page.find("<header>").unwrap()..page.find("</header>").unwrap()].to_owned()
}

#[test]
fn the_heading_names_the_commit_that_has_the_path() {
    let sandbox = Sandbox::with(&[("src/a.c", &tag("MIT"))]);
    assert!(heading(&sandbox, &[]).contains("No git commit"));
    let commit = |message| {
        sandbox.git(&["commit", "--allow-empty", "-m", message]);
        sandbox.read(".git/refs/heads/main").trim().to_owned()
    };
    sandbox.git(&["init"]).git(&["add", "."]);
    let (first, second) = (commit("First"), commit("Second"));
    sandbox.write("downloads/b.c", tag("MIT"));

    let now = heading(&sandbox, &["src/../src"]);
    for expected in ["<h1>src</h1>", "Work tree at commit", &second, "<time>2023-11-14</time>"] {
        assert!(now.contains(expected), "{now}");
    }
    let earlier = heading(&sandbox, &["--revision", "HEAD~"]);
    assert!(earlier.contains(&first) && !earlier.contains("Work tree"), "{earlier}");
    assert!(heading(&sandbox, &["src", "downloads"]).contains("No git commit"));
}

#[test]
fn a_bad_source_date_leaves_no_part_of_a_page() {
    let sandbox = Sandbox::with(&[("a.c", &tag("MIT"))]);
    let mut command = sandbox.command(&["audit", "--format", "html"]);
    let output = command.env("SOURCE_DATE_EPOCH", "today").output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
}

#[test]
fn every_listed_license_has_obligations_and_every_exception_an_effect() {
    let current = spdx::identifiers::LICENSES.iter().map(|it| spdx::license_id(it.name).unwrap());
    let licenses: Vec<_> = current.filter(|it| !it.is_deprecated()).map(|it| it.name).collect();
    let sandbox = Sandbox::new();
    for (at, license) in licenses.iter().filter(|it| **it != "NOASSERTION").enumerate() {
        sandbox.write(format!("{at}.c"), tag(license));
    }
    sandbox.write("lifted.c", tag("GPL-3.0-only WITH GNAT-exception"));
    sandbox.write("kept.c", tag("GPL-3.0-only WITH Qt-GPL-exception-1.0"));
    let data = data(&sandbox);
    let rows = items(&data["obligations"]);
    assert!(rows.len() > 600);
    for row in rows {
        assert!(row["summary"].is_object(), "{row}");
        assert_eq!(row["effect"].is_string(), row["exception"].is_string(), "{row}");
    }
    let binds_the_whole = |exception: &str| {
        let row = rows.iter().find(|row| row["exception"] == exception).unwrap();
        row["summary"]["conditions"].to_string().contains("the whole work")
    };
    assert!(!binds_the_whole("GNAT-exception") && binds_the_whole("Qt-GPL-exception-1.0"));
}

#[test]
fn a_rider_is_an_obligation_of_its_own_package_only() {
    let data = data(&shop());
    let rows: Vec<_> =
        items(&data["obligations"]).iter().filter(|row| row["id"] == "MIT").collect();
    let [altered, plain] = rows[..] else { panic!("{rows:?}") };
    assert!(altered["words"].to_string().contains("any product that is sold"));
    assert_eq!(items(&altered["users"]), ["tweaked@1.0.0"]);
    assert!(items(&plain["words"]).is_empty() && !plain["users"].to_string().contains("tweaked"));
}
