//! The times, and the ratios that the targets are set in.

use serde::Serialize;

use super::workload::{LARGE, SIZES};
use crate::common::Target::{self, AtLeast, AtMost};

/// How many times faster than a peer Hitstop should be, at each size.
const SPEED_TARGETS: [(&str, [f64; 3]); 2] =
    [("bevy_ggrs", [8.0, 4.0, 3.0]), ("plain_ggrs", [1.0, 2.5, 2.5])];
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
    table.speed_ratios();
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

    fn speed_ratios(&self) {
        heading("times faster than", &SIZES);
        for peer in self.variants().filter(|variant| !variant.starts_with("hitstop")) {
            let ours = if peer.ends_with("_all_change") { "hitstop_all_change" } else { "hitstop" };
            let targets = SPEED_TARGETS.iter().find(|(name, _)| *name == peer);
            let show = |size: usize, ratio: f64| match targets {
                Some((_, least)) => AtLeast(least[size]).judge(ratio),
                None => format!("{ratio:.2}"),
            };
            self.ratios(peer, ours, show);
        }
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
    let cells: String = cells.map(|cell| format!(" {:>16}", cell.unwrap_or_default())).collect();
    println!("{name:<27}{}", cells.trim_end());
}
