//! Maps in files: text and Moving AI.

use std::{fs, path::PathBuf};

use tempfile::TempDir;
use thorp_tools::{Scenario, ScenarioError};

use super::{long_files::peak_mib, parse, terrain::picture};

/// A folder with a scenario and its maps.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn with(files: &[(&str, &dyn AsRef<[u8]>)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, bytes) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), bytes).unwrap();
        }
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `keys` are more of `[terrain]`.
    pub(crate) fn open(&self, map: &str, keys: &str) -> Result<Scenario, ScenarioError> {
        let text = format!("kinds.k = {{}}\n[terrain]\nfile = '{map}'\n{keys}");
        Scenario::parse(self.path("s.toml").to_str().unwrap(), &text)
    }

    pub(crate) fn picture(&self, map: &str, keys: &str) -> String {
        picture(&self.open(map, keys).unwrap_or_else(|error| panic!("{error}")).start())
    }

    /// What is said of the map, without the folder.
    pub(crate) fn problem(&self, map: &str, keys: &str) -> String {
        let error = self.open(map, keys).map(drop).expect_err("it was read");
        error.problem().replace(self.path("").to_str().unwrap(), "")
    }
}

const TEXT: &str = "..#~\n#...\n";
const MOVING_AI: &str = "type octile\nheight 2\nwidth 4\nmap\n.G@W\nTS..\n";

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    for map in [TEXT, MOVING_AI] {
        let utf16 = format!("\u{feff}{map}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [
            map.into(),
            map.trim_end().into(),
            map.replace('\n', "\r\n"),
            map.replace('\n', "\r"),
            map.replace('\n', " \t\n  "),
            format!("\u{feff}{map}"),
            format!("\n\n{map}\n\n"),
            map.replace("height 2\nwidth 4\nmap", "Width\t4\nHEIGHT  2\n\nMap"),
        ];
        for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            let folder = Folder::with(&[("maps/a.map", &bytes)]);
            assert_eq!(folder.picture("maps/a.map", ""), "..#~ #...", "{bytes:?}");
        }
    }
}

#[test]
fn a_bad_map_is_named_with_its_line_row_and_column() {
    for (map, problem) in [
        ("\n....\n.x..", "a.map:3: row 2, column 2: `x` is the sign of no ground; expected `.`"),
        ("", "a.map: the map has no rows"),
        (
            &MOVING_AI.replace("TS..", "TS."),
            "a.map:6: row 2, column 4: the row has 3 tiles; expected 4, as `width`",
        ),
        (
            &MOVING_AI.replace("TS..", ""),
            "a.map:5: the map has 1 row; expected 2, as `height` says",
        ),
        (&format!("{MOVING_AI}...."), "a.map:7: the map has 3 rows; expected 2"),
        (&MOVING_AI.replace("width 4", "width four"), "a.map:3: expected a whole number of tiles"),
        (&MOVING_AI.replace("width 4\n", ""), "a.map: expected a line `width N` before `map`"),
        (&MOVING_AI.replace("map\n", ""), "a.map:4: expected `type octile`, `height H`"),
    ] {
        let found = Folder::with(&[("a.map", &map)]).problem("a.map", "");
        assert!(found.starts_with(problem), "{found}");
    }
    let folder = Folder::with(&[("maps/a.tmj", &"{}")]);
    assert!(folder.problem("b.map", "").starts_with("b.map: cannot be read"));
    assert!(folder.problem("maps", "").ends_with("maps: is not a file"));
    assert!(folder.problem("maps/a.tmj", "").ends_with("save it as .tmx"));
}

#[test]
fn a_map_at_the_limit_is_read_and_one_past_it_takes_no_memory() {
    assert_eq!(Folder::with(&[("a", &".".repeat(4096))]).picture("a", "").len(), 4096);
    for (map, sides) in [
        (".".repeat(4097), "4,097 by 1"),
        (".".repeat(4096) + &"\n.".repeat(4096), "4,096 by 4,097"),
        ("type octile\nheight 99999999999\nwidth 4\nmap\n....".into(), "4 by 99,999,999,999"),
    ] {
        let folder = Folder::with(&[("a", &map)]);
        let expected = format!("a: the map is {sides} tiles; each side must be from 1 to 4,096");
        assert_eq!(peak_mib(|| folder.problem("a", "")), (expected, 0));
    }
}

#[test]
fn a_scenario_and_its_error_say_which_files_were_asked_for() {
    let folder = Folder::with(&[("a.map", &TEXT)]);
    assert_eq!(folder.open("a.map", "").unwrap().files(), [folder.path("a.map")]);
    assert_eq!(folder.open("b.map", "").unwrap_err().files(), [folder.path("b.map")]);
    assert!(parse("terrain.map = '.'").files().is_empty());
}

#[test]
fn the_manuals_text_map_is_read() {
    let page = include_str!("../../../../docs/maps.md");
    let example = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(picture(&parse(example).start()), "....~~.... ====..==== ..#.~~.**.");
}
