//! `combos`.

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;

use super::Threads;
use crate::Content;
use crate::cli::{Console, Failure, Games, OutputFile, Status, escape, kit, table};
use crate::fighter::Kit;
use crate::lab::{Combo, ComboSearch, Findings};

/// The first line of a file of scenarios, by which a later search knows that it may replace it.
const SCENARIOS_HEADER: &str =
    "# What the combo search found. Another search may replace this file.";

#[derive(Args)]
pub(in crate::cli) struct CombosArgs {
    /// A folder or a file of content, instead of the built-in game
    path: Option<PathBuf>,
    /// Only this character
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// Who is hit [default: the attacker's own character]
    #[arg(long, value_name = "NAME")]
    defender: Option<String>,
    /// How many ticks to play for each starter, in each place, with and without meter
    #[arg(long, value_name = "TICKS", default_value_t = const { NonZero::new(ComboSearch::DEFAULT_EFFORT).unwrap() })]
    effort: NonZero<u64>,
    /// Write every finding as a scenario, for `test` to run beside the content
    #[arg(long, value_name = "FILE")]
    scenarios: Option<PathBuf>,
    /// Write every finding as a replay, into this folder
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

impl CombosArgs {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        // Once the content has been read, none of its files can be replaced.
        let scenarios =
            self.scenarios.as_deref().map(|path| self.create_scenarios(path)).transpose()?;
        let (content, kit) = kit::load::<S>(self.path.as_deref(), "combos", "combos")?;
        scenarios.iter().for_each(|file| console.make_way_for(file));
        if let Some(folder) = &self.replays {
            fs::create_dir_all(folder).map_err(|error| Failure::io("make", folder, &error))?;
        }

        let findings = self.search(&kit, console)?;
        print(&findings, console);
        if let Some(file) = scenarios {
            let all = findings.combos.iter().map(|combo| combo.scenario(&kit));
            let text = all.fold(format!("{SCENARIOS_HEADER}\n"), |text, one| text + "\n" + &one);
            file.commit_with(text.as_bytes())?;
        }
        if let Some(folder) = &self.replays {
            save_replays::<S>(&findings.combos, folder, &content, &kit)?;
        }
        Ok(Status::finding_if(findings.combos.iter().any(|combo| combo.infinite)))
    }

    /// The file belongs among the content, where a slip could name a character's file instead.
    fn create_scenarios(&self, path: &Path) -> Result<OutputFile, Failure> {
        let content = self.path.as_ref().and_then(|content| content.canonicalize().ok());
        let file = path.canonicalize().ok().filter(|file| file.is_file());
        let is_content = content.zip(file).is_some_and(|(content, file)| file.starts_with(content));
        let is_replaceable =
            |old: Vec<u8>| old.is_empty() || old.starts_with(SCENARIOS_HEADER.as_bytes());
        if is_content && !fs::read(path).is_ok_and(is_replaceable) {
            let cause = format!("--scenarios would replace the content in {}", path.display());
            return Err(Failure::could_not_run(cause));
        }
        OutputFile::create(path)
    }

    fn search(&self, kit: &Kit, console: &Console) -> Result<Findings, Failure> {
        let search = ComboSearch::new(kit).with_effort(self.effort.get());
        let search = self.character.iter().fold(search, ComboSearch::with_character);
        let search = self.defender.iter().fold(search, ComboSearch::with_defender);
        let bar = console.progress(0, "searches");
        let show = |_, total| {
            bar.set_length(total as u64);
            bar.inc(1);
        };
        self.threads.run(|| search.run(show))?.map_err(Failure::could_not_run)
    }
}

fn print(findings: &Findings, console: &Console) {
    let Findings { combos, missed_starters, .. } = findings;
    let header = ["character", "place", "starter", "hits", "damage", "meter", "inputs"];
    let mut rows = vec![header.map(String::from).to_vec()];
    rows.extend(combos.iter().map(row));
    let lines = table::lines(&rows, |column| (3..6).contains(&column));
    console.text(&lines[0]);
    combos.iter().zip(&lines[1..]).for_each(|(combo, line)| console.result(combo, line));

    let infinites = combos.iter().filter(|combo| combo.infinite).count();
    console.text(match infinites {
        0 => "\nNo infinite was found.".to_owned(),
        _ => format!("\nInfinites: {infinites}. Each is counted for 30 rounds, or up to the KO."),
    });
    let cut = combos.iter().filter(|combo| !combo.complete).count();
    if cut > 0 {
        console.note(format_args!(
            "note: a limit cut the search short for {cut} of {} lines (a `~` before the damage, or \
             `\"complete\": false`); more --effort may find more",
            combos.len()
        ));
    }
    if !missed_starters.is_empty() {
        let names = escape(missed_starters.join(", "));
        console.note(format_args!("note: no way was found to start a combo with {names}"));
    }
}

fn row(combo: &Combo) -> Vec<String> {
    let inputs = match &combo.repeats {
        Some([opening, round]) => format!("INFINITE: {opening}, then again and again {round}"),
        None => combo.inputs.clone(),
    };
    vec![
        escape(&combo.character),
        combo.place.to_string(),
        escape(&combo.starter),
        combo.hits.to_string(),
        format!("{}{}", if combo.complete { "" } else { "~" }, combo.damage),
        combo.meter.to_string(),
        escape(inputs),
    ]
}

/// Each is named as in `ember-corner-jab-meter.hsr`, with a number if that is taken.
fn save_replays<S: Games>(
    combos: &[Combo],
    folder: &Path,
    content: &Content,
    kit: &Kit,
) -> Result<(), Failure> {
    let mut uses = BTreeMap::new();
    for combo in combos {
        let meter = if combo.full_meter { "-meter" } else { "" };
        let infinite = if combo.infinite { "-infinite" } else { "" };
        let stem = format!(
            "{:.40}-{}-{:.40}{meter}{infinite}",
            combo.character, combo.place, combo.starter
        );
        let stem = stem.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let path =
            folder.join(match *uses.entry(stem.clone()).and_modify(|n| *n += 1).or_insert(1) {
                1 => format!("{stem}.hsr"),
                number => format!("{stem}-{number}.hsr"),
            });
        let bytes = S::replay_of(combo, content, kit)
            .map_err(|error| Failure::io("write", &path, &error))?;
        OutputFile::save(&path, &bytes)?;
    }
    Ok(())
}
