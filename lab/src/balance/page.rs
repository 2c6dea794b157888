//! The results as one web page, without scripts.

use std::fmt::{self, Display, Formatter};

use super::{Balance, Record, Standing};

/// The distance from an even match at which the heat map's colour is fullest.
const FULL_HEAT: f64 = 0.35;

impl Balance {
    /// One self-contained HTML page: a heat map of the matchups, and each character's moves.
    pub fn page(&self) -> String {
        fmt::from_fn(|f| self.write_page(f)).to_string()
    }

    fn write_page(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { note, seed, matches, unfinished, .. } = self;
        write!(
            f,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>Balance between bots</title>\n<style>\n{}</style>\n\
             <header><h1>Balance between bots</h1><p>{matches} matches · seed {seed}",
            include_str!("page.css")
        )?;
        if *unfinished > 0 {
            write!(f, " · {unfinished} had no result after 15 minutes, and count as draws")?;
        }
        writeln!(f, "</p></header>\n<p class=\"note\">{}</p>", text(note))?;
        self.write_heat_map(f)?;
        writeln!(f, "<div class=\"moves\">")?;
        self.characters.iter().try_for_each(|standing| write_moves(f, standing))?;
        writeln!(f, "</div>\n</html>")
    }

    fn write_heat_map(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "<section><h2>Win rate of the row against the column</h2>")?;
        write!(f, "<table class=\"heat\"><tr><td></td>")?;
        for standing in &self.characters {
            write!(f, "<th scope=\"col\">{}</th>", text(&standing.character))?;
        }
        writeln!(f, "<th scope=\"col\">overall</th></tr>")?;
        for standing in &self.characters {
            write!(f, "<tr><th scope=\"row\">{}</th>", text(&standing.character))?;
            for matchup in &standing.matchups {
                write_cell(f, &matchup.record, matchup.opponent == standing.character)?;
            }
            standing.overall.iter().try_for_each(|record| write_cell(f, record, false))?;
            writeln!(f, "</tr>")?;
        }
        writeln!(
            f,
            "</table><p class=\"legend\">loses <i></i> wins</p><p>Under each rate is its 95% \
             confidence interval. A rate is bold if that leaves out 50%. A draw counts half, and a \
             mirror match shows player 1's rate.</p></section>"
        )
    }
}

fn write_cell(f: &mut Formatter<'_>, record: &Record, is_mirror: bool) -> fmt::Result {
    let Record { wins, losses, draws, win_rate, interval } = record;
    let heat = ((win_rate - 0.5).abs() / FULL_HEAT).min(1.0) * 100.0;
    let hue = match () {
        () if is_mirror => "mirror",
        () if *win_rate < 0.5 => "loses",
        () => "wins",
    };
    let weight = if record.is_uneven() { " uneven" } else { "" };
    let [rate, low, high] = [win_rate, &interval[0], &interval[1]].map(|share| share * 100.0);
    write!(
        f,
        "<td class=\"{hue}{weight}\" style=\"--heat: {heat:.0}%\" \
         title=\"{wins} won, {losses} lost, {draws} drawn\">\
         {rate:.0}%<small>{low:.0}–{high:.0}</small></td>"
    )
}

fn write_moves(f: &mut Formatter<'_>, standing: &Standing) -> fmt::Result {
    writeln!(
        f,
        "<section><h2>{} · in a match</h2><table><tr><th>move</th><th>uses</th><th>hits</th>\
         <th>blocked</th><th>damage</th><th colspan=\"2\">share of damage</th></tr>",
        text(&standing.character)
    )?;
    let most = standing.moves.iter().map(|row| row.damage_share).fold(f64::EPSILON, f64::max);
    for row in &standing.moves {
        writeln!(
            f,
            "<tr><td>{}</td><td>{:.1}</td><td>{:.1}</td><td>{:.1}</td><td>{:.0}</td>\
             <td>{:.0}%</td><td class=\"bar\"><i style=\"width: {:.0}%\"></i></td></tr>",
            text(&row.name),
            row.uses_per_match,
            row.hits_per_match,
            row.blocked_per_match,
            row.damage_per_match,
            row.damage_share * 100.0,
            row.damage_share / most * 100.0,
        )?;
    }
    let effects = standing.effect_damage_per_match;
    writeln!(f, "</table><p>Effects deal {effects:.0} more.</p></section>")
}

/// Text that stays text in an element.
fn text(text: &str) -> impl Display {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
