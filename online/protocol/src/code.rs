//! The name of a room, and the path that leads to it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A room's name: 1 to 32 ASCII letters, digits, `-` or `_`, kept in capitals.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RoomCode(String);

impl RoomCode {
    /// The most characters in a code.
    pub const MAX_LEN: usize = 32;

    /// The code, in capitals.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Why a text is no [`RoomCode`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadCode {
    /// It has this many characters, which is none or too many.
    #[error("a room code has 1 to {max} characters, not {0}", max = RoomCode::MAX_LEN)]
    Length(usize),
    /// It has this character.
    #[error("a room code has only the letters A to Z, digits, '-' and '_', not {0:?}")]
    Character(char),
}

impl FromStr for RoomCode {
    type Err = BadCode;

    /// Reads a code as people type or paste it: in either case, and with any space around it.
    fn from_str(text: &str) -> Result<Self, BadCode> {
        let text = text.trim();
        if let Some(bad) = text.chars().find(|&c| !c.is_ascii_alphanumeric() && !"-_".contains(c)) {
            return Err(BadCode::Character(bad));
        }
        if !(1..=Self::MAX_LEN).contains(&text.len()) {
            return Err(BadCode::Length(text.len()));
        }
        Ok(Self(text.to_ascii_uppercase()))
    }
}

impl TryFrom<String> for RoomCode {
    type Error = BadCode;

    fn try_from(text: String) -> Result<Self, BadCode> {
        text.parse()
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// What to add to a server's URL to reach a room, or with `None` to have one made.
///
/// The code is in the path so that a proxy can choose a server by it.
pub fn path(room: Option<&RoomCode>) -> String {
    room.map_or_else(|| "/rooms".to_owned(), |code| format!("/rooms/{code}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_in_either_case_and_nothing_else_gets_into_a_path() {
        assert_eq!(" k7-q_f\n".parse::<RoomCode>().unwrap().as_str(), "K7-Q_F");
        assert_eq!("".parse::<RoomCode>(), Err(BadCode::Length(0)));
        assert_eq!("a".repeat(33).parse::<RoomCode>(), Err(BadCode::Length(33)));
        assert_eq!("a/b".parse::<RoomCode>(), Err(BadCode::Character('/')));
        assert_eq!("бой".parse::<RoomCode>(), Err(BadCode::Character('б')));
        assert!(serde_json::from_str::<RoomCode>(r#""a b""#).is_err());
    }
}
