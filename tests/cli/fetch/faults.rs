use std::io::Write;
use std::sync::mpsc;

use super::server::{Server, head};
use super::*;
use crate::packages::fixtures::{edit, status};

#[test]
fn a_bare_checkout_is_verified_after_one_fetch_and_a_second_asks_for_nothing() {
    let server = Server::start();
    server.file(TARBALL, tarball("quill"));
    let sandbox = mirrored(&server);
    assert!(sandbox.audit(&[]).column("violations", "remedy")[0].contains("licit fetch"));
    assert_eq!(fetch(&sandbox, &[]).stdout, "1 fetched, 0 found, 0 refused, 0 failed.\n");
    let again = fetch(&sandbox, &[]);
    assert_eq!((again.code, &*again.stdout), (0, "0 fetched, 1 found, 0 refused, 0 failed.\n"));
    assert_eq!(server.paths(), [TARBALL]);
    let report = sandbox.audit(&[]);
    assert_eq!((status(&report, "quill"), report.rules()), ("verified", vec![]));
    assert_eq!(std::fs::read_dir(sandbox.tree()).unwrap().count(), 1);

    edit(&sandbox, "package-lock.json", &sri(tarball("quill")), &sri("swapped"));
    assert_eq!(sandbox.audit(&[]).rules(), ["integrity-mismatch"]);
    assert_eq!(fetch(&sandbox, &[]).code, 1);
}

#[test]
fn a_cache_inside_the_checkout_is_not_audited_as_the_project() {
    let server = Server::start();
    server.file(TARBALL, tarball("quill"));
    let sandbox = mirrored(&server);
    assert!(fetch_command(&sandbox, &[]).env("LICIT_CACHE", ".kept").status().unwrap().success());
    let run = sandbox
        .command(&["audit", "--format", "json"])
        .env("LICIT_CACHE", ".kept")
        .output()
        .unwrap();
    let report = crate::sandbox::Report::from(Run::from(run));
    assert_eq!(
        (report.rows("packages").len(), report.column("skipped", "reason")),
        (1, vec!["cache"])
    );
}

#[test]
fn other_bytes_are_not_kept() {
    let server = Server::start();
    server.file(TARBALL, tarball("other"));
    let sandbox = mirrored(&server);
    let run = fetch(&sandbox, &[]);
    assert_eq!((run.code, cached_files(&sandbox)), (1, 0));
    assert!(run.stderr.contains("quill@1.0.0") && run.stderr.contains("hash"), "{}", run.stderr);
}

#[test]
fn an_answer_that_will_not_change_is_not_asked_for_again() {
    for (status, cure) in [(401, "credentials"), (403, "credentials"), (404, "mirror")] {
        let server = Server::start();
        server.status(TARBALL, status, "");
        let run = fetch(&mirrored(&server), &[]);
        assert_eq!((run.code, server.paths().len()), (2, 1));
        assert!(
            run.stderr.contains(cure) && run.stderr.contains(&status.to_string()),
            "{}",
            run.stderr
        );
    }
}

fn cut(stream: &mut std::net::TcpStream) {
    let _ = stream.write_all(&[head(200, "Content-Length: 999\r\n"), b"start".into()].concat());
}

#[test]
fn a_busy_server_and_a_cut_answer_are_tried_again() {
    let server = Server::start();
    server
        .status(TARBALL, 429, "Retry-After: 1\r\n")
        .on(TARBALL, cut)
        .file(TARBALL, tarball("quill"));
    assert_eq!((fetch(&mirrored(&server), &[]).code, server.paths().len()), (0, 3));
}

#[test]
fn retries_end() {
    let (cutting, busy) = (Server::start(), Server::start());
    cutting.on(TARBALL, cut);
    busy.status(TARBALL, 429, "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\n");
    for (server, attempts) in [(cutting, 4), (busy, 1)] {
        let sandbox = mirrored(&server);
        assert_eq!(
            (fetch(&sandbox, &[]).code, server.paths().len(), cached_files(&sandbox)),
            (2, attempts, 0)
        );
    }
}

#[test]
fn an_endless_body_and_an_endless_redirect_are_given_up() {
    let (endless, looping) = (Server::start(), Server::start());
    endless.on(TARBALL, |stream| {
        let _ = stream.write_all(&head(200, ""));
        while stream.write_all(&[0; 1 << 16]).is_ok() {}
    });
    looping.status(TARBALL, 302, &format!("Location: {TARBALL}\r\n"));
    for (server, cause) in [(endless, "limit of 2 MiB"), (looping, "redirects")] {
        let sandbox = mirrored(&server);
        let run = fetch(&sandbox, &["--max-size", "2"]);
        assert_eq!((run.code, cached_files(&sandbox)), (2, 0));
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_killed_run_leaves_nothing_half_written_and_the_next_asks_for_the_rest() {
    let (server, (started, has_started)) = (Server::start(), mpsc::channel());
    server.file("/ink/-/ink-1.0.0.tgz", tarball("ink")).on(TARBALL, move |stream| {
        cut(stream);
        started.send(()).unwrap();
        let _ = std::io::Read::read(stream, &mut [0]);
    });
    server.file(TARBALL, tarball("quill"));
    let sandbox = npm_project(&[("ink", ""), ("quill", "")]);
    in_home(&sandbox, ".npmrc", &format!("registry={}\n", server.url));
    let mut child = fetch_command(&sandbox, &["--jobs", "1"]).spawn().unwrap();
    has_started.recv_timeout(std::time::Duration::from_secs(60)).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    // The bytes of `ink`, and its name.
    assert_eq!(cached_files(&sandbox), 2);
    assert_eq!(fetch(&sandbox, &[]).stdout, "1 fetched, 1 found, 0 refused, 0 failed.\n");
}

#[test]
fn two_runs_share_a_cache() {
    let (server, names) = (Server::start(), (0..40).map(|at| format!("p{at}")).collect::<Vec<_>>());
    for name in &names {
        server.file(&format!("/{name}/-/{name}-1.0.0.tgz"), tarball(name));
    }
    let sandbox = npm_project(&names.iter().map(|name| (&**name, "")).collect::<Vec<_>>());
    in_home(&sandbox, ".npmrc", &format!("registry={}\n", server.url));
    let runs = [(); 2].map(|()| fetch_command(&sandbox, &[]).spawn().unwrap());
    assert_eq!(runs.map(|mut run| run.wait().unwrap().code()), [Some(0); 2]);
    assert_eq!(sandbox.audit(&[]).rows("lockfiles")[0]["verified"], 40);
}

#[test]
fn a_broken_lockfile_is_not_called_complete() {
    let run = fetch(&Sandbox::with(&[("package-lock.json", "{")]), &[]);
    assert!(run.code == 2 && run.stderr.contains("package-lock.json"), "{}", run.stderr);
}
