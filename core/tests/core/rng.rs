use hitstop_core::{Num, Rng};

#[test]
fn the_sequence_is_splitmix64() {
    let mut rng = Rng::new(0);
    let published = [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4, 0x06c4_5d18_8009_454f];
    assert_eq!(published.map(|_| rng.next_u64()), published);
}

#[test]
fn streams_of_nearby_seeds_share_nothing() {
    let mut seen = std::collections::BTreeSet::new();
    for (seed, stream) in (0..16).flat_map(|seed| (0..16).map(move |stream| (seed, stream))) {
        let mut rng = Rng::stream(seed, stream);
        assert!((0..64).all(|_| seen.insert(rng.next_u64())), "seed {seed}, stream {stream}");
    }
}

#[test]
fn draws_are_even_and_in_range() {
    let (mut rng, mut counts) = (Rng::new(3), [0; 6]);
    (0..60_000).for_each(|_| counts[rng.below(6) as usize] += 1);
    assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
    assert!(
        (0..10_000)
            .map(|_| rng.fraction())
            .all(|f| f >= Num::ZERO && f < Num::ONE && f == f.settle())
    );
    assert_eq!((rng.below(0), rng.pick::<u8>(&[])), (0, None));
}
