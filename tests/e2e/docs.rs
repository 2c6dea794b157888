//! The manual's examples load, and its links lead somewhere. Its Rust blocks are doctests.

use std::fs;
use std::path::{Path, PathBuf};

use hitstop::Content;
use hitstop::content::Checked;
use hitstop::fighter::Fighter;

use crate::harness::{Sandbox, repository};

#[test]
fn every_whole_content_example_loads_and_passes_its_scenarios() {
    let mut loaded = 0;
    for (page, text) in pages() {
        for example in blocks(&text, "toml") {
            let name =
                page.with_extension("toml").file_name().unwrap().to_str().unwrap().to_owned();
            let command = if example.contains("[[scenario]]") { "test" } else { "check" };
            Sandbox::new().write(&name, example).run(&[command, &name]).exits(0);
            loaded += 1;
        }
    }
    assert!(loaded >= 4, "only {loaded} examples were found");
}

#[test]
fn the_cookbook_and_the_example_character_have_no_warnings_and_pass_their_scenarios() {
    let page = fs::read_to_string(repository("docs/cookbook.md")).unwrap();
    let tarn = fs::read_to_string(repository("examples/tarn/tarn.toml")).unwrap();
    let games: Vec<_> = blocks(&page, "toml").chain([&*tarn]).collect();
    assert_eq!(games.len(), 26);
    for text in games {
        let content = Content::new().with_file("game.toml", text);
        let checked = Checked::<Fighter>::new(&content);
        assert_eq!(checked.diagnostics().iter().len(), 0, "{}", checked.diagnostics());
        let passed = checked.scenarios().map(|it| it.run().unwrap_or_else(|why| panic!("{why}")));
        assert!(passed.count() > 0, "{text}");
    }
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    let listed = fs::read_to_string(repository("src/manual.rs")).unwrap();
    for (page, _) in pages().filter(|(_, text)| text.contains("```rust")) {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(listed.contains(&format!("/{name}\"")), "add {name} to src/manual.rs");
    }
}

#[test]
fn every_link_within_the_repository_leads_somewhere() {
    for (page, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{} links to {link}", page.display());
            assert!(
                anchor.is_empty() || has_anchor(&target, anchor),
                "{} links to {link}",
                page.display()
            );
        }
    }
}

#[test]
fn the_manual_lists_exactly_the_fixes_of_each_behaviour() {
    let page = fs::read_to_string(repository("docs/behaviours.md")).unwrap();
    let mut listed = Vec::new();
    for section in page.split("\n## Behaviour ").skip(1) {
        let version = section.lines().next().unwrap();
        let names = section.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
        listed.extend(names.map(|name| format!("{name} since {version}")));
    }
    let fixes = hitstop::Fix::ALL.iter().map(|fix| format!("{fix:?} since {}", fix.since()));
    let mut fixes: Vec<_> = fixes.collect();
    listed.sort();
    fixes.sort();
    assert_eq!(listed, fixes);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    for (page, _) in pages().skip(1) {
        let link = format!("(docs/{})", page.file_name().unwrap().to_str().unwrap());
        assert!(readme.contains(&link), "the README lacks {link}");
    }
}

/// The README, then each page of the manual.
fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    std::iter::once(repository("README.md").into()).chain(pages).map(|page: PathBuf| {
        let text = fs::read_to_string(&page).unwrap();
        (page, text)
    })
}

/// The fenced blocks that are marked with exactly this language.
fn blocks<'a>(text: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    text.split("\n```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn has_anchor(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    text.lines().filter(|line| line.starts_with('#')).any(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "") == anchor
    })
}
