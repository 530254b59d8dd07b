//! The transport and the timeline.

use egui::{Key, Modifiers, PointerButton, pos2};
use thorp_viewer::Viewer;

use crate::user::{User, played, village_hash};

#[test]
fn with_no_file_the_valley_is_running_in_real_time() {
    let mut user = User::with(Viewer::open(None).unwrap());
    let first = user.tick();
    user.harness.run_steps(100);
    assert!((user.tick() - first).abs_diff(50) <= 1, "from {first} to {}", user.tick());
    user.click("Pause");
    let paused = user.tick();
    user.wait(1.0);
    assert_eq!((user.tick(), user.hash()), (paused, played("valley", &[], paused).world().hash()));
    user.must_see(&format!("hash {}", user.hash()));
}

#[test]
fn a_tenth_of_the_speed_plays_a_tick_a_second_and_moves_villagers_in_between() {
    let mut user = User::at("village", 20);
    user.choose("Speed", "0.1×");
    user.click("Play");
    let (first, mut places) = (user.tick(), Vec::new());
    for _ in 0..60 {
        user.harness.step();
        places.push(user.place_of("ada"));
    }
    assert_eq!(user.tick() - first, 3);
    let strides: Vec<f32> = places.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
    assert!(strides.iter().all(|stride| (stride / strides[0] - 1.0).abs() < 0.1), "{strides:?}");
}

#[test]
fn at_top_speed_frames_still_end_and_say_how_fast_it_goes() {
    let mut user = User::at("village", 0);
    user.choose("Speed", "max");
    user.press(Key::Space);
    assert!(
        user.texts()
            .iter()
            .any(|it| it.strip_suffix('×').is_some_and(|it| it.parse::<f64>().is_ok()))
    );
    user.press(Key::Space);
    assert!(user.tick() > 0);
    assert_eq!(user.hash(), village_hash(&[], user.tick()));
}

#[test]
fn buttons_and_keys_reach_the_same_states_as_playing() {
    let mut user = User::at("village", 900);
    let buttons = [
        ("Back a tick", 899),
        ("Back a minute", 299),
        ("On a tick", 300),
        ("Back a minute", 0),
        ("Back a tick", 0),
        ("To the end", 900),
        ("On a tick", 901),
        ("To the start", 0),
    ];
    for (button, tick) in buttons {
        user.click(button);
        assert_eq!((user.tick(), user.hash()), (tick, village_hash(&[], tick)), "{button}");
    }
    let (plain, shift) = (Modifiers::NONE, Modifiers::SHIFT);
    let keys = [
        (plain, Key::End, 901),
        (plain, Key::ArrowLeft, 900),
        (shift, Key::ArrowLeft, 300),
        (plain, Key::ArrowRight, 301),
        (shift, Key::ArrowRight, 901),
        (plain, Key::Home, 0),
    ];
    for (modifiers, key, tick) in keys {
        user.press_with(modifiers, key);
        assert_eq!((user.tick(), user.hash()), (tick, village_hash(&[], tick)), "{key:?}");
    }
}

#[test]
fn it_rewinds_for_as_long_as_the_button_is_held() {
    let mut user = User::at("village", 900);
    let button = user.rect_of("Hold to rewind").center();
    user.button(button, PointerButton::Primary, true);
    user.harness.run_steps(40);
    user.button(button, PointerButton::Primary, false);
    user.settle();
    let stopped = user.tick();
    assert!((785..=805).contains(&stopped), "two seconds at five times the speed led to {stopped}");
    user.wait(1.0);
    assert_eq!(user.hash(), village_hash(&[], stopped));
}

#[test]
fn a_drag_along_the_timeline_goes_where_the_pointer_is() {
    // The bar is three minutes long.
    let mut user = User::at("village", 1_200);
    let bar = user.rect_of("Timeline").shrink(6.0);
    let at = |share: f32| pos2(bar.left() + bar.width() * share, bar.center().y);
    user.button(at(0.6), PointerButton::Primary, true);
    for (share, tick) in [(0.5, 900), (0.1, 180), (-0.2, 0), (0.9, 1_620)] {
        user.harness.hover_at(at(share));
        user.settle();
        assert_eq!((user.tick(), user.hash()), (tick, village_hash(&[], tick)));
    }
}

#[test]
fn a_click_on_a_mark_goes_to_the_death() {
    let mut user = User::at("village", 1_200);
    user.click_on_map("edda");
    user.click("Tools");
    user.click("damage");
    user.fill_in("amount", "500");
    user.click("Give the command");
    user.press(Key::Escape);
    user.press(Key::Home);

    let bar = user.rect_of("Timeline");
    user.click_at(
        pos2(bar.left() + 6.0 + (bar.width() - 12.0) * 2.0 / 3.0, bar.bottom() - 5.0),
        PointerButton::Primary,
    );
    assert_eq!(user.viewer().title(), "Village*, edda, tick 1200 - Thorp");
    assert!(!user.agent("edda").is_alive());
}

#[test]
fn a_tick_that_is_no_number_is_refused() {
    let mut user = User::at("village", 50);
    user.fill_in("Go to tick", "soon");
    user.must_see("“soon” is not a tick.");
    user.fill_in("Go to tick", "1,000");
    assert_eq!(user.tick(), 1_000);
}
