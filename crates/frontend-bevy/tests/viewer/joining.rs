//! Two viewers that host and join from their dialogs, over loopback.

use std::time::Instant;

use thorp_tools::Run;

use crate::user::{PATIENCE, User};

#[track_caller]
fn play_until(users: &mut [&mut User], text: &str) {
    let start = Instant::now();
    while !users.iter().all(|user| user.sees(text)) {
        assert!(
            start.elapsed() < PATIENCE,
            "{:#?}",
            Vec::from_iter(users.iter().map(|it| it.texts()))
        );
        users.iter_mut().for_each(|user| user.harness.step());
    }
}

fn open_dialog(user: &mut User, entry: &str) {
    user.click("Network");
    user.click(entry);
}

/// A host of `jobs` from its tick 100, with its address.
fn host() -> (User, String) {
    let mut host = User::at("jobs", 100);
    open_dialog(&mut host, "Host this world…");
    host.click("Host");
    host.must_see("Give an IP address of this machine and a port");
    host.fill_in("Code", "open sesame");
    host.fill_in("Listen on", "127.0.0.1:0");
    let address =
        host.texts().iter().find_map(|text| Some(text.strip_prefix("Hosting on ")?.to_owned()));
    (host, address.unwrap())
}

fn guest(address: &str, code: &str) -> User {
    let mut guest = User::at("village", 0);
    open_dialog(&mut guest, "Join a game…");
    guest.fill_in("Code", code);
    guest.fill_in("Host and port", address);
    guest.must_see("calling the host");
    guest
}

#[test]
fn a_second_viewer_joins_pauses_for_both_and_saves_when_the_host_has_gone() {
    let (mut host, address) = host();
    host.must_see("free");
    let mut guest = guest(&address, "Open-Sesame");
    play_until(&mut [&mut host, &mut guest], "ping");
    play_until(&mut [&mut host, &mut guest], "All in step");
    assert!(
        guest.run().title() == host.run().title() && guest.viewer().title().contains("player 1")
    );

    guest.click("Pause for all");
    play_until(&mut [&mut host, &mut guest], "Paused by player 1");
    let paused = host.hash();
    assert!(host.tick() > 100 && guest.hash() == paused);
    host.click("Resume for all");
    play_until(&mut [&mut host, &mut guest], "All in step");

    drop(host);
    play_until(&mut [&mut guest], "Stopped: the host has left");
    guest.must_see("Save the world…");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("left.save");
    guest.save("Save the world at this tick…", path.to_str().unwrap());
    let saved = Run::from_save(&std::fs::read(path).unwrap()).unwrap();
    assert!(saved.world().hash() == guest.hash() && guest.hash() != paused);
}

#[test]
fn a_wrong_code_is_told_in_the_dialog_and_the_world_stays() {
    let (mut host, address) = host();
    let (mut guest, start) = (guest(&address, "open barley"), Instant::now());
    let before = guest.hash();
    while !guest.sees("Cannot join: the code is wrong.") {
        assert!(start.elapsed() < PATIENCE, "{:#?}", guest.texts());
        [&mut host, &mut guest].into_iter().for_each(|user| user.harness.step());
    }
    guest.click("Cancel");
    assert!(guest.hash() == before && !guest.sees("Join a game"));
}
