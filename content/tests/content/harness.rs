use hitstop_content::arena::Arena;
use hitstop_content::{Checked, Diagnostic, Diagnostics, Files, load_rules};
use hitstop_core::{Content, Digest};

/// What most tests' content refers to.
pub(crate) const BASICS: &str = r#"
tags = ["Cooldown.Fire", "Data.Value", "GameplayCue.Hit", "State.Stunned"]

[attributes.Vitals]
Health = { initial = 100, min = 0 }
Mana = 50
Speed = 600

[actor.hero]
attributes = ["Vitals"]
"#;

/// `text` as `a.toml`, beside the basics.
pub(crate) fn content(text: &str) -> Content {
    Content::new().with_file("basics.toml", BASICS).with_file("a.toml", text)
}

/// Every error and warning of `text`, beside the basics.
pub(crate) fn check(text: &str) -> Diagnostics {
    Checked::<Arena>::new(&content(text)).diagnostics().clone()
}

/// Each as `file:line:column: message`, then any suggestion.
pub(crate) fn lines(diagnostics: &Diagnostics) -> Vec<String> {
    diagnostics.iter().map(line).collect()
}

pub(crate) fn line(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.position().map(|(line, column)| format!(":{line}:{column}"));
    let suggestion = diagnostic.suggestion().map(|name| format!(" ({name}?)"));
    let [place, suggestion] = [place, suggestion].map(Option::unwrap_or_default);
    format!("{}{place}: {}{suggestion}", diagnostic.file().unwrap_or(""), diagnostic.message())
}

/// The rules id of files as they were saved.
pub(crate) fn id_of(saved: &[(&str, &[u8])]) -> Result<Digest, Diagnostics> {
    let mut files = Files::default();
    for (name, bytes) in saved {
        files.add(name, bytes);
    }
    match files.draft().map(load_rules) {
        Some(Ok(rules)) => files.into_content().map(|_| rules.id()),
        Some(Err(errors)) => Err(files.report(Some(&errors))),
        None => Err(files.report(None)),
    }
}

/// Checks that each diagnostic, in order, starts with a place and contains some words.
#[track_caller]
pub(crate) fn assert_reports(diagnostics: &Diagnostics, expected: &[(&str, &str)]) {
    let lines = lines(diagnostics);
    let matches = |(line, (place, words)): (&String, &(&str, &str))| {
        line.starts_with(&format!("{place}: ")) && line.contains(words)
    };
    assert!(
        lines.len() == expected.len() && lines.iter().zip(expected).all(matches),
        "expected {expected:#?}\nfound {lines:#?}"
    );
}
