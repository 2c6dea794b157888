use std::borrow::Cow;
use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::Player;

/// How a match ended: who won, if anyone, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    winners: u32,
    reason: Cow<'static, str>,
}

impl Outcome {
    /// A result with a short reason, such as `KO`. A draw, or a shared defeat, has no winners.
    pub fn new(
        winners: impl IntoIterator<Item = Player>,
        reason: impl Into<Cow<'static, str>>,
    ) -> Self {
        let bit = |player: Player| 1u32.checked_shl(player.number() - 1).unwrap_or(0);
        Self { winners: winners.into_iter().fold(0, |all, p| all | bit(p)), reason: reason.into() }
    }

    /// Who won, in slot order.
    pub fn winners(&self) -> impl Iterator<Item = Player> {
        Player::all(Player::MAX_COUNT).filter(|player| self.winners >> player.index() & 1 == 1)
    }

    /// Why the match ended.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<_> = self.winners().map(|player| player.number().to_string()).collect();
        match numbers.as_slice() {
            [] => write!(f, "nobody wins ({})", self.reason),
            [one] => write!(f, "player {one} wins ({})", self.reason),
            several => write!(f, "players {} win ({})", several.join(", "), self.reason),
        }
    }
}

impl Serialize for Outcome {
    /// As `{ "winners": [1], "reason": "KO" }`.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Outcome", 2)?;
        object.serialize_field("winners", &self.winners().collect::<Vec<_>>())?;
        object.serialize_field("reason", &self.reason)?;
        object.end()
    }
}
