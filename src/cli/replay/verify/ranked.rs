//! `verify --ranked`.

use clap::Args;

use super::batch::Batch;
use super::tally::{list, status};
use crate::cli::replay::open::Trust;
use crate::cli::replay::report::{count, signer_text, verdict_text};
use crate::cli::{Console, Failure, Status, escape};
use crate::replay::{Ladder, Ruling};
use crate::{Content, Player, Simulation};

#[derive(Args)]
pub(super) struct Ranking {
    /// Pass only decided matches that every machine signed, and print each match once
    #[arg(long, requires = "content")]
    pub(super) ranked: bool,
    /// With --ranked, allow a pick that the game does not call legal; may be repeated
    #[arg(long, value_name = "PICK", requires = "ranked")]
    allow_pick: Vec<String>,
    /// With --ranked, allow a setup to have this option, with any value or with one; may be repeated
    #[arg(long, value_name = "NAME[=VALUE]", requires = "ranked")]
    allow_option: Vec<String>,
}

impl Ranking {
    pub(super) fn run<G: Simulation>(
        &self,
        content: &Content,
        trust: Trust,
        batch: &Batch,
        console: &Console,
    ) -> Result<Status, Failure> {
        let ladder = self.ladder::<G>(content)?.with_trusted(trust.trusted);
        let mut uploads = Vec::new();
        let unread = batch.run(
            console,
            |path, file| ladder.judge(path.display().to_string(), file),
            |_, upload| uploads.push(upload),
        )?;
        let files = uploads.len() as u64 + unread;
        let (mut ranked, mut refused, mut flagged) = (0, 0, 0);
        for ruling in Ruling::all(uploads) {
            console.result(&ruling, text(&ruling));
            *(if ruling.result().is_some() { &mut ranked } else { &mut refused }) += 1;
            flagged += u64::from(ruling.disagreeing().next().is_some());
        }
        if files > 1 {
            let parts = list([
                (ranked, "ranked"),
                (refused, "not ranked"),
                (flagged, "with uploads that disagree"),
                (unread, "unreadable"),
            ]);
            let matches = if ranked + refused == 1 { "match" } else { "matches" };
            let files = count(files, "replay");
            console.text(format_args!("{files} of {} {matches}: {parts}", ranked + refused));
        }
        Ok(status(refused + flagged > 0, unread))
    }

    fn ladder<G: Simulation>(&self, content: &Content) -> Result<Ladder<G>, Failure> {
        let ladder = Ladder::new(content.clone()).map_err(Failure::finding)?;
        let ladder = self.allow_pick.iter().fold(ladder, |ladder, pick| ladder.with_pick(pick));
        Ok(self.allow_option.iter().fold(ladder, |ladder, option| match option.split_once('=') {
            Some((name, value)) => ladder.with_option(name, Some(value)),
            None => ladder.with_option(option, None),
        }))
    }
}

/// A line for the match, and indented lines for what that rests on.
fn text(ruling: &Ruling) -> String {
    let (best, mut lines) = (ruling.best(), Vec::new());
    let (file, report) = (escape(best.file()), best.report());
    lines.push(match ruling.result() {
        Some(result) => format!("{file}: ranked: {}", escape(result)),
        None => format!("{file}: not ranked"),
    });
    lines
        .extend(ruling.refusals().iter().map(|it| format!("{}: {}", it.reason.name(), escape(it))));
    lines.push(verdict_text(report));
    lines.extend(report.match_id.map(|id| format!("match {id}")));
    for (player, signer) in Player::all(Player::MAX_COUNT).zip(&report.signers) {
        lines.push(format!("{player}: {}", signer_text(signer)));
    }
    let labels = report.header.iter().flat_map(|header| &header.setup.labels);
    lines.extend(labels.map(|(name, value)| escape(format_args!("label {name} = {value}"))));
    let mut disagreeing = ruling.disagreeing().peekable();
    for upload in &ruling.uploads()[1..] {
        let disagrees = disagreeing.next_if(|&next| std::ptr::eq(next, upload)).is_some();
        let relation = if disagrees { "disagrees" } else { "agrees" };
        let why = upload.refusals().first().map(|refusal| format!(" ({refusal})"));
        lines.push(escape(format_args!("{} {relation}{}", upload.file(), why.unwrap_or_default())));
    }
    lines.join("\n  ")
}
