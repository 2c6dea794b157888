//! Who plays a match, and as what.

use std::collections::BTreeMap;

use hitstop_core::Setup;
use hitstop_replay::Header;
use hitstop_rollback::Member;

/// The picks, names and labels of a match. Other machines wrote some of them: show them as text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lineup {
    /// The seed, once the match has started.
    pub seed: Option<u64>,
    /// One for each player. An empty one is the game's default.
    pub picks: Vec<String>,
    /// One for each player, which may be empty.
    pub names: Vec<String>,
    /// Every machine's labels.
    pub labels: BTreeMap<String, String>,
}

impl Lineup {
    pub(crate) fn new(players: usize, setup: &Setup, names: &[String]) -> Self {
        let each = |given: &[String]| {
            (0..players).map(|slot| given.get(slot).cloned().unwrap_or_default()).collect()
        };
        let (picks, names) = (each(&setup.picks), each(names));
        Self { seed: Some(setup.seed), picks, names, labels: setup.labels.clone() }
    }

    pub(crate) fn of_replay(header: &Header) -> Self {
        Self::new(header.players.len(), &header.setup, &header.players)
    }

    /// The match that these machines would start now.
    pub(crate) fn of_lobby(players: usize, members: &[Member]) -> Self {
        let blank = vec![String::new(); players];
        let mut lineup = Self { picks: blank.clone(), names: blank, ..Self::default() };
        // Of two labels with one name, that of the earlier place is kept.
        for member in members.iter().rev() {
            lineup.labels.extend(member.labels().clone());
            for &player in member.players().iter().filter(|player| player.index() < players) {
                lineup.picks[player.index()] = member.pick(player).unwrap_or_default().into();
                lineup.names[player.index()] = member.name(player).unwrap_or_default().into();
            }
        }
        lineup
    }
}
