//! The combo search and the tournament, on small contents whose answers are known.

mod balance;
mod exhaustive;
mod infinites;

use hitstop_core::{Content, Simulation};
use hitstop_fighter::{Fighter, Kit};

fn content(text: &str) -> Content {
    Content::new().with_file("game.toml", text)
}

fn kit(text: &str) -> Kit {
    Fighter::load(&content(text)).unwrap_or_else(|error| panic!("{error}"))
}

/// How many times the usual amount of work to do.
fn soak() -> u64 {
    std::env::var("HITSTOP_SOAK").map_or(1, |factor| factor.parse().expect("a whole number"))
}

/// A move of `hero` that hits on its third tick. `keys` are separated by `;`, and replace those
/// that it would otherwise have.
fn attack(name: &str, keys: &str) -> String {
    let usual = "input = '5A'; startup = 3; recovery = 4; damage = 50; hitstun = 7; hitstop = 1; \
                 pushback = 0; hitbox = { x = 20, y = 0, width = 15, height = 300 }";
    let key = |line: &str| line.split('=').next().unwrap().trim().to_owned();
    let mut lines: Vec<_> = keys.split(';').chain(usual.split(';')).map(str::trim).collect();
    lines.sort_by_key(|line| key(line));
    lines.dedup_by_key(|line| key(line));
    lines.retain(|line| !line.ends_with("= none"));
    format!("[character.hero.move.{name}]\n{}\n", lines.join("\n"))
}

/// A game whose one character is `hero`. Keys are separated by `;`.
fn game(settings: &str, character: &str, rest: &[&str]) -> String {
    let [settings, character] = [settings, character].map(|keys| keys.replace("; ", "\n"));
    format!(
        "[fighter]\nbuttons = ['A', 'B', 'C']\nknockdown = 2\n{settings}\n\
         [character.hero]\n{character}\n{}",
        rest.join("\n")
    )
}
