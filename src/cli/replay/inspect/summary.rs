//! A replay's header, size and verdict.

use serde::Serialize;

use crate::Player;
use crate::cli::replay::open::Opened;
use crate::cli::replay::report::{ReportJson, clock, count, signer_text, verdict_text};
use crate::cli::{Console, Status, escape};
use crate::replay::Report;

#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    report: ReportJson<'a>,
    game_version: u32,
    behaviour: u32,
    tick_rate: u32,
    recorded_frames: u32,
    stored_states: usize,
    content: Vec<&'a str>,
    bytes: usize,
}

pub(super) fn print(opened: &Opened, report: &Report, console: &Console) -> Status {
    let (replay, header) = (&opened.replay, opened.replay.header());
    let summary = Summary {
        report: ReportJson::new(&opened.path, report),
        game_version: header.game_version,
        behaviour: header.behaviour.number(),
        tick_rate: header.tick_rate,
        recorded_frames: replay.frames(),
        stored_states: replay.stored_positions().len(),
        content: replay.content().files().map(|(name, _)| name).collect(),
        bytes: opened.bytes.len(),
    };
    let rows = rows(opened, report, &summary).into_iter();
    let table: String =
        rows.map(|(name, value)| format!("{name:<9} {}\n", escape(value))).collect();
    console.result(&summary, format_args!("{table}{:<9} {}", "verdict", verdict_text(report)));
    Status::finding_if(!report.is_valid())
}

fn rows(opened: &Opened, report: &Report, summary: &Summary<'_>) -> Vec<(String, String)> {
    let (header, frames) = (opened.replay.header(), summary.recorded_frames);
    let (game, setup, rate) = (&header.game, &header.setup, header.tick_rate);
    let mut rows = Vec::new();
    let mut row = |name: &str, value: String| rows.push((name.to_owned(), value));
    let states = count(summary.stored_states as u64, "stored state");
    row("file", format!("{}, {} bytes, {states}", opened.path.display(), summary.bytes));
    row("game", format!("{game} version {}, behaviour {}", header.game_version, header.behaviour));
    row("rules id", header.rules_id.to_string());
    if !summary.content.is_empty() {
        row("content", summary.content.join(", "));
    }
    row("seed", format!("{}{}", setup.seed, if setup.endless { ", endless" } else { "" }));
    for (name, value) in &setup.options {
        row("option", format!("{name} = {value}"));
    }
    for (name, value) in &setup.labels {
        row("label", format!("{name} = {value}"));
    }
    for (player, name) in Player::all(Player::MAX_COUNT).zip(&header.players) {
        let pick = setup.pick(player).map(|pick| format!(" as {pick}"));
        row(&player.to_string(), format!("{name}{}", pick.unwrap_or_default()));
    }
    if let Some(id) = report.match_id {
        row("match id", id.to_string());
    }
    for (player, signer) in Player::all(Player::MAX_COUNT).zip(&report.signers) {
        row("signer", format!("{player}, {}", signer_text(signer)));
    }
    if report.was_changed() {
        row("warning", "a signature or the seal does not fit, so the file was changed".into());
    }
    let length = count(frames.into(), "frame");
    row("length", format!("{length}, {} at {rate} a second", clock(frames, rate)));
    for note in opened.replay.notes() {
        row("note", note.to_string());
    }
    row("ended", opened.replay.ending().map_or("no end record".into(), |it| it.to_string()));
    rows
}
