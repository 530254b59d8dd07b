//! The viewer's own work in a frame, as a share of one frame at 60 Hz: the steps, the scene, the
//! panels, and their tessellation. Nothing is drawn.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use egui::{Context, Event, Key, Modifiers, RawInput, Rect, pos2, vec2};
use thorp_core::Tick;
use thorp_viewer::Viewer;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const FRAMES: usize = 1_200;
/// By then all are at work, and the plots and the log have something to show.
const FIRST_TICK: Tick = Tick(3_000);

struct Bench {
    ctx: Context,
    viewer: Viewer,
    frames: u32,
}

impl Bench {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        self.frames += 1;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Default::default(), vec2(1920.0, 1080.0))),
            time: Some((FRAME * self.frames).as_secs_f64()),
            events,
            ..RawInput::default()
        };
        let start = Instant::now();
        self.viewer.pass_time(FRAME, FRAME, &mut Vec::new(), &mut |_| {});
        let mut output = self.ctx.run_ui(input, |ui| self.viewer.show(ui));
        let shapes = std::mem::take(&mut output.shapes);
        std::hint::black_box(self.ctx.tessellate(shapes, output.pixels_per_point));
        let time = start.elapsed();
        output.textures_delta.clear();
        time
    }

    /// Presses a key, and waits for what comes of it.
    fn press(&mut self, key: Key) {
        let modifiers = Modifiers::NONE;
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)]);
    }

    fn settle(&mut self) {
        while self.viewer.is_busy() {
            self.frame(Vec::new());
        }
    }
}

fn print_row(world: &str, view: &str, mut times: Vec<Duration>) {
    times.sort();
    let mean = times.iter().sum::<Duration>() / FRAMES as u32;
    let [mean, slow] = [mean, times[FRAMES * 99 / 100]].map(|it| it.div_duration_f64(FRAME));
    println!("| {world} | {view} | {mean:.2} | {slow:.2} |");
}

/// The cost of showing tiles does not depend on their grounds, so the map is all grass.
fn largest_map(folder: &Path) {
    let path = folder.join("map.toml");
    std::fs::write(&path, "size = [4096, 4096]\n[terrain]").unwrap();
    let viewer = Viewer::open(Some(&path)).unwrap();
    let mut bench = Bench { ctx: Context::default(), viewer, frames: 0 };
    bench.frame(vec![Event::PointerMoved(pos2(700.0, 350.0))]);
    let still = (0..FRAMES).map(|_| bench.frame(Vec::new()));
    print_row("The largest map", "All", still.collect());
    // It doubles or halves four times a second, and turns every two seconds.
    let zoom =
        |nth: usize| Event::Zoom((if nth % 240 < 120 { 1.0f32 } else { -1.0 } / 15.0).exp2());
    let zooming = (0..FRAMES).map(|nth| bench.frame(vec![zoom(nth)]));
    print_row("The largest map", "All, while zooming in and out", zooming.collect());
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    println!("| World | In sight | Mean | 99th percentile |\n|---|---|---|---|");
    let views: [(&str, &[Key]); 2] = [
        ("All", &[]),
        (
            "One followed, with all overlays and two branches",
            &[Key::I, Key::L, Key::Num1, Key::Num2, Key::Num4, Key::B],
        ),
    ];
    let crowd = |agents: u32| {
        let path = folder.path().join(format!("crowd-{agents}.toml"));
        std::fs::write(&path, thorp_tests::crowd::text(agents)).unwrap();
        path
    };
    for (name, path) in [
        ("1,000 of `crowd`", crowd(1_000)),
        ("`crowd`", crowd(10_000)),
        ("`valley`", "valley".into()),
        ("`realm`", "realm".into()),
    ] {
        for (view, keys) in views {
            let viewer = Viewer::open(Some(&path)).unwrap();
            let mut bench = Bench { ctx: Context::default(), viewer, frames: 0 };
            bench.viewer.go_to(FIRST_TICK).unwrap();
            for &key in keys.iter().chain(&[Key::Space]) {
                bench.settle();
                bench.press(key);
            }
            let times: Vec<Duration> = (0..FRAMES).map(|_| bench.frame(Vec::new())).collect();

            let world = bench.viewer.run().world().view();
            let working = world.agents().filter(|agent| agent.is_reserved()).count();
            assert!(world.tick().0.abs_diff(FIRST_TICK.0 + 200) <= 2, "at tick {}", world.tick());
            assert!(working >= world.agents().count() / 4, "{working} have a ticket");
            print_row(name, view, times);
        }
    }
    largest_map(folder.path());
}
