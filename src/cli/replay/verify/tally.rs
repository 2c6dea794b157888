//! Each file's line, and the summary.

use std::collections::BTreeMap;
use std::path::Path;

use crate::cli::replay::report::{ReportJson, count, verdict_text};
use crate::cli::{Console, Status, escape};
use crate::replay::{Ending, Report, Verdict};

#[derive(Default)]
pub(super) struct Tally {
    require_result: bool,
    verdicts: BTreeMap<Verdict, u64>,
    unrankable: u64,
    frames: u64,
}

impl Tally {
    pub(super) fn new(require_result: bool) -> Self {
        Self { require_result, ..Self::default() }
    }

    pub(super) fn add(&mut self, console: &Console, path: &Path, mut report: Report) {
        *self.verdicts.entry(report.verdict).or_default() += 1;
        self.frames += u64::from(report.frames);
        let mut text = format!("{}: {}", escape(path.display()), verdict_text(&report));
        if self.require_result && report.is_valid() && report.rankable_result().is_none() {
            self.unrankable += 1;
            let cause = match report.ending {
                Some(ending) if ending != Ending::Result => ending.to_string(),
                _ => "it starts from a declared state".into(),
            };
            let message = report.message.insert(format!("it has no result to rank: {cause}"));
            text += &format!("\n  {message}");
        }
        console.result(&ReportJson::new(path, &report), text);
    }

    pub(super) fn finish(self, console: &Console, unread: u64) -> Status {
        let files = self.verdicts.values().sum::<u64>() + unread;
        if files > 1 {
            let verdicts = self.verdicts.iter().map(|(verdict, &files)| (files, verdict.name()));
            let others = [(unread, "unreadable"), (self.unrankable, "with no result to rank")];
            let (frames, parts) = (count(self.frames, "frame"), list(verdicts.chain(others)));
            console.text(format_args!("{files} replays, {frames}: {parts}"));
        }
        let all_valid = self.verdicts.keys().all(|&verdict| verdict == Verdict::Valid);
        status(!all_valid || self.unrankable > 0, unread)
    }
}

/// Such as `3 valid, 1 corrupt`, without the counts of 0.
pub(super) fn list<'a>(counts: impl IntoIterator<Item = (u64, &'a str)>) -> String {
    let counts = counts.into_iter().filter(|&(number, _)| number > 0);
    counts.map(|(number, what)| format!("{number} {what}")).collect::<Vec<_>>().join(", ")
}

/// A file that cannot be read outweighs a finding.
pub(super) fn status(found: bool, unread: u64) -> Status {
    if unread == 0 { Status::finding_if(found) } else { Status::CouldNotRun }
}
