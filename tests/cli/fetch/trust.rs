use super::*;

fn resolved(server: &Server, name: &str) -> String {
    server.file(&format!("/{name}/-/{name}-1.0.0.tgz"), tarball(name));
    format!(r#", "resolved": "{}/{name}/-/{name}-1.0.0.tgz""#, server.url)
}

fn list(sandbox: &Sandbox, servers: &[&Server]) {
    let urls: Vec<_> = servers.iter().map(|server| server.url.as_str()).collect();
    sandbox.write(
        "policy.yaml",
        format!("licit: 1\nextends: default\nintegrity: {{registries: {urls:?}}}\n"),
    );
}

fn token_for(server: &Server) -> String {
    format!("{}/:_authToken=${{TOKEN}}\n", server.url.trim_start_matches("http:"))
}

fn fetch_with_token(sandbox: &Sandbox) -> Run {
    let run = Run::from(fetch_command(sandbox, &[]).env("TOKEN", "s3cret").output().unwrap());
    assert!(!(run.stdout.clone() + &run.stderr).contains("s3cret"), "{}", run.stderr);
    run
}

#[test]
fn an_address_that_the_policy_reports_is_not_contacted() {
    let (own, other) = (Server::start(), Server::start());
    let sandbox =
        npm_project(&[("ink", &resolved(&own, "ink")), ("quill", &resolved(&other, "quill"))]);
    let run = fetch(&sandbox, &[]);
    assert!(run.code == 1 && run.stderr.contains("source-insecure"), "{}", run.stderr);
    assert!(own.paths().is_empty());
    list(&sandbox, &[&own]);
    assert_eq!(fetch(&sandbox, &[]).stdout, "1 fetched, 0 found, 1 refused, 0 failed.\n");
    assert!(other.paths().is_empty());
}

#[test]
fn a_host_that_few_entries_use_is_not_contacted() {
    let (server, at) = (Server::start(), |host: &str, name: &str| {
        format!(r#", "resolved": "https://{host}/{name}/-/{name}-1.0.0.tgz""#)
    });
    let packages = [
        ("a", "registry.example.com"),
        ("b", "registry.example.com"),
        ("quill", "stray.example.com"),
    ];
    let fields = packages.map(|(name, host)| (name, resolved(&server, name), at(host, name)));
    let sandbox =
        npm_project(&fields.iter().map(|(name, _, field)| (*name, &**field)).collect::<Vec<_>>());
    in_home(&sandbox, ".npmrc", &format!("registry={}\n", server.url));
    let run = fetch(&sandbox, &[]);
    assert_eq!(run.stdout, "2 fetched, 0 found, 1 refused, 0 failed.\n");
    assert!(run.stderr.contains("source-untrusted"), "{}", run.stderr);
}

#[test]
fn credentials_stay_with_their_host_after_a_redirect() {
    let (own, storage) = (Server::start(), Server::start());
    own.status(TARBALL, 307, &format!("Location: {}/blob?signature=s3cret\r\n", storage.url));
    storage.file("/blob?signature=s3cret", tarball("quill"));
    let sandbox = mirrored(&own);
    in_home(&sandbox, ".npmrc", &format!("registry={}\n{}", own.url, token_for(&own)));
    assert_eq!((fetch_with_token(&sandbox).code, storage.paths().len()), (1, 0));
    list(&sandbox, &[&storage]);
    assert_eq!(fetch_with_token(&sandbox).code, 0);
    assert_eq!(
        (own.credentials(), storage.credentials()),
        (vec!["Bearer s3cret".into(); 2], vec!["none".into()])
    );
}

#[test]
fn a_project_cannot_have_the_users_secrets_sent_to_its_own_host() {
    let (own, project) = (Server::start(), Server::start());
    let sandbox = npm_project(&[("quill", "")]);
    in_home(&sandbox, ".npmrc", &format!("_authToken=s3cret\n{}", token_for(&own)));
    in_home(&sandbox, ".netrc", "default login ada password s3cret\n");
    sandbox
        .write(".npmrc", format!("registry={}/${{TOKEN}}/\n{}", project.url, token_for(&project)));
    list(&sandbox, &[&project]);
    assert_eq!(fetch_with_token(&sandbox).code, 2);
    assert_eq!(project.credentials(), ["none"]);
    assert!(!project.paths()[0].contains("s3cret"));
}

#[test]
fn a_secret_in_the_users_address_is_used_and_never_shown() {
    let server = Server::start();
    let sandbox = mirrored(&server);
    in_home(
        &sandbox,
        ".npmrc",
        &format!("registry={}/s3cret/\n", server.url.replace("//", "//ada:s3cret@")),
    );
    assert_eq!(
        (fetch_with_token(&sandbox).code, server.credentials()),
        (2, vec!["Basic YWRhOnMzY3JldA==".into()])
    );
}

#[test]
fn a_name_cannot_lead_out_of_the_registry() {
    let server = Server::start();
    let sandbox = npm_project(&[("quill", r#", "name": "../../admin""#)]);
    in_home(&sandbox, ".npmrc", &format!("registry={}/npm/\n", server.url));
    assert_eq!((fetch(&sandbox, &[]).code, server.paths().len()), (1, 0));
}

#[test]
fn a_proxy_is_used_unless_the_host_needs_none() {
    let (server, proxy) = (Server::start(), Server::start());
    server.file(TARBALL, tarball("quill"));
    let (sandbox, address) = (mirrored(&server), server.url.clone() + TARBALL);
    proxy.status(&address, 401, "");
    let run = |no_proxy| {
        fetch_command(&sandbox, &[])
            .envs([("http_proxy", &*proxy.url), ("NO_PROXY", no_proxy)])
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(
        (run("example.com"), proxy.paths(), server.paths().len()),
        (Some(2), vec![address], 0)
    );
    assert_eq!(run("example.com,127.0.0.1"), Some(0));
}

#[cfg(unix)]
#[test]
fn the_client_is_asked_for_its_registry_but_never_one_from_the_tree() {
    use std::os::unix::fs::PermissionsExt;
    let (server, sandbox) = (Server::start(), npm_project(&[("quill", "")]));
    server.file(TARBALL, tarball("quill"));
    let run_from = |folder: std::path::PathBuf| {
        sandbox.write(
            folder.join("npm"),
            format!("#!/bin/sh\n[ -e package-lock.json ] || echo {}\n", server.url),
        );
        std::fs::set_permissions(folder.join("npm"), std::fs::Permissions::from_mode(0o755))
            .unwrap();
        Run::from(fetch_command(&sandbox, &[]).env("PATH", folder).output().unwrap())
    };
    let refused = run_from(sandbox.tree().join("node_modules/.bin"));
    assert!(refused.code == 2 && refused.stderr.contains("set `registry`"), "{}", refused.stderr);
    assert_eq!(run_from(sandbox.home().join("bin")).code, 0);
}
