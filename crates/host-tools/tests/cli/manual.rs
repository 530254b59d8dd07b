//! The manual's links lead somewhere, and its first pages show what the commands print.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::Desk;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |it| it.strip_prefix(language))
}

fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// As GitHub makes them of the headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&it| it.is_alphanumeric() || it == '-' || it == '_').collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_the_readme_links_every_page() {
    let (readme, docs) = (repository().join("README.md"), repository().join("docs"));
    let (mut pages, mut broken) = (vec![readme.clone()], Vec::new());
    for name in fs::read_dir(&docs).unwrap().map(|it| it.unwrap().file_name()) {
        let name = name.to_str().unwrap();
        assert!(prose(&readme).contains(&format!("](docs/{name})")), "the README lacks {name}");
        pages.extend(name.ends_with(".md").then(|| docs.join(name)));
    }
    for page in pages {
        let prose = prose(&page);
        let links = prose.split("](").skip(1).filter_map(|it| it.split(')').next());
        for link in links.filter(|it| !it.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).contains(&anchor.into()))
            {
                broken.push(format!("{}: {link}", page.file_name().unwrap().display()));
            }
        }
    }
    assert!(broken.is_empty(), "these lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn the_readme_and_the_paths_show_what_their_commands_print() {
    let hamlet = fs::read_to_string(repository().join("crates/firmware/hamlet.toml")).unwrap();
    for name in [
        "README.md",
        "docs/for-designers.md",
        "docs/for-game-developers.md",
        "docs/for-firmware-developers.md",
    ] {
        let (desk, mut printed) = (Desk::new().with("hamlet.toml", &hamlet), String::new());
        let page = fs::read_to_string(repository().join(name)).unwrap();
        let page =
            page.replace("cargo run --release -- ", "thorp ").replace("crates/firmware/", "");
        let lines = blocks(&page, "sh\n").flat_map(str::lines);
        // Peers play in real time, on a fixed port.
        for line in
            lines.filter_map(|it| it.strip_prefix("thorp ")).filter(|it| !it.starts_with("peer"))
        {
            let (line, file) = line.split_once(" > ").unwrap_or((line, "output"));
            let done = desk.thorp(line);
            assert_eq!(done.status, Some(line.starts_with("diff").into()), "{line}: {}", done.err);
            fs::write(desk.0.path().join(file), &done.out).unwrap();
            printed.extend([done.out, done.err]);
        }
        let shown = Vec::from_iter(blocks(&page, "text\n").flat_map(|it| it.split("…\n")));
        assert!(!shown.is_empty(), "{name} shows no output");
        for part in shown {
            assert!(
                printed.contains(part),
                "{name} shows:\n{part}\nbut its commands print:\n{printed}"
            );
        }
    }
}
