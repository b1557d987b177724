//! A fresh folder and home for each test, so that no cache or setting of the machine reaches the binary.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub struct Sandbox {
    root: tempfile::TempDir,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The `--format json` report of a run.
pub struct Report {
    pub code: i32,
    pub json: Value,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self { root: tempfile::tempdir().unwrap() };
        std::fs::create_dir(sandbox.tree()).unwrap();
        std::fs::create_dir(sandbox.home()).unwrap();
        sandbox
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        for (path, content) in files {
            sandbox.write(path, content);
        }
        sandbox
    }

    /// The working directory of every command.
    pub fn tree(&self) -> PathBuf {
        self.root.path().join("tree")
    }

    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    /// `path` is relative to the tree, or absolute.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.tree().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.tree().join(path)).unwrap()
    }

    fn isolated(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.tree()).env_clear().env("HOME", self.home());
        command.envs(
            ["PATH", "SYSTEMROOT"]
                .into_iter()
                .filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.isolated(env!("CARGO_BIN_EXE_licit"), arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs the binary after a shell's `ulimit` with these options.
    #[cfg(unix)]
    pub fn run_limited(&self, limit: &str, arguments: &[&str]) -> Run {
        // A write past the limit on file size then fails, as it does on a full disk.
        let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" \"$@\"");
        let start = ["-c", &script, env!("CARGO_BIN_EXE_licit")];
        self.isolated("sh", &[&start, arguments].concat()).output().unwrap().into()
    }

    #[cfg(unix)]
    pub fn make_pipe(&self, path: &str) -> &Self {
        assert!(self.isolated("mkfifo", &[path]).status().unwrap().success());
        self
    }

    /// Runs `licit audit --format json` with further arguments.
    pub fn audit(&self, arguments: &[&str]) -> Report {
        self.run(&[&["audit", "--format", "json"], arguments].concat()).into()
    }

    pub fn git(&self, arguments: &[&str]) -> &Self {
        let identity = [
            "-c",
            "user.name=Ada Example",
            "-c",
            "user.email=ada@example.com",
            "-c",
            "init.defaultBranch=main",
        ];
        let run =
            Run::from(self.isolated("git", &[&identity, arguments].concat()).output().unwrap());
        assert_eq!(run.code, 0, "git {arguments:?}: {}", run.stderr);
        self
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().expect("no signal"),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl From<Run> for Report {
    fn from(run: Run) -> Self {
        let json = serde_json::from_str(&run.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}", run.stderr));
        Self { code: run.code, json }
    }
}

impl Report {
    pub fn rows(&self, list: &str) -> &[Value] {
        self.json[list].as_array().unwrap()
    }

    /// One text field of every row of a list, with "null" for a null.
    pub fn column(&self, list: &str, field: &str) -> Vec<&str> {
        self.rows(list).iter().map(|row| row[field].as_str().unwrap_or("null")).collect()
    }

    pub fn rules(&self) -> Vec<&str> {
        self.column("violations", "rule")
    }
}

/// SPDX's text of a licence.
pub fn license_text(id: &str) -> &'static str {
    spdx::license_id(id).unwrap().text()
}
