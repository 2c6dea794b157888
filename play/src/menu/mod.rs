//! The menu: choosing characters, a mode, an address or a replay.

mod draw;

use std::path::PathBuf;

use hitstop::fighter::{Fighter, Kit};
use hitstop::{Setup, Simulation};
use macroquad::prelude::KeyCode;

use crate::content;
use crate::failure::Failure;
use crate::flags::{Online, Options, Start};
use crate::input::Event;
use crate::recording::Replays;
use crate::view::PLAYERS;

const MOST_REPLAYS: usize = 8;
const LONGEST_ADDRESS: usize = 260;

pub(crate) struct Menu {
    page: Page,
    rows: Vec<Row>,
    cursor: usize,
    kit: Kit,
    /// Each player's place among the kit's characters.
    picks: [usize; 2],
    /// In the order of [`Field`].
    addresses: [String; 3],
    /// A guest takes the other.
    host_player: u8,
    allows_spectators: bool,
    replays: Replays,
    problem: Option<Failure>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Start(Start),
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Page {
    Main,
    Host,
    Join,
    Watch,
    Replays,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Row {
    Start(&'static str, Start),
    Open(&'static str, Page),
    Replay(PathBuf),
    Address(Field),
    Player,
    Spectators,
    Connect,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    Bind,
    Remote,
    Host,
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
            addresses: ["0.0.0.0:7001".into(), String::new(), String::new()],
            host_player: 1,
            allows_spectators: false,
            replays: Replays::new(&options.out),
            problem: None,
        };
        menu.turn_to(Page::Main);
        Ok(menu)
    }

    pub(crate) fn handle(&mut self, event: Event) -> Option<Choice> {
        match event {
            Event::Press(_) if self.problem.is_some() => self.problem = None,
            Event::Press(KeyCode::Enter | KeyCode::KpEnter) => return self.choose(),
            Event::Press(KeyCode::Escape) if self.page != Page::Main => self.turn_to(Page::Main),
            Event::Press(KeyCode::Escape) => self.cursor = self.rows.len() - 1,
            Event::Press(key) | Event::Repeat(key) => self.press(key),
            Event::Typed(character) if character.is_ascii_graphic() => {
                let address = self.address().filter(|address| address.len() < LONGEST_ADDRESS);
                address.into_iter().for_each(|address| address.push(character));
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

    /// Shows why a mode did not start, until the next key.
    pub(crate) fn explain(&mut self, failure: Failure) {
        self.problem = Some(failure);
    }

    fn press(&mut self, key: KeyCode) {
        use KeyCode::{A, Backspace, D, Down, Left, Right, S, Tab, Up, W};
        let (count, is_typing) = (self.rows.len(), self.address().is_some());
        match (key, &self.rows[self.cursor]) {
            (Backspace, _) => _ = self.address().map(String::pop),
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

    fn choose(&mut self) -> Option<Choice> {
        let [bind, remote, host] = self.addresses.clone();
        let is_host = self.page == Page::Host;
        let start = match self.rows[self.cursor].clone() {
            Row::Quit => return Some(Choice::Quit),
            Row::Start(_, start) => start,
            Row::Replay(file) => Start::Replay { file, frame: None },
            Row::Connect if self.page == Page::Watch => Start::Watch { host },
            Row::Connect => Start::Online(Online {
                bind: is_host.then_some(bind),
                remote: (!is_host).then_some(remote),
                player: is_host.then_some(self.host_player),
                delay: Online::DELAY_TICKS,
                window: Online::WINDOW_TICKS,
                spectators: self.allows_spectators,
            }),
            Row::Open(_, page) => {
                self.turn_to(page);
                return None;
            }
            Row::Address(_) | Row::Player | Row::Spectators => {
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
                Row::Open("Host online", Page::Host),
                Row::Open("Join online", Page::Join),
                Row::Open("Watch", Page::Watch),
                Row::Open("Replays", Page::Replays),
            ],
            Page::Host => {
                vec![Row::Address(Field::Bind), Row::Player, Row::Spectators, Row::Connect]
            }
            Page::Join => vec![Row::Address(Field::Remote), Row::Spectators, Row::Connect],
            Page::Watch => vec![Row::Address(Field::Host), Row::Connect],
            Page::Replays => {
                self.replays.list().into_iter().take(MOST_REPLAYS).map(Row::Replay).collect()
            }
        };
        rows.push(if page == Page::Main { Row::Quit } else { Row::Open("Back", Page::Main) });
        (self.page, self.rows, self.cursor) = (page, rows, 0);
    }

    /// The text that typing goes to.
    fn address(&mut self) -> Option<&mut String> {
        let Row::Address(field) = self.rows[self.cursor] else { return None };
        Some(&mut self.addresses[field as usize])
    }
}
