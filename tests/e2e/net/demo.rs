//! `demo`.

use crate::harness::Sandbox;

#[test]
fn the_demo_rolls_back_and_both_replays_verify() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["demo"])
        .exits(0)
        .prints("80 ms each way and 5% loss")
        .prints(" wins (")
        .prints("frames deep on average")
        .prints("Both replays are valid and end on the same hash.");
    let reports = sandbox.run(&["verify", "p1.hsr", "p2.hsr", "--require-result", "--json"]);
    let reports = reports.exits(0).json();
    assert_eq!(reports[0]["final_hash"], reports[1]["final_hash"]);
}

#[test]
fn the_flags_decide_the_whole_run() {
    let sandbox = Sandbox::new();
    let run = |seed| {
        let flags = ["--frames", "400", "--latency-ms", "150", "--loss", "30%", "--out", "a/b"];
        let arguments = [&["demo", "--json", "--seed", seed], &flags[..]].concat();
        let mut demo = sandbox.run(&arguments).exits(0).json().remove(0);
        for replay in demo["replays"].as_array_mut().unwrap() {
            // Each run has keys of its own.
            assert!(
                ["match_id", "signers", "sealed_by"].iter().all(|it| !replay[it].take().is_null())
            );
        }
        demo
    };
    let demo = run("5");
    assert_eq!((&demo["frames"], &demo["agree"]), (&400.into(), &true.into()));
    for (peer, replay) in [0, 1].map(|index| (&demo["peers"][index], &demo["replays"][index])) {
        assert!(
            peer["rollbacks"].as_u64() > Some(0) && peer["max_rollback_frames"].as_u64() > Some(6)
        );
        assert!((300..310).contains(&peer["ping_ms"].as_u64().unwrap()));
        assert_eq!(
            (&replay["verdict"], &replay["final_hash"]),
            (&"valid".into(), &demo["final_hash"])
        );
    }
    sandbox.run(&["diff", "a/b/p1.hsr", "a/b/p2.hsr"]).exits(0);
    assert_eq!(run("5"), demo);
    assert_ne!(run("6")["final_hash"], demo["final_hash"]);
}

#[test]
fn more_machines_each_write_a_replay_if_the_game_has_the_players() {
    let sandbox = Sandbox::new();
    sandbox.run(&["demo", "--machines", "3"]).exits(2).complains("the game has only 2");
    sandbox.run(&["demo", "--machines", "9"]).exits(2).complains("--machines");
    sandbox.write("four.toml", "[game]\nplayers = ['a', 'a', 'a', 'a']\n[actor.a]");
    let flags = ["demo", "--json", "--machines", "3", "--content", "four.toml", "--frames", "90"];
    let demo = sandbox.run(&flags).exits(0).json().remove(0);
    assert_eq!((&demo["agree"], &demo["replays"][2]["file"]), (&true.into(), &"p3.hsr".into()));
    assert_eq!(demo["peers"][2]["local_players"], serde_json::json!([3, 4]));
}

#[test]
fn a_perfect_link_needs_no_rollback() {
    let flags = ["demo", "--json", "--frames", "200", "--latency-ms", "0", "--loss", "0"];
    assert_eq!(Sandbox::new().run(&flags).exits(0).json()[0]["rollbacks"], 0);
}

#[test]
fn a_demo_that_cannot_play_says_why_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("p1.hsr", "kept");
    sandbox.run(&["demo", "--loss", "100"]).exits(1).complains("lower --loss");
    sandbox.run(&["demo", "--loss", "nan"]).exits(2).complains("from 0 to 100");
    sandbox.run(&["demo", "--latency-ms", "99999"]).exits(2).complains("--latency-ms");
    sandbox.run(&["demo", "--out", "p1.hsr"]).exits(2).complains("cannot make p1.hsr");
    assert_eq!(sandbox.read("p1.hsr"), b"kept");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}
