//! Which behaviour version a match takes.

use crate::harness::Sandbox;

const GAME: &str = "attributes.Vitals.Health = 100\nactor.hero.attributes = [\"Vitals\"]\n\
    [game]\nplayers = [\"hero\", \"hero\"]\n";

#[test]
fn a_match_takes_the_latest_version_unless_its_content_keeps_another() {
    let sandbox = Sandbox::new();
    for (key, version) in [("", 2), ("behaviour = 2", 2), ("behaviour = 1", 1)] {
        sandbox.write("game.toml", format!("{GAME}{key}\n"));
        sandbox.run(&["record", "--content", "game.toml", "--frames", "5", "-o", "a.hsr"]).exits(0);
        let summary = sandbox.run(&["inspect", "a.hsr", "--json"]).exits(0).json();
        assert_eq!(summary[0]["behaviour"], version, "{key}");
        sandbox.run(&["verify", "a.hsr", "--content", "game.toml"]).exits(0);
    }
}

#[test]
fn an_unknown_version_is_refused_at_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", format!("{GAME}behaviour = 3\n"));
    let run = sandbox.run(&["check", "game.toml"]).exits(1);
    run.prints("game.toml:5").prints("behaviour versions 1 to 2");
}
