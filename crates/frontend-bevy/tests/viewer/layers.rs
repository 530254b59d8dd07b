//! The viewer's modules import each other in no circle.

use std::{fs, path::Path};

/// From the bottom up.
const MODULES: [&str; 20] = [
    "palette",
    "pictures",
    "words",
    "selection",
    "task",
    "design",
    "session",
    "files",
    "tool",
    "orders",
    "action",
    "desk",
    "map",
    "shortcuts",
    "panels",
    "workspace",
    "viewer",
    "overlay",
    "program",
    "lib",
];

fn sources(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(fs::read_to_string(path)),
    }
}

/// The first name of each path that starts with `crate::`, also in a group.
fn named_from_the_root(source: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for rest in source.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (place, sign) in rest.char_indices().take_while(|_| rest.starts_with('{')) {
            depth += i32::from(sign == '{') - i32::from(sign == '}');
            starts.extend((depth == 1 && "{,".contains(sign)).then_some(place + 1));
            if depth == 0 {
                break;
            }
        }
        names.extend(starts.iter().filter_map(|&start| {
            rest[start..].trim_start().split(|it: char| !it.is_alphanumeric()).next()
        }));
    }
    names
}

#[test]
fn each_module_uses_only_those_below_it() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut uses = 0;
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().replace("main", "lib");
        let level = MODULES
            .iter()
            .position(|&own| own == name)
            .unwrap_or_else(|| panic!("{name} has no place"));
        for source in sources(&path) {
            for used in named_from_the_root(&source) {
                assert!(!MODULES[level + 1..].contains(&used), "{name} uses {used}");
                uses += usize::from(MODULES.contains(&used));
            }
        }
    }
    assert!(uses > 200, "{uses}");
}
