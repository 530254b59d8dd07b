//! A viewer with no window, and the hands to work it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use egui::{DroppedFile, Event, Key, Modifiers, PointerButton, Pos2, Rect, accesskit::Role};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use thorp_core::{Agent, StateHash, Tick};
use thorp_tools::{Instruction, Run, Scenario};
use thorp_viewer::Viewer;

/// Only a hang takes so long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);
pub(crate) const SIZE: [f32; 2] = [1280.0, 720.0];
pub(crate) const FRAME_SECONDS: f32 = 1.0 / 20.0;

/// What `thorp run` would make of a scenario, with these commands at these ticks.
pub(crate) fn played(scenario: impl AsRef<Path>, commands: &[(u64, &str)], ticks: u64) -> Run {
    let mut run = Scenario::open(scenario, &[]).unwrap().start();
    for tick in 0..=ticks {
        for (_, command) in commands.iter().filter(|(own, _)| *own == tick) {
            run.give(&command.parse::<Instruction>().unwrap(), &mut ()).unwrap();
        }
        if tick < ticks {
            run.step(&mut ());
        }
    }
    run
}

pub(crate) fn village_hash(commands: &[(u64, &str)], ticks: u64) -> StateHash {
    played("village", commands, ticks).world().hash()
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub(crate) struct User {
    pub(crate) harness: Harness<'static, Viewer>,
}

impl User {
    pub(crate) fn with(viewer: Viewer) -> Self {
        // The harness keeps a margin around its `Ui`, and the real window has none.
        let frame = |ui: &mut egui::Ui, viewer: &mut Viewer| {
            let whole = ui.ctx().viewport_rect();
            let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(whole));
            ui.set_clip_rect(whole);
            if ui.ctx().current_pass_index() == 0 {
                let elapsed = Duration::from_secs_f32(ui.input(|input| input.stable_dt));
                viewer.pass_time(elapsed, elapsed, &mut Vec::new(), &mut |_| {});
            }
            viewer.show(&mut ui);
        };
        let builder = Harness::builder().with_size(SIZE).with_step_dt(FRAME_SECONDS);
        Self { harness: builder.build_ui_state(frame, viewer) }
    }

    /// Paused at a tick.
    pub(crate) fn at(file: impl AsRef<Path>, tick: u64) -> Self {
        let mut viewer = Viewer::open(Some(file.as_ref())).unwrap();
        viewer.go_to(Tick(tick)).unwrap();
        let mut user = Self::with(viewer);
        user.settle();
        user
    }

    pub(crate) fn viewer(&self) -> &Viewer {
        self.harness.state()
    }

    pub(crate) fn run(&self) -> &Run {
        self.viewer().run()
    }

    pub(crate) fn tick(&self) -> u64 {
        self.run().world().tick().0
    }

    pub(crate) fn hash(&self) -> StateHash {
        self.run().world().hash()
    }

    pub(crate) fn agent(&self, name: &str) -> Agent<'_> {
        self.run().world().agent(self.run().names().agent(name).unwrap()).unwrap()
    }

    pub(crate) fn settle(&mut self) {
        self.harness.run_steps(2);
        let start = Instant::now();
        while self.viewer().is_busy() {
            assert!(start.elapsed() < PATIENCE, "it never comes to rest");
            self.harness.step();
        }
        self.harness.run_steps(3);
    }

    pub(crate) fn wait(&mut self, seconds: f32) {
        self.harness.run_steps((seconds / FRAME_SECONDS).round() as usize);
        self.settle();
    }

    /// All the text in the window, from the top down.
    pub(crate) fn texts(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        let nodes = nodes.filter(|node| node.role() != Role::TextRun);
        nodes.flat_map(|node| [node.label(), node.value()]).flatten().collect()
    }

    pub(crate) fn sees(&self, part: &str) -> bool {
        self.texts().iter().any(|text| text.contains(part))
    }

    #[track_caller]
    pub(crate) fn must_see(&self, part: &str) {
        assert!(self.sees(part), "no “{part}” among {:#?}", self.texts());
    }

    /// The last widget of that name, which is the one on top.
    #[track_caller]
    pub(crate) fn widget<'a>(&'a self, name: &'a str) -> Node<'a> {
        let widget = self.harness.query_all_by_label(name).last();
        widget.unwrap_or_else(|| panic!("no “{name}” among {:#?}", self.texts()))
    }

    #[track_caller]
    pub(crate) fn rect_of(&self, name: &str) -> Rect {
        self.widget(name).rect()
    }

    #[track_caller]
    pub(crate) fn click(&mut self, name: &str) {
        self.widget(name).scroll_to_me();
        self.harness.run_steps(3);
        self.click_at(self.rect_of(name).center(), PointerButton::Primary);
    }

    pub(crate) fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    pub(crate) fn click_at(&mut self, at: Pos2, button: PointerButton) {
        self.button(at, button, true);
        self.button(at, button, false);
        self.settle();
    }

    pub(crate) fn click_with(&mut self, modifiers: Modifiers, pos: Pos2) {
        self.click_button_with(modifiers, pos, PointerButton::Primary);
    }

    pub(crate) fn click_button_with(
        &mut self,
        modifiers: Modifiers,
        pos: Pos2,
        button: PointerButton,
    ) {
        self.harness.event(Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.harness.event_modifiers(
                Event::PointerButton { pos, button, pressed, modifiers },
                modifiers,
            );
        }
        self.settle();
    }

    pub(crate) fn click_in_world(&mut self, place: [f32; 2]) {
        self.click_at(self.viewer().on_screen(place), PointerButton::Primary);
    }

    /// With the left button, through these points.
    pub(crate) fn drag(&mut self, points: &[Pos2]) {
        self.button(points[0], PointerButton::Primary, true);
        for &point in &points[1..] {
            self.harness.event(Event::PointerMoved(point));
            self.harness.run_steps(2);
        }
        self.button(points[points.len() - 1], PointerButton::Primary, false);
        self.settle();
    }

    pub(crate) fn drag_in_world(&mut self, places: &[[f32; 2]]) {
        self.drag(&Vec::from_iter(places.iter().map(|&place| self.viewer().on_screen(place))));
    }

    pub(crate) fn place_of(&self, name: &str) -> Pos2 {
        self.viewer().place_on_screen(self.run().names().thing(name).unwrap()).unwrap()
    }

    pub(crate) fn click_on_map(&mut self, name: &str) {
        self.click_at(self.place_of(name), PointerButton::Primary);
    }

    #[track_caller]
    pub(crate) fn choose(&mut self, list: &str, choice: &str) {
        self.click(list);
        self.click(choice);
    }

    pub(crate) fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub(crate) fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types over all that the field with the focus holds.
    pub(crate) fn type_over(&mut self, text: &str) {
        self.press_with(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    #[track_caller]
    pub(crate) fn fill_in(&mut self, field: &str, text: &str) {
        self.click(field);
        self.type_over(text);
        self.press(Key::Enter);
    }

    pub(crate) fn go_to(&mut self, tick: u64) {
        self.fill_in("Go to tick", &tick.to_string());
    }

    pub(crate) fn drop_file(&mut self, path: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
        self.settle();
    }

    /// Takes an entry of the File menu, and gives the dialog this name.
    pub(crate) fn save(&mut self, entry: &str, name: &str) {
        self.choose("File", entry);
        let field = self.harness.get_all_by_role(Role::TextInput).last().unwrap().rect();
        self.click_at(field.center(), PointerButton::Primary);
        self.type_over(name);
        self.click("📥  Save");
    }

    pub(crate) fn halve_the_berries(&mut self) {
        self.click("Rules");
        self.click("Halve items.berry.food.energy");
    }
}

pub(crate) const HALVED: &str = r#"do = "set-rule", rule = "items.berry.food.energy", value = 6"#;
