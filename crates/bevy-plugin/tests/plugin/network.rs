//! Two apps in a game with rollback, over loopback.

use std::{
    net::UdpSocket,
    thread,
    time::{Duration, Instant},
};

use bevy_thorp::*;
use thorp_core::{Command, EventKind, Issuer};
use thorp_tools::net::{Code, Config, Joining, Peer};

use crate::harness::{Harness, TEXT, start};

fn two_players() -> [Harness; 2] {
    let sockets = [0; 2].map(|_| UdpSocket::bind("127.0.0.1:0").unwrap());
    let addresses = sockets.each_ref().map(|it| it.local_addr().unwrap());
    let mut players = 0..;
    sockets.map(|socket| {
        let player: u8 = players.next().unwrap();
        socket.set_nonblocking(true).unwrap();
        let config = Config::player(player).peer(1 - player, addresses[usize::from(1 - player)]);
        let script = "commands = [{ tick = 18, do = 'spawn-agent', kind = 'mule', at = [2, 2], name = 'mule' }]";
        Harness::with(ThorpPlugin::peer(Peer::new(socket, config, start(&format!("{TEXT}{script}"))).unwrap()))
    })
}

fn play_until(apps: &mut [Harness], is_done: impl Fn(&[Harness]) -> bool) {
    let began = Instant::now();
    while !is_done(apps) {
        assert!(began.elapsed() < Duration::from_secs(60), "it hangs");
        thread::sleep(Duration::from_millis(1));
        for app in &mut *apps {
            app.frames(1);
            app.assert_in_step();
        }
    }
}

#[test]
fn a_rollback_takes_a_predicted_entity_back_and_each_event_comes_once() {
    let mut apps = two_players();
    let has_confirmed = |tick| {
        move |apps: &[Harness]| {
            apps.iter().all(|it| it.thorp().confirmed().world().tick().0 >= tick)
        }
    };
    play_until(&mut apps, has_confirmed(12));
    // The guest runs ahead, and gives the mule the slot that the host is about to fill.
    play_until(&mut apps[1..], |apps| apps[0].entity("mule").is_some());
    let predicted = apps[1].entity("mule").unwrap();
    assert!(apps[1].heard().events.is_empty());
    apps[0].spawn("hero");
    apps[1].give(ThorpCommand::new(Command::Custom { tag: 1, value: 0 }));
    play_until(&mut apps, has_confirmed(40));

    assert!(apps[1].thorp().peer().unwrap().status().rollbacks > 0);
    assert!(apps[1].0.world().get_entity(predicted).is_err() && apps[1].entity("mule").is_some());
    let events = &apps[1].heard().events;
    assert_eq!(
        Vec::from_iter(events.iter().map(|it| it.kind.name())),
        ["spawned", "spawned", "custom"]
    );
    assert!(matches!(events[2].kind, EventKind::Custom { issuer: Issuer::Player(1), .. }));
    assert_eq!(&apps[0].heard().events, events);

    apps[1].spawn("hero");
    apps[1].frames(1);
    assert!(apps[1].heard().problems[0].starts_with("`spawn-agent` was not sent: "));
}

fn joiner(host: &Harness, code: Code) -> Harness {
    let config = Config::joining(host.thorp().peer().unwrap().address().unwrap().to_string(), code);
    Harness::with(ThorpPlugin::default().with_network(Some((Joining::ANY_PORT, config))))
}

#[test]
fn an_app_joins_a_running_game_and_pauses_it_for_both() {
    let config = Config::player(0).open([1], Code::generate());
    let network = Some(("127.0.0.1:0".parse().unwrap(), config));
    let mut host = Harness::with(ThorpPlugin::run(start(TEXT)).with_network(network));
    host.spawn("hero");
    host.frames(50);

    let code = host.thorp().peer().unwrap().code().unwrap().clone();
    let [mut guest, mut stranger] = [code, Code::generate()].map(|code| joiner(&host, code));
    let began = Instant::now();
    while [&guest, &stranger].iter().any(|it| it.0.world().contains_resource::<ThorpJoining>()) {
        assert!(began.elapsed() < Duration::from_secs(60), "it hangs");
        [&mut host, &mut guest, &mut stranger].into_iter().for_each(|app| app.frames(1));
    }
    assert_eq!(stranger.heard().problems, ["cannot join: the code is wrong"]);
    assert_eq!(guest.thorp().player(), Some(1));
    assert_eq!(guest.thorp().world().agents().count(), host.thorp().world().agents().count());

    let mut apps = [host, guest];
    apps[1].thorp_mut().set_paused(true).unwrap();
    play_until(&mut apps, |apps| apps.iter().all(|it| it.thorp().is_paused()));
    let paused = apps[0].thorp().world().hash();
    (0..200).for_each(|_| apps.iter_mut().for_each(|app| app.frames(1)));
    assert_eq!(apps.each_ref().map(|it| it.thorp().world().hash()), [paused; 2]);
    apps[0].thorp_mut().set_paused(false).unwrap();
    play_until(&mut apps, |apps| apps[1].thorp().confirmed().world().hash() != paused);
    assert!(apps.iter().all(|it| it.heard().problems.is_empty()));
}

#[test]
fn a_local_game_is_paused_in_the_same_way() {
    let mut app = Harness::of(TEXT);
    let mut ticks_while = |is_paused| {
        app.thorp_mut().set_paused(is_paused).unwrap();
        let before = app.thorp().world().tick();
        app.frames(20);
        assert_eq!(app.thorp().is_paused(), is_paused);
        app.thorp().world().tick().0 - before.0
    };
    assert!(ticks_while(true) == 0 && ticks_while(false) > 0);
}
