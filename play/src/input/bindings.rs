//! Which keys each player uses, and the file that keeps them.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use hitstop::fighter::input::{DOWN, LEFT, RIGHT, UP, button};
use macroquad::prelude::KeyCode::{self, *};
use serde::Deserialize;

use super::names;
use crate::draw::{Hint, button_hint, hint};
use crate::failure::Failure;

pub(super) const DIRECTIONS: [u16; 4] = [UP, LEFT, DOWN, RIGHT];
pub(super) const ARROWS: [KeyCode; 4] = [Up, Left, Down, Right];
const WASD: [KeyCode; 4] = [W, A, S, D];
/// Two rows each, as on an arcade stick.
const LEFT_BUTTONS: [[KeyCode; 4]; 2] = [[R, T, Y, V], [F, G, H, B]];
const RIGHT_BUTTONS: [[KeyCode; 4]; 2] = [[U, I, O, N], [J, K, L, M]];
const MAX_FILE_BYTES: u64 = 64 * 1024;

/// A place at the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    Alone,
    First,
    Second,
}

/// The keys that players have chosen, over the usual ones.
#[derive(Debug, Default)]
pub(crate) struct Bindings {
    /// In the order of [`Seat::ALL`].
    chosen: [Option<Layout>; 3],
    file: Option<PathBuf>,
}

/// One seat's keys: up, left, down and right, and then the content's buttons. No key is there twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct Layout(Vec<KeyCode>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    alone: Option<Layout>,
    player1: Option<Layout>,
    player2: Option<Layout>,
}

impl Seat {
    pub(crate) const ALL: [Self; 3] = [Self::Alone, Self::First, Self::Second];

    /// The seats of one person, or of two.
    pub(crate) fn for_people(count: usize) -> &'static [Self] {
        match count {
            0 => &[],
            1 => &[Self::Alone],
            _ => &[Self::First, Self::Second],
        }
    }

    /// Up to three buttons lie on the home row. Of more, the first half lie above it.
    fn usual_keys(self, buttons: usize) -> impl Iterator<Item = KeyCode> {
        let [top, home] = if self == Self::First { LEFT_BUTTONS } else { RIGHT_BUTTONS };
        let above = if buttons > 3 { (buttons / 2).min(top.len()) } else { 0 };
        let directions = if self == Self::Second { ARROWS } else { WASD };
        directions.into_iter().chain(top.into_iter().take(above)).chain(home)
    }
}

impl Layout {
    pub(crate) fn keys(&self) -> &[KeyCode] {
        &self.0
    }

    /// Gives the next action this key, or says why not.
    pub(crate) fn push(&mut self, key: KeyCode) -> Result<(), String> {
        if key == Unknown {
            return Err("that key has no name here".into());
        } else if !names::is_bindable(key) {
            return Err(format!("{} is one of the window's own keys", names::label(key)));
        } else if self.0.contains(&key) {
            return Err(format!("{} is taken", names::label(key)));
        }
        self.0.push(key);
        Ok(())
    }
}

impl TryFrom<Vec<String>> for Layout {
    type Error = String;

    fn try_from(words: Vec<String>) -> Result<Self, String> {
        let mut layout = Self::default();
        words.iter().try_for_each(|word| layout.push(names::parse(word)?))?;
        if words.len() < DIRECTIONS.len() {
            return Err("give the keys for up, left, down and right, and then the buttons".into());
        }
        Ok(layout)
    }
}

impl Bindings {
    /// Those in this file, or in the user's own. A file that is not there has none.
    pub(crate) fn load(file: Option<&Path>) -> Result<Self, Failure> {
        let usual = || Some(dirs::config_dir()?.join("hitstop").join("keys.toml"));
        let Some(file) = file.map(Path::to_owned).or_else(usual) else {
            return Ok(Self::default());
        };
        let Stored { alone, player1, player2 } = read(&file).map_err(|cause| {
            Failure::could_not_run(format!("cannot read the keys in {}: {cause}", file.display()))
        })?;
        Ok(Self { chosen: [alone, player1, player2], file: Some(file) })
    }

    /// Gives a seat these keys, or the usual ones.
    pub(crate) fn choose(&mut self, seat: Seat, layout: Option<Layout>) {
        self.chosen[seat as usize] = layout;
    }

    pub(crate) fn save(&self) -> Result<(), Failure> {
        let Some(file) = &self.file else {
            return Err(Failure::could_not_run("there is no home folder; name a file with --keys"));
        };
        let mut text = "# Up, left, down and right, and then each button.\n".to_owned();
        for (seat, layout) in ["alone", "player1", "player2"].into_iter().zip(&self.chosen) {
            let Some(Layout(keys)) = layout else { continue };
            let names: Vec<_> = keys.iter().map(|&key| names::name(key)).collect();
            text += &format!("{seat} = {names:?}\n");
        }
        replace(file, &text).map_err(|error| {
            Failure::could_not_run(format!("cannot write {}: {error}", file.display()))
        })
    }

    /// The four directions, and then the buttons. Buttons beyond those chosen get usual keys.
    pub(crate) fn keys(&self, seat: Seat, buttons: usize) -> Vec<KeyCode> {
        let chosen = self.chosen[seat as usize].as_ref().map_or(&[][..], Layout::keys);
        let usual = seat.usual_keys(buttons).skip(chosen.len().min(DIRECTIONS.len()));
        let spare = usual.filter(|key| !chosen.contains(key));
        chosen.iter().copied().chain(spare).take(DIRECTIONS.len() + buttons).collect()
    }

    /// Each key that does something for a seat, with its input bit.
    pub(crate) fn bits(&self, seat: Seat, buttons: usize) -> Vec<(KeyCode, u16)> {
        let keys = self.keys(seat, buttons);
        let bits = DIRECTIONS.into_iter().chain((0..).map(button));
        let arrows = ARROWS.into_iter().zip(DIRECTIONS).filter(|_| has_arrows_too(seat, &keys));
        keys.iter().copied().zip(bits).chain(arrows).collect()
    }

    /// Whether a player's key is this one, which then does nothing else.
    pub(crate) fn uses(&self, seats: &[Seat], buttons: usize, key: KeyCode) -> bool {
        seats.iter().any(|&seat| self.keys(seat, buttons).contains(&key))
    }

    /// One seat's keys, each button with its name in the content.
    pub(crate) fn hints(&self, seat: Seat, buttons: &[String]) -> Vec<Hint> {
        let keys = self.keys(seat, buttons.len());
        let (directions, rest) = keys.split_at(DIRECTIONS.len());
        let action = match seat {
            Seat::Alone if has_arrows_too(seat, &keys) => "or arrows: move",
            Seat::Alone => "move",
            Seat::First => "player 1",
            Seat::Second => "player 2",
        };
        let rest = rest.iter().zip(buttons).map(|(&key, it)| button_hint(names::label(key), it));
        [hint(names::labels(directions), action)].into_iter().chain(rest).collect()
    }

    /// Enter pauses too, and cannot be a player's key.
    pub(crate) fn pause_hint(&self, seats: &[Seat], buttons: usize) -> Hint {
        hint(if self.uses(seats, buttons, Space) { "Enter" } else { "Space" }, "pause")
    }
}

fn has_arrows_too(seat: Seat, keys: &[KeyCode]) -> bool {
    seat == Seat::Alone && !keys.iter().any(|key| ARROWS.contains(key))
}

fn read(path: &Path) -> Result<Stored, Box<dyn std::error::Error>> {
    let mut text = String::new();
    match File::open(path) {
        Ok(file) => _ = file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error.into()),
    }
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("it has more than {MAX_FILE_BYTES} bytes").into());
    }
    Ok(toml::from_str(&text)?)
}

/// Leaves the old file or the new one, whatever happens. A link to the file stays a link.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist(&path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str) -> Result<Bindings, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        Bindings::load(Some(file.path())).map_err(|failure| failure.to_string())
    }

    #[test]
    fn buttons_lie_as_on_an_arcade_stick() {
        let buttons = |count| Bindings::default().keys(Seat::Alone, count)[4..].to_vec();
        assert_eq!(buttons(2), [J, K]);
        assert_eq!(buttons(4), [U, I, J, K]);
        assert_eq!(buttons(6), [U, I, O, J, K, L]);
        assert_eq!(buttons(12).len(), 8);
    }

    #[test]
    fn a_game_with_more_buttons_gives_them_keys_that_are_free() {
        let bindings = load("\u{feff}alone = ['z', 'Q', 'S', 'D', 'J', 'left']\r\n").unwrap();
        assert_eq!(bindings.keys(Seat::Alone, 1), [Z, Q, S, D, J]);
        assert_eq!(bindings.keys(Seat::Alone, 4), [Z, Q, S, D, J, Left, U, I]);
        assert!(!bindings.bits(Seat::Alone, 4).contains(&(Left, LEFT)));
        assert_eq!(bindings.keys(Seat::First, 1), [W, A, S, D, F]);
    }

    #[test]
    fn a_mistake_in_the_file_is_named_with_its_line() {
        for (line, cause) in [
            ("alone = ['W', 'A', 'S', 'Dee']", "no key that can be chosen is called \"Dee\""),
            ("alone = ['W', 'A', 'S', 'w']", "W is taken"),
            ("alone = ['W']", "up, left, down and right"),
            ("player3 = []", "unknown field `player3`"),
        ] {
            let error = load(&format!("# mine\n{line}")).unwrap_err();
            assert!(error.contains("line 2") && error.contains(cause), "{error}");
        }
        assert!(load(&"#".repeat(100_000)).unwrap_err().contains("more than 65536 bytes"));
    }
}
