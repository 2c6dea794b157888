//! The times, and the ratios that the targets are set in.

use serde::Serialize;

use super::workload::{LARGE, SIZES};
use crate::common::Target::{self, AtLeast, AtMost};

/// How many times faster than a peer a variant should be, at each size.
const SPEED_TARGETS: [(&str, &str, [f64; 3]); 4] = [
    ("session", "bevy_ggrs", [4.0, 3.0, 3.0]),
    ("session_moving", "bevy_ggrs", [4.0, 2.0, 2.0]),
    ("hitstop", "bevy_ggrs", [8.0, 4.0, 3.0]),
    ("hitstop", "plain_ggrs", [1.0, 2.5, 2.5]),
];
/// At the largest of the sizes.
const CHURN_TARGET: Target = AtMost(1.1);
const UNUSED_TARGET: Target = AtMost(1.1);
const SCALING_TARGET: Target = AtMost(2.0);

#[derive(Serialize)]
pub(super) struct Figure {
    pub(super) variant: String,
    pub(super) actors: u32,
    pub(super) us_per_frame: f64,
}

pub(super) fn print(figures: &[Figure], json: bool) {
    if json {
        for figure in figures {
            println!("{}", serde_json::to_string(figure).expect("a figure is plain data"));
        }
        return;
    }
    let table = Table(figures);
    println!("Every variant reproduced the check sums.");
    table.times();
    for ours in ["session", "session_moving", "hitstop", "hitstop_all_change"] {
        table.speed_ratios(ours);
    }
    table.churn_ratios();
    table.unused_ratios();
    if let Some((large, usual)) = table.time("hitstop", LARGE).zip(table.time("hitstop", 1024)) {
        let ratio = large / f64::from(LARGE) / (usual / 1024.0);
        println!("\ncost of an actor among {LARGE} / among 1024: {}", SCALING_TARGET.judge(ratio));
    }
}

struct Table<'a>(&'a [Figure]);

impl Table<'_> {
    fn times(&self) {
        let sizes = [&SIZES[..], &[LARGE]].concat();
        heading("µs a frame, by actors", &sizes);
        for variant in self.variants() {
            let times = sizes.iter().map(|&actors| self.time(variant, actors));
            row(variant, times.map(|time| time.map(|time| format!("{time:.2}"))));
        }
    }

    /// No peer has positions, so a moving session is held to a peer that stands still.
    fn speed_ratios(&self, ours: &str) {
        heading(&format!("{ours}'s speed over"), &SIZES);
        let is_peer = |variant: &&str| {
            variant.contains("_ggrs")
                && variant.ends_with("_all_change") == ours.ends_with("_all_change")
        };
        for peer in self.variants().filter(is_peer) {
            let targets = SPEED_TARGETS.iter().find(|it| (it.0, it.1) == (ours, peer));
            let show = |size: usize, ratio: f64| match targets {
                Some((.., least)) => AtLeast(least[size]).judge(ratio),
                None => format!("{ratio:.2}"),
            };
            self.ratios(peer, ours, show);
        }
    }

    fn churn_ratios(&self) {
        heading("time over session's", &SIZES);
        self.ratios("session_churning", "session", |size, ratio| match size + 1 == SIZES.len() {
            true => CHURN_TARGET.judge(ratio),
            false => format!("{ratio:.2}"),
        });
    }

    fn unused_ratios(&self) {
        heading("time over hitstop's", &SIZES);
        for variant in self.variants().filter(|variant| variant.starts_with("hitstop_10x")) {
            self.ratios(variant, "hitstop", |_, ratio| UNUSED_TARGET.judge(ratio));
        }
    }

    fn ratios(&self, variant: &str, over: &str, show: impl Fn(usize, f64) -> String) {
        let cells = SIZES.iter().enumerate().map(|(size, &actors)| {
            Some(show(size, self.time(variant, actors)? / self.time(over, actors)?))
        });
        row(variant, cells);
    }

    /// Each variant once, in the order that they ran.
    fn variants(&self) -> impl Iterator<Item = &str> {
        let names = || self.0.iter().map(|figure| figure.variant.as_str());
        let is_first = move |index, name| names().position(|other| other == name) == Some(index);
        names()
            .enumerate()
            .filter(move |&(index, name)| is_first(index, name))
            .map(|(_, name)| name)
    }

    fn time(&self, variant: &str, actors: u32) -> Option<f64> {
        let found = self.0.iter().find(|it| it.variant == variant && it.actors == actors);
        found.map(|figure| figure.us_per_frame)
    }
}

fn heading(title: &str, sizes: &[u32]) {
    println!();
    row(title, sizes.iter().map(|actors| Some(actors.to_string())));
}

fn row(name: &str, cells: impl Iterator<Item = Option<String>>) {
    let cells: String = cells.map(|cell| format!(" {:>19}", cell.unwrap_or_default())).collect();
    println!("{name:<32}{}", cells.trim_end());
}
