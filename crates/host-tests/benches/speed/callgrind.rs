//! Counting instructions, in a second run of this program under callgrind.

use std::{env, fs, hint::black_box, io::ErrorKind, process::Command};

use thorp_tools::Run;

/// The first argument of the run under callgrind. The part, the task and a save follow it.
pub(crate) const CHILD: &str = "counted";

/// Callgrind counts only inside this function, which it finds by name.
#[inline(never)]
pub(crate) fn counted_work(work: &mut dyn FnMut()) {
    black_box(work)();
    black_box(());
}

/// The instructions that a task of one `part` of this program takes, starting from `save`. `None`
/// without valgrind.
pub(crate) fn count(part: &str, task: usize, save: &[u8]) -> Option<f64> {
    let folder = tempfile::tempdir().unwrap();
    let (path, profile) = (folder.path().join("save"), folder.path().join("profile"));
    fs::write(&path, save).unwrap();

    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--toggle-collect=*counted_work*"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(env::current_exe().unwrap())
        .args([CHILD, part, &task.to_string()])
        .arg(&path)
        .status();
    match status {
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        status => assert!(status.unwrap().success(), "the run under callgrind failed"),
    }
    let profile = fs::read_to_string(profile).unwrap();
    let total = profile.lines().find_map(|line| line.strip_prefix("totals: ")).unwrap();
    let total: f64 = total.parse().unwrap();
    assert!(total > 0.0, "callgrind did not find `counted_work`");
    Some(total)
}

/// The world in the save that [`count`] has written.
pub(crate) fn load(path: &str) -> thorp_core::HeapWorld {
    Run::from_save(&fs::read(path).unwrap()).unwrap().world().clone()
}

pub(crate) fn save(world: &thorp_core::HeapWorld) -> Vec<u8> {
    let mut bytes = vec![0; world.view().snapshot_len() as usize];
    world.view().save_into(&mut bytes).unwrap();
    bytes
}
