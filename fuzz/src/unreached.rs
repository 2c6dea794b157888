//! Summing up the features that no run reached.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A list this short is shown whole.
const MAX_LINES: usize = 12;
/// How many of a family are named.
const EXAMPLES: usize = 3;

/// A line for each feature, or else for each of the largest families of them.
pub(crate) fn summary(features: &[String]) -> Vec<String> {
    if features.len() <= MAX_LINES {
        return features.to_vec();
    }
    let mut families = families(features);
    families.sort_by_key(|(_, members)| Reverse(members.len()));
    let others: usize = families.iter().skip(MAX_LINES).map(|(_, members)| members.len()).sum();
    let mut lines: Vec<_> = families.iter().take(MAX_LINES).map(line).collect();
    lines.extend((others > 0).then(|| format!("and {others} others")));
    lines.push(format!("That is {} in all. The JSON report lists every one.", features.len()));
    lines
}

/// Features by a prefix, each without it. `ability ember.jab` is under `ability ember.` if others
/// are, and otherwise under `ability `.
fn families(features: &[String]) -> Vec<(&str, Vec<&str>)> {
    let up_to = |feature: &str, mark| feature.find(mark).map(|at| at + 1);
    let mut owners: BTreeMap<&str, usize> = BTreeMap::new();
    for owner in features.iter().filter_map(|feature| Some(&feature[..up_to(feature, '.')?])) {
        *owners.entry(owner).or_default() += 1;
    }
    let mut families: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for feature in features {
        let owner = up_to(feature, '.').filter(|&end| owners[&feature[..end]] > 1);
        let (prefix, rest) = feature.split_at(owner.or(up_to(feature, ' ')).unwrap_or(0));
        families.entry(prefix).or_default().push(rest);
    }
    families.into_iter().collect()
}

fn line((prefix, members): &(&str, Vec<&str>)) -> String {
    let named = members[..members.len().min(EXAMPLES)].join(", ");
    match members.len() {
        1 => format!("{prefix}{named}"),
        ..=EXAMPLES => format!("{prefix}*: {named}"),
        count => format!("{prefix}*: {named} and {} more", count - EXAMPLES),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_summed_up_by_family() {
        let effects = (0..5000).map(|n| format!("effect e{n}"));
        let moves = (0..170).map(|n| format!("ability ember.m{n}"));
        let odd = ["ability briar.ram", "ability dash", "secret"].map(String::from);
        let expected = [
            "effect *: e0, e1, e2 and 4997 more",
            "ability ember.*: m0, m1, m2 and 167 more",
            "ability *: briar.ram, dash",
            "secret",
            "That is 5173 in all. The JSON report lists every one.",
        ];
        assert_eq!(summary(&effects.chain(moves).chain(odd).collect::<Vec<_>>()), expected);
    }

    #[test]
    fn many_families_take_few_lines() {
        let features: Vec<_> = (0..400).map(|n| format!("ability c{}.m{n}", n % 100)).collect();
        let lines = summary(&features);
        assert_eq!((lines.len(), &*lines[MAX_LINES]), (MAX_LINES + 2, "and 352 others"));
    }
}
