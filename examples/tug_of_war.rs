//! The smallest game, with no abilities, taken through netplay, a replay and the fuzzer.
//!
//! Two players tap a button to pull a rope, and the first to drag it five steps wins.
//!
//! ```text
//! cargo run --example tug_of_war
//! ```

use std::error::Error;
use std::time::Duration;

use hitstop::fuzz::Fuzzer;
use hitstop::rollback::{Conditions, Link, MemoryNetwork, Session, Settings};
use hitstop::{
    BuildError, Content, DecodeError, Decoder, Digest, Encoder, Field, Outcome, Player, Setup,
    Simulation, fields,
};

const PULL: u8 = 1;
const STEPS_TO_WIN: i8 = 5;

/// All of the state, so the game can be its own snapshot.
#[derive(Clone, Default)]
struct TugOfWar {
    /// Towards player 2.
    rope: i8,
    held: [bool; 2],
}
fields!(TugOfWar { rope, held });

impl Simulation for TugOfWar {
    const NAME: &'static str = "tug_of_war";

    type Rules = ();
    type Input = u8;
    type Snapshot = Self;
    type Event = ();

    fn load(_: &Content) -> Result<(), BuildError> {
        Ok(())
    }

    fn rules_id(_: &()) -> Digest {
        Digest::default()
    }

    fn players(_: &()) -> u8 {
        2
    }

    fn new(_: &(), _: &Setup) -> Result<Self, BuildError> {
        Ok(Self::default())
    }

    fn step(&mut self, inputs: &[u8]) {
        if self.outcome().is_none() {
            let held = [0, 1].map(|player| inputs[player] & PULL != 0);
            let [left, right] = [0, 1].map(|player| i8::from(held[player] && !self.held[player]));
            *self = Self { rope: self.rope + right - left, held };
        }
    }

    fn save(&self, snapshot: &mut Self) {
        snapshot.clone_from(self);
    }

    fn restore(&mut self, snapshot: &Self) {
        self.clone_from(snapshot);
    }

    fn encode(&self, snapshot: &Self, out: &mut Encoder) {
        Field::encode(snapshot, out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        input.field().map(|state| *self = state)
    }

    fn outcome(&self) -> Option<Outcome> {
        let winner = Player::from_index((self.rope > 0).into());
        (self.rope.saturating_abs() >= STEPS_TO_WIN)
            .then(|| Outcome::new([winner], "over the line"))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let replay = play_online()?;

    let report = hitstop::replay::verify::<TugOfWar>(replay.as_slice())?;
    let result = report.rankable_result().ok_or("the replay has no result that can be trusted")?;
    println!("replay: {} bytes, verified: {result}", replay.len());

    Fuzzer::<TugOfWar>::new(Content::new())?.with_runs(50).assert_passes();
    Ok(())
}

/// Two sessions with random buttons, over a link with 60 ms of latency and 5% loss. Time is only an
/// argument, so this takes no longer than the arithmetic.
fn play_online() -> Result<Vec<u8>, Box<dyn Error>> {
    let network = MemoryNetwork::new();
    let sockets = [network.join(), network.join()];
    let remotes = [sockets[1].address(), sockets[0].address()];
    let weather = Conditions::new().with_latency(Duration::from_millis(60)).with_loss_percent(5);
    let (content, setup, settings) = (Content::new(), Setup::new(1), Settings::new());

    let mut sessions = Vec::new();
    for ((socket, remote), me) in sockets.into_iter().zip(remotes).zip(Player::all(2)) {
        let link = Link::new(socket, weather.clone(), me.number().into());
        let mut session =
            Session::<TugOfWar>::online(&content, &setup, &settings, link, remote, &[me])?;
        session.set_bot(me, me.number().into());
        sessions.push(session);
    }

    let mut now = Duration::ZERO;
    while sessions.iter().any(|session| session.end().is_none()) {
        now += Duration::from_millis(4);
        sessions.iter_mut().for_each(|session| session.update(now));
    }
    println!(
        "netplay: {:.0} s with {} rollbacks",
        now.as_secs_f32(),
        sessions[0].stats().rollbacks
    );
    Ok(sessions[0].replay().to_vec())
}
