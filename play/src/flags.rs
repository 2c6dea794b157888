//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use hitstop::rollback::Settings;

/// Plays Hitstop's fighting game in a window. Without a command, it opens a menu.
#[derive(Debug, Parser)]
#[command(version, after_help = "Examples:\n  hitstop-play\n  hitstop-play bot")]
pub(crate) struct Flags {
    #[command(subcommand)]
    pub(crate) start: Option<Start>,
    #[command(flatten)]
    pub(crate) options: Options,
    #[command(flatten)]
    pub(crate) screen: Screen,
}

/// A mode to start.
#[derive(Clone, Debug, PartialEq, Eq, Subcommand)]
pub(crate) enum Start {
    /// Fight a bot
    #[command(after_help = "Example:\n  hitstop-play bot --seed 7")]
    Bot,
    /// Two players on this machine
    #[command(after_help = "Example:\n  hitstop-play local --fullscreen")]
    Local,
    /// Practise, with boxes, frame advantage, saved states, lag and reloading content
    #[command(after_help = "Example:\n  hitstop-play training --content my-game/")]
    Training,
    /// Play against another machine, in a room of a server or by its address
    #[command(after_help = "Examples, each pair in two terminals:\n  \
        hitstop-play online --server ws://127.0.0.1:7000\n  \
        hitstop-play online --server ws://127.0.0.1:7000 --room K7QF2M9XWD\n  \
        hitstop-play online --bind 127.0.0.1:7001\n  \
        hitstop-play online --remote 127.0.0.1:7001")]
    Online(Online),
    /// Watch a room, a `hitstop peer`, or a window that was given --spectators
    #[command(after_help = "Example:\n  hitstop-play watch 127.0.0.1:7001")]
    Watch {
        /// That machine's address or host name, and port
        #[arg(value_name = "ADDR", required_unless_present = "room", conflicts_with = "server")]
        host: Option<String>,
        /// The code of a room of --server
        #[arg(long, value_name = "CODE", conflicts_with = "host")]
        room: Option<String>,
    },
    /// Play a replay, forwards and backwards
    #[command(after_help = "Example:\n  hitstop-play replay replays/0001-bot.hsr --frame 600")]
    Replay {
        /// The replay
        file: PathBuf,
        /// Start paused on this frame
        #[arg(long, value_name = "N")]
        frame: Option<u32>,
    },
}

#[derive(Args, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Online {
    /// The code of a room of --server. The first to name it opens it [default: a new room]
    #[arg(long, value_name = "CODE", conflicts_with_all = ["bind", "remote"])]
    pub(crate) room: Option<String>,
    /// A code that was typed into the menu never opens a room, since it may be mistyped.
    #[arg(skip)]
    pub(crate) only_joins: bool,
    /// The address to listen on, such as 0.0.0.0:7001 [default: any free port, for a guest]
    #[arg(long, value_name = "ADDR", conflicts_with = "server")]
    pub(crate) bind: Option<String>,
    /// The other machine's address or host name, and port. Without it, this machine is the host
    #[arg(long, value_name = "ADDR", conflicts_with = "server")]
    pub(crate) remote: Option<String>,
    /// This machine's player: 1 or 2 [default: the one that is left, and 1 for a host]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=2))]
    pub(crate) player: Option<u8>,
    /// Ticks of input delay
    #[arg(long, value_name = "TICKS", default_value_t = Self::DELAY_TICKS)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Settings::MAX_DELAY_TICKS)))]
    pub(crate) delay: u32,
    /// The deepest rollback; 0 is lockstep
    #[arg(long, value_name = "TICKS", default_value_t = Self::WINDOW_TICKS)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Settings::MAX_WINDOW_TICKS)))]
    pub(crate) window: u32,
    /// Let spectators watch at this machine's address. In a room, they always can
    #[arg(long)]
    pub(crate) spectators: bool,
}

impl Online {
    pub(crate) const DELAY_TICKS: u32 = 2;
    pub(crate) const WINDOW_TICKS: u32 = 8;
}

/// What holds for every match of a run.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Matches")]
pub(crate) struct Options {
    /// A folder or a file of content, instead of the built-in game
    #[arg(long, global = true, value_name = "PATH")]
    pub(crate) content: Option<PathBuf>,
    /// Each player's character, in order; online, this machine's own
    #[arg(long, global = true, value_name = "A,B", value_delimiter = ',')]
    pub(crate) characters: Vec<String>,
    /// Seeds the bot and every random draw [default: a new one for each match]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The folder that every match is recorded in
    #[arg(short, long, global = true, value_name = "DIR", default_value = "replays")]
    pub(crate) out: PathBuf,
    /// Close the window when the match ends, and exit 1 unless it finished
    #[arg(long, global = true)]
    pub(crate) once: bool,
    /// Online and watching: ignore everyone who was not given the same secret
    #[arg(long, global = true, value_name = "TEXT")]
    pub(crate) secret: Option<String>,
    /// The hitstop-server that has the rooms, such as wss://play.example
    #[arg(long, global = true, value_name = "URL")]
    pub(crate) server: Option<String>,
    /// How long to wait for a first answer [default: 120, and 900 in a room]
    #[arg(long, global = true, value_name = "SECONDS")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub(crate) wait: Option<u32>,
    /// How long to wait for a machine that has gone quiet
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = 5)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub(crate) timeout: u32,
    /// Online: the key that this machine is known by, from `hitstop identity` [default: a new one]
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) identity: Option<PathBuf>,
    /// Online: pause this long for a machine that has gone quiet, and come back after a crash
    #[arg(long, global = true, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..))]
    pub(crate) rejoin: Option<u32>,
    /// Where the keys that you choose are kept [default: hitstop/keys.toml among your settings]
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) keys: Option<PathBuf>,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Window")]
pub(crate) struct Screen {
    /// The window's size
    #[arg(long, global = true, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub(crate) size: (u16, u16),
    /// Fill the screen
    #[arg(long, global = true)]
    pub(crate) fullscreen: bool,
    /// The most pictures a second. The game's speed does not depend on it
    #[arg(long, global = true, value_name = "N", default_value_t = 360)]
    #[arg(value_parser = value_parser!(u32).range(4..))]
    pub(crate) fps: u32,
}

fn size(text: &str) -> Result<(u16, u16), &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (180..=8192).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(w, h)| side(w).zip(side(h)));
    sides.ok_or("give a width and a height from 180 to 8192, such as 1280x720")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let root = Flags::command();
        for command in root.get_subcommands().chain([&root]) {
            let help = command.get_after_help().expect("an example").to_string();
            assert!(help.lines().count() > 1);
            for example in help.lines().skip(1) {
                Flags::try_parse_from(example.split_whitespace()).unwrap();
            }
        }
    }

    #[test]
    fn a_size_has_two_sensible_sides() {
        assert_eq!(size("640X360"), Ok((640, 360)));
        assert!(["640", "0x0", "640x", "99999x720"].iter().all(|text| size(text).is_err()));
    }
}
