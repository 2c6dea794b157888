//! How a player's session went, as text and as JSON.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::replay::count;
use crate::cli::{Failure, OutputFile, escape};
use crate::replay::{Ending, Note, Replay};
use crate::rollback::{Desync, Session, SessionEnd, Stats};
use crate::{Digest, Outcome, Player, Simulation, SimulationExt};

/// More would bury the first, which is usually the cause. The report's file has them all.
const DESYNC_LINES_SHOWN: usize = 21;

#[derive(Serialize)]
pub(super) struct Summary {
    pub(super) file: String,
    /// In the words of `verify`.
    ended: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    ended_by: Option<Player>,
    local_players: Vec<Player>,
    notes: Vec<Note>,
    pub(super) frames: u32,
    pub(super) final_hash: Digest,
    pub(super) result: Option<Outcome>,
    verified_frames: u32,
    pub(super) rollbacks: u32,
    rolled_back_frames: u64,
    max_rollback_frames: u32,
    stalls: u32,
    ping_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    desync: Option<Desync>,
}

impl Summary {
    /// Of a session that is over. It fails with the reason if its match never began.
    pub(super) fn new<G: Simulation>(session: &Session<G>, file: &Path) -> Result<Self, Failure> {
        let end = session.end().expect("the session is over");
        let game = session.game().ok_or_else(|| Failure::finding(escape(end)))?;
        let replay = Replay::read(session.replay()).ok();
        let ending = replay.as_ref().and_then(Replay::ending).unwrap_or(Ending::Stopped);
        let stats @ Stats { rollbacks, rolled_back_frames, max_rollback_frames, stalls, .. } =
            session.stats();
        Ok(Self {
            file: file.display().to_string(),
            ended: ending.name(),
            ended_by: ending.player(),
            local_players: session.local_players().to_vec(),
            notes: replay.map(|replay| replay.notes().to_vec()).unwrap_or_default(),
            frames: stats.final_frames,
            final_hash: game.state_hash(),
            result: session.outcome(),
            verified_frames: stats.verified_frames,
            rollbacks,
            rolled_back_frames,
            max_rollback_frames,
            stalls,
            ping_ms: stats.ping.map(|ping| ping.as_millis() as u64),
            desync: if let SessionEnd::Desync(desync) = end { Some(*desync.clone()) } else { None },
        })
    }

    pub(super) fn result_text(&self) -> String {
        self.result.as_ref().map_or("stopped without a result".into(), escape)
    }

    /// Such as `12 rollbacks, 3.1 frames deep on average and 5 at most; 0 stalls; ping 160 ms`.
    pub(super) fn network_text(&self) -> String {
        let mut text = count(self.rollbacks.into(), "rollback");
        if let Some(tenths) = (10 * self.rolled_back_frames).checked_div(self.rollbacks.into()) {
            let (whole, tenth, most) = (tenths / 10, tenths % 10, self.max_rollback_frames);
            text += &format!(", {whole}.{tenth} frames deep on average and {most} at most");
        }
        let ping = self.ping_ms.map(|ping| format!("; ping {ping} ms")).unwrap_or_default();
        format!("{text}; {}{ping}", count(self.stalls.into(), "stall"))
    }
}

/// Fails with the reason unless the match finished. A desync's report is written beside `replay`.
pub(super) fn require_finished<G: Simulation>(
    session: &Session<G>,
    replay: &Path,
) -> Result<(), Failure> {
    match session.end() {
        Some(SessionEnd::Desync(desync)) => {
            let (path, report) = (report_path(replay), desync.to_string());
            let mut lines: Vec<_> = report.lines().map(escape).collect();
            let written = OutputFile::save(&path, (lines.join("\n") + "\n").as_bytes());
            lines.truncate(DESYNC_LINES_SHOWN);
            lines.push(match written {
                Ok(()) => format!("The whole report is in {}.", escape(path.display())),
                Err(_) => format!("The report cannot be written to {}.", escape(path.display())),
            });
            Err(Failure::finding(lines.join("\n")))
        }
        Some(SessionEnd::Finished) | None => Ok(()),
        Some(end) => Err(Failure::finding(escape(end))),
    }
}

fn report_path(replay: &Path) -> PathBuf {
    let is_usual = replay.extension().is_some_and(|extension| extension == "hsr");
    let mut path = if is_usual { replay.with_extension("") } else { replay.to_owned() };
    path.as_mut_os_string().push(".desync.txt");
    path
}
