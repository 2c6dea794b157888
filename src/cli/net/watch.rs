//! `watch`.

use clap::Args;

use super::live::{Live, LiveArgs};
use crate::Simulation;
use crate::cli::replay::{ReportJson, verdict_text};
use crate::cli::{Console, Failure, Games, Job, OutputFile, Status, escape};
use crate::replay::Header;
use crate::rollback::{Session, SessionEnd, UdpTransport};

#[derive(Args)]
pub(in crate::cli) struct Arguments {
    /// The address of a peer that was started with --spectators
    #[arg(value_name = "ADDR")]
    host: String,
    #[command(flatten)]
    live: LiveArgs,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        // Only the stream's header tells which game it is.
        let watch = |may_switch| Watch { arguments: &self, console, may_switch };
        let mut watched = S::for_name("", watch(true))?;
        loop {
            match watched {
                Watched::ToTheEnd(status) => return Ok(status),
                Watched::OtherGame(name) => watched = S::for_name(&name, watch(false))?,
            }
        }
    }
}

struct Watch<'a> {
    arguments: &'a Arguments,
    console: &'a Console,
    may_switch: bool,
}

enum Watched {
    ToTheEnd(Status),
    OtherGame(String),
}

impl Job for Watch<'_> {
    type Output = Result<Watched, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let Arguments { host, live: flags } = self.arguments;
        let (socket, host) = UdpTransport::bind_towards(host).map_err(|error| {
            Failure::could_not_run(format_args!("cannot reach {}: {error}", escape(host)))
        })?;
        let file = OutputFile::create(&flags.out)?;
        let mut live = Live::new(Session::<G>::watch(&flags.settings(), socket, host));
        live.connect(host, self.console);
        if live.session.game().is_some() {
            live.play(file, self.console)?;
        } else if let Ok(Some(header)) = Header::parse(live.session.replay())
            && self.may_switch
            && header.game != G::NAME
        {
            return Ok(Watched::OtherGame(header.game));
        }
        match live.session.end().expect("the session is over") {
            SessionEnd::Watched(report) => {
                let text = format!("{}: {}", escape(flags.out.display()), verdict_text(report));
                self.console.result(&ReportJson::new(&flags.out, report), text);
                Ok(Watched::ToTheEnd(Status::finding_if(!report.is_valid())))
            }
            end => Err(Failure::finding(escape(end))),
        }
    }
}
