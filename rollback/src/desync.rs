//! Explaining a state that differs between the machines.

use std::fmt;

use hitstop_core::{Difference, Digest, NamedState, Player, Simulation, SimulationExt};

/// The first state on which the machines disagree. It displays as a report of several lines.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Desync {
    /// The frame that led to it, or `None` if the match already differed at its start.
    pub frame: Option<u32>,
    /// Its hash on this machine.
    pub hash_here: Digest,
    /// Its hash on a machine that differs from this one, if that state arrived.
    pub hash_there: Option<Digest>,
    /// The fields that differ.
    pub fields: Vec<Difference>,
    /// Why no field is named, if none is.
    pub note: Option<String>,
    /// The players of each machine that differs from a majority of the others. It is empty if there
    /// is no majority, as between two.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outliers: Vec<Player>,
}

impl Desync {
    /// Compares two encodings of the state after that many frames. It leaves `game` in any state.
    pub(crate) fn explain<G: Simulation>(
        game: &mut G,
        frames: u32,
        here: &[u8],
        there: Option<&[u8]>,
        outliers: Vec<Player>,
    ) -> Self {
        let (fields, note) = match differences(game, here, there) {
            Ok(fields) => (fields, None),
            Err(note) => (Vec::new(), Some(note)),
        };
        let (hash_here, hash_there) = (Digest::of(here), there.map(Digest::of));
        Self { frame: frames.checked_sub(1), hash_here, hash_there, fields, note, outliers }
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.frame {
            Some(frame) => write!(f, "desync at frame {frame}")?,
            None => write!(f, "desync before frame 0")?,
        }
        write!(f, ": hash {:.16} here", self.hash_here)?;
        if let Some(hash) = self.hash_there {
            write!(f, ", {hash:.16} there")?;
        }
        for player in &self.outliers {
            write!(f, "\n  the machine of {player} differs from the others")?;
        }
        self.fields.iter().try_for_each(|field| write!(f, "\n  {field}"))?;
        self.note.iter().try_for_each(|note| write!(f, "\n  {note}"))
    }
}

fn differences<G: Simulation>(
    game: &mut G,
    here: &[u8],
    there: Option<&[u8]>,
) -> Result<Vec<Difference>, String> {
    let there = there.ok_or("the other machine's state did not arrive; diff the two replays")?;
    if here == there {
        let cause = "the states are equal but the outcomes are not: `outcome` reads something \
                     that `encode` leaves out";
        return Err(cause.into());
    }
    let byte = here.iter().zip(there).take_while(|(ours, theirs)| ours == theirs).count();
    let mut name = |bytes: &[u8], whose: &str| -> Result<NamedState, String> {
        game.load_state(bytes).map_err(|error| {
            format!(
                "the states differ from byte {byte}, and the one {whose} does not load: {error}"
            )
        })?;
        Ok(game.named_state())
    };
    let fields = name(here, "here")?.diff(&name(there, "there")?);
    match fields.is_empty() {
        true => Err(format!("the states differ from byte {byte}, in a way that no field shows")),
        false => Ok(fields),
    }
}
