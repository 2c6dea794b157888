//! What checking signatures adds to verifying a match of three minutes.

use hitstop::fighter::{Fighter, Kit};
use hitstop::replay::{Ending, Identity, Recording, Signing, VerifyOptions};
use hitstop::{Content, Player, Setup, Simulation, SimulationExt};

use crate::Cell;

pub(crate) const NAMES: [&str; 2] = ["verify_unsigned", "verify_signed"];
const FRAMES: u32 = 3 * 60 * 60;

/// One match, recorded without signatures and with those of two machines.
pub(crate) struct Pair([Vec<u8>; 2]);

impl Pair {
    pub(crate) fn record(content: &Content, kit: &Kit) -> Self {
        let setup = Setup::new(1).with_endless(true);
        let mut game = Fighter::new(kit, &setup).expect("the built-in game starts");
        let identities = [1, 2].map(|byte| Identity::from_secret([byte; 32]));
        let keys = identities.each_ref().map(Identity::public_key);
        let recording = Recording::new(content, &setup);
        let [mut here, mut there] = identities.map(|identity| {
            let signing = Signing::new(identity, [0; 32], keys);
            recording.clone().with_signing(signing).start(Vec::new(), kit, &game)
        });
        let mut plain = recording.start(Vec::new(), kit, &game);
        let mut bots = [0, 1].map(|slot| game.bot_or_masher(Player::from_index(slot), 1));
        for _ in 0..FRAMES {
            let inputs = bots.each_mut().map(|bot| bot.input(&game));
            game.step(&inputs);
            for recorder in [&mut plain, &mut here, &mut there] {
                recorder.record(&inputs, &game);
            }
            if let Some(signature) = there.take_signature() {
                here.add_signature(keys[1], signature);
            }
        }
        Self([plain, here].map(|it| it.finish(Ending::Stopped).expect("memory can be written")))
    }

    pub(crate) fn added_bytes_a_frame(&self) -> f64 {
        (self.0[1].len() - self.0[0].len()) as f64 / f64::from(FRAMES)
    }

    pub(crate) fn cells(&self) -> Vec<Cell<'_>> {
        let cell = |(name, file, signers): (_, _, usize)| {
            let options = VerifyOptions::<Fighter>::new();
            let batch = move || {
                let report = options.verify(file).expect("memory can be read");
                assert!(report.is_valid() && !report.was_changed(), "{:?}", report.message);
                assert!(report.signers.iter().map(|it| it.frames).eq(vec![FRAMES; signers]));
                report.frames
            };
            Cell(name, Box::new(batch))
        };
        [(NAMES[0], &self.0[0][..], 0), (NAMES[1], &self.0[1][..], 2)].map(cell).into()
    }
}
