//! The menu: choosing characters, a mode, a room, an address, a replay or keys.

mod draw;
mod rebinding;

use std::path::PathBuf;

use hitstop::fighter::{Fighter, Kit};
use hitstop::{Setup, Simulation};
use macroquad::prelude::KeyCode;

use self::rebinding::Rebinding;
use crate::content;
use crate::failure::Failure;
use crate::flags::{Online, Options, Start};
use crate::input::{Bindings, Event, Seat};
use crate::recording::Replays;
use crate::view::PLAYERS;

const MOST_REPLAYS: usize = 8;
const LONGEST_TEXT: usize = 260;

pub(crate) struct Menu {
    page: Page,
    rows: Vec<Row>,
    cursor: usize,
    kit: Kit,
    /// Each player's place among the kit's characters.
    picks: [usize; 2],
    /// In the order of [`Field`].
    texts: [String; 5],
    /// A guest takes the other.
    host_player: u8,
    allows_spectators: bool,
    replays: Replays,
    rebinding: Option<Rebinding>,
    /// With its heading.
    problem: Option<(&'static str, Failure)>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Start(Start),
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Page {
    Main,
    MakeRoom,
    JoinRoom,
    ByAddress,
    Host,
    Join,
    Watch,
    Replays,
    Keys,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Row {
    Start(&'static str, Start),
    Open(&'static str, Page),
    Replay(PathBuf),
    Text(Field),
    Player,
    Spectators,
    Play(&'static str),
    Watch,
    Keys(Seat),
    UsualKeys,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    Bind,
    Remote,
    Host,
    Server,
    Code,
}

impl Page {
    fn parent(self) -> Self {
        if matches!(self, Self::Host | Self::Join | Self::Watch) {
            Self::ByAddress
        } else {
            Self::Main
        }
    }
}

impl Menu {
    pub(crate) fn new(options: &Options) -> Result<Self, Failure> {
        let (_, kit) = content::load(options.content.as_deref())?;
        if options.characters.len() > 2 {
            let given = options.characters.len();
            let cause = format!("--characters names {given}, but the game has 2 players");
            return Err(Failure::could_not_run(cause));
        }
        let setup = Setup::new(0).with_picks(options.characters.iter().map(|name| name.trim()));
        let game = Fighter::new(&kit, &setup).map_err(Failure::could_not_run)?;
        let picks = PLAYERS.map(|player| {
            let name = game.body(player).character().name();
            kit.characters().iter().position(|it| it.name() == name).unwrap_or(0)
        });
        let mut menu = Self {
            page: Page::Main,
            rows: Vec::new(),
            cursor: 0,
            kit,
            picks,
            texts: ["0.0.0.0:7001", "", "", options.server.as_deref().unwrap_or_default(), ""]
                .map(String::from),
            host_player: 1,
            allows_spectators: false,
            replays: Replays::new(&options.out),
            rebinding: None,
            problem: None,
        };
        menu.turn_to(Page::Main);
        Ok(menu)
    }

    pub(crate) fn handle(&mut self, event: Event, bindings: &mut Bindings) -> Option<Choice> {
        match event {
            Event::Press(_) if self.problem.is_some() => self.problem = None,
            Event::Press(key) if self.rebinding.is_some() => self.rebind(key, bindings),
            _ if self.rebinding.is_some() => {}
            Event::Press(KeyCode::Enter | KeyCode::KpEnter) => return self.choose(bindings),
            Event::Press(KeyCode::Escape) if self.page != Page::Main => {
                self.turn_to(self.page.parent())
            }
            Event::Press(KeyCode::Escape) => self.cursor = self.rows.len() - 1,
            Event::Press(key) | Event::Repeat(key) => self.press(key),
            Event::Typed(character) if character.is_ascii_graphic() => {
                let text = self.text().filter(|text| text.len() < LONGEST_TEXT);
                text.into_iter().for_each(|text| text.push(character));
            }
            _ => {}
        }
        None
    }

    /// The characters to start with. Online, this machine picks only the one on the left.
    pub(crate) fn picks_for(&self, start: &Start) -> Vec<String> {
        let count = if matches!(start, Start::Online(_)) { 1 } else { 2 };
        self.picks[..count].iter().map(|&pick| self.kit.characters()[pick].name().into()).collect()
    }

    pub(crate) fn server(&self) -> &str {
        &self.texts[Field::Server as usize]
    }

    pub(crate) fn is_typing(&self) -> bool {
        matches!(self.rows[self.cursor], Row::Text(_))
    }

    /// Shows why a mode did not start, until the next key.
    pub(crate) fn explain(&mut self, failure: Failure) {
        self.problem = Some(("That did not start", failure));
    }

    fn rebind(&mut self, key: KeyCode, bindings: &mut Bindings) {
        let Some(mut rebinding) = self.rebinding.take().filter(|_| key != KeyCode::Escape) else {
            return;
        };
        match rebinding.press(key) {
            Some(layout) => {
                bindings.choose(rebinding.seat, Some(layout));
                self.save(bindings);
            }
            None => self.rebinding = Some(rebinding),
        }
    }

    fn save(&mut self, bindings: &Bindings) {
        let heading = "These keys last only until the window closes";
        self.problem = bindings.save().err().map(|failure| (heading, failure));
    }

    fn press(&mut self, key: KeyCode) {
        use KeyCode::{A, Backspace, D, Down, Left, Right, S, Tab, Up, W};
        let (count, is_typing) = (self.rows.len(), self.is_typing());
        match (key, &self.rows[self.cursor]) {
            (Backspace, _) => _ = self.text().map(String::pop),
            (W | A | S | D | Left | Right, _) if is_typing => {}
            (Up | W, _) => self.cursor = (self.cursor + count - 1) % count,
            (Down | S | Tab, _) => self.cursor = (self.cursor + 1) % count,
            (A | D | Left | Right, Row::Player) => self.host_player = 3 - self.host_player,
            (A | D | Left | Right, Row::Spectators) => self.allows_spectators ^= true,
            (A | D | Left | Right, _) => {
                let (pick, count) = (
                    &mut self.picks[usize::from(matches!(key, Left | Right))],
                    self.kit.characters().len(),
                );
                *pick = (*pick + if matches!(key, A | Left) { count - 1 } else { 1 }) % count;
            }
            _ => {}
        }
    }

    fn choose(&mut self, bindings: &mut Bindings) -> Option<Choice> {
        let [bind, remote, host, _, code] = self.texts.clone();
        let on = |page, text| (self.page == page).then_some(text);
        let start = match self.rows[self.cursor].clone() {
            Row::Quit => return Some(Choice::Quit),
            Row::Start(_, start) => start,
            Row::Replay(file) => Start::Replay { file, frame: None },
            Row::Watch => Start::Watch { host: on(Page::Watch, host), room: Some(code) },
            Row::Play(_) => Start::Online(Online {
                room: on(Page::JoinRoom, code),
                only_joins: true,
                bind: on(Page::Host, bind),
                remote: on(Page::Join, remote),
                player: (self.page == Page::Host).then_some(self.host_player),
                delay: Online::DELAY_TICKS,
                window: Online::WINDOW_TICKS,
                spectators: self.allows_spectators,
            }),
            Row::Open(_, page) => {
                self.turn_to(page);
                return None;
            }
            Row::Keys(seat) => {
                self.rebinding = Some(Rebinding::new(seat, self.kit.buttons()));
                return None;
            }
            Row::UsualKeys => {
                Seat::ALL.into_iter().for_each(|seat| bindings.choose(seat, None));
                self.save(bindings);
                return None;
            }
            Row::Text(_) | Row::Player | Row::Spectators => {
                self.cursor += 1;
                return None;
            }
        };
        Some(Choice::Start(start))
    }

    fn turn_to(&mut self, page: Page) {
        let mut rows = match page {
            Page::Main => vec![
                Row::Start("Fight a bot", Start::Bot),
                Row::Start("Two players", Start::Local),
                Row::Start("Training", Start::Training),
                Row::Open("Make a room", Page::MakeRoom),
                Row::Open("Join with a code", Page::JoinRoom),
                Row::Open("Play by address", Page::ByAddress),
                Row::Open("Replays", Page::Replays),
                Row::Open("Keys", Page::Keys),
            ],
            Page::MakeRoom => vec![Row::Text(Field::Server), Row::Play("Make the room")],
            Page::JoinRoom => {
                vec![
                    Row::Text(Field::Server),
                    Row::Text(Field::Code),
                    Row::Play("Join"),
                    Row::Watch,
                ]
            }
            Page::ByAddress => vec![
                Row::Open("Host", Page::Host),
                Row::Open("Join", Page::Join),
                Row::Open("Watch", Page::Watch),
            ],
            Page::Host => {
                vec![Row::Text(Field::Bind), Row::Player, Row::Spectators, Row::Play("Host")]
            }
            Page::Join => vec![Row::Text(Field::Remote), Row::Spectators, Row::Play("Join")],
            Page::Watch => vec![Row::Text(Field::Host), Row::Watch],
            Page::Keys => Seat::ALL.map(Row::Keys).into_iter().chain([Row::UsualKeys]).collect(),
            Page::Replays => {
                self.replays.list().into_iter().take(MOST_REPLAYS).map(Row::Replay).collect()
            }
        };
        rows.push(if page == Page::Main { Row::Quit } else { Row::Open("Back", page.parent()) });
        let knows_server = rows[0] == Row::Text(Field::Server) && !self.server().is_empty();
        (self.page, self.rows, self.cursor) = (page, rows, usize::from(knows_server));
    }

    /// The text that typing goes to.
    fn text(&mut self) -> Option<&mut String> {
        let Row::Text(field) = self.rows[self.cursor] else { return None };
        Some(&mut self.texts[field as usize])
    }
}
