//! Worlds that nobody picked.

use thorp_core::Conduct;
use thorp_tests::{
    fuzzing,
    habitat::{Fate, Habitat},
};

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
        if simple.is_good() && prudent.delivered * 10 < simple.delivered * 7 {
            println!("LOW {seed} {} {}", prudent.delivered, simple.delivered);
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
