//! The `thorp` command, and a folder to run it in.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
    time::Duration,
};

use tempfile::TempDir;
use thorp_tests::cross::{self, Build, Emulator};

use crate::worlds::HAMLET;

/// The variable `THORP` may name one that is built already.
static THORP: LazyLock<PathBuf> =
    LazyLock::new(|| env::var_os("THORP").map_or_else(build, PathBuf::from));

fn build() -> PathBuf {
    // In this test's own target folder and with its features, most of it is built already.
    let target = cross::scratch("").parent().unwrap().to_owned();
    Build::new("crates/host-tools")
        .args(["-p", "thorp-tools", "-p", "thorp-tests", "--bin", "thorp"])
        .env("CARGO_TARGET_DIR", &target)
        .env("CARGO_BUILD_BUILD_DIR", &target)
        .run()
        .unwrap()
}

/// A folder to run `thorp` in, with `hamlet.toml` in it.
pub(crate) struct Desk(TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::copy(cross::repository().join(HAMLET), desk.path("hamlet.toml")).unwrap();
        desk
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn put(&self, name: &str, bytes: &[u8]) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Runs a shell script, with `thorp` on the PATH, and gives what it prints. It must succeed.
    #[track_caller]
    pub(crate) fn shell(&self, script: &str) -> String {
        let path = format!("{}:{}", THORP.parent().unwrap().display(), env::var("PATH").unwrap());
        let mut bash = Command::new("bash");
        bash.args(["-euo", "pipefail", "-c", script]).env("PATH", path).current_dir(&self.0);
        let output =
            Emulator::start(&mut bash, Duration::from_secs(300)).unwrap().finish().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "{script}\n{text}");
        text
    }

    /// The save that `thorp run ARGS --save` makes.
    #[track_caller]
    pub(crate) fn save_of(&self, args: &str) -> Vec<u8> {
        self.shell(&format!("thorp run {args} --save made.save"));
        let bytes = fs::read(self.path("made.save")).unwrap();
        fs::remove_file(self.path("made.save")).unwrap();
        bytes
    }
}
