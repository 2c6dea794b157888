//! Errors in the kit's tables, setups and scenarios, and content that reaches into the kit.

use hitstop_content::Checked;
use hitstop_core::{Content, Player, Setup, Severity, Simulation};
use hitstop_fighter::Fighter;

use crate::duel::{built_in, load, on_both_sides_of};

const START: &str = "[fighter]\nbuttons = [\"LP\", \"LK\"]\n[character.a.move.jab]\n";
const JAB: &str =
    "input = \"5LP\"\nstartup = 4\nrecovery = 6\nhitbox = { y = 60, width = 80, height = 50 }\n";

fn content(text: &str) -> Content {
    Content::new().with_file("game.toml", text)
}

/// The last line of `text` is the one mistake.
#[track_caller]
fn assert_reports(severity: Severity, text: &str, expected: &str) {
    let content = content(text);
    let checked = Checked::<Fighter>::new(&content);
    let found: Vec<_> = checked.diagnostics().iter().collect();
    assert_eq!(found.len(), 1, "{text}\n{}", checked.diagnostics());
    let said = format!("{} {}", found[0].message(), found[0].suggestion().unwrap_or_default());
    assert!(said.contains(expected), "{said}");
    assert_eq!(
        (found[0].severity(), found[0].position().unwrap().0),
        (severity, text.lines().count()),
        "{said}"
    );
}

#[test]
fn bad_notation_is_explained() {
    for (input, expected) in [
        ("5LQ", "unknown button `LQ`; did you mean"),
        ("LPLK", "unknown button"),
        ("206LP", "directions are 1 to 9"),
        ("[46LP", "a charge is one direction in brackets"),
        ("[4]LP", "a charge needs a direction"),
        ("]LP", "reversed brackets"),
        ("6", "needs a button or a motion"),
        ("", "a move needs an `input`"),
        ("65", "cannot end in neutral"),
        ("55LP", "neutral twice"),
        ("2362362362362LP", "limit of 12"),
        ("2(36LP", "round brackets"),
        ("360", "a rotation needs a button"),
        ("[é]6LP", "a charge is one direction"),
    ] {
        assert_reports(Severity::Error, &format!("{START}input = \"{input}\""), expected);
    }
}

#[test]
fn a_mistake_in_a_move_is_reported_at_its_line() {
    for (line, expected) in [
        ("hitstn = 3", "hitstun"),
        ("active = 0", "`active` must be from 1 to 3600, not 0"),
        ("damage = -1", "`damage` must be from 0"),
        ("on_end = [{ activate = \"jab\" }]", "a.jab"),
        ("condition = \"holding(self, Z)\"", "the choices are LP, LK, forward"),
        ("guard = \"lwo\"", "low"),
        ("on_hit = [\"hitstum\"]", "unknown effect `hitstum` hitstun"),
        ("cancel = [{ into = [\"specail\"] }]", "unknown move or kind `specail` special"),
        ("cancel = [{ frames = [4, 11], into = [\"jab\"] }]", "of the move, 1 to 10"),
        ("hits = [{ frames = [3, 4] }]", "of the active frames, 4 to 4"),
        ("throwbox = { width = 1, height = 1 }", "a throw cannot also have"),
        ("launch = { x = 3 }", "`y` must be above 0"),
        ("pushboxes = [{ width = 900, height = 10 }]", "a pushbox can reach 300"),
        ("projectile = { hitbox = { width = 1, height = 1 }, limit = 9 }", "from 1 to 8"),
        ("cost = \"nothing\"", "unknown effect `nothing`"),
        ("requires = { none = [\"State.Stuned\"] }", "State.Stunned"),
        ("notifies = [{ frame = 2, steps = [{ apply = \"nothing\" }] }]", "unknown effect"),
        ("[character.a]\ninitial = { Helth = 3 }", "Health"),
        ("[character.a]\ngravity = 0", "`gravity` must be above 0"),
        ("[character.\"a.b\"]", "a name has letters"),
        ("[attributes.Mine]\nHealth = 5", "every fighter has an attribute of this name"),
        ("[effect.burn]\n[effect.Hitstun]", "the kit's effect `hitstun`"),
        ("[actor.a]", "a character has this name"),
        ("[body.a]", "a character has this name"),
        ("damage = \"target.Helth / 2\"", "unknown attribute `Helth` Health"),
        ("launch = { y = \"hieght(target)\" }", "unknown function `hieght` height"),
        ("hitstun = 1.5", "a whole number of ticks"),
        ("reactions = [{ when = \"holding(target, LQ)\" }]", "unknown button `LQ`"),
        ("condition = \"in_state(self, dwon)\"", "unknown state `dwon` down"),
        ("hold = { frame = 2, while = \"airborne(me)\" }", "unknown actor `me`"),
        (
            "hold = { frame = 2 }\nnotifies = [{ frame = 1 },\n{ frame = 9, steps = [{ apply = \"x\" }] }]",
            "unknown effect",
        ),
        ("hold = { frame = 11 }", "`frame` must be from 1 to 10"),
        ("loop = {}", "a loop needs a `while`"),
        ("next = \"jba\"", "unknown move `jba` jab"),
        ("spawn = [\"wisp\"]", "unknown body `wisp`"),
        ("carry = [{ frame = 5 }, { frame = 5 }]", "on a later frame"),
        ("tag = 3", "`tag` must be from 1 to 2"),
        ("presentation = \"jab\"", "expected a table"),
        (
            "[character.a]\njump = { y = \"distance()\" }",
            "only the numbers of a hit can be formulas",
        ),
        ("[character.a]\nlifetime = 5", "is for a `[body.NAME]`"),
        ("[character.b]\nextends = \"aa\"", "unknown character `aa`"),
        ("[character.b]\nextends = \"b\"", "in a circle"),
        (
            "[effect.e]\nduration = 5\nmodifiers = [{ attribute = \"Speed\", magnitude = \"height(target)\" }]",
            "cannot follow `height`",
        ),
    ] {
        assert_reports(Severity::Error, &format!("{START}{JAB}{line}"), expected);
    }
    assert_reports(Severity::Error, "[fighter]", "needs a character");
    assert_reports(
        Severity::Error,
        "[character.a]\n[fighter]\nbuttons = [\"P\", \"p\"]",
        "another button",
    );
    assert_reports(Severity::Error, "[character.a]\n[fighter]\nbuffer = 0", "from 1 to 60");
    assert_reports(Severity::Error, "[character.a]\n[fighter]\noutro = 9000", "from 0 to 3600");
}

#[test]
fn a_move_that_cannot_work_is_a_warning() {
    for (line, expected) in [
        ("[character.a.move.lost]", "nothing starts this move"),
        ("reactions = [{ damage = 1 },\n{ damage = 2 }]", "never applies"),
        ("granted = true", "no effect has `a.jab`"),
        ("air_uses = 1", "no input starts this move in the air"),
        ("[effect]\ndaze.condition = \"1 + countered()\"", "`countered()` is always 0 here"),
        ("[character.a.move]\npoke = { input = \"LK\", condition = \"blocked()\" }", "always 0"),
        ("[character.a.move.poke]\ninput = \"5lp\"", "`jab` has the same input"),
        ("[character.a.move.poke]\ninput = \"5LK\"\ndamage = 5", "this move cannot hit"),
        ("[character.a.move.dash]\ninput = \"66\"\ncancel = [{ into = [\"jab\"] }]", "whiff"),
    ] {
        assert_reports(Severity::Warning, &format!("{START}{JAB}{line}"), expected);
    }
}

#[test]
fn the_built_in_content_has_no_warnings() {
    let content = Fighter::default_content();
    assert_eq!(Checked::<Fighter>::new(&content).diagnostics().iter().len(), 0);
}

#[test]
fn the_rules_id_follows_the_kits_tables() {
    let id = |more: &str| Fighter::rules_id(&load(&content(&format!("{START}{JAB}{more}"))));
    assert_eq!(id(""), id("hitstop = 8 # the default"));
    assert_ne!(id(""), id("hitstop = 9"));
    assert_ne!(id("damage = \"distance()\""), id("damage = \"height(target)\""));
    assert_eq!(id(""), id("presentation = { animation = \"jab\" }"));
    let pair = |input| id(&format!("[character.a.move.grab]\ninput = {input}"));
    assert_eq!(pair("\"LP+LK\""), pair("[\"lk+LP\"]"));
    assert_ne!(pair("\"LP+LK\""), pair("[\"LP+LK\", \"2LK\"]"));
    let spelt_out = format!("[character.b.move.jab]\n{JAB}");
    assert_eq!(id("[character.b]\nextends = \"a\""), id(&spelt_out));
}

#[test]
fn a_presentation_keeps_the_types_of_its_values() {
    let table =
        "presentation = { take = \"1.5\", volume = 0.5, sounds = [{ frame = 2, loud = true }] }";
    let kit = load(&content(&format!("{START}{JAB}{table}")));
    let jab = kit.move_of(kit.rules().ability("a.jab").unwrap()).unwrap();
    let expected = r#"{"sounds":[{"frame":2,"loud":true}],"take":"1.5","volume":0.5}"#;
    assert_eq!(serde_json::to_string(jab.presentation()).unwrap(), expected);
}

#[test]
fn the_optional_attributes_are_declared_only_for_content_that_names_them() {
    let attributes = |more: &str| {
        let kit = load(&content(&format!("{START}{JAB}{more}")));
        ["Gravity", "Weight"].map(|name| kit.rules().attribute(name).is_some())
    };
    assert_eq!(attributes("[character.a]\ngravity = 2\n[effect.Weight]"), [false, false]);
    assert_eq!(attributes("damage = \"target.Gravity\""), [true, false]);
    assert_eq!(attributes("[character.a]\nweight = 2"), [false, true]);
    for key in ["ongoing_if", "removed_if"] {
        let effect = format!("[effect.float]\nduration = 9\n{key} = \"target.Weight > 1\"");
        assert_eq!(attributes(&effect), [false, true]);
    }
}

#[test]
fn the_starter_has_no_warnings_and_passes_its_scenarios() {
    let content = Fighter::starter_content();
    let checked = Checked::<Fighter>::new(&content);
    assert_eq!(checked.diagnostics().iter().len(), 0, "{}", checked.diagnostics());
    assert_eq!(
        checked.scenarios().map(|it| it.run().unwrap_or_else(|why| panic!("{why}"))).count(),
        3
    );
}

#[test]
fn letter_case_changes_neither_the_rules_id_nor_the_default_picks() {
    let kits =
        ["zed", "Zed"].map(|name| load(&content(&format!("{START}{JAB}[character.{name}]"))));
    assert_eq!(Fighter::rules_id(&kits[0]), Fighter::rules_id(&kits[1]));
    assert_eq!(Fighter::choices(&kits[1]), ["a", "Zed"]);
}

#[test]
fn a_bad_setup_is_refused() {
    let kit = built_in();
    for (setup, expected) in [
        (Setup::new(1).with_picks(["ember", "brair"]), "did you mean `briar`?"),
        (Setup::new(1).with_picks(["ember"; 3]), "3 picks"),
        (Setup::new(1).with_picks(["ember+ember+briar+briar"]), "at most 3 characters"),
        (Setup::new(1).with_picks(["ember+"]), "unknown character ``"),
        (Setup::new(1).with_option("speed", "2"), "unknown option `speed`"),
        (Setup::new(1).with_option(Fighter::TRAINING, "yes"), "true or false"),
        (Setup::new(1).with_option(Fighter::DISTANCE, "-1"), "from 0 to 700"),
    ] {
        let error = Fighter::new(&kit, &setup).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn content_can_replace_the_kits_effects_and_start_with_timed_ones() {
    let more = r#"damage = 10
        [character.a]
        effects = ["rage"]
        [effect.rage]
        duration = 30
        modifiers = [{ attribute = "Power", op = "add", magnitude = 2 }]
        [effect.damage]
        modifiers = [{ attribute = "Health", op = "add", magnitude = "-caller(Data.Damage) - source.Power" }]"#;
    let kit = load(&content(&format!("{START}{JAB}{more}")));
    on_both_sides_of(&kit, &Setup::new(1).with_option(Fighter::DISTANCE, "0"), |duel| {
        assert_eq!(duel.play("5LP 5*5", "").healths(), [1000, 987]);
    });
}

fn scenario(steps: &str) -> String {
    format!("{START}{JAB}[[scenario]]\nname = \"test\"\nsteps = [{steps}]")
}

#[test]
fn a_scenario_plays_numpad_inputs_and_fails_when_it_should() {
    let passes = |steps: &str| {
        let content = content(&scenario(steps));
        let checked = Checked::<Fighter>::new(&content);
        checked.scenarios().next().unwrap().run().is_ok()
    };
    assert!(passes(r#"{ p2 = "5LP 5*3", expect = "p1.Combo == 1" }"#));
    let raises = |cue: &str| passes(&format!(r#"{{ p2 = "5LP 5*3", expect_cues = [{cue}] }}"#));
    assert!(
        raises(r#""GameplayCue""#)
            && raises(r#"{ tag = "GameplayCue.Hit", on = "p1", count = 1 }"#)
    );
    assert!(
        !raises(r#""GameplayCue.Block""#) && !raises(r#"{ tag = "GameplayCue.Hit", on = "p2" }"#)
    );
    assert!(
        !raises(r#"{ tag = "GameplayCue.Hit", count = 0 }"#)
            && !raises(r#"{ tag = "GameplayCue.Hit", magnitude = 1 }"#)
    );
    assert!(!passes(r#"{ p2 = "5LP 5*3" }, { p2 = "5", expect_cues = ["GameplayCue.Hit"] }"#));
    assert!(!passes(r#"{ p2 = "5LP 5*2", expect = "p1.Combo == 1" }"#));
    assert!(!passes(r#"{ p2 = "5LP", p1 = "1*4", expect = "p1.Combo == 1" }"#));
    assert!(passes(
        r#"{ activate = "a.jab", source = "p1" }, { at = 4, expect = "p2.Combo == 1" }"#
    ));
}

#[test]
fn a_step_that_fails_tells_what_each_body_did() {
    let content = content(&scenario(r#"{ p1 = "5*2 5LP 5*30", expect = "false" }"#));
    let checked = Checked::<Fighter>::new(&content);
    let report = checked.scenarios().next().unwrap().run().unwrap_err().to_string();
    assert!(report.contains("p1, by tick: 0 standing, 2 jab, 20 standing"), "{report}");
    assert!(report.contains("p2, by tick: 0 standing, 5 hitstun (hit 1), 26 standing"), "{report}");
}

#[test]
fn a_ranked_pick_has_so_many_different_characters() {
    let kit = |size: u8| {
        let text =
            format!("fighter.ranked_team = {size}\ncharacter = {{ a = {{}}, b = {{}}, c = {{}} }}");
        load(&content(&text))
    };
    let legal = |size| {
        let (kit, picks) = (kit(size), ["A", "a+b", "b+B", "c+a+b", "a+", "d", "a+b+c+a"]);
        let is_legal = |pick: &&str| Fighter::is_legal_pick(&kit, Player::from_index(0), pick);
        picks.into_iter().filter(is_legal).collect::<Vec<_>>()
    };
    assert_eq!([1, 2, 3].map(legal), [["A"], ["a+b"], ["c+a+b"]]);
    assert_eq!(Fighter::rules_id(&kit(1)), Fighter::rules_id(&kit(3)));
    assert_reports(Severity::Error, "character.a = {}\nfighter.ranked_team = 2", "from 1 to 1");
}

#[test]
fn a_mistake_in_a_scenario_is_reported_before_it_runs() {
    for (steps, expected) in [
        (r#"{ p1 = "5HP" }"#, "unknown button `HP`"),
        (r#"{ p1 = "5*0" }"#, "as in `5*20`"),
        (r#"{ p1 = "j.LP" }"#, "jump first"),
        (r#"{ p1 = "[4]6LP" }"#, "hold the charge"),
        (r#"{ p1 = "360LP" }"#, "turn the stick"),
        (r#"{ p1 = "5*99999999" }"#, "limit of 36000 ticks"),
    ] {
        assert_reports(Severity::Error, &scenario(steps), expected);
    }
    assert_reports(
        Severity::Error,
        &(scenario("") + "\ncharacters = [\"b\"]"),
        "unknown character `b`",
    );
}
