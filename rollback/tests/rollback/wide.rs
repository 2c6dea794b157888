//! Many players with 64-bit inputs.

use hitstop_core::{
    BuildError, Content, DecodeError, Decoder, Digest, Encoder, Outcome, Rng, Setup, Simulation,
};

use crate::table::{TICK, Table, lag, ms};

struct Wide<const PLAYERS: u8>(u64);

impl<const PLAYERS: u8> Simulation for Wide<PLAYERS> {
    const NAME: &'static str = "wide";
    type Rules = ();
    type Input = u64;
    type Snapshot = u64;
    type Event = ();

    fn load(_: &Content) -> Result<(), BuildError> {
        Ok(())
    }

    fn rules_id((): &()) -> Digest {
        Digest::default()
    }

    fn players((): &()) -> u8 {
        PLAYERS
    }

    fn new((): &(), _: &Setup) -> Result<Self, BuildError> {
        Ok(Self(0))
    }

    fn step(&mut self, inputs: &[u64]) {
        self.0 = inputs.iter().fold(self.0, |sum, one| sum.wrapping_mul(31) ^ one);
    }

    fn save(&self, snapshot: &mut u64) {
        *snapshot = self.0;
    }

    fn restore(&mut self, snapshot: &u64) {
        self.0 = *snapshot;
    }

    fn encode(&self, snapshot: &u64, out: &mut Encoder) {
        out.field("sum", snapshot);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.0 = input.field()?;
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }
}

/// The frames that run in three seconds, if each input is noise in the bits of `mask`.
fn three_seconds<const PLAYERS: u8>(latency_ms: u32, mask: u64) -> u32 {
    let table = Table::<Wide<PLAYERS>>::new(&Content::new()).frames(300).link(lag(latency_ms));
    let table = table.settings(|settings| settings.with_window_ticks(12).with_latched_bits(0));
    let (mut pair, mut rng) = (table.start(), Rng::new(1));
    let mut frames_after = |time| {
        let until = pair.now + time;
        while pair.now < until {
            for (machine, side) in pair.machines.iter_mut().zip(&table.sides) {
                side.players
                    .iter()
                    .for_each(|&it| machine.session.set_input(it, rng.next_u64() & mask));
            }
            pair.step();
        }
        pair.machines[0].session.stats().frames
    };
    let (before, after) = (frames_after(ms(2000)), frames_after(180 * TICK));
    pair.finish();
    pair.assert_sound();
    after - before
}

#[test]
fn many_wide_inputs_run_at_full_speed_whether_idle_or_pure_noise() {
    for mask in [0, u64::MAX] {
        assert_eq!(three_seconds::<8>(150, mask), 180);
        assert_eq!(three_seconds::<32>(32, mask), 180);
        assert_eq!(three_seconds::<32>(150, mask), 180);
    }
}
