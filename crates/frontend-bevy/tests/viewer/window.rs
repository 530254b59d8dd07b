//! The program itself, in a real window under Xvfb.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Output, Stdio},
    time::{Duration, Instant},
};

use egui::Pos2;
use tempfile::TempDir;
use thorp_core::terrain::GroundId;
use thorp_tools::{Run, Scenario};
use thorp_viewer::GroundLook;

use crate::user::{HALVED, PATIENCE, User, village_hash};

const VIEWER: &str = env!("CARGO_BIN_EXE_thorp-viewer");

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended by itself.
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// An X server of the test's own, and a folder to work in.
struct Screen {
    display: String,
    folder: TempDir,
    _server: Running,
}

impl Screen {
    fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1920x1080x24",
        ]);
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("install Xvfb"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            display: format!(":{number}"),
            folder: tempfile::tempdir().unwrap(),
            _server: server,
        }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env("XDG_RUNTIME_DIR", self.folder.path());
        command
            .env("XDG_STATE_HOME", self.folder.path().join("state"))
            .env_remove("WAYLAND_DISPLAY");
        command.env("WINIT_X11_SCALE_FACTOR", "1").current_dir(&self.folder);
        command
    }

    fn xdotool(&self, args: &[&str]) -> String {
        let output = self.command("xdotool").args(args).output().expect("install xdotool");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn window(&self) -> String {
        self.xdotool(&["search", "--name", " - Thorp$"])
    }

    fn click(&self, at: Pos2) {
        let [x, y] = [at.x, at.y].map(|it| it.round().to_string());
        self.xdotool(&[
            "mousemove",
            "--window",
            &self.window(),
            &x,
            &y,
            "sleep",
            "1",
            "click",
            "1",
            "sleep",
            "1",
        ]);
    }

    #[track_caller]
    fn wait_for_title(&self, title: &str) {
        wait_until(title, || self.xdotool(&["getwindowname", &self.window()]) == title);
    }
}

#[track_caller]
fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn error_line(output: &Output) -> String {
    let error = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.code() == Some(2) && error.lines().count() == 1, "{output:?}");
    error
}

/// A replica with no window says where each click goes, and what the title must then be.
#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver; .ci/run installs them"]
fn in_a_real_window_clicks_select_rewind_branch_and_save() {
    let screen = Screen::new();
    let path = screen.folder.path().join("mine.toml");
    std::fs::write(&path, Scenario::built_in_text("village").unwrap()).unwrap();
    let mut viewer =
        Running(screen.command(VIEWER).args(["mine.toml", "--at", "1800"]).spawn().unwrap());
    let mut replica = User::at(&path, 1_800);
    screen.wait_for_title("Village, tick 1800 - Thorp");
    screen.xdotool(&["windowfocus", &screen.window()]);

    screen.click(replica.place_of("edda"));
    screen.wait_for_title("Village, edda, tick 1800 - Thorp");
    replica.click_on_map("edda");
    let mut click = |name| {
        screen.click(replica.rect_of(name).center());
        replica.click(name);
        screen.wait_for_title(&replica.viewer().title());
    };
    for name in ["Back a minute", "Rules", "Halve items.berry.food.energy", "On a tick"] {
        click(name);
    }
    screen.wait_for_title("Village*, edda, branch 2, tick 1201 - Thorp");
    click("File");
    screen.click(replica.rect_of("Save the world at this tick…").center());
    replica.click("Save the world at this tick…");
    screen.click(replica.rect_of("📥  Save").center());
    screen.wait_for_title("Village, edda, branch 2, tick 1201 - Thorp");

    let saved = Run::from_save(&std::fs::read(path.with_extension("save")).unwrap()).unwrap();
    assert_eq!(saved.world().hash(), village_hash(&[(1_200, HALVED)], 1_201));
    screen.xdotool(&["key", "ctrl+q"]);
    wait_until("its end", || viewer.0.try_wait().unwrap().is_some());
    assert!(viewer.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb and a Vulkan driver; .ci/run installs them"]
fn a_screenshot_has_the_size_asked_for_and_a_villager_where_it_stands() {
    let screen = Screen::new();
    let shoot = |(tick, scale_factor): (&str, &str)| {
        let mut viewer = screen.command(VIEWER);
        viewer.env("WINIT_X11_SCALE_FACTOR", scale_factor);
        let status = viewer.args(["village", "--screenshot", "shot.png", "--at", tick]).status();
        assert!(status.unwrap().success());
        image::open(screen.folder.path().join("shot.png")).unwrap().into_rgb8()
    };
    // At first there is only grass where the warden will be running.
    let warden = User::at("village", 150).place_of("edda");
    let [early, late] = [("0", "1"), ("150", "2")].map(shoot);
    let is_grass = |picture: &image::RgbImage| {
        let [red, green, blue] = picture.get_pixel(warden.x as u32, warden.y as u32).0;
        green > red && red > blue && blue > 80
    };
    assert_eq!([early.dimensions(), late.dimensions()], [(1280, 720); 2]);
    assert_eq!([&early, &late].map(is_grass), [true, false]);
}

#[test]
#[ignore = "needs Xvfb and a Vulkan driver; .ci/run installs them"]
fn a_screenshot_shows_each_ground_where_the_text_map_has_it() {
    let (screen, (_folder, path)) = (Screen::new(), crate::terrain::field());
    let status = screen.command(VIEWER).arg(&path).args(["--screenshot", "shot.png"]).status();
    assert!(status.unwrap().success());
    let picture = image::open(screen.folder.path().join("shot.png")).unwrap().into_rgb8();
    let replica = User::at(&path, 0);
    let looks = &replica.viewer().scene().grounds.as_ref().unwrap().sheet.looks;
    let nearest_ground = |(column, row)| {
        let at = replica.tile(column, row);
        let pixel = picture.get_pixel(at.x as u32, at.y as u32).0;
        let miss = |&(_, look): &(&str, &GroundLook)| -> u32 {
            look.colour
                .to_array()
                .iter()
                .zip(pixel)
                .map(|(own, it)| u32::from(own.abs_diff(it)))
                .sum()
        };
        GroundId::BUILT_IN.into_iter().zip(looks).min_by_key(miss).unwrap().0
    };
    let tiles = [(12, 1), (1, 8), (0, 9), (0, 0), (16, 7)];
    assert_eq!(tiles.map(nearest_ground), GroundId::BUILT_IN);
}

#[test]
#[ignore = "needs Xvfb; .ci/run installs it"]
fn with_no_graphics_driver_one_line_points_to_thorp_run() {
    let screen = Screen::new();
    let none = screen.folder.path().join("none.json");
    let mut viewer = screen.command(VIEWER);
    let output = viewer.env("VK_DRIVER_FILES", &none).env("VK_ICD_FILENAMES", &none).output();
    let error = error_line(&output.unwrap());
    assert!(error.contains("no usable graphics driver; `thorp run`"), "{error}");
}

fn without_display(args: &[&str], folder: &Path) -> String {
    let mut viewer = Command::new(VIEWER);
    viewer
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env("XDG_STATE_HOME", folder)
        .current_dir(folder);
    error_line(&viewer.args(args).output().unwrap())
}

#[test]
fn with_no_display_one_line_points_to_thorp_run_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let error = without_display(&["--screenshot", "shot.png"], folder.path());
    assert!(error.contains("no display; `thorp run`"), "{error}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn wrong_arguments_are_named_before_any_window_opens() {
    let folder = tempfile::tempdir().unwrap();
    let cases: [(&[&str], &str); 4] = [
        (&["lost.toml"], "lost.toml"),
        (&["--select", "barnn"], "`barn`"),
        (&["--screenshot", "no/such/shot.png"], "cannot be written"),
        (&["--screenshot", "mine.toml"], ".png"),
    ];
    for (args, cause) in cases {
        let error = without_display(args, folder.path());
        assert!(error.contains(cause), "{args:?}: {error}");
    }
}
