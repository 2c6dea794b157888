//! `watch`.

use clap::Args;

use super::live::{Destination, Live, LiveArgs};
use super::room::Visit;
use crate::Simulation;
use crate::cli::replay::{ReportJson, verdict_text};
use crate::cli::{Console, Failure, Games, Job, Status, escape};
use crate::replay::Header;
use crate::rollback::{Address, Session, SessionEnd, Transport, UdpTransport};

#[derive(Args)]
#[command(mut_arg("server", |it| it.requires("room")), mut_arg("room", |it| it.help("The room's code")))]
pub(in crate::cli) struct Arguments {
    /// The address of any peer
    #[arg(value_name = "ADDR", required_unless_present = "server", conflicts_with_all = ["server", "room"])]
    host: Option<String>,
    #[command(flatten)]
    live: LiveArgs,
    /// Lift the limits that stop content which is made to be slow or large
    #[arg(long)]
    trusted: bool,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let mut destination = Destination::check(&self.live.out, console)?;
        let room = self.live.server.as_deref().zip(self.live.room.as_deref());
        let visit =
            room.map(|(server, code)| Visit::as_spectator(server, code, console)).transpose()?;
        // Only the stream's header tells which game it is.
        let mut game = None::<String>;
        loop {
            let (destination, may_switch) = (&mut destination, game.is_none());
            let watch =
                Watch { arguments: &self, visit: visit.clone(), console, destination, may_switch };
            match S::for_name(game.as_deref().unwrap_or_default(), watch)? {
                Watched::ToTheEnd(status) => return Ok(status),
                Watched::OtherGame(name) => game = Some(name),
            }
        }
    }

    /// The way to the machine that is watched, and its address.
    fn open(&self, visit: Option<&Visit>) -> Result<(Box<dyn Transport>, Address), Failure> {
        if let Some(visit) = visit {
            let host = visit.host().ok_or_else(|| Failure::finding("the room has no host"))?;
            return Ok((visit.transport(), host));
        }
        let host = self.host.as_deref().expect("an address or a room is required");
        let (socket, host) = UdpTransport::bind_towards(host).map_err(|error| {
            Failure::could_not_run(format_args!("cannot reach {}: {error}", escape(host)))
        })?;
        Ok((Box::new(socket), host))
    }
}

struct Watch<'a> {
    arguments: &'a Arguments,
    visit: Option<Visit>,
    console: &'a Console,
    destination: &'a mut Destination,
    may_switch: bool,
}

enum Watched {
    ToTheEnd(Status),
    OtherGame(String),
}

impl Job for Watch<'_> {
    type Output = Result<Watched, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let Arguments { live: flags, trusted, .. } = self.arguments;
        let (transport, host) = self.arguments.open(self.visit.as_ref())?;
        let settings = flags.settings().with_trusted_host(*trusted);
        let mut live = Live::new(Session::<G>::watch(&settings, transport, host), self.visit);
        live.connect(self.console, |_| Ok(format!("waiting for {host}")))?;
        let has_match = has_match(&live.session);
        let mut written = Ok(());
        if has_match {
            written = live.play(self.destination, self.console);
        } else if let Ok(Some(header)) = Header::parse(live.session.replay())
            && self.may_switch
            && header.game != G::NAME
        {
            return Ok(Watched::OtherGame(header.game));
        }
        let watched = match live.session.end().expect("the session is over") {
            SessionEnd::Watched(report) if has_match => {
                let text = format!("{}: {}", escape(flags.out.display()), verdict_text(report));
                self.console.result(&ReportJson::new(&flags.out, report), text);
                Ok(Watched::ToTheEnd(Status::finding_if(!report.is_valid())))
            }
            end => Err(Failure::finding(escape(end))),
        };
        written.and(watched)
    }
}

/// Whether there is anything worth a file. A stream that diverges at once leaves no game.
fn has_match<G: Simulation>(session: &Session<G>) -> bool {
    session.game().is_some()
        || matches!(session.end(), Some(SessionEnd::Watched(report)) if report.divergence.is_some())
}
