//! `licit fetch`, against servers on loopback.

mod ecosystems;
mod faults;
mod server;
mod trust;

use self::server::Server;
use crate::packages::fixtures::{package_json, sri, tgz};
use crate::sandbox::{Run, Sandbox};

const TARBALL: &str = "/quill/-/quill-1.0.0.tgz";

fn tarball(name: &str) -> Vec<u8> {
    tgz(&[("package/package.json", &package_json(name, "1.0.0", "MIT"))])
}

/// Each package is a name, and further fields for its entry.
fn npm_project(packages: &[(&str, &str)]) -> Sandbox {
    let entry = |(name, more): &(&str, &str)| {
        format!(
            r#""node_modules/{name}": {{"version": "1.0.0", "integrity": "{}"{more}}}"#,
            sri(tarball(name))
        )
    };
    let entries: Vec<_> = packages.iter().map(entry).collect();
    let lock = format!(r#"{{"lockfileVersion": 3, "packages": {{{}}}}}"#, entries.join(","));
    Sandbox::with(&[("package-lock.json", &lock)])
}

/// A project that needs `quill`, with the server as the user's registry.
fn mirrored(server: &Server) -> Sandbox {
    let sandbox = npm_project(&[("quill", "")]);
    in_home(&sandbox, ".npmrc", &format!("registry={}\n", server.url));
    sandbox
}

fn in_home(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(sandbox.home().join(path), text);
}

/// No client is on the PATH, and the proxy is a closed port, so no test can reach a real registry.
fn fetch_command(sandbox: &Sandbox, arguments: &[&str]) -> std::process::Command {
    let mut command = sandbox.command(&[&["fetch"], arguments].concat());
    command.env("PATH", sandbox.home().join("bin")).env("https_proxy", "http://127.0.0.1:1");
    command
}

fn fetch(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    fetch_command(sandbox, arguments).output().unwrap().into()
}

fn cached_files(sandbox: &Sandbox) -> usize {
    let all = walkdir::WalkDir::new(sandbox.home().join(".cache")).into_iter().flatten();
    all.filter(|it| it.file_type().is_file()).count()
}
