//! Makes generated arena content run out of fuel, at a different point on each of many ticks.

use hitstop::Content;

/// Terms in the formula of one load, which then costs about 10,000 fuel.
const LOAD_TERMS: usize = 143;
/// With the ballast, so many loads leave about 2,500 of a tick's 602,000 fuel.
const LOADS: usize = 60;
const BALLAST_TERMS: usize = 87;

/// Gives the first seat to a leech. On some ticks it burns nearly all of the fuel before anyone
/// else has a turn, and leaves a random remainder of about what a tick needs.
pub(crate) fn starved(content: &Content) -> Content {
    let leech = Content::new().with_file("leech.toml", leech());
    content.files().fold(leech, |all, (name, text)| {
        all.with_file(name, text.lines().filter_map(rewrite).collect::<String>())
    })
}

/// Fixes the tick's fuel, which follows from the budget and the number of actors.
fn rewrite(line: &str) -> Option<String> {
    let line = match line.split_once(" = ") {
        Some(("enemies", _)) => return None,
        Some(("players", _)) => r#"players = ["leech", "hero", "brute"]"#.to_owned(),
        Some(("life", _)) => r#"life = "MaxMana""#.to_owned(),
        Some(("capacity", table)) => {
            let others = table.trim_start_matches(|c| !matches!(c, ',' | '}'));
            format!("capacity = {{ budget = 1 {others}")
        }
        _ => line.to_owned(),
    };
    Some(line + "\n")
}

fn leech() -> String {
    let loads = r#"{ apply = "load" }, "#.repeat(LOADS);
    // Each is charged only if it is drawn. An operator costs 1 and a logarithm 69.
    let small = [1, 2, 4, 8, 16].map(|pairs| format!("1{}", "+1".repeat(pairs)));
    let parts = small.into_iter().chain([1, 2, 4, 8, 8, 8].map(unread));
    let jitter: String = parts
        .map(|value| {
            format!("  {{ local = \"x\", value = \"{value}\", when = \"random() < 0.7\" }},\n")
        })
        .collect();
    let (load, ballast) = (unread(LOAD_TERMS), unread(BALLAST_TERMS));
    format!(
        r#"actor.leech.effects = ["leech"]
effect.load.condition = "{load}"

[effect.leech]
duration = "infinite"
period = 1
clock = "world"
executions = [{{ steps = [{{ apply = "feed", when = "random() < 0.35" }}] }}]

[[effect.feed.executions]]
steps = [
  {loads}
  {{ local = "x", value = "{ballast}" }},
{jitter}]
"#
    )
}

/// A formula that is charged for in full, and takes no time.
fn unread(terms: usize) -> String {
    format!("false and min(0{})", ",ln(1)".repeat(terms))
}
