use super::*;
use crate::packages::fixtures::{base64_256, sha1, sha256, status, zip};

/// Fetches twice, and returns each package's name, licence and integrity.
fn audited(sandbox: &Sandbox, server: &Server, arguments: &[&str]) -> Vec<String> {
    let run = fetch(sandbox, arguments);
    assert_eq!(run.code, 0, "{}{:?}", run.stderr, server.paths());
    let requests = server.paths().len();
    assert_eq!((fetch(sandbox, arguments).code, server.paths().len()), (0, requests));
    let report = sandbox.audit(arguments);
    let describe = |row: &serde_json::Value| {
        [&row["name"], &row["license"], &row["integrity"]["status"]]
            .map(|it| it.as_str().unwrap_or("null"))
            .join(" ")
    };
    report.rows("packages").iter().map(describe).collect()
}

fn allow_plain(sandbox: &Sandbox) {
    sandbox
        .write("policy.yaml", "licit: 1\nextends: default\nintegrity: {registries: [127.0.0.1]}\n");
}

#[test]
fn every_platforms_packages_are_fetched_unless_a_target_is_named() {
    let server = Server::start();
    server.file(TARBALL, tarball("quill")).file("/@ink/mac/-/mac-1.0.0.tgz", tarball("@ink/mac"));
    let sandbox =
        npm_project(&[("@ink/mac", r#", "os": ["darwin"], "optional": true"#), ("quill", "")]);
    in_home(&sandbox, ".npmrc", &format!("registry={}\n", server.url));
    assert_eq!(audited(&sandbox, &server, &["--target", "linux/amd64"]), ["quill MIT verified"]);
    assert_eq!(server.paths(), [TARBALL]);
    assert_eq!(audited(&sandbox, &server, &[]), ["@ink/mac MIT verified", "quill MIT verified"]);
    assert_eq!(sandbox.run(&["init"]).code, 0);
    assert!(!sandbox.read("policy.yaml").contains("conditional"));
}

#[test]
fn a_compressed_yarn_checksum_cannot_be_verified_and_a_stored_one_must_agree() {
    let server = Server::start();
    server.file(TARBALL, tarball("quill"));
    let project = |key: &str| {
        let entry = format!(
            "\"quill@npm:1\":\n  resolution: \"quill@npm:1.0.0\"\n  checksum: {key}/{}\n",
            "ab".repeat(64)
        );
        let sandbox =
            Sandbox::with(&[("yarn.lock", &format!("__metadata:\n  version: 8\n{entry}"))]);
        in_home(
            &sandbox,
            ".yarnrc.yml",
            &format!("npmRegistryServer: {}\nnpmAuthToken: t\n", server.url),
        );
        sandbox
    };
    assert_eq!(audited(&project("10"), &server, &[]), ["quill MIT recorded"]);
    assert_eq!(fetch(&project("10c0"), &[]).code, 1);
    assert_eq!(server.credentials(), ["Bearer t"; 2]);
}

#[test]
fn crates_come_from_the_users_mirror_and_only_for_the_target() {
    let (server, mut lock) = (
        Server::start(),
        String::from(
            "version = 4\n[[package]]\nname = 'app'\nversion = '1.0.0'\ndependencies = ['dice']\n",
        ),
    );
    server.file(
        "/index/config.json",
        format!(r#"{{"dl": "{}/dl/{{prefix}}/{{crate}}-{{version}}"}}"#, server.url),
    );
    for (name, prefix, manifest, needs) in [
        ("dice", "di/ce", "[target.'cfg(windows)'.dependencies]\nwin = '1'", "'win'"),
        ("win", "3/w", "", ""),
    ] {
        let manifest = format!("[package]\nname = '{name}'\nlicense = 'MIT'\n{manifest}");
        let archive = tgz(&[(&format!("{name}-1.0.0/Cargo.toml"), &manifest)]);
        lock += &format!(
            "[[package]]\nname = '{name}'\nversion = '1.0.0'\ndependencies = [{needs}]\nchecksum = '{}'\n",
            sha256(&archive)
        );
        lock += "source = 'registry+https://git.example.com/index'\n";
        server.file(&format!("/dl/{prefix}/{name}-1.0.0"), archive);
    }
    let sandbox = Sandbox::with(&[
        ("Cargo.lock", &lock),
        ("Cargo.toml", "[package]\nname = 'app'\n[dependencies]\ndice = '1'"),
    ]);
    let settings = format!(
        "source.crates-io.replace-with = 'near'\nregistries.near.index = 'sparse+{}/index/'",
        server.url
    );
    in_home(&sandbox, ".cargo/config.toml", &settings);
    in_home(&sandbox, ".cargo/credentials.toml", "registries.near.token = 't'");
    assert_eq!(
        audited(&sandbox, &server, &["--target", "linux/amd64"])[1..],
        ["dice MIT verified"]
    );
    assert_eq!(server.credentials(), ["t"; 2]);
    assert_eq!(audited(&sandbox, &server, &[])[2], "win MIT verified");
}

#[test]
fn one_file_of_a_python_release_is_enough() {
    let wheel = |tag: &str| {
        zip(&[(
            "my_lib-1.0.dist-info/METADATA",
            &format!("Metadata-Version: 2.4\nName: my-lib\nLicense-Expression: MIT\n\n{tag}"),
        )])
    };
    let requirements = format!("My.Lib==1.0 --hash=sha256:{}\n", sha256(wheel("locked")));
    let file = format!(
        "{{ url = 'https://files.example.com/my_lib-1.0-cp313-cp313-win32.whl', hash = 'sha256:{}' }}",
        sha256(wheel("locked"))
    );
    let uv = format!(
        "version = 1\n[[package]]\nname = 'My.Lib'\nversion = '1.0'\nsource.registry = 'https://registry.example.com/simple'\nwheels = [{file}]"
    );
    for (lock, text) in [("requirements.txt", &requirements), ("uv.lock", &uv)] {
        let (server, sandbox) = (Server::start(), Sandbox::with(&[(lock, text)]));
        let mut page = String::new();
        for (name, tag) in [
            ("0.9-py3-none-any", "old"),
            ("1.0-py3-none-any", "unlocked"),
            ("1.0-cp313-cp313-win32", "locked"),
        ] {
            page += &format!("<a href=\"../../files/my_lib-{name}.whl\">a file</a>\n");
            server.file(&format!("/files/my_lib-{name}.whl"), wheel(tag));
        }
        server.file("/simple/my-lib/", page);
        in_home(
            &sandbox,
            ".config/pip/pip.conf",
            &format!("[global]\nindex-url = {}/simple\n", server.url),
        );
        in_home(&sandbox, ".netrc", "machine 127.0.0.1 login a password b\n");
        assert_eq!(audited(&sandbox, &server, &[]), ["My.Lib MIT verified"]);
        assert_eq!(server.credentials()[0], "Basic YTpi");
    }
}

#[test]
fn a_go_module_comes_from_the_first_proxy_that_has_it_unless_it_is_private() {
    let (server, file, text) = (
        Server::start(),
        "example.com/Ada/clock@v1.0.0/clock.go",
        "// SPDX-License-Identifier: MIT\n",
    );
    server.file("/second/example.com/!ada/clock/@v/v1.0.0.zip", zip(&[(file, text)]));
    let sum = format!(
        "example.com/Ada/clock v1.0.0 h1:{}\n",
        base64_256(format!("{}  {file}\n", sha256(text)))
    );
    let sandbox = Sandbox::with(&[
        ("go.mod", "module m\ngo 1.24\nrequire example.com/Ada/clock v1.0.0\n"),
        ("go.sum", &sum),
    ]);
    in_home(
        &sandbox,
        ".config/go/env",
        &format!("GOPROXY={0}/first,{0}/second,direct\n", server.url),
    );
    let private = fetch_command(&sandbox, &[]).env("GOPRIVATE", "example.com/A*").output().unwrap();
    assert_eq!((private.status.code(), server.paths().len()), (Some(2), 0));
    assert_eq!(audited(&sandbox, &server, &[]), ["example.com/Ada/clock MIT verified"]);
}

#[test]
fn poms_come_first_and_then_the_jars() {
    let server = Server::start();
    let release = |artifact: &str, version: &str| {
        format!(
            "<groupId>org.example</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"
        )
    };
    let needs = |artifact, version| {
        format!(
            "<dependencies><dependency>{}</dependency></dependencies>",
            release(artifact, version)
        )
    };
    let (parent, license) = (
        format!("<parent>{}</parent>", release("base", "1")),
        "<licenses><license><name>MIT</name></license></licenses>",
    );
    let base = format!("{license}<properties><web>2</web></properties>");
    for (artifact, version, body) in [
        ("base", "1", &*base),
        ("web", "2", &(parent.clone() + &needs("codec", "[1,2)"))),
        ("codec", "1.10", license),
    ] {
        let path = format!("/org/example/{artifact}/{version}/{artifact}-{version}");
        server.file(
            &format!("{path}.pom"),
            format!("<project>{}{body}</project>", release(artifact, version)),
        );
        server.file(&format!("{path}.jar"), zip(&[("META-INF/NOTICE", "Made by Ada Example")]));
    }
    let versions = ["1.9", "1.10", "2.0"].map(|it| format!("<version>{it}</version>")).concat();
    server.file(
        "/org/example/codec/maven-metadata.xml",
        format!("<metadata><versioning><versions>{versions}</versions></versioning></metadata>"),
    );
    let settings = format!(
        "<settings><mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>{}</url></mirror></mirrors>\
         <servers><server><id>m</id><username>a</username><password>b</password></server></servers></settings>",
        server.url
    );
    let pom = format!(
        "<project>{parent}<artifactId>shop</artifactId>{}</project>",
        needs("web", "${web}")
    );
    let gradle = "org.example:web:2=runtimeClasspath\norg.example:codec:1.10=runtimeClasspath\n";
    for (file, text) in [("pom.xml", &*pom), ("gradle.lockfile", gradle)] {
        let (sandbox, before) = (Sandbox::with(&[(file, text)]), server.paths().len());
        in_home(&sandbox, ".m2/settings.xml", &settings);
        assert_eq!(
            audited(&sandbox, &server, &[]),
            ["org.example:web MIT exempt", "org.example:codec MIT exempt"]
        );
        assert!(server.paths()[before..].is_sorted_by_key(|path| path.ends_with(".jar")));
        assert!(
            sandbox.run(&["audit", "--format", "notices"]).stdout.contains("Made by Ada Example")
        );
    }
    assert!(server.credentials().iter().all(|header| header == "Basic YTpi"));
}

#[test]
fn the_addresses_in_other_lockfiles_are_fetched() {
    let (server, commit, tag) =
        (Server::start(), "ab".repeat(20), "// SPDX-License-Identifier: MIT\n");
    let (url, archive, zipped) =
        (&server.url, tgz(&[("top/main.c", tag)]), zip(&[("top/main.php", tag)]));
    let gem = crate::pack::tar(&[("data.tar.gz", &archive)]);
    server
        .file("/gems/quill-1.0.0.gem", gem.clone())
        .file("/quill.zip", zipped.clone())
        .file("/quill.tar.gz", archive.clone());
    server.file(&format!("/ada/quill/archive/{commit}.tar.gz"), archive.clone());
    server.file(
        "/api/packages/quill",
        format!(r#"{{"versions": [{{"version": "1.0.0", "archive_url": "{url}/quill.tar.gz"}}]}}"#),
    );
    let locks = [
        (
            "Gemfile.lock",
            "verified",
            format!(
                "GEM\n  remote: {url}/\n  specs:\n    quill (1.0.0)\n\nDEPENDENCIES\n  quill\n\nCHECKSUMS\n  quill (1.0.0) sha256={}\n",
                sha256(gem)
            ),
        ),
        (
            "composer.lock",
            "verified",
            format!(
                r#"{{"packages": [{{"name": "quill", "version": "1.0.0", "dist": {{"url": "{url}/quill.zip", "shasum": "{}"}}}}]}}"#,
                sha1(zipped)
            ),
        ),
        (
            "pubspec.lock",
            "verified",
            format!(
                "packages:\n  quill:\n    dependency: transitive\n    description: {{name: quill, sha256: '{}', url: '{url}'}}\n    source: hosted\n    version: 1.0.0\nsdks: {{dart: '>=3'}}\n",
                sha256(archive)
            ),
        ),
        (
            "Cargo.lock",
            "exempt",
            format!(
                "[[package]]\nname = 'quill'\nversion = '1.0.0'\nsource = 'git+{url}/ada/quill.git#{commit}'\n"
            ),
        ),
    ];
    for (name, integrity, text) in locks {
        let sandbox = Sandbox::with(&[(name, &text)]);
        allow_plain(&sandbox);
        assert_eq!(
            fetch(&sandbox, &[]).stdout,
            "1 fetched, 0 found, 0 refused, 0 failed.\n",
            "{name}"
        );
        let report = sandbox.audit(&[]);
        assert_eq!(report.column("packages", "license"), ["MIT"], "{name}");
        assert_eq!(status(&report, "quill"), integrity, "{name}");
    }
}
