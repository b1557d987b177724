use super::{AGPL, MIT, found, random_bytes, skipped};
use crate::pack::{gzip, tar, zip};
use crate::sandbox::{Report, Sandbox};

/// Inside a tree the archive is skipped and not covered. As a PATH it exits 2, with the cause.
fn assert_refused(name: &str, content: &[u8], cause: &str) -> Report {
    let sandbox = Sandbox::new();
    let report = sandbox.write(name, content).audit(&[]);
    assert!(skipped(&report).contains(&format!("{name} unread-archive")), "{:?}", skipped(&report));
    assert!(report.rules().contains(&"not-covered"), "{name}");
    let run = sandbox.run(&["audit", name]);
    assert_eq!(run.code, 2, "{name}");
    assert!(run.stderr.contains(name) && run.stderr.contains(cause), "{}", run.stderr);
    report
}

#[test]
fn each_kind_is_read_as_a_path_and_inside_a_tree() {
    let members = [("./src/a.c", MIT.as_bytes())];
    let launcher = [random_bytes(3, 700), zip(&members)].concat();
    for (name, content, inside) in [
        ("a.tar", tar(&members), "src/a.c"),
        ("a.tgz", gzip(&tar(&members)), "src/a.c"),
        ("padded.tgz", [gzip(&tar(&members)), vec![0; 2000]].concat(), "src/a.c"),
        ("a.jar", zip(&members), "src/a.c"),
        ("unnamed", zip(&members), "src/a.c"),
        ("launcher.jar", launcher, "src/a.c"),
        ("a.c.gz", gzip(MIT.as_bytes()), "a.c"),
        ("a.gem", tar(&[("data.tar.gz", &gzip(&tar(&members)))]), "data.tar.gz!/src/a.c"),
        ("a.war", zip(&[("lib/b.jar", &zip(&members))]), "lib/b.jar!/src/a.c"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(name, content);
        for report in [sandbox.audit(&[name]), sandbox.audit(&[])] {
            assert_eq!(found(&report), [format!("{name}!/{inside} MIT")]);
            assert_eq!((report.code, skipped(&report)), (0, vec![]), "{name}");
        }
    }
}

#[test]
fn a_cut_archive_is_refused_and_what_came_before_is_reported() {
    let whole = tar(&[("a.c", AGPL.as_bytes()), ("b.bin", &random_bytes(4, 200_000))]);
    for (name, content) in [("cut.tgz", gzip(&whole)), ("cut.tar", whole.clone())] {
        let report = assert_refused(name, &content[..150_000], "corrupt");
        assert_eq!(found(&report), [format!("{name}!/a.c AGPL-3.0-only")]);
    }
    assert_refused("cut.zip", &zip(&[("a.c", MIT.as_bytes())])[..60], "corrupt");
    assert_refused("noise.tgz", &random_bytes(5, 2000), "corrupt");
    assert_refused("page.whl", b"<html>Not found</html>\n", "holds none");
}

#[test]
fn a_kind_that_is_not_read_does_not_pass_as_binary() {
    assert_refused("a.tar.xz", &[b"\xFD7zXZ\0", &random_bytes(6, 100)[..]].concat(), "xz");
}

#[test]
fn nesting_and_swelling_stop_at_their_limits() {
    let nest = |depth| (0..depth).fold(MIT.as_bytes().to_vec(), |inner, _| zip(&[("a", &inner)]));
    let report = Sandbox::new().write("five.zip", nest(5)).audit(&["five.zip"]);
    assert_eq!(found(&report), ["five.zip!/a!/a!/a!/a!/a MIT"]);
    assert_refused("six.zip", &nest(6), "limit of 5");

    let mut header = tar::Header::new_gnu();
    header.set_path("huge").unwrap();
    header.set_size(4 << 30);
    header.set_cksum();
    assert_refused("huge.tgz", &gzip(header.as_bytes()), "limit of 512 MiB");
    assert_refused("zeros.gz", &gzip(&vec![0; 1 << 20]).repeat(600), "unpacks to more");
}
