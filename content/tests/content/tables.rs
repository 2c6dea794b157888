//! Curve tables and data tables.

use hitstop_content::arena::Arena;
use hitstop_content::{Checked, Diagnostics};
use hitstop_core::{Content, Digest};

use crate::files::savings;
use crate::harness::{assert_reports, id_of};

const CURVES: &str = "
curve.Fireball.keys = [[1, 30], [5, 55.5], [10, 1250]]
curve.Armor.keys = [[1, -0.125], [10, 2]]
";
const ROWS: &str = "
row.'Long Sword' = { Damage = 12.5, Cost = 1200, Heavy = 1 }
row.Dagger = { Damage = 4, Heavy = 0 }
";

fn table(text: &str) -> Result<Digest, Diagnostics> {
    id_of(&[("t.csv", text.as_bytes())])
}

#[track_caller]
fn assert_means(toml: &str, tables: &[&str]) {
    let id = id_of(&[("a.toml", toml.as_bytes())]).unwrap();
    for text in tables {
        assert_eq!(table(text).map_err(|errors| errors.to_string()), Ok(id), "\n{text}");
    }
}

#[test]
fn a_curve_table_means_the_same_in_every_dialect() {
    assert_means(
        CURVES,
        &[
            "Name,1,5,10\nFireball,30,55.5,1250\nArmor,-0.125,,2\n",
            "---,1.000000,5.000000,10.000000\n\"Fireball\",\"30\",\"55.5\",\"1250\"\nArmor,-0.125,\"\",2",
            ";1;5;10\nFireball;30;55,5;1250\nArmor;-0,125;;2\n",
            "sep=;\n;1;5;10\nFireball;30;55,5;1.250\nArmor;\u{2212}0,125;;2\n",
            "\t1\t5\t10\nFireball\t30\t55.5\t1,250\nArmor\t-0.125\t\t2\n",
            "Name,1,5,10\nFireball,30,\"55,5\",1\u{a0}250\nArmor,\"-0,125\",,2\n",
            "Name ,\t1 ,\t5 ,\t10\n FIREBALL ,\t30 ,\t55.5 ,\t1.25E+03 \narmor,\t-.125,\t ,\t+2\n",
            "Balance, second draft\n\nName,1,5,10,,\n\nFireball,30,55.5,1250,,\n,,,,,\nArmor,-0.125,,2\n",
            "Spells, all of them;;;\n;1;5;10\n# checked;1;1;1\nFireball;30;55,5;1250\nArmor;-0,125;;2\nEnd",
            ",,,,\n,Name,10,1,5\n,Armor,2,-0.125\n,Name,10,1,5\n,Fireball,1250,30,55.5\n",
            "Name,1,5,10,Notes\nFireball,30,55.5,1250,\"hot; \"\"very\"\",\nhot\"\nArmor,-0.125,,2,\n",
        ],
    );
}

#[test]
fn a_data_table_means_the_same_in_every_dialect() {
    assert_means(
        ROWS,
        &[
            "Name,Damage,Cost,Heavy\nLong Sword,12.5,1200,1\nDagger,4,,0\n",
            "Weapons\nName;About;DAMAGE;cost;Heavy\nlong\u{a0}sword;2 hands, slow;12,5;1 200;TRUE\nDagger;;4;;False\n",
            "Exported,today\nItem,Damage,Cost,Heavy\nLong Sword,12.50,\"1,200\",1\nDagger,4,,0\n",
        ],
    );
}

#[test]
fn encodings_leave_a_table_alone() {
    let text = "Dégâts\n;Coût\nÉpée;1,5\n";
    let id = id_of(&[("a.toml", "row.'Épée'.'Coût' = 1.5".as_bytes())]).unwrap();
    for bytes in savings(text) {
        assert_eq!(id_of(&[("t.csv", &bytes)]), Ok(id));
    }
}

#[test]
fn rows_and_curves_are_put_together_from_several_files() {
    let whole = b"row.a = { x = 1, y = 2 }\ncurve.c = { keys = [[1, 5]], interpolation = 'step' }";
    let parts: [(&str, &[u8]); 4] = [
        ("1.csv", b",x\na,1"),
        ("2.csv", b",y\nA,2"),
        ("3.csv", b",1\nC,5"),
        ("4.toml", b"curve.c.interpolation = 'step'"),
    ];
    assert_eq!(id_of(&parts), id_of(&[("a.toml", whole)]));
    let twice = id_of(&[parts[0], ("2.toml", b"row.A.x = 2")]).unwrap_err();
    assert_reports(&twice, &[("2.toml:1:7", "`row.a.x` is defined twice")]);
}

#[test]
fn what_could_be_misread_is_refused_at_its_cell() {
    for (text, place, cause) in [
        ("Name;1\nA;1.250", "2:3", "could be 1.250 or 1250"),
        ("Name,1\nA,\"1,250\"", "2:3", "could be 1250 or 1.250"),
        ("Name;1;2;3\nA;0,5;0.5;1,250", "2:11", "ambiguous"),
        ("Name,Damage\nA,1,5", "2:5", "no heading"),
        ("Name,1\nA,25%", "2:3", "`25%` is ambiguous"),
        ("Title\n\nName;1;2\nA; 1,5;N/A", "4:8", "`N/A` is not a number"),
        ("Name,1\nA,01/02/2024", "2:3", "not a number"),
        ("Name,1\nA,1e12", "2:3", "out of range"),
        ("Name,1,two\nA,1,2", "1:8", "all levels or all names"),
        ("Name,1,1.0\nA,1,2", "1:8", "comes twice"),
        ("Name,X\nA,1\nA,2", "3:1", "defined twice"),
        ("Name,X\nA,1\n,2", "3:1", "no name"),
        ("Name,X\nA,\"1\nB,2", "2:3", "quote is not closed"),
        ("Name X\nA 1", "1:1", "levels or column names"),
    ] {
        assert_reports(&table(text).unwrap_err(), &[(&format!("t.csv:{place}"), cause)]);
    }
}

#[test]
fn a_table_that_gives_nothing_is_a_warning() {
    for text in ["", "Name,1,2", "Name,Notes\nAxe,heavy"] {
        let content = Content::new().with_file("t.csv", text);
        let checked = Checked::<Arena>::new(&content);
        assert_reports(checked.diagnostics(), &[("t.csv", "no rows with numbers")]);
        assert!(checked.rules().is_some());
    }
}

#[test]
fn an_error_quotes_the_line_as_it_was_saved() {
    let shown = table("Name;1;2\nA;1,5;oops").unwrap_err().to_string();
    assert!(shown.contains("2 | A;1,5;oops\n  |       ^^^^"), "{shown}");
}
