//! The form that the `serde` feature gives, which every release keeps.

use serde_json::{from_value, json, to_value};
use thorp_core::{AgentId, Command, ItemId, Meter, Num, Rate, StoreId, terrain::GroundId};
use thorp_tests::fuzzing::CommandFuzzer;
use thorp_tools::Scenario;

#[test]
fn numbers_are_their_bits_table_ids_their_index_and_named_things_their_name() {
    let (agent, store) = (AgentId::new(3, 1), StoreId::new(0, 0));
    let item = ItemId::from_index(0).unwrap();
    let commands = [
        Command::Spend { agent, meter: Meter::Energy, amount: Num::ratio(3, 2), quiet: false },
        Command::SetUpkeep { store, item, rate: Rate::ratio(1, 2) },
    ];
    let (agent, store) = (json!({"slot": 3, "generation": 1}), json!({"slot": 0, "generation": 0}));
    let form = json!([
        {"Spend": {"agent": agent, "meter": "energy", "amount": 3 << 15, "quiet": false}},
        {"SetUpkeep": {"store": store, "item": 0, "rate": 1u64 << 31}},
    ]);
    assert_eq!(to_value(commands).unwrap(), form);
    assert_eq!(from_value::<[Command; 2]>(form).unwrap(), commands);

    let error = from_value::<ItemId>(json!(255)).unwrap_err();
    assert!(error.to_string().contains("expected an index"), "{error}");
}

#[test]
fn every_command_of_a_fuzz_run_comes_back_the_same() {
    for name in ["village", "terrain"] {
        let scenario = Scenario::open(name, &[]).unwrap();
        let world = scenario.world().view();
        let commands: Vec<_> =
            (0..500).flat_map(|seed| CommandFuzzer::new(seed).commands(world)).collect();
        assert!(commands.len() > 100);
        assert_eq!(commands, from_value::<Vec<_>>(to_value(&commands).unwrap()).unwrap());
    }
}

#[test]
fn ground_is_its_index_below_sixteen() {
    assert_eq!(to_value(GroundId::WATER).unwrap(), json!(4));
    assert!(
        from_value::<GroundId>(json!(15)).is_ok() && from_value::<GroundId>(json!(16)).is_err()
    );
}
