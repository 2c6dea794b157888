//! `peer`.

use clap::{Args, value_parser};

use super::live::{Destination, Live, LiveArgs};
use super::summary::{Summary, require_finished};
use crate::cli::replay::{clock, count};
use crate::cli::{Console, Failure, Games, Job, MatchArgs, Status, escape};
use crate::rollback::{Address, Session, Settings, UdpTransport};
use crate::{Content, Player, Simulation};

#[derive(Args)]
#[command(mut_arg("characters", |it| it.help("This peer's own character, or every player's in order")))]
pub(in crate::cli) struct Arguments {
    /// The address to listen on, such as 0.0.0.0:7001
    #[arg(long, value_name = "ADDR")]
    bind: String,
    /// The other peer's address or host name, and port
    #[arg(long, value_name = "ADDR")]
    remote: String,
    /// This peer's players, such as 1 or 3,4. Of four, one number takes 1 and 3, or 2 and 4
    #[arg(long = "player", value_name = "N", required = true, value_delimiter = ',')]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(Player::MAX_COUNT)))]
    players: Vec<u8>,
    #[command(flatten)]
    live: LiveArgs,
    #[command(flatten)]
    start: MatchArgs,
    /// Ticks of input delay
    #[arg(long, value_name = "TICKS", default_value_t = 2)]
    delay: u32,
    /// The deepest rollback; 0 is lockstep
    #[arg(long, value_name = "TICKS", default_value_t = 8)]
    window: u32,
    /// Do not let spectators watch at this peer's address
    #[arg(long)]
    no_spectators: bool,
    /// A name for the replay; repeat it for each of this peer's players
    #[arg(long = "name", value_name = "NAME")]
    names: Vec<String>,
    /// Store every frame's state, for hunting a divergence
    #[arg(long)]
    every_state: bool,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let content = self.start.content::<S>()?;
        S::for_content(&content, Peer { arguments: self, content: &content, console })
    }

    fn locals(&self, players: u8) -> Vec<Player> {
        let mut slots: Vec<_> = self.players.iter().map(|number| number - 1).collect();
        if let (4, &[slot @ 0..4]) = (players, &slots[..]) {
            slots.push(slot ^ 2);
        }
        slots.into_iter().map(Player::from_index).collect()
    }

    /// The flags with this peer's own characters moved to their players' places.
    fn start_for(&self, locals: &[Player], players: u8) -> MatchArgs {
        let mut start = self.start.clone();
        if (1..=locals.len()).contains(&start.characters.len()) {
            start.characters = vec![String::new(); players.into()];
            for (player, pick) in locals.iter().zip(&self.start.characters) {
                start
                    .characters
                    .get_mut(player.index())
                    .into_iter()
                    .for_each(|it| it.clone_from(pick));
            }
        }
        start
    }

    fn settings(&self, locals: &[Player], tick_rate: u32) -> Result<Settings, Failure> {
        if self.names.len() > locals.len() {
            let (given, players) = (self.names.len(), count(locals.len() as u64, "player"));
            return Err(Failure::could_not_run(format!(
                "--name is given {given} times for {players}"
            )));
        }
        let named = locals.iter().zip(&self.names);
        Ok(named
            .fold(self.live.settings(), |settings, (&player, name)| {
                settings.with_name(player, name)
            })
            .with_delay_ticks(self.delay)
            .with_window_ticks(self.window)
            .with_spectators(!self.no_spectators)
            .with_every_state(self.every_state)
            .with_frame_limit(self.start.frame_limit(tick_rate)))
    }

    fn open(&self) -> Result<(UdpTransport, Address), Failure> {
        let fail = |verb: &str, address: &str, error| {
            Failure::could_not_run(format_args!("cannot {verb} {}: {error}", escape(address)))
        };
        let socket =
            UdpTransport::bind(&self.bind).map_err(|it| fail("listen on", &self.bind, it))?;
        let remote = socket.resolve(&self.remote).map_err(|it| fail("reach", &self.remote, it))?;
        Ok((socket, remote))
    }
}

struct Peer<'a> {
    arguments: Arguments,
    content: &'a Content,
    console: &'a Console,
}

impl Job for Peer<'_> {
    type Output = Result<Status, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let Self { arguments, content, console } = &self;
        let players = G::players(&G::load(content).map_err(Failure::finding)?);
        let locals = arguments.locals(players);
        let (rules, setup) = arguments.start_for(&locals, players).load::<G>(content)?;
        let settings = arguments.settings(&locals, G::tick_rate(&rules))?;
        let (socket, remote) = arguments.open()?;
        let mut session = Session::<G>::online(content, &setup, &settings, socket, remote, &locals)
            .map_err(Failure::could_not_run)?;
        locals.iter().for_each(|&player| session.set_bot(player, setup.seed));
        let out = &arguments.live.out;
        let mut destination = Destination::check(out, console)?;

        let mut live = Live::new(session);
        live.connect(remote, console);
        let written = match live.session.game() {
            Some(_) => live.play(&mut destination, console),
            None => Ok(()),
        };
        let summary = Summary::new(&live.session, out)?;
        self.print(&summary, G::tick_rate(&rules));
        let finished = require_finished(&live.session, out);
        live.see_spectators_off();
        written.and(finished).map(|()| Status::Well)
    }
}

impl Peer<'_> {
    fn print(&self, summary: &Summary, tick_rate: u32) {
        let Summary { file, frames, final_hash, .. } = summary;
        let (length, time) = (count((*frames).into(), "frame"), clock(*frames, tick_rate));
        let (file, result, network) = (escape(file), summary.result_text(), summary.network_text());
        let text =
            format!("{file}: {length} ({time}), {result}, final hash {final_hash:.16}\n{network}");
        self.console.result(summary, text);
    }
}
