//! Worlds that nobody picked.

use thorp_core::{Conduct, Event, EventKind};
use thorp_tests::{
    crowd, fuzzing,
    habitat::{Fate, Habitat},
};
use thorp_tools::{Override, Scenario};

const SEEDS: u64 = 60;

/// For each sort of fault, how many worlds have it.
fn worlds_with_faults<'a>(fates: impl Iterator<Item = &'a Fate> + Clone) -> [usize; 4] {
    [0, 1, 2, 3].map(|sort| fates.clone().filter(|fate| fate.faults()[sort] > 0).count())
}

#[test]
fn prudent_villagers_live_and_work_where_simple_ones_often_do_not() {
    let (seeds, mut fates) = (fuzzing::seeds(SEEDS), Vec::new());
    fuzzing::each_seed(seeds.clone(), |seed| {
        let habitat = Habitat::new(seed);
        let [simple, prudent] = [Conduct::Simple, Conduct::Prudent].map(|it| habitat.play(it));
        if !prudent.is_good() || seeds.clone().count() == 1 {
            println!("seed {seed}: {prudent:?}, and under simple conduct {simple:?}");
        }
        if seeds.clone().count() == 1 {
            println!("{}", habitat.text(Conduct::Prudent));
        }

        fates.push([simple, prudent]);
    });

    let [simple, prudent] =
        [0, 1].map(|it| worlds_with_faults(fates.iter().map(move |pair| &pair[it])));
    let good = Vec::from_iter(fates.iter().filter(|[simple, _]| simple.is_good()));
    let [by_simple, by_prudent] =
        [0, 1].map(|it| good.iter().map(|pair| pair[it].delivered).sum::<u64>());
    let mut ratios = Vec::from_iter(
        good.iter().map(|[simple, prudent]| prudent.delivered as f64 / simple.delivered as f64),
    );
    ratios.sort_by(f64::total_cmp);
    println!(
        "Of {} worlds, those with a death, an idle job, a load left and an errand given up over and over:",
        fates.len()
    );
    println!("  simple {simple:?}, prudent {prudent:?}");
    println!(
        "In the {} where simple does well, it delivers {by_simple} and prudent {by_prudent}.",
        good.len()
    );
    let at =
        |hundredths: usize| ratios.get(ratios.len() * hundredths / 100).copied().unwrap_or(1.0);
    let short = ratios.iter().filter(|&&ratio| ratio < 0.97).count();
    println!(
        "  Ratios at the 1st, 10th, 50th and 90th percentile: {:.2?}; {short} are below 0.97.",
        [1, 10, 50, 90].map(at)
    );

    assert_eq!(prudent, [0; 4]);
    if fates.len() as u64 >= SEEDS {
        assert!(simple.iter().all(|&worlds| worlds > 0), "{simple:?}");
        assert!(by_prudent * 100 >= by_simple * 97 && at(50) >= 0.97);
    }
}

#[test]
fn the_worlds_that_once_went_wrong_do_not() {
    let seeds = [
        35, 87, 151, 214, 219, 269, 379, 434, 495, 526, 588, 624, 627, 661, 807, 868, 872, 946,
        1066, 1118, 1174, 1308, 1363, 1464, 1485, 1570, 2252, 2467, 2616, 2653, 3463, 6846, 7301,
        8264,
    ];
    fuzzing::each_seed(seeds.into_iter(), |seed| {
        assert_eq!(Habitat::new(seed).play(Conduct::Prudent).faults(), [0; 4]);
    });
}

#[test]
fn the_village_and_the_crowd_deliver_nearly_as_much_or_more() {
    for (text, ticks) in
        [(Scenario::built_in_text("village").unwrap().into(), 36_000), (crowd::text(1000), 12_000)]
    {
        let [simple, prudent] = [Conduct::Simple, Conduct::Prudent].map(|conduct| {
            let conduct = Override::new("rules.conduct", conduct);
            let (mut run, mut units) =
                (Scenario::parse_with("", &text, &[conduct]).unwrap().start(), 0);
            for _ in 0..ticks {
                run.step(&mut |event: Event| {
                    if let EventKind::JobDelivered { amount, .. } = event.kind {
                        units += amount;
                    }
                });
            }
            units
        });
        println!("simple delivers {simple}, and prudent {prudent}");
        assert!(prudent * 100 >= simple * 97 && simple > 10_000, "{prudent} against {simple}");
    }
}
