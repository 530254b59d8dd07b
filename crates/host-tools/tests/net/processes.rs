//! Meshes of real processes.

use std::{
    fs,
    net::{SocketAddr, UdpSocket},
    time::Instant,
};

use thorp_tools::{
    Scenario,
    net::{Config, Peer, Transport},
};

use crate::{
    network::{Dice, NARROW_PATH},
    party::PATIENCE,
    room::{Room, hash_in, send_junk},
};

/// Nothing here waits for a time: the game has no end, and the test ends it when it has seen all.
#[cfg(unix)]
fn one_is_killed_amid_junk(mode: &str) {
    let mut room = Room::new(4);
    for nth in 0..3 {
        let files = format!("--record {nth}.rec --events {nth}.jsonl");
        let flags = format!("village --mode {mode} --speed 10 --for 1h --timeout 8 {files}");
        room.start_player(3, &flags);
    }
    // A command that the world refuses is reported by its sender, once it is confirmed.
    let play = |room: &mut Room, nth: usize, round: usize| {
        let customs = (0..20).map(|value| format!("do = 'custom', tag = {nth}, value = {value}\n"));
        let refused =
            format!("do = 'withdraw', store = 'yard', item = 'wood', amount = 9999{round}");
        room.type_in(nth, &(customs.collect::<String>() + &refused));
        room.wait_to_hear(nth, &format!("9999{round}"));
    };
    let (stranger, mut dice) = (room.sockets[3].take().unwrap(), Dice(1));
    send_junk(&stranger, &room.addresses[..3], &mut dice);
    (0..3).rev().for_each(|nth| play(&mut room, nth, 1));

    room.type_in(2, &"do = 'custom', tag = 9\n".repeat(200));
    room.children[2].kill().and_then(|()| room.children[2].wait()).unwrap();
    // From the dead player's own address, junk gets as far as it can.
    let heir = UdpSocket::bind(room.addresses[2]).unwrap();
    while (0..2).any(|nth| !room.read(&format!("{nth}.err")).contains("gone: player 2")) {
        send_junk(&heir, &room.addresses[..2], &mut dice);
        (0..10).for_each(|_| room.nap());
    }
    [0, 1, 0].into_iter().zip(2..).for_each(|(nth, round)| play(&mut room, nth, round));
    play(&mut room, 1, 5);

    for child in &room.children[..2] {
        let pid = rustix::process::Pid::from_child(child);
        rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    }
    let ends = [room.end_of(0), room.end_of(1)];
    let gone = ends.each_ref().map(|(_, _, log)| log.lines().find(|own| own.starts_with("gone")));
    assert_eq!((ends[0].0, ends[1].0, gone[0]), (130, 130, gone[1]), "{ends:#?}");
    assert_eq!(room.output("diff 0.rec 1.rec").0, 0);
    assert_eq!([0, 1].map(|nth| room.output(&format!("verify {nth}.rec")).0), [0, 0]);
    let count = |tag| room.read("1.jsonl").matches(&format!("\"tag\":{tag},")).count();
    assert_eq!([0, 1, 2].map(count), [60, 60, 20]);
}

#[test]
#[cfg(unix)]
fn in_lockstep_the_rest_agree_after_a_kill_amid_junk() {
    one_is_killed_amid_junk("lockstep");
}

#[test]
#[cfg(unix)]
fn with_rollback_the_rest_agree_after_a_kill_amid_junk() {
    one_is_killed_amid_junk("rollback");
}

#[test]
fn players_and_a_spectator_print_the_offline_hash_and_go_on_from_their_saves() {
    let mut room = Room::new(3);
    let flags = "village --ticks 400 --speed 50 --timeout 60";
    room.start_player(2, &format!("{flags} --save 0.save --spectator {}", room.addresses[2]));
    room.start_player(2, &format!("{flags} --mode lockstep --json"));
    room.start(&format!("village --timeout 60 --save 2.save --watch {}", room.addresses[0]));
    let ends = [0, 1, 2].map(|nth| room.end_of(nth));
    assert!(ends.iter().all(|end| end.0 == 0 && !end.2.contains("gone")), "{ends:#?}");
    let offline = room.output("run village --ticks 400").1;
    assert_eq!([hash_in(&ends[0].1), hash_in(&ends[2].1)], [hash_in(&offline); 2]);
    assert_eq!(ends[1].1, room.output("run village --ticks 400 --json").1);

    let saves = ["0.save", "2.save"].map(|name| fs::read(room.path(name)).unwrap());
    drop(room);
    let mut room = Room::new(2);
    for (nth, save) in saves.iter().enumerate() {
        fs::write(room.path(&format!("{nth}.save")), save).unwrap();
        room.start_player(2, &format!("{nth}.save --ticks 200 --speed 50 --timeout 60"));
    }
    let offline = room.output("run village --ticks 600").1;
    assert!((0..2).all(|nth| hash_in(&room.end_of(nth).1) == hash_in(&offline)));
}

#[test]
fn a_line_may_name_what_the_last_spawned_and_bad_lines_are_reported() {
    let mut room = Room::new(2);
    (0..2).for_each(|_| room.start_player(2, "village --speed 10 --for 1h --timeout 60"));
    let lines = [
        "# a comment, and an empty line\n",
        "do = 'spawn-agent', kind = 'villager', at = [5, 5], name = 'finn'",
        "do = 'revive', agent = 'finn'",
        "do = 'rest', agent = 'fin'",
        "sleep ada",
        &"x".repeat(70_000),
        "do = 'rest', agent = 'ada', player = 1",
    ];
    room.type_in(0, &lines.join("\n"));
    for words in [
        "`revive finn` was refused at tick",
        "line 5 of the input is not sent: agent: there is no agent `fin`",
        "line 6 of the input is not sent: ",
        "line 7 of the input is not sent: it is longer than 64 KiB",
        "line 8 of the input is not sent: a player gives commands only as itself",
    ] {
        room.wait_to_hear(0, words);
    }
}

#[test]
fn lines_that_the_game_ends_before_get_one_warning() {
    let mut room = Room::new(2);
    room.start_player(2, "village --ticks 5 --timeout 60");
    room.type_in(0, &"do = 'custom', tag = 1\n".repeat(1500));
    room.start_player(2, "village --ticks 5 --timeout 60");
    let (status, _, log) = room.end_of(0);
    let warnings = Vec::from_iter(log.lines().filter(|line| line.starts_with("warning")));
    assert_eq!((status, warnings.len()), (0, 1), "{log}");
    assert!(warnings[0].contains("the game ended before "), "{log}");
}

/// A socket on a path that carries greetings, but no input that is full of commands.
struct Narrow(UdpSocket);

impl Transport for Narrow {
    fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        if NARROW_PATH.contains(&datagram.len()) {
            Transport::send(&mut self.0, datagram, to);
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        self.0.receive(buffer)
    }
}

#[test]
fn a_player_and_its_spectator_report_a_stall_and_save() {
    let mut room = Room::new(3);
    let [own, spectator, other] = room.addresses[..] else { unreachable!() };
    let flags = format!("--player 0 --peer 1={other} --spectator {spectator} --save 0.save");
    room.start(&format!("village --for 1h {flags}"));
    room.start(&format!("village --timeout 60 --watch {own}"));
    let socket = room.sockets[2].take().unwrap();
    socket.set_nonblocking(true).unwrap();
    let (config, run) = (Config::player(1).peer(0, own), Scenario::open("village", &[]).unwrap());
    let mut peer = Peer::new(Narrow(socket), config.timeout(PATIENCE), run.start()).unwrap();
    let mut last = Instant::now();
    while !peer.is_over() {
        room.nap();
        peer.update(std::mem::replace(&mut last, Instant::now()).elapsed(), |_| ());
        if peer.confirmed().world().tick().0 >= 10 && peer.unconfirmed() < 100 {
            let command = "do = 'custom', tag = 123456789, value = 987654321".parse().unwrap();
            (0..100).for_each(|_| drop(peer.give(&command)));
        }
    }

    let ends = [room.end_of(0), room.end_of(1)];
    for (status, _, log) in &ends {
        assert!(*status == 1 && log.contains("error: the game has stalled at tick "), "{log}");
    }
    assert_eq!(hash_in(&room.output("run 0.save --ticks 0").1), hash_in(&ends[0].1));
}

#[test]
fn another_seed_is_refused_and_older_files_stay() {
    let mut room = Room::new(2);
    let olds = ["old.save", "old.rec"];
    olds.iter().for_each(|name| fs::write(room.path(name), "old").unwrap());
    room.start_player(2, "village --seed 1 --save old.save --record old.rec");
    room.start_player(2, "village --seed 2");
    let (status, out, log) = room.end_of(0);
    assert!(log.contains("has another game; seed: 1 here, 2 there; starting hash: "), "{log}");
    assert_eq!((status, out.as_str()), (2, ""));
    assert_eq!(olds.map(|name| room.read(name)), ["old"; 2]);
}

#[test]
fn a_peer_listens_only_where_it_is_told_and_gives_up_on_an_absent_player() {
    let mut room = Room::new(2);
    // This would be in the way of a socket on all interfaces. Only Linux has the address ready.
    let beside = SocketAddr::new([127, 0, 0, 2].into(), room.addresses[0].port());
    let _beside = cfg!(target_os = "linux").then(|| UdpSocket::bind(beside).unwrap());
    room.start_player(2, "village --wait 1");
    let (status, _, log) = room.end_of(0);
    let expected = format!("after 1 s: nothing came from player 1 at {}", room.addresses[1]);
    assert!(status == 2 && log.contains(&expected), "{log}");
}

#[test]
fn bad_flags_are_named() {
    let room = Room::new(2);
    let [own, other] = [room.addresses[0], room.addresses[1]];
    for (flags, expected) in [
        (String::new(), "--player"),
        (format!("--player 0 --peer 1={other}"), "--listen"),
        (format!("--player 0 --listen {own}"), "--peer"),
        (format!("--player 0 --listen 7000 --peer 1={other}"), "give an IP address and a port"),
        (format!("--player 0 --listen {own} --peer {other}"), "give a player and its address"),
        (format!("--player 0 --listen {own} --peer 0={other}"), "player 0 is given twice"),
        (format!("--player 0 --listen {own} --watch {other}"), "cannot be used with"),
        (format!("--player 0 --listen {own} --peer 1={other} --mode fast"), "lockstep, rollback"),
        (format!("--player 0 --listen {own} --peer 1={other}"), "cannot listen on"),
    ] {
        let (status, text) = room.output(&format!("peer village {flags}"));
        assert!(status == 2 && text.contains(expected), "{flags}: {text}");
    }
}

#[test]
fn in_another_program_the_flags_are_optional() {
    #[derive(clap::Parser)]
    struct Program {
        #[command(flatten)]
        net: thorp_tools::net::PeerArgs,
    }
    let parse = |line: &str| <Program as clap::Parser>::try_parse_from(line.split(' '));
    assert!(parse("game").unwrap().net.start(&crate::party::village()).unwrap().is_none());
    assert!(parse("game --delay 3").is_err() && parse("game --listen 127.0.0.1:1").is_err());
    let watching = parse("game --listen 127.0.0.1:1 --watch 127.0.0.1:2").unwrap();
    assert_eq!(watching.net.config().unwrap().0.port(), 1);
}
