//! What someone without the code can see and do.

use std::collections::HashSet;

use thorp_tools::{
    Scenario,
    net::{Config, JoinError, Link, Seat, State},
};

use super::table::{HOST, Table, any_seat, hosting, seconds};
use crate::{
    network::{CLEAN, Dice, Tapped, address},
    party::village,
};

const STRANGER: u8 = 9;

fn bytes(all: &[Tapped], from: u8, to: u8) -> Vec<usize> {
    all.iter()
        .filter(|it| (it.0, it.1) == (address(from), address(to)))
        .map(|it| it.2.len())
        .collect()
}

fn is_alone(table: &Table) -> bool {
    table.host().peer.status().members.iter().skip(1).map(|member| member.link).eq([Link::Free; 3])
}

/// All that is sent while a player joins, gives a command and quits.
fn overheard(table: &mut Table) -> Vec<Tapped> {
    table.network.tap();
    table.join(1, any_seat()).unwrap();
    table.at(1).send_numbered();
    table.wait(seconds(1));
    table.quit(1);
    table.wait(seconds(1));
    table.network.tap()
}

#[test]
fn a_wrong_code_is_told_in_fewer_bytes_than_it_took() {
    let mut table = Table::new(1, CLEAN, hosting(), village());
    table.network.tap();
    let config = Config::joining("the host", "k3v9x-7mq2e".parse().unwrap());
    assert_eq!(table.join(STRANGER, config), Err(JoinError::WrongCode));
    let all = table.network.tap();
    let (calls, replies) = (bytes(&all, STRANGER, HOST), bytes(&all, HOST, STRANGER));
    assert!(
        is_alone(&table)
            && replies.len() <= calls.len()
            && replies.iter().max() < calls.iter().min()
    );
}

#[test]
fn another_network_version_is_named() {
    let mut table = Table::new(2, CLEAN, hosting(), village());
    table.cut(1);
    table.network.tap();
    table.call(1, any_seat());
    while table.refused.is_empty() {
        table.frame();
        table.network.mend();
        for (from, to, call) in table.network.tap().into_iter().filter(|it| it.0 == address(1)) {
            table.network.forge(&(to, from, [b"THRX\x09", &call[5..13]].concat()));
        }
        table.cut(1);
    }
    assert_eq!(table.refused[&1], JoinError::NetworkVersion(9));
}

#[test]
fn junk_gets_no_longer_reply_and_disturbs_nobody() {
    let (mut table, mut dice) = (Table::new(3, CLEAN, hosting().ticks(150), village()), Dice(3));
    let real = overheard(&mut table);
    table.join(1, any_seat()).unwrap();
    for _ in 0..300 {
        let mut junk =
            real[dice.below(4) as usize * dice.below(real.len() as u64 / 4) as usize].2.clone();
        let at = dice.below(junk.len() as u64) as usize;
        match dice.below(3) {
            0 => junk.truncate(at),
            1 => junk[at] ^= 1 << dice.below(8),
            _ => junk[at..].fill_with(|| dice.below(256) as u8),
        }
        table.network.tap();
        for (from, to) in [(STRANGER, HOST), (1, HOST), (HOST, 1)] {
            table.network.forge(&(address(from), address(to), junk.clone()));
        }
        table.frame();
        assert!(bytes(&table.network.tap(), HOST, STRANGER).iter().sum::<usize>() <= junk.len());
    }
    table.finish();
    assert!(
        table.host().peer.status().members[1].left_at.is_none()
            && table.host().numbers_of(1) == [0]
    );
}

#[test]
fn a_replay_does_nothing_from_any_address_and_gets_no_seat_in_a_later_game() {
    let mut table = Table::new(4, CLEAN, hosting().ticks(100), village());
    let old = overheard(&mut table);
    let replay = |table: &mut Table| {
        for (from, to, datagram) in &old {
            table.network.forge(&(*from, *to, datagram.clone()));
            table.network.forge(&(address(STRANGER), *to, datagram.clone()));
        }
        table.network.tap();
        table.wait(seconds(2));
        table.network.tap()
    };
    assert_eq!(replay(&mut table), []);

    // Its old goodbye must not end its new connection.
    assert_eq!(table.join(1, any_seat()), Ok(Seat::Player(1)));
    table.wait(seconds(1));
    let seated = table.host().peer.status().members[1].joined_at;
    assert!(bytes(&replay(&mut table), HOST, STRANGER).is_empty());
    assert_eq!(
        (table.at(1).state(), table.host().peer.status().members[1].joined_at),
        (State::Playing, seated)
    );
    table.finish();
    assert_eq!(table.host().numbers_of(1), [0]);

    let mut later = Table::new(4, CLEAN, hosting(), village());
    let replies = Vec::from_iter(replay(&mut later).iter().map(|it| it.2.len()));
    assert!(is_alone(&later) && replies == bytes(&old, 1, HOST)[..1], "{replies:?}");
}

#[test]
fn nothing_of_the_world_or_the_commands_can_be_read_on_the_way() {
    let text = "name = 'Xylophone Quay'\nkinds.cow = {}";
    let mut table = Table::new(5, CLEAN, hosting(), Scenario::parse("farm", text).unwrap().start());
    table.network.tap();
    table.join(1, any_seat()).unwrap();
    table
        .at(HOST)
        .peer
        .give(&"do = 'spawn-agent', kind = 'cow', at = [1, 1], name = 'Buttercup'".parse().unwrap())
        .unwrap();
    table.wait_until(|table| table.peers[&1].peer.confirmed().names().agent("Buttercup").is_some());
    let all = table.network.tap();
    let pieces: HashSet<&[u8]> = all.iter().flat_map(|it| it.2.windows(6)).collect();
    assert!(
        pieces.len() > 1000
            && [b"Xyloph", b"Butter", b"k3v9x-"].iter().all(|text| !pieces.contains(&text[..]))
    );
    assert!(!format!("{:?} {:?}", hosting(), table.host().peer).contains("k3v9x"));
}
