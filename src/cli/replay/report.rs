//! A verifier's report, as text and as JSON.

use std::path::Path;

use serde::Serialize;

use crate::Difference;
use crate::cli::escape;
use crate::replay::{Divergence, Ending, Report, Signer, Verdict};

/// More would bury the first, which is usually the cause. JSON has them all.
const FIELDS_SHOWN: usize = 20;

/// A report, and the file that it is of.
#[derive(Serialize)]
pub(in crate::cli) struct ReportJson<'a> {
    file: String,
    #[serde(flatten)]
    report: &'a Report,
}

impl<'a> ReportJson<'a> {
    pub(in crate::cli) fn new(file: &Path, report: &'a Report) -> Self {
        Self { file: file.display().to_string(), report }
    }
}

#[derive(Serialize)]
pub(super) struct FieldsJson<'a> {
    /// Null for the start state, or if there are no fields.
    fields_frame: Option<u32>,
    fields: &'a [Difference],
}

impl<'a> FieldsJson<'a> {
    pub(super) fn new(found: &'a Divergence) -> Self {
        let fields_frame = found.fields_position.and_then(|position| position.checked_sub(1));
        Self { fields_frame, fields: &found.fields }
    }
}

/// The verdict and what it rests on: one line, and then the fields of a divergence.
pub(in crate::cli) fn verdict_text(report: &Report) -> String {
    let mut parts = Vec::new();
    if matches!(report.verdict, Verdict::Valid | Verdict::Incomplete) {
        parts.push(count(report.frames.into(), "frame"));
        if report.header.as_ref().is_some_and(|header| header.declared_start) {
            parts.push("from a declared start state".into());
        }
        parts.extend(report.result.as_ref().map(ToString::to_string));
        parts.extend(report.ending.filter(|&it| it != Ending::Result).map(|it| it.to_string()));
        parts.extend(report.final_hash.map(|hash| format!("final hash {hash:.16}")));
    }
    parts.extend(report.message.as_deref().map(|text| first_line(text).to_owned()));
    let line = format!("{}: {}", report.verdict, escape(parts.join(", ")));
    match report.divergence.as_ref().filter(|_| report.verdict == Verdict::Diverged) {
        Some(found) => line + &fields_text(found, "here is this machine, there is the file"),
        None => line,
    }
}

/// Indented lines, each after a line end.
pub(super) fn fields_text(found: &Divergence, sides: &str) -> String {
    let place = match found.fields_position {
        None => return "\n  no later state is known, so the fields cannot be named".into(),
        Some(0) => "the start".into(),
        Some(position) => format!("frame {}", position - 1),
    };
    if found.fields.is_empty() {
        return format!("\n  no differing field was found at {place}");
    }
    let mut text = format!("\n  fields at {place} ({sides}):");
    for field in found.fields.iter().take(FIELDS_SHOWN) {
        text += &format!("\n    {}", escape(field));
    }
    if found.fields.len() > FIELDS_SHOWN {
        text +=
            &format!("\n    and {} more, which --json lists", found.fields.len() - FIELDS_SHOWN);
    }
    text
}

/// A key, and how much it signed.
pub(super) fn signer_text(signer: &Signer) -> String {
    format!("key {}, signed {}", signer.key, count(signer.frames.into(), "frame"))
}

/// Such as `1 frame` or `2 frames`.
pub(in crate::cli) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Frames as `m:ss.cc`.
pub(in crate::cli) fn clock(frames: u32, tick_rate: u32) -> String {
    let hundredths = u64::from(frames) * 100 / u64::from(tick_rate);
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

/// Errors in a replay's content span lines, and the first says what is wrong.
pub(super) fn first_line(message: &str) -> &str {
    message.lines().next().unwrap_or_default()
}
