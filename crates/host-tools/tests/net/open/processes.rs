//! Open games between real processes, over UDP on loopback.

use std::{fs, net::UdpSocket};

use crate::{
    network::Dice,
    room::{Room, hash_in, send_junk},
};

/// Starts a host as the room's first process, and gives the flags that join it by name.
fn host(room: &mut Room, flags: &str) -> String {
    room.start(&format!("{flags} --player 0 --open 1,2,3"));
    let log = room.read("0.err");
    let code = log.lines().find_map(|line| line.strip_prefix("code: ")).unwrap();
    format!("--join localhost:{} --code {code}", room.addresses[0].port())
}

/// A command that the world refuses is reported by its sender, once it and all before it have happened.
fn play(room: &mut Room, nth: usize) {
    let customs = (0..20).map(|value| format!("do = 'custom', tag = {nth}, value = {value}\n"));
    room.type_in(
        nth,
        &(customs.collect::<String>()
            + "do = 'withdraw', store = 'yard', item = 'wood', amount = 9999"),
    );
    room.wait_to_hear(nth, "9999");
}

#[test]
fn one_is_killed_and_started_again_amid_junk_and_all_end_on_the_offline_hash() {
    let mut room = Room::new(1);
    let join = host(
        &mut room,
        "village --ticks 1000 --speed 10 --timeout 60 --record host.rec --events host.jsonl",
    );
    // Time stands still while processes start, so the game cannot end before the test has seen all.
    room.type_in(0, "pause");
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    send_junk(&stranger, &room.addresses, &mut Dice(1));
    let (status, text) = room.output(&format!("peer --join {} --code wrong", room.addresses[0]));
    assert!(status == 2 && text.ends_with("error: the code is wrong\n"), "{text}");

    let killed = room.spawn(&format!("{join} --player 2 --timeout 60"));
    let steady =
        room.spawn(&format!("{join} --mode lockstep --player 1 --listen 127.0.0.1:0 --timeout 60"));
    for nth in [killed, steady] {
        room.wait_to_hear(nth, "paused: by player 0");
        room.wait_to_hear(nth, "seated: player 1");
        room.wait_to_hear(nth, "seated: player 2");
    }
    room.type_in(killed, "resume");
    play(&mut room, killed);
    room.type_in(steady, "pause");
    room.wait_to_hear(0, "paused: by player 1");
    room.children[killed].kill().unwrap();
    room.wait_to_hear(steady, "gone: player 2");

    let again = room.spawn(&format!("{join} --ticks 1000 --timeout 60 --record again.rec"));
    let spectator = room.spawn(&format!("{join} --spectate --timeout 60"));
    room.wait_to_hear(again, "as player 2");
    room.wait_to_hear(again, "seated: player 2");
    room.wait_to_hear(spectator, "as spectator");
    room.type_in(again, "resume");
    play(&mut room, again);

    let ends = [0, steady, again, spectator].map(|nth| room.end_of(nth));
    assert!(
        ends.iter().all(|end| end.0 == 0 && hash_in(&end.1) == hash_in(&ends[0].1)),
        "{ends:#?}"
    );
    for recording in ["host.rec", "again.rec"] {
        assert_eq!(room.output(&format!("verify {recording}")).0, 0);
        assert!(room.output(&format!("inspect {recording}")).1.contains(hash_in(&ends[0].1)));
    }
    assert_eq!(room.read("host.jsonl").matches("\"custom\"").count(), 40);
}

#[test]
fn when_the_host_is_killed_a_joiner_says_so_and_saves() {
    let mut room = Room::new(1);
    let join = host(&mut room, "jobs --for 1h");
    let guest = room.spawn(&format!("{join} --save left.save"));
    room.wait_to_hear(guest, "seated");
    room.children[0].kill().unwrap();
    let (status, out, err) = room.end_of(guest);
    assert!(status == 1 && err.contains("error: the host is no longer heard, at tick"), "{err}");
    assert!(fs::exists(room.path("left.save")).unwrap());
    assert_eq!(hash_in(&room.output("run left.save --ticks 0").1), hash_in(&out));
}

#[test]
fn in_a_pause_a_line_may_name_what_the_last_spawned() {
    let mut room = Room::new(1);
    host(&mut room, "village --for 1h --speed 10");
    room.type_in(0, "pause");
    room.wait_to_hear(0, "paused");
    let spawn = "do = 'spawn-store', name = 'shed', at = [5, 5], capacity = { wood = 9 }";
    room.type_in(
        0,
        &format!("{spawn}\ndo = 'withdraw', store = 'shed', item = 'wood', amount = 77\nresume"),
    );
    room.wait_to_hear(0, "amount 77` was refused");
}

#[test]
fn bad_flags_are_named() {
    let room = Room::new(2);
    let [own, other] = [room.addresses[0], room.addresses[1]];
    for (flags, expected) in [
        ("--player 0 --open 1".into(), "--listen"),
        (format!("--listen {own} --open 1"), "--player"),
        (format!("--player 0 --listen {own} --open 0"), "player 0 is given twice"),
        (format!("--player 0 --listen {own} --open 1 --peer 2={other}"), "cannot be used with"),
        (format!("--player 0 --listen {own} --peer 1={other} --code x"), "cannot be used with"),
        (format!("--player 0 --listen {own} --open 1 --code=-"), "a code cannot be empty"),
        (format!("--join {other}"), "--code"),
        (format!("village --join {other} --code x"), "cannot be used with"),
        (format!("--join {other} --code x --player 1 --spectate"), "cannot be used with"),
        (format!("--join {other} --code x --listen [::1]:0"), "use IPv4 or IPv6 for both"),
        ("--join localhost --code x".into(), "give a name or an address with a port"),
        (format!("--join {other} --code x --wait 1 --timeout 0.5"), "no answer came from"),
    ] {
        let (status, text) = room.output(&format!("peer {flags}"));
        assert!(status == 2 && text.contains(expected), "{flags}: {text}");
    }
}
