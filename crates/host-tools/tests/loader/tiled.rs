//! Maps from the Tiled editor.

use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};

use super::{long_files::peak_mib, maps::Folder};

/// Tile 0 gives no ground, 1 water, 2 a road and 3 mud.
const TILESET: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="land" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <image source="land.png" width="64" height="32"/>
 <tile id="0" type="Flower"/>
 <tile id="1" type="Water"/>
 <tile id="2" class="road"/>
 <tile id="3" type="wall"><properties><property name="ground" value="mud"/></properties></tile>
</tileset>"#;

/// Of 4 by 2 tiles of 16 pixels. `layers` start on line 4.
fn map(layers: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16" infinite="0">
 <tileset firstgid="1" source="../art/land set.tsx"/>
 {layers}
</map>"#
    )
}

fn layer(attributes: &str, data: &str) -> String {
    format!(r#"<layer {attributes} width="4" height="2">{data}</layer>"#)
}

fn csv(attributes: &str, ids: &str) -> String {
    layer(attributes, &format!("<data encoding=\"csv\">\n{ids}\n</data>"))
}

fn base64(compression: &str, bytes: &[u8]) -> String {
    let packed = match compression {
        "gzip" => {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
        }
        "zlib" => {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
        }
        "zstd" => zstd::encode_all(bytes, 1).unwrap(),
        _ => bytes.into(),
    };
    let text = BASE64_STANDARD.encode(packed);
    let (first, second) = text.split_at(10);
    format!(
        "<data encoding=\"base64\" compression=\"{compression}\">\n {first}\n {second}\n</data>"
    )
}

fn folder(map: &str) -> Folder {
    let rock = r#"<template><object type="wall" width="16" height="16"/></template>"#;
    Folder::with(&[("maps/a.tmx", &map), ("art/land set.tsx", &TILESET), ("maps/rock.tx", &rock)])
}

fn picture(map: &str, keys: &str) -> String {
    folder(map).picture("maps/a.tmx", keys)
}

fn problem(map: &str, keys: &str) -> String {
    folder(map).problem("maps/a.tmx", keys).replace("maps/", "")
}

fn warnings(map: &str) -> Vec<String> {
    let scenario = folder(map).open("maps/a.tmx", "").unwrap();
    let of_map = scenario.warnings().iter().filter(|warning| warning.line().is_some());
    of_map.map(ToString::to_string).collect()
}

#[test]
fn every_format_of_a_layer_reads_the_same_and_a_flipped_tile_as_a_plain_one() {
    let ids: [u32; 8] = [0, 1, 2, 3, 4, 2 | 1 << 31, 3 | 1 << 30, 4 | 7 << 29];
    let elements = String::from_iter(ids.map(|id| format!(r#"<tile gid="{id}"/>"#)));
    let packed = ["", "gzip", "zlib", "zstd"]
        .map(|it| layer("", &base64(it, ids.map(u32::to_le_bytes).as_flattened())));
    let plain = [
        csv("", &ids.map(|id| id.to_string()).join(",\n")),
        layer("", &format!("<data>{}</data>", elements.replace(r#" gid="0""#, ""))),
    ];
    for layer in packed.into_iter().chain(plain) {
        assert_eq!(picture(&map(&layer), ""), "..~= ,~=,", "{layer}");
    }
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let plain = map(&csv("", "0,1,2,3,\n4,4,4,4"));
    let reference = r#"<tileset firstgid="1" source="../art/land set.tsx"/>"#;
    let embedded =
        TILESET.split_once('\n').unwrap().1.replace("version=\"1.10\"", "firstgid=\"1\"");
    let unset = r#"<properties><property name="tint" type="color" value=""/></properties><layer"#;
    for text in [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace('"', "'"),
        plain.split_once('\n').unwrap().1.into(),
        plain.replace("<map", "<!DOCTYPE map SYSTEM \"map.dtd\">\n<!-- <map> -->\n<map"),
        plain.replace(".tsx\"/>", ".tsx\"></tileset>"),
        plain.replace(reference, &embedded),
        plain.replace(reference, &embedded.replace(" tilecount=\"8\" columns=\"4\"", "")),
        plain.replace(reference, &embedded.replace("tilecount=\"8\"", "tilecount=\"4000000000\"")),
        plain.replace("<layer", unset),
        plain.replace("<layer", "<imagelayer><image source=\"sky.png\"/></imagelayer><layer"),
        plain.replace("<layer", "<layer visible=\"0\""),
        plain.replace("orthogonal", "isometric"),
    ] {
        assert_eq!(picture(&text, ""), "..~= ,,,,", "{text}");
    }
}

#[test]
fn later_layers_lie_on_top_and_the_innermost_ground_counts() {
    let mud = r#"<properties><property name="Ground" value="mud"/></properties>"#;
    let layers = [
        csv(r#"class="water""#, "1,1,1,1,1,0,0,0"),
        format!(r#"<group>{mud}<group>{}</group>"#, csv("", "0,1,3,0,0,0,0,0")),
        csv(r#"class="wall""#, "0,0,0,1,0,0,0,0") + "</group>",
        csv(r#"name="Trees""#, "1,1,1,1,1,1,1,1"),
        csv(r#"offsetx="33" offsety="-2""#, "0,0,0,0,0,3,3,3"),
    ];
    assert_eq!(picture(&map(&layers.concat()), ""), "~,=# ~..=");
}

#[test]
fn the_scenario_names_layers_and_tiles_by_their_global_ids() {
    let second = r#"<tileset firstgid="100" name="more" tilewidth="16" tileheight="16" tilecount="9" columns="3"/>"#;
    let text =
        map(&format!("{second}{}", csv(r#"name="A &amp; B" class="mud""#, "1,2,3,0,100,101,0,0")));
    let keys = "layers = { 'A & B' = 'wall' }\ntiles = { 2 = 'mud', 101 = 'water' }";
    assert_eq!(picture(&text, keys), "#,=. #~..");
    assert!(problem(&text, "layers.'A&B' = 'wall'").ends_with("did you mean `A & B`?"));
    assert!(problem(&text, "tiles.first = 'wall'").starts_with("expected a global tile id"));
}

#[test]
fn objects_paint_the_tiles_whose_centres_they_cover() {
    for (object, expected) in [
        (r#"type="wall" x="16" y="0" width="32" height="16"/>"#, ".##. ...."),
        (r#"type="wall" x="-99" y="17" width="123" height="1e9"/>"#, ".... ##.."),
        (r#"type="wall" x="32" y="0" width="32" height="16" rotation="90"/>"#, ".#.. .#.."),
        (r#"type="wall" x="0" y="-16" width="64" height="48"><ellipse/></object>"#, "#### .##."),
        (r#"type="wall"><polygon points="0,0 64,0 0,32"/></object>"#, "###. #..."),
        (r#"gid="2" x="16" y="32" width="32" height="16"/>"#, ".... .~~."),
        (r#"template="rock.tx" x="48" y="16"/>"#, ".... ...#"),
        (r#"template="rock.tx" class="road" x="48" y="16"/>"#, ".... ...="),
        (r#"type="Door" x="0" y="0" width="16" height="16"/>"#, ",... ...."),
    ] {
        let text = map(&format!(r#"<objectgroup name="Things"><object {object}</objectgroup>"#));
        assert_eq!(picture(&text, "layers.Things = 'mud'"), expected, "{object}");
    }
}

fn infinite(chunks: &[(i32, i32, &str)]) -> String {
    let chunks = chunks
        .iter()
        .map(|(x, y, ids)| format!(r#"<chunk x="{x}" y="{y}" width="2" height="2">{ids}</chunk>"#));
    let data = format!(r#"<data encoding="csv">{}</data>"#, String::from_iter(chunks));
    let rock = r#"<objectgroup><object template="rock.tx" x="0" y="0"/></objectgroup>"#;
    map(&(layer("", &data) + rock)).replace(r#"infinite="0""#, r#"infinite="1""#)
}

#[test]
fn an_infinite_map_reaches_from_the_origin_as_far_as_it_is_drawn() {
    assert_eq!(picture(&infinite(&[(2, 0, "0,0,2,0")]), ""), "#.. ..~");
    assert_eq!(picture(&infinite(&[(-2, -2, "0,0,3,0"), (0, 0, "0,4,0,0")]), ""), "=... ..#,");
    assert_eq!(picture(&infinite(&[]), ""), "#... ....");
    let wide = infinite(&[(-3000, 0, "1,1,1,1"), (3000, 0, "1,1,1,1")]);
    assert!(problem(&wide, "").starts_with("a.tmx: the map is 6,002 by 2 tiles"));
}

#[test]
fn a_map_that_gives_no_ground_lists_its_layers_and_an_idle_object_is_named() {
    let layers = csv(r#"name="Floor""#, "1,1,1,1,1,1,1,1") + r#"<objectgroup name="Collisions"/>"#;
    let [warning] = &warnings(&map(&layers))[..] else { panic!("not one warning") };
    assert!(warning.contains("nothing in the map gives a ground"), "{warning}");
    assert!(warning.ends_with("Its layers: `Floor`, `Collisions`"), "{warning}");

    let fence = r#"<objectgroup name="Fence" class="wall"><object id="6" width="9" height="9"/>
        <object id="7"><polyline points="0,0 64,32"/></object></objectgroup>"#;
    let [warning] = &warnings(&map(fence))[..] else { panic!("not one warning") };
    assert!(warning.contains("`Fence` has 1 object") && warning.contains("id 7"), "{warning}");
}

#[test]
fn a_bad_map_is_refused_with_its_place_and_what_would_be_right() {
    let sound = map(&csv(r#"name="Floor""#, "1,1,1,1,\n1,1,1,5"));
    let lava = r#"<tileset firstgid="5" name="b"><tile id="0"><properties><property name="ground" value="watre"/></properties></tile></tileset><layer"#;
    let layers = r#"<layer width="4096" height="4096"/>"#;
    for (from, to, expected) in [
        ("1,5", "x,5", "a.tmx:4: layer `Floor`: row 2, column 3: expected a tile id, not `x`"),
        (",1,5", "", "a.tmx:4: layer `Floor`: row 2, column 3: the tiles end here; expected 8"),
        (
            "1,5",
            "1,5,5",
            "a.tmx:4: layer `Floor`: its data has too many tiles; expected 8 for 4 by 2",
        ),
        ("\"csv\"", "\"base64\"", "a.tmx:4: layer `Floor`: its data is not base64"),
        (
            "\"csv\"",
            "\"hex\"",
            "a.tmx:4: layer `Floor`: expected `csv` or `base64` as the `encoding`",
        ),
        (
            "<layer",
            lava,
            "a.tmx: layer `Floor`: row 2, column 4: there is no ground `watre`; did you mean `water`?",
        ),
        ("orthogonal", "hexagonal", "a.tmx:2: expected `orthogonal` or `isometric`"),
        ("tilewidth=\"16\"", "tilewidth=\"0\"", "a.tmx:2: expected a number of pixels above 0"),
        ("width=\"4\"", "width=\"5000\"", "a.tmx:2: the map is 5,000 by 2 tiles"),
        ("</map>", "", "a.tmx:8: not valid XML: the file ends within <map>"),
        ("</layer>", "", "a.tmx:8: not valid XML"),
        ("<map", "<html", "a.tmx:2: expected a Tiled map, not `html`"),
        ("land set", "sea", "../art/sea.tsx: cannot be read"),
        ("<layer", &"<group>".repeat(100_000), "a.tmx:4: a map has at most 32 levels"),
        (
            "<layer",
            &layers.replace("/>", "><data><chunk/></data></layer><layer"),
            "a.tmx:4: layer ``: expected chunks in an infinite",
        ),
    ] {
        let found = problem(&sound.replacen(from, to, 1), "");
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn a_small_file_that_inflates_hugely_is_refused_in_little_memory() {
    let zeros = vec![0; 32 << 20];
    for compression in ["gzip", "zlib", "zstd"] {
        let folder = folder(&map(&layer("", &base64(compression, &zeros))));
        let (problem, peak) = peak_mib(|| folder.problem("maps/a.tmx", ""));
        assert!(problem.contains("too many tiles") && peak < 4, "{peak} MiB for {problem}");
    }

    let full = format!(r#"<layer width="4096" height="2048">{}</layer>"#, base64("zstd", &zeros));
    let folder = folder(&map(&full.repeat(9)));
    let (problem, peak) = peak_mib(|| folder.problem("maps/a.tmx", ""));
    assert!(problem.contains("at most 67,108,864 tiles") && peak < 4, "{peak} MiB for {problem}");
}

#[test]
fn the_tilesets_and_templates_are_among_the_files_and_a_template_cannot_loop() {
    let folder = folder(&map(r#"<objectgroup><object template="rock.tx"/></objectgroup>"#));
    let own =
        r#"<template><object template="rock.tx" type="mud" width="9" height="9"/></template>"#;
    std::fs::write(folder.path("maps/rock.tx"), own).unwrap();
    let files =
        ["maps/../art/land set.tsx", "maps/a.tmx", "maps/rock.tx"].map(|it| folder.path(it));
    assert_eq!(folder.open("maps/a.tmx", "").unwrap().files(), files);
    assert_eq!(folder.picture("maps/a.tmx", ""), ",... ....");
}
