//! One village on two machines, over UDP. Run it in two terminals:
//!
//! ```sh
//! cargo run -p thorp-tools --example shared_village -- 0 127.0.0.1:7000 127.0.0.1:7001
//! cargo run -p thorp-tools --example shared_village -- 1 127.0.0.1:7001 127.0.0.1:7000
//! ```

use std::{
    env,
    error::Error,
    thread,
    time::{Duration, Instant},
};

use thorp_core::{Command, EventKind, Issuer, Point};
use thorp_tools::{
    Scenario,
    net::{Config, Peer, State},
};

const WAVE: u32 = 1;
const PATIENCE: Duration = Duration::from_secs(60);

fn main() -> Result<(), Box<dyn Error>> {
    let [_, player, own, other] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("give the player (0 or 1), its address, and the other's".into());
    };
    let player: u8 = player.parse()?;
    let config = Config::player(player).peer(u8::from(player == 0), other.parse()?).ticks(30);

    // Both must start from the same world. In this one, ada is player 0's and bram player 1's.
    let run = Scenario::open("village", &["agents.bram.faction=1".parse()?])?.start();
    let agent = run.names().agent(if player == 0 { "ada" } else { "bram" }).ok_or("no villager")?;
    let mut peer = Peer::bind(own.parse()?, config, run)?;

    // A command can be sent at any time. It happens once, in the same tick for all.
    peer.send(Issuer::Player(player), Command::Move { agent, to: Point::new(64, 48), run: true })?;
    peer.send(Issuer::Player(player), Command::Custom { tag: WAVE, value: 0 })?;

    let (began, mut last_frame) = (Instant::now(), Instant::now());
    while !peer.is_over() && (peer.status().state != State::Waiting || began.elapsed() < PATIENCE) {
        let now = Instant::now();
        peer.update(now - last_frame, |tick| {
            // These are confirmed, so a sound that is played here is never played again.
            for event in tick.events() {
                if let EventKind::Custom { tag: WAVE, issuer: Issuer::Player(who), .. } = event.kind
                {
                    println!("tick {}: player {who} waves", event.tick);
                }
            }
        });
        last_frame = now;

        // A game draws `peer.newest().world()` here.
        thread::sleep(Duration::from_millis(16));
    }

    let status = peer.status();
    if status.state != State::Finished {
        return Err(status.state.to_string().into());
    }
    for (seat, tick) in status.members.iter().filter_map(|it| Some((it.seat, it.left_at?))) {
        println!("{seat} left at tick {tick}");
    }
    println!("the game ended on the hash {}", peer.confirmed().world().hash());
    Ok(())
}
