//! Files as people save them.

use std::fs;

use hitstop_content::{ReadError, has_table, read};
use hitstop_core::Content;

use crate::harness::{BASICS, assert_reports, id_of};

/// Every way of saving `text` that must read the same.
pub(crate) fn savings(text: &str) -> Vec<Vec<u8>> {
    let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        little(&marked),
        big(&marked),
        little(text),
        big(text),
        marked.into(),
        text.replace('\n', "\r").into(),
        format!("{text}\x1a").into(),
        text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
    ]
}

#[test]
fn encodings_and_line_ends_leave_the_rules_id_alone() {
    let text = format!("{BASICS}\n# Épée\n[row.'Épée']\nDamage = 1.5\n");
    let id = id_of(&[("a.toml", text.as_bytes())]).unwrap();
    for bytes in savings(&text) {
        assert_eq!(id_of(&[("a.toml", &bytes)]), Ok(id));
    }
    assert_ne!(id_of(&[("a.toml", text.replace("1.5", "1.6").as_bytes())]).unwrap(), id);
}

#[test]
fn file_names_order_and_the_spelling_of_numbers_leave_the_rules_id_alone() {
    let one = b"tags = ['A', 'B']\n[effect.x]\nduration = 1500\n[effect.y]\nduration = 0.5";
    let (x, y) =
        (b"tags = ['B']\neffect.x.duration = 1_500", b"tags = ['A']\neffect.y.duration = +5e-1");
    assert_eq!(
        id_of(&[("one.toml", one)]).unwrap(),
        id_of(&[("2.toml", x), ("1.toml", y)]).unwrap()
    );
}

#[test]
fn what_is_not_text_is_named() {
    for (bytes, cause) in [
        (&b"PK\x03\x04\x14\0"[..], "workbook"),
        (b"\xff\xfe\0\0a\0\0\0", "UTF-32"),
        (b"\xff\xfea\0b", "UTF-16LE but is damaged"),
        (b"\xef\xbb\xbfa\xff", "UTF-8 but is damaged"),
        (b"abc\0\0defgh", "NUL"),
    ] {
        assert_reports(&id_of(&[("a.csv", bytes)]).unwrap_err(), &[("a.csv", cause)]);
    }
}

#[test]
fn a_folder_gives_its_content_files_at_any_depth() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.toml", "sub/B.CSV", "notes.txt", ".git/x.toml", "~$b.csv", "._a.toml"] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("sub/up")).unwrap();
    let content = read(folder.path()).unwrap();
    assert_eq!(content.files().map(|(name, _)| name).collect::<Vec<_>>(), ["a.toml", "sub/B.csv"]);
}

#[test]
fn a_missing_path_and_an_empty_folder_are_told_apart() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(read(folder.path().join("missing")), Err(ReadError::Io { .. })));
    assert!(read(folder.path()).unwrap_err().to_string().contains("no .toml or .csv file"));
}

#[test]
fn a_top_level_table_is_found_however_it_is_written() {
    let has = |text: &str| has_table(&Content::new().with_file("a.toml", text), "fighter");
    for text in
        ["[fighter]", "x = ?\n [ 'fighter'.stage ]", "fighter.rounds = 1", "a = [\n1]\n[fighter]"]
    {
        assert!(has(text), "{text}");
    }
    for text in ["# [fighter]", "[actor.fighter]", "[actor]\nfighter = {}", "a = [\n['fighter']]"] {
        assert!(!has(text), "{text}");
    }
}
