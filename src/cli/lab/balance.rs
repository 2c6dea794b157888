//! `balance`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;

use super::Threads;
use crate::cli::{Console, Failure, Games, OutputFile, Status, escape, kit, table};
use crate::lab::{Balance, MoveUse, Standing, Tournament};

#[derive(Args)]
pub(in crate::cli) struct BalanceArgs {
    /// A folder or a file of content, instead of the built-in game
    path: Option<PathBuf>,
    /// Only these characters
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    characters: Vec<String>,
    /// How many matches each pairing plays on each side
    #[arg(long, value_name = "N", default_value_t = Tournament::DEFAULT_MATCHES)]
    matches: NonZero<u32>,
    /// Seeds the bots and every random draw
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Also write one web page, with a heat map
    #[arg(short, long, value_name = "PAGE.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

impl BalanceArgs {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let (_, kit) = kit::load::<S>(self.path.as_deref(), "balance", "characters to compare")?;
        let page = self.output.as_deref().map(OutputFile::create).transpose()?;
        page.iter().for_each(|file| console.make_way_for(file));

        let mut tournament = Tournament::new(&kit).with_matches(self.matches).with_seed(self.seed);
        if !self.characters.is_empty() {
            tournament = tournament.with_characters(self.characters.iter().map(|name| name.trim()));
        }
        let bar = console.progress(0, "matches");
        let show = |_, total| {
            bar.set_length(total);
            bar.inc(1);
        };
        let balance = self.threads.run(|| tournament.run(show))?.map_err(Failure::could_not_run)?;
        drop(bar);

        console.result(&balance, report(&balance));
        page.map(|file| file.commit_with(balance.page().as_bytes())).transpose()?;
        Ok(Status::Well)
    }
}

fn report(balance: &Balance) -> String {
    let Balance { note, seed, matches, unfinished, characters, .. } = balance;
    let mut lines = vec![format!(
        "Win rates of the row against the column, with 95% confidence intervals, from {matches} \
         matches of seed {seed}.\nA draw counts half, and a mirror match shows player 1's rate.\n"
    )];
    let names = characters.iter().map(|standing| escape(&standing.character));
    let overall = (characters.len() > 1).then(|| "overall".to_owned());
    let mut rows = vec![[String::new()].into_iter().chain(names).chain(overall).collect()];
    rows.extend(characters.iter().map(|Standing { character, matchups, overall, .. }| {
        let records = matchups.iter().map(|matchup| &matchup.record).chain(overall);
        [escape(character)].into_iter().chain(records.map(ToString::to_string)).collect()
    }));
    lines.extend(table::lines(&rows, |column| column > 0));
    if *unfinished > 0 {
        lines.push(format!("\n{unfinished} had no result after 15 minutes, and count as draws."));
    }
    for standing in characters {
        let title = format!("{}, in a match", escape(&standing.character));
        let header = [&title, "uses", "hits", "blocked", "damage", "share"].map(String::from);
        let mut rows = vec![header.to_vec()];
        rows.extend(standing.moves.iter().map(move_row));
        let effects = format!("{:.0}", standing.effect_damage_per_match);
        rows.push(["(effects)", "", "", "", &effects].map(String::from).to_vec());
        lines.push(String::new());
        lines.extend(table::lines(&rows, |column| column > 0));
    }
    lines.push(format!("\n{note}"));
    lines.join("\n")
}

fn move_row(row: &MoveUse) -> Vec<String> {
    vec![
        escape(&row.name),
        format!("{:.1}", row.uses_per_match),
        format!("{:.1}", row.hits_per_match),
        format!("{:.1}", row.blocked_per_match),
        format!("{:.0}", row.damage_per_match),
        format!("{:.0}%", row.damage_share * 100.0),
    ]
}
