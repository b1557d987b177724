//! The policy, the commands and the CI gate.

mod baselines;
mod blocked;
mod changes;
mod commands;
mod decisions;
mod outputs;
mod places;
mod policy_files;
mod since;
mod waivers;

use base64::Engine;
use serde_json::json;

use crate::sandbox::Sandbox;

fn tag(license: &str) -> String {
    format!("// SPDX-License-{}: {license}\n", "Identifier")
}

/// A tree with a policy of these lines, and one tagged file for each pair of path and licence.
fn project(policy: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(&[("policy.yaml", &format!("licit: 1\n{policy}\n"))]);
    for (path, license) in files {
        sandbox.write(path, tag(license));
    }
    sandbox
}

#[derive(Clone, Copy)]
struct Dependency {
    name: &'static str,
    version: &'static str,
    license: &'static str,
    dev: bool,
    /// Each value gives another hash.
    bytes: u8,
}

fn dependency(name: &'static str, version: &'static str, license: &'static str) -> Dependency {
    let bytes =
        name.bytes().chain(version.bytes()).fold(0_u8, |sum, byte| sum.rotate_left(3) ^ byte);
    Dependency { name, version, license, dev: false, bytes }
}

/// Locks and installs these packages, and no others.
fn install(sandbox: &Sandbox, dependencies: &[Dependency]) {
    let _ = std::fs::remove_dir_all(sandbox.tree().join("node_modules"));
    let mut root = json!({"name": "app", "dependencies": {}, "devDependencies": {}});
    let mut packages = json!({});
    for &Dependency { name, version, license, dev, bytes } in dependencies {
        root[if dev { "devDependencies" } else { "dependencies" }][name] = version.into();
        let hash = base64::engine::general_purpose::STANDARD.encode([bytes; 64]);
        let file = name.rsplit('/').next().unwrap();
        packages[format!("node_modules/{name}")] = json!({
            "version": version,
            "resolved": format!("https://registry.example.com/{name}/-/{file}-{version}.tgz"),
            "integrity": format!("sha512-{hash}"),
            "dev": dev,
        });
        let manifest = json!({"name": name, "version": version, "license": license});
        sandbox.write(format!("node_modules/{name}/package.json"), format!("{manifest:#}"));
    }
    sandbox.write("package.json", format!("{root:#}"));
    packages[""] = root;
    let lock = json!({"name": "app", "lockfileVersion": 3, "packages": packages});
    sandbox.write("package-lock.json", format!("{lock:#}"));
}
