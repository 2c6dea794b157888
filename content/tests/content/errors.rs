//! Mistakes, and where they are said to be.

use hitstop_content::load_rules;

use crate::harness::{assert_reports, check, content};

#[test]
fn an_error_shows_its_line_and_the_nearest_match() {
    let text = "[effect.burn]\nmodifiers = [{ attribute = \"Helth\", magnitude = -15 }]";
    let expected = r#"error: unknown attribute `Helth`
 --> a.toml:2:28
  |
2 | modifiers = [{ attribute = "Helth", magnitude = -15 }]
  |                            ^^^^^^^
  |
  = help: did you mean `Health`?"#;
    assert_eq!(check(text).to_string(), expected);
}

#[test]
fn one_run_finds_mistakes_of_every_kind() {
    let text = r#"
[effect.broken]
duration = 10s

[effect.burn]
duraton = "2s"
granted_tags = ["State.Stuned"]
stacking = { by = "sorce", limit = 1.5 }
modifiers = [
  7,
  { attribute = "Health", op = "add", magnitude = "2 * target.Mna" },
]

[effect.spiral]
duration = 5
modifiers = [{ attribute = "Speed", magnitude = "target.Speed" }]

[ability.cast]
script = [{ apply = "brun" }, { apply = "broken" }]

[[scenario]]
stesp = []
"#;
    assert_reports(
        &check(text),
        &[
            ("a.toml:3:12", "string values must be quoted"),
            ("a.toml:6:1", "unknown key `duraton` (duration?)"),
            ("a.toml:7:17", "unknown tag `State.Stuned` (State.Stunned?)"),
            ("a.toml:8:19", "unknown word `sorce` (source?)"),
            ("a.toml:8:36", "expected a whole number, found 1.5"),
            ("a.toml:10:3", "expected a table, found 7"),
            ("a.toml:11:63", "unknown attribute `Mna` (Mana?)"),
            ("a.toml:16:50", "dependency loop"),
            ("a.toml:19:21", "unknown effect `brun` (burn?)"),
            ("a.toml:22:1", "unknown key `stesp` (steps?)"),
            ("a.toml:22:9", "this scenario has no steps"),
        ],
    );
}

#[test]
fn a_mistake_is_reported_once_and_causes_no_others() {
    for (text, place, words) in [
        ("[effect.a]\nduration = true\ngranted_tags = ['State']", "2:12", "a number or a formula"),
        ("[efect.a]\n[ability.b]\ncost = 'a'", "1:2", "(effect?)"),
        ("[efect.a]\n[effect.c]\n[ability.b]\ncost = 'a'", "1:2", "(effect?)"),
        ("effect.a = 5\nability.b.cost = 'a'", "1:12", "expected a table"),
        ("attributes.S.X = true\neffect.a.condition = 'target.X'", "1:18", "found true"),
        ("attributes.S.X = { inital = 5 }", "1:20", "(initial?)"),
        ("attributes.S.X = { max = 'Nothing', on_max_change = 'keep_ratio' }", "1:26", "unknown"),
        ("effect.a.modifiers = [{ attribute = 5, magnitude = 1 }]", "1:37", "text in quotes"),
        ("effect.a.modifiers = [{ attribute = 'Mana' }]", "1:23", "`magnitude` is missing"),
        ("effect.a.asset_tags = 'State'", "1:23", "expected a list in [ ], found the text"),
        ("effect.a.requires = { none = ['State'], nay = [] }", "1:41", "(any?)"),
        ("effect.a.wibble = 1", "1:10", "unknown key `wibble`"),
        ("ability.a.script = [{ wiat = 5 }]", "1:23", "(wait?)"),
        ("ability.a.script = [{ wait = [] }]", "1:30", "found a list"),
        ("ability.a.input = 300", "1:19", "from 0 to 255"),
        ("ability.a.set = { 'Data.Valeu' = 1 }", "1:19", "(Data.Value?)"),
        ("curve.a.keys = [[1, 2, 3]]", "1:17", "a list of 2, found a list of 3"),
        ("curve.a.keys = [[1, 'x']]", "1:21", "decimal number"),
        ("attributes.S.X = 3e9", "1:18", "out of range"),
        ("attributes.S.X = 99999999999999999999", "1:18", "out of range"),
        ("attributes.S.X = nan", "1:18", "out of range"),
        ("effect.a.duration = 00:00:10", "1:21", "a date or a time of day"),
        ("effect.a.condition = '''\n1 +\n  é'''", "3:3", "unknown name `é`"),
        ("effect.a.condition = \"1 +\\u0020?\"", "1:22", "means nothing"),
        ("[effect.a]\n[effect.a]", "2:9", "duplicate key"),
        ("[scenario]", "1:1", "[[scenario]]"),
        ("arena.enemies = ['her']", "1:18", "(hero?)"),
        ("arena.life = 'Helth'", "1:14", "(Health?)"),
        ("arena.time_limit = 0", "1:20", "from one tick"),
    ] {
        assert_reports(&check(text), &[(&format!("a.toml:{place}"), words)]);
    }
}

#[test]
fn a_definition_in_two_files_names_both() {
    let errors = check("\n[actor.hero]");
    assert_reports(&errors, &[("basics.toml:9:8", "`actor.hero` is defined twice")]);
    assert!(errors.to_string().contains("the first is in a.toml, line 2"));
}

#[test]
fn a_syntax_error_from_a_word_processor_names_its_cause() {
    assert!(check("tags = [\u{201c}A\u{201d}]").to_string().contains("curly quotes"));
    for text in [
        "tags\u{a0}= []",
        "tags =\u{a0}[]",
        "\u{a0}tags = []",
        "game.tick_rate = 60\u{a0}",
        "arena.life = 'Mana\u{a0}'",
    ] {
        assert!(
            check(text).to_string().contains("non-breaking (no-break) space, U+00A0"),
            "{text}"
        );
    }
}

#[test]
fn an_authors_text_cannot_steer_the_terminal() {
    let shown = check("\"\\u001b[2J\" = 1\nx = '\x1b[2J'\n[y]\n\"\\u001b\" = 1").to_string();
    assert!(shown.contains("a.toml:2") && !shown.contains('\x1b'), "{shown:?}");
}

#[test]
fn a_match_loads_whatever_is_wrong_with_the_scenarios() {
    assert!(load_rules(&content("[[scenario]]\nsteps = [{ apply = 'nothing', x = 1 }]")).is_ok());
}

#[test]
fn a_long_line_is_cut_and_keeps_its_column() {
    let shown = check(&format!("tags = [{}5]", " ".repeat(9_000))).to_string();
    assert!(shown.contains("a.toml:1:9009\n") && shown.len() < 1_000, "{shown}");
}

#[test]
fn errors_in_the_rules_hide_neither_scenarios_nor_checks_of_the_whole() {
    let text = "
effect.burn.modifiers = [{ attribute = 'Helth', magnitude = 1 }]
ability.cast = { cost = 'brun', cooldown = 'burn' }
game.capacity = { actors = 1_000_000 }
[[scenario]]
name = 'names'
actors = { a = 'hero', b = 'heor' }
steps = [{ apply = 'burn', target = 'a' }, { activate = 'cats', source = 'a', expect = 'a.Mna' }]";
    assert_reports(
        &check(text),
        &[
            ("a.toml:2:40", "(Health?)"),
            ("a.toml:3:25", "(burn?)"),
            ("a.toml:3:44", "must last"),
            ("a.toml:4:6", "past the limit of 1024 MiB"),
            ("a.toml:7:28", "(hero?)"),
            ("a.toml:8:57", "(cast?)"),
            ("a.toml:8:91", "(Mana?)"),
        ],
    );
}

#[test]
fn a_number_too_small_to_hold_is_zero() {
    let id = |number: &str| {
        let text = format!("attributes.S.X = {number}\neffect.a.chance = '{number}'");
        let table = format!("Name,1\nA,{number}");
        load_rules(&content(&text).with_file("t.csv", table)).unwrap().id()
    };
    assert_eq!(id("1e-60"), id("0"));
    assert_eq!(id("-2.5E-400"), id("0"));
}
