//! Dependencies run one way: numbers, definitions, rules, and then the world.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Each module may use only those before it. The modules that are not listed stand above them all.
const LAYERS: [&str; 13] = [
    "behaviour",
    "spelling",
    "num",
    "revisions",
    "codec",
    "rng",
    "serial",
    "id",
    "tag",
    "def",
    "names",
    "formula",
    "rules",
];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    text.lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The modules that `code` names through `crate::`, directly or by an item of the crate's root.
fn used_modules(code: &str) -> Vec<String> {
    let root = self::code(&source().join("lib.rs"));
    let mut homes =
        BTreeMap::from([("fields", "codec"), ("definition", "def"), ("keywords", "def")]);
    for statement in root.split(';').filter_map(|statement| statement.split_once(" use ")) {
        let module = words(statement.1).next().unwrap();
        homes.extend(
            words(statement.1)
                .filter(|word| word.starts_with(char::is_uppercase))
                .map(|item| (item, module)),
        );
        homes.insert(words(statement.1).last().unwrap(), module);
    }
    let names = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => words(list.split(';').next().unwrap()).collect::<Vec<_>>(),
        None => words(rest).take(1).collect(),
    });
    names.map(|name| homes.get(name).copied().unwrap_or(name).to_owned()).collect()
}

#[test]
fn no_module_uses_one_above_it() {
    for (height, module) in LAYERS.into_iter().enumerate() {
        let folder = source().join(module);
        let path = if folder.is_dir() { folder } else { folder.with_extension("rs") };
        for used in used_modules(&code(&path)) {
            assert!(LAYERS[..=height].contains(&used.as_str()), "`{module}` uses `{used}`");
        }
    }
}

#[test]
fn uses_are_found_behind_the_roots_exports() {
    let code = "use crate::{Num, World};\nlet size = crate::world::size(crate::Player::MAX_COUNT);";
    assert_eq!(used_modules(code), ["num", "world", "world", "sim"]);
}
