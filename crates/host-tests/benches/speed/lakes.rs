//! Terrain for the crowd.

use thorp_core::random;
use thorp_tests::crowd::edited;

/// Each square with this side has one lake and two walls, which block about a tenth of it.
const SQUARE: u32 = 80;

/// How far apart the roads are, both ways.
const ROAD_PITCH: u32 = 64;

/// The `[terrain]` of a scenario with this side. Roads end at lakes and walls.
pub(crate) fn terrain(side: u32, has_roads: bool) -> String {
    let sign = |x: u32, y: u32| {
        let dice = |throw: u64, sides: u32| {
            random(throw, (x / SQUARE).into(), (y / SQUARE).into()) as u32 % sides
        };
        let (across, down) = (x % SQUARE, y % SQUARE);
        let from_lake =
            across.abs_diff(20 + dice(0, 40)).pow(2) + down.abs_diff(20 + dice(1, 40)).pow(2);
        let is_wall = |along: u32, beside: u32, throw: u64| {
            let start = dice(throw, 20);
            beside == dice(throw + 1, SQUARE)
                && (start..start + 20 + dice(throw + 2, 40)).contains(&along)
        };
        if from_lake < (8 + dice(2, 11)).pow(2) {
            '~'
        } else if is_wall(across, down, 3) || is_wall(down, across, 6) {
            '#'
        } else if has_roads && [x, y].iter().any(|at| at % ROAD_PITCH == 29) {
            '='
        } else {
            '.'
        }
    };
    let map: String =
        (0..side).flat_map(|y| (0..side).map(move |x| sign(x, y)).chain(['\n'])).collect();
    format!("\n[terrain]\nmap = '''\n{map}'''\n")
}

/// The crowd with a second land as large across a river, and all its nodes there. Its stores have
/// food, and are not used up.
pub(crate) fn with_work_across_a_river(crowd: &str, side: u32) -> String {
    let (bank, far_bank, edge) = (side + 10, side + 20, 2 * side + 30);
    let move_over = |table: &str| match table.starts_with("[[nodes]]") {
        true => edited(table, "within = ", |_| {
            format!("within = [[{}, 0], [{edge}, {side}]]", side + 30)
        }),
        false => table.into(),
    };
    let text = Vec::from_iter(crowd.split("\n\n").map(move_over)).join("\n\n");
    let text = edited(&edited(&text, "upkeep = ", |_| String::new()), "size = ", |_| {
        format!("size = [{edge}, {side}]")
    });
    format!(
        "{text}\n[terrain]\nareas = [{{ ground = 'water', within = [[{bank}, 0], [{far_bank}, {side}]] }}]\n"
    )
}
