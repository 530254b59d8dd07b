//! Coming into a game: the seats, what arrives, and what it costs the others.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex},
    time::Duration,
};

use thorp_core::{Command, Issuer, Ticks};
use thorp_tools::{
    Loader, Scenario,
    net::{
        Config, JoinError, Joining, Link, Mode, NotSent, Peer, Progress, Seat, State, Transport,
    },
};

use super::table::{HOST, Table, any_seat, code, hosting, player, seconds};
use crate::{
    game::{TEXT, homestead},
    network::{CLEAN, LOSSY, NARROW_PATH, Weather},
    party::{FRAME, Guest, MODES, village},
};

fn links(guest: &Guest) -> Vec<Link> {
    guest.peer.status().members.iter().map(|member| member.link).collect()
}

#[test]
fn the_host_plays_alone_and_a_joiner_gets_the_names_and_the_commands_to_come() {
    let text = "kinds.cow = {}\ncommands = [{ tick = 90, do = 'spawn-agent', kind = 'cow', at = [2, 2], name = 'daisy' }]";
    let mut table =
        Table::new(1, CLEAN, hosting().ticks(120), Scenario::parse("farm", text).unwrap().start());
    table
        .at(HOST)
        .peer
        .give(
            &"do = 'spawn-agent', kind = 'cow', at = [1, 1], name = 'bess', faction = 1"
                .parse()
                .unwrap(),
        )
        .unwrap();
    table.wait(seconds(3));
    assert_eq!(links(table.host()), [Link::Connected, Link::Free, Link::Free, Link::Free]);

    assert_eq!(table.join(1, any_seat()), Ok(Seat::Player(1)));
    table.at(1).peer.give(&"do = 'sleep', agent = 'bess'".parse().unwrap()).unwrap();
    table.finish();
    let (host, guest) = (table.host(), &table.peers[&1]);
    assert!(
        guest.peer.initial().world().tick().0 > 25
            && guest.peer.confirmed().world().tick().0 == 120
    );
    assert!(
        guest.peer.confirmed().names().agent("daisy").is_some()
            && guest.peer.confirmed().title() == "farm"
    );
    assert!(
        host.fed
            .iter()
            .any(|tick| matches!(tick.commands[..], [(Issuer::Player(1), Command::Sleep { .. })]))
    );
    let [here, there] = [host, guest].map(|it| it.peer.status().members[1].joined_at);
    assert!(here.is_some() && here == there);
}

#[test]
fn seats_are_given_and_refused_with_the_reason() {
    let mut table = Table::new(2, LOSSY, Config::player(2).open([5, 0], code()), village());
    assert_eq!(table.join(1, player(5)), Ok(Seat::Player(5)));
    assert_eq!(table.join(2, player(5)), Err(JoinError::Taken));
    assert_eq!(table.join(3, player(2)), Err(JoinError::NoSuchSeat(vec![0, 5])));
    assert_eq!(table.join(4, any_seat()), Ok(Seat::Player(0)));
    assert_eq!(table.join(5, any_seat()), Err(JoinError::Full));
    assert!(matches!(
        table.join(6, any_seat().taking(Seat::Spectator).ticks(3)),
        Err(JoinError::AlreadyPast(4..))
    ));
    table.wait(seconds(6));
    (10..26).for_each(|place| table.call(place, any_seat().taking(Seat::Spectator)));
    table.wait_until(|table| table.callers.is_empty());
    assert_eq!(table.join(26, any_seat().taking(Seat::Spectator)), Err(JoinError::Full));

    assert_eq!(
        [HOST, 4, 10].map(|place| table.at(place).peer.issuer()),
        [Some(Issuer::Admin), Some(Issuer::Player(0)), None]
    );
    assert_eq!(
        table.at(4).peer.send(Issuer::Admin, Command::Custom { tag: 0, value: 0 }),
        Err(NotSent::OtherSeat)
    );
    assert!(table.peers.values().all(|guest| links(guest) == [Link::Connected; 3 + 16]));
}

#[test]
fn a_length_counts_from_the_start_of_the_game() {
    let mut table = Table::new(3, LOSSY, hosting().ticks(300), village());
    table.wait(seconds(5));
    table.join(1, any_seat().ticks(150)).unwrap();
    table.join(2, any_seat().ticks(999)).unwrap();
    table.wait_until(|table| table.peers[&1].peer.is_over());
    assert_eq!(
        (table.at(1).state(), table.at(1).peer.confirmed().world().tick().0),
        (State::Finished, 150)
    );
    table.quit(1);
    table.finish();
    assert_eq!(table.host().fed.len(), 300);
}

#[test]
fn a_game_of_ones_own_comes_with_its_state_and_needs_its_own_program() {
    let run = homestead::LOADER.parse("homestead", TEXT, &[]).unwrap().start();
    let mut table = Table::new(4, CLEAN, hosting().ticks(900).speed(20), run);
    let Err(JoinError::BadWorld(why)) = table.join(1, any_seat()) else { panic!() };
    assert!(why.contains("part of the game `homestead`"), "{why}");

    let score = |guest: &Guest| {
        guest.peer.confirmed().world().view().game::<homestead::Homestead>().unwrap().score
    };
    table.wait_until(|table| score(table.host()) > 0);
    table.loader = homestead::LOADER;
    table.join(1, any_seat()).unwrap();
    assert!(score(&table.peers[&1]) > 0);
    table.finish();
}

#[test]
fn a_player_joins_realm_in_play_and_sees_its_progress() {
    let mut table = Table::new(5, LOSSY, hosting(), Scenario::open("realm", &[]).unwrap().start());
    table.wait(seconds(1));
    table.call(1, any_seat());
    let (mut own, mut hosts) = (Vec::new(), Vec::new());
    while let Some(joining) = table.callers.get(&1) {
        own.push(joining.progress());
        hosts.extend(
            links(table.host()).into_iter().filter(|link| matches!(link, Link::Loading(_))),
        );
        table.frame();
    }
    table.wait_until(|table| table.host().peer.status().members[1].joined_at.is_some());
    println!(
        "{:?} is in its seat after {:?}, and the host waited {:?}",
        own.last(),
        table.now - seconds(1),
        table.longest_wait
    );
    own.dedup();
    hosts.dedup();
    assert!(
        own[0] == Progress::Calling
            && own.is_sorted_by_key(|it| it.fraction())
            && own.len() > 10
            && hosts.len() > 10
    );
    assert!(table.longest_wait <= seconds(1));

    assert!(table.at(1).send_numbered());
    table.wait_until(|table| table.peers.values().all(|guest| guest.numbers_of(1) == [0]));
    assert_eq!(table.at(1).state(), State::Playing);
    table.wait(Duration::from_millis(500));
    table.assert_agrees(&table.peers[&1]);
}

#[test]
fn a_joiner_who_vanishes_at_any_moment_holds_the_others_up_for_at_most_a_second() {
    let (steady, mut waits) = (Weather { delay_ms: 200, ..CLEAN }, Vec::new());
    for (frames, mode) in (0..120).step_by(3).flat_map(|frames| MODES.map(|mode| (frames, mode))) {
        let mut table = Table::new(
            6,
            steady,
            hosting().mode(mode),
            Scenario::open("jobs", &[]).unwrap().start(),
        );
        table.call(1, any_seat().mode(mode));
        table.wait(FRAME * frames);
        table.crash(1);
        table.wait(seconds(7));
        waits.push(table.longest_wait);
    }
    let longest = *waits.iter().max().unwrap();
    assert!(
        waits[..20].iter().all(|&wait| wait == waits[0])
            && longest > waits[0]
            && longest <= seconds(1),
        "{waits:?}"
    );
}

#[test]
fn a_joiner_too_slow_to_catch_up_costs_nothing() {
    let mut table =
        Table::new(7, CLEAN, hosting().speed(10), Scenario::open("jobs", &[]).unwrap().start());
    table.call(1, any_seat());
    table.wait_until(|table| table.peers.contains_key(&1));
    for _ in 0..20 {
        table.at(1).is_frozen = true;
        table.wait(seconds(2));
        table.at(1).update();
    }
    assert_eq!(
        (table.at(1).state(), table.host().peer.status().members[1].joined_at),
        (State::CatchingUp, None)
    );
    assert!(table.host().fed.len() > 3990);
}

#[test]
fn a_player_whose_inputs_always_come_late_is_tried_ever_more_rarely() {
    let far = Weather { delay_ms: 700, ..CLEAN };
    let mut table = Table::new(8, far, hosting(), Scenario::open("jobs", &[]).unwrap().start());
    table.call(1, any_seat().mode(Mode::Lockstep).delay(Ticks(0)));
    table.wait(seconds(120));
    assert!(
        table.host().fed.len() > 1100 && table.longest_wait <= seconds(1),
        "{}",
        table.host().fed.len()
    );
}

#[test]
fn a_path_that_drops_long_datagrams_is_named() {
    let mut table = Table::new(9, CLEAN, hosting(), village());
    table.network.limit(1, NARROW_PATH);
    assert_eq!(table.join(1, any_seat()), Err(JoinError::Stalled));
}

#[test]
fn a_desync_of_a_joiner_is_found_at_its_tick() {
    let mut table = Table::new(10, LOSSY, hosting(), village());
    table.wait(seconds(2));
    table.join(1, any_seat()).unwrap();
    table.wait(seconds(2));
    let peer = &mut table.at(1).peer;
    let (agent, tick) =
        (peer.confirmed().names().agent("ada").unwrap(), peer.confirmed().world().tick().0 + 1);
    peer.plant_desync(Command::Sleep { agent }).unwrap();
    table.wait_until(|table| table.peers.values().all(|guest| guest.peer.is_over()));
    for guest in table.peers.values() {
        assert!(
            matches!(guest.state(), State::Desynced(it) if it.tick.0 == tick && it.recording.is_ok()),
            "{:?}",
            guest.state()
        );
    }
}

type Letters = HashMap<String, VecDeque<(Vec<u8>, String)>>;

/// Its peers have names, as a lobby service's have ids.
struct Post(Arc<Mutex<Letters>>, String);

impl Transport<String> for Post {
    fn send(&mut self, datagram: &[u8], to: String) {
        self.0.lock().unwrap().entry(to).or_default().push_back((datagram.into(), self.1.clone()));
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, String)> {
        let (datagram, from) = self.0.lock().unwrap().get_mut(&self.1)?.pop_front()?;
        buffer[..datagram.len()].copy_from_slice(&datagram);
        Some((datagram.len(), from))
    }
}

#[test]
fn a_transport_needs_no_socket_addresses() {
    let letters = Arc::default();
    let post = |name: &str| Post(Arc::clone(&letters), name.into());
    let mut host = Guest::new(Peer::host(post("ada"), hosting().ticks(50), village()).unwrap());
    let mut joining =
        Joining::new(post("bram"), String::from("ada"), any_seat(), Loader::new()).unwrap();
    let joined = (0..100).find_map(|_| {
        host.update();
        joining.update(FRAME).unwrap()
    });
    let mut guest = Guest::new(joined.unwrap());
    assert!(guest.send_numbered());
    (0..400).for_each(|_| [&mut host, &mut guest].into_iter().for_each(Guest::update));
    assert_eq!([host.state(), guest.state()], [State::Finished, State::Finished]);
    assert!(host.numbers_of(1) == [0] && host.fed.ends_with(&guest.fed));
}

#[test]
fn settings_that_make_no_open_game_are_named() {
    let start = |config| {
        Peer::bind("127.0.0.1:0".parse().unwrap(), config, village()).unwrap_err().to_string()
    };
    assert_eq!(start(Config::player(1).open([1], code())), "player 1 is given twice");
    assert_eq!(start(Config::player(0).open(1..5, code())), "a game has 1 to 4 players, not 5");
    assert!(start(any_seat()).contains("`Joining`"));
    let join =
        |config| Joining::bind(Joining::ANY_PORT, config, Loader::new()).unwrap_err().to_string();
    assert!(
        join(hosting()).contains("`Config::joining`") && join(player(16)).contains("no player 16")
    );
    assert!(join(Config::joining("127.0.0.1", code())).contains("with a port"));
}
