//! Tables as teams have them: Unreal's exports, several tables of a kind, and untidy sheets.

use hitstop_content::arena::Arena;
use hitstop_content::{Checked, Diagnostics, Files, load_rules, read};
use hitstop_core::{Behaviour, Content};

use crate::files::savings;
use crate::harness::{assert_reports, id_of};

type Saved<'a> = &'a [(&'a str, &'a str)];

fn files(saved: Saved<'_>) -> Files {
    let mut files = Files::default();
    saved.iter().for_each(|(name, text)| files.add(name, text.as_bytes()));
    files
}

/// Checks the files, runs their scenarios, and gives all that was reported.
#[track_caller]
fn report(saved: Saved<'_>) -> Diagnostics {
    let files = files(saved);
    let checked = Checked::<Arena>::new(files.draft().unwrap());
    checked.scenarios().for_each(|one| one.run().unwrap_or_else(|failure| panic!("{failure}")));
    files.report(Some(checked.diagnostics()))
}

/// As [`report`], with a scenario that expects `formula` to hold.
#[track_caller]
fn expect(saved: Saved<'_>, formula: &str) -> Diagnostics {
    let scenario = format!("[[scenario]]\nname = 'values'\nsteps = [{{ expect = \"{formula}\" }}]");
    report(&[saved, &[("z.toml", &scenario)]].concat())
}

#[track_caller]
fn assert_holds(saved: Saved<'_>, formula: &str) {
    assert_reports(&expect(saved, formula), &[]);
}

const RANGER: &str = r#"[
	{
		"Name": "Stats.Vigour",
		"1": 12,
		"10": 40,
		"4.5": 19
	},
	{
		"Name": "Stats.Aim",
		"1": 1e-60,
		"30": 2.9
	}
]"#;
const TAG_LIST: &str = "[/Script/GameplayTags.GameplayTagsSettings]\r
ImportTagsFromConfig=True\r
+GameplayTagList=(Tag=\"State.Rooted\",DevComment=\"Ends on a hit, or (Tag=None) later\")\r
+GameplayTagList=(DevComment=\"a, b\", Tag=\"State.Old\")\r
;+GameplayTagList=(Tag=\"State.Unused\")\r
-GameplayTagList=(Tag=\"State.Old\",DevComment=\"\")\r
+GameplayTagRedirects=(OldTagName=\"State.Held\",NewTagName=\"State.Rooted\")\r
";
const PROJECT: Saved<'static> = &[
    ("CT_Cleric.csv", "---,1,5,10\nStats.Vigour,4,8,11.5\nStats.Faith,1,2,3\n"),
    ("CT_Ranger.json", RANGER),
    ("CT_Rogue.csv", "---,1,5,10\nStats.Vigour,7,10,13\n"),
    ("Config/DefaultGameplayTags.ini", TAG_LIST),
    ("MoveTags.csv", "Tag,DevComment\nMove.Dash,\"Short, 1st\"\nMove.Roll,\n"),
];

#[test]
fn an_unreal_project_loads_as_it_is() {
    assert_holds(
        PROJECT,
        "curve(CT_Cleric.Stats.Vigour, 5) == 8 and curve(CT_Rogue.Stats.Vigour, 5) == 10 \
         and curve(CT_Ranger.Stats.Vigour, 4.5) == 19 and curve(Stats.Aim, 1) == 0 \
         and curve(Stats.Faith, 5) == 2 and curve(ct_cleric.stats.faith, 5) == 2",
    );
    let rules = load_rules(&files(PROJECT).into_content().unwrap()).unwrap();
    let tags: Vec<_> = rules.tags().iter().map(|tag| rules.tags().name(tag)).collect();
    assert_eq!(tags, ["Move", "Move.Dash", "Move.Roll", "State", "State.Rooted"]);
    assert_eq!(rules.curve("CT_Ranger.Stats.Aim", 30.into()), "2.9".parse().ok());
    assert_reports(
        &expect(PROJECT, "curve(Stats.Vigour, 1)"),
        &[("z.toml:3:28", "named with its table (CT_Cleric.Stats.Vigour?)")],
    );
}

#[test]
fn an_export_means_the_same_as_csv_or_json_in_any_encoding() {
    let csv = "---,Harm,Heavy,Icon,Spot\nAxe,\"12.5\",\"True\",\"None\",\"(X=1.0,Y=2.0)\"\nBow,\"4\",\"False\",\"\",\"\"";
    let json = r#"[{ "Name": "Axe", "Harm": 12.5, "Heavy": true, "Icon": "None", "Spot": { "X": 1 } },
        { "Harm": 4, "Heavy": false, "Icon": "", "Spot": null, "Name": "Bow" }]"#;
    let id = id_of(&[(
        "a.toml",
        b"row.Axe = { Harm = 12.5, Heavy = 1 }\nrow.Bow = { Harm = 4, Heavy = 0 }",
    )]);
    assert_eq!(id_of(&[("DT.csv", csv.as_bytes())]), id);
    savings(json).iter().for_each(|bytes| assert_eq!(id_of(&[("DT.json", bytes)]), id));

    let id = id_of(&[("a.toml", b"tags = ['A.B']")]);
    for (name, text) in [
        ("t.csv", "---,Tag,DevComment\nNewRow,\"A.B\",\"2\""),
        ("t.csv", "Tag\nA.B"),
        ("t.json", r#"[{ "Name": "0", "Tag": "A.B", "DevComment": "" }]"#),
        ("t.ini", "[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag=\"A.B\")"),
    ] {
        assert_eq!(id_of(&[(name, text.as_bytes())]), id, "{text}");
    }
}

#[test]
fn other_json_and_ini_files_are_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("game.toml", &b""[..]),
        ("package.json", b"{ \"Name\": \"x\", \"version\": 1 }"),
        ("credits.json", b"[{ \"Name\": \"Writer\", \"Role\": \"story\" }]"),
        ("levels.json", b"[{ \"id\": 1 }, 2"),
        ("binary.json", b"[{\0\0\xff\0\0\0\x01"),
        ("DefaultEngine.ini", b"[Core]\nTag=1\n\xe9"),
        ("notes.tidy", b"Name,1\nA,1"),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    assert_reports(&Files::read(folder.path()).unwrap().report(None), &[]);
    assert_eq!(read(folder.path()).unwrap(), Content::new().with_file("game.toml", ""));
}

#[test]
fn what_is_wrong_with_an_export_is_said_at_its_line() {
    let cut_short = report(&[("CT.json", &RANGER[..40])]);
    assert_reports(&cut_short, &[("CT.json", "left out: EOF while parsing")]);
    assert!(!cut_short.has_errors());
    let bad_tag = report(&[("t.ini", &TAG_LIST.replace("Rooted", "Root-ed"))]);
    assert!(bad_tag.to_string().contains("t.ini:3:1") && !bad_tag.has_errors(), "{bad_tag}");
}

#[test]
fn behaviour_1_reads_a_folder_as_it_always_did() {
    let old = [("a.csv", "#,1,5\nOne,10,30\nTwo,15,35\n"), ("tags.csv", "Tag,DevComment\nA,b\n")];
    let exports = [("CT.json", RANGER), ("DefaultGameplayTags.ini", TAG_LIST)];
    let load =
        |content: Content| load_rules(&content.with_behaviour(Behaviour::FIRST)).unwrap().id();
    let id = load(Content::new().with_file("a.toml", "curve.Two.keys = [[10, 15], [30, 35]]"));
    let content = files(&[old, exports].concat()).into_content().unwrap();
    assert_eq!(load(content.clone()), id);
    assert_eq!(load_rules(&content.with_file("b.toml", "game.behaviour = 1")).unwrap().id(), id);
    let kept = report(&[exports[0], ("b.toml", "game.behaviour = 1")]);
    assert_reports(&kept, &[("CT.json", "behaviour 1 does not read")]);
}

#[test]
fn content_that_is_written_out_reads_the_same_again() {
    let content =
        files(&[PROJECT, &[("a.csv", "#,1\nOne,10\nTwo,15\n")]].concat()).into_content().unwrap();
    let again = files(&content.files().collect::<Vec<_>>()).into_content().unwrap();
    assert_eq!(load_rules(&again).unwrap().id(), load_rules(&content).unwrap().id());
}

const SPELLS: Saved<'static> = &[
    ("Comet.csv", ",Harm,Shots,Radius\nRank1,11,2,5\nRank2,13,4,6\nRank3,20,5,7\n"),
    ("spells/Tremor.csv", ",Harm,Shots\nRank1,19,1\nRank2,24,3\n"),
];

#[test]
fn a_row_is_named_by_its_table() {
    assert_holds(SPELLS, "cell(Comet.Rank2, Shots) == 4 and cell(Tremor.Rank2, Shots) == 3");
    assert_holds(
        SPELLS,
        "cell(Rank3, Harm) == cell(Comet.Rank3, Harm) and cell(Rank1, Radius) == 5",
    );
    for (formula, words) in [
        ("cell(Rank1, Harm)", "`Comet` and `Tremor` both have `Harm`"),
        ("cell(Rank, 3, Harm)", "both have `Harm`"),
        ("cell(Tremor.Rank1, Radius)", "unknown column"),
        ("cell(Tremor.Rank3, Harm)", "unknown data-table row"),
    ] {
        assert!(expect(SPELLS, formula).to_string().contains(words), "{formula}");
    }
    let namesakes = [("a/stats.csv", ",X\nRow,1"), ("b/stats.csv", ",X\nRow,2")];
    assert_holds(&namesakes, "cell(a.stats.Row, X) == 1 and cell(b.stats.Row, X) == 2");
}

#[test]
fn an_ability_takes_only_its_own_tables_columns() {
    let game = "tags = ['Harm', 'Radius']
        attributes.V.Got = 0
        actor.mage = { attributes = ['V'], abilities = ['cast'] }
        ability.cast = { row = 'Tremor.Rank2', script = [{ apply = 'hit' }] }
        effect.hit.modifiers = [{ attribute = 'Got', magnitude = 'caller(Harm) + caller(Radius, 0)' }]
        [[scenario]]
        name = 'casts'
        actors = { m = 'mage' }
        steps = [{ activate = 'cast', source = 'm', expect = 'm.Got == 24' }]";
    assert_reports(&report(&[SPELLS, &[("game.toml", game)]].concat()), &[]);
    let unnamed = report(&[SPELLS, &[("game.toml", &game.replace("Tremor.", ""))]].concat());
    assert!(unnamed.to_string().contains("both have `Harm`"), "{unnamed}");
}

#[test]
fn a_files_name_counts_only_through_what_it_resolves_to() {
    let id = |file: &str, name: &str| {
        let toml =
            format!("effect.a.chance = 'curve({name})'\ncurve.'{name}'.interpolation = 'step'");
        id_of(&[(file, b",1,2\nLuck,0,1"), ("a.toml", toml.as_bytes())]).unwrap()
    };
    assert_eq!(id("Odds.csv", "Odds.Luck"), id("other.csv", "Luck"));
}

#[test]
fn a_number_picks_a_row() {
    let levels = ("levels.csv", "Name,Vigour,Aim\n1,80,5\n2,120,\n10,300,9\n");
    let game = "attributes.V.Vigour = 0
        actor.a.attributes = ['V']
        effect.grow.modifiers = [{ attribute = 'Vigour', magnitude = 'cell(level, Vigour)' }]
        [[scenario]]
        name = 'grows'
        actors = { h = 'a' }
        steps = [{ apply = 'grow', target = 'h', level = 2, expect = 'h.Vigour == 120' }]";
    assert_reports(&report(&[levels, ("game.toml", game)]), &[]);
    for (number, value) in [("-1", 80), ("2.5", 120), ("9", 120), ("2 * 5", 300), ("99", 300)] {
        assert_holds(&[levels], &format!("cell(levels, {number}, Vigour) == {value}"));
    }
    assert_holds(&[levels], "cell(min(2, 3), Aim) == 5");
    assert_holds(SPELLS, "cell(Comet.Rank, 3, Harm) == 20 and cell(Tremor.Rank, 3, Harm) == 24");
    for (formula, words) in [
        ("cell(3, Vigour)", "unknown data-table row `3`"),
        ("cell(1 + 1, Vigor)", "(vigour?)"),
        ("cell(lvls, 1, Aim)", "no row such as `lvls1`"),
    ] {
        assert!(crate::harness::lines(&expect(&[levels], formula))[0].contains(words), "{formula}");
    }
    let twins = expect(&[("t.csv", ",X\nA1,1\nA_01,2")], "cell(A, 1, X)");
    assert!(twins.to_string().contains("both number 1"), "{twins}");
    let named_level = "row.level.X = 7\nrow.1.X = 1\nability.a.condition = 'cell(level, X)'";
    let fixed = named_level.replace("cell(level, X)", "7");
    assert_eq!(
        id_of(&[("a.toml", named_level.as_bytes())]),
        id_of(&[("a.toml", fixed.as_bytes())])
    );
}

#[test]
fn a_column_fails_only_what_reads_it() {
    let table = "---,Harm,Spot,Rank,Odds,Cost,,Far\nPike,9,\"(X=2.000000,Y=0.500000)\",1st,25%,4,1,1e12\n\
                 Flail,17,\"(X=1.000000,Y=3.000000)\",2nd,5%,n/a,2,\n";
    let tables = [("arms.csv", table)];
    let only_warning = [("arms.csv:3:43", "`n/a` is not a number")];
    assert_reports(&expect(&tables, "cell(Flail, Harm) + cell(Pike, Cost) == 21"), &only_warning);
    for (formula, words) in [
        ("cell(Pike, Odds)", "in arms.csv, line 2, `25%` is ambiguous"),
        ("cell(arms.Flail, Cost)", "in arms.csv, line 3, `n/a` is not a number"),
        ("cell(Pike, Far)", "out of range"),
    ] {
        let found = expect(&tables, formula);
        assert!(found.has_errors() && found.to_string().contains(words), "{found}");
    }
    for (table, reader) in [
        (",X\n1,5\n2,?\n3,7", "effect.a.duration = 'cell(level, X)'"),
        (",X\nA,5%", "tags = ['X']\nability.a.row = 'A'"),
        (",X,x\nA,1,2", "effect.a.duration = 'cell(A, X)'"),
        (";X\nA;1.250", "effect.a.duration = 'cell(A, X)'"),
    ] {
        assert!(!report(&[("t.csv", table)]).has_errors(), "{table}");
        assert!(report(&[("t.csv", table), ("a.toml", reader)]).has_errors(), "{table}");
    }
}

#[test]
fn a_guess_is_told_and_can_be_settled() {
    for (guessed, place, words, settled, formula) in [
        (
            "Name,1,5,10\nBolt,10,20,40\n\nName,1,2,3\nAegis,8,16,30",
            "4:1",
            "second header",
            "Name,1,5,10\nBolt,10,20,40\n\n---,1,2,3\nAegis,8,16,30",
            "curve(Aegis, 3) == 30 and curve(Bolt, 5) == 20",
        ),
        (
            "Weapon,Harm\nAxe,5\n\nArmour,Guard\nHelm,2",
            "4:1",
            "second header",
            "Weapon,Harm\nAxe,5\n---,Guard\nHelm,2",
            "cell(Helm, Guard) == 2 and cell(Axe, Harm) == 5",
        ),
        (
            "#,1,5,10\nBolt,10,20,40\nAegis,8,16,30",
            "1:1",
            "read as the header",
            "Name,1,5,10\nBolt,10,20,40\nAegis,8,16,30",
            "curve(Aegis, 5) == 16 and curve(Bolt, 5) == 20",
        ),
        (
            "Draft,3\nName,1,5\nBolt,10,20",
            "1:1",
            "skipped",
            "Name,1,5\nBolt,10,20",
            "curve(Bolt, 5) == 20",
        ),
        (
            "Most,7,9\nName,1,5\nBolt,10,20",
            "1:1",
            "skipped",
            "Name,1,5\nBolt,10,20",
            "curve(Bolt, 5) == 20",
        ),
        (
            "Name,X\nA,1.250",
            "2:3",
            "read as 1.250 and not 1250",
            "Name,X\nA,1.2500",
            "cell(A, X) == 1.25",
        ),
        (
            "Name,X,Y\nA,\"1,250\",0.5",
            "2:3",
            "read as 1250",
            "Name,X,Y\nA,1250,0.5",
            "cell(A, X) == 1250",
        ),
        (
            "Harm,Name\n5,Axe\n5,Bow",
            "1:6",
            "from the column `Name`",
            "Name,Harm\nAxe,5",
            "cell(Axe, Harm) == 5",
        ),
        (
            "Id,Name,1,5\n7,Bolt,10,20",
            "1:4",
            "from the column `Name`",
            "Name,1,5\nBolt,10,20",
            "curve(Bolt, 5) == 20",
        ),
        (
            "Id,Name,X\naxe,War Axe,5",
            "1:4",
            "from the column `Id`",
            "---,Name,X\naxe,War Axe,5",
            "cell(axe, X) == 5",
        ),
        (
            "---,1,2,3\nLong,5,6,7\nBrief,10,90",
            "3:1",
            "drops a shorter curve's own levels",
            "---,1,2,3\nLong,5,6,7\nBrief,10,90,",
            "curve(Brief, 2) == 90",
        ),
    ] {
        let found = expect(&[("t.csv", guessed)], formula);
        assert_reports(&found, &[(&format!("t.csv:{place}"), words)]);
        assert!(!found.has_errors() && found.iter().all(|one| one.notes().len() == 1), "{found}");
        assert_holds(&[("t.csv", settled)], formula);
    }
}

#[test]
fn reading_a_file_as_windows_1252_is_told() {
    let mut files = Files::default();
    files.add("a.toml", b"\n# \xc9p\xe9e");
    assert_reports(
        &files.report(None),
        &[("a.toml:2:3", "Windows-1252, in which this is `\u{c9}`")],
    );
    assert!(files.into_content().is_ok());
}
