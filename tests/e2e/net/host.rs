//! A host and its guests as processes on loopback, which are killed, restarted and interrupted.

use std::thread::sleep;
use std::time::{Duration, Instant};

use hitstop::replay::Replay;
use serde_json::{Value, json};

use super::peer::{Process, silent_socket};
use crate::harness::Sandbox;

struct Room {
    sandbox: Sandbox,
    host: String,
}

impl Room {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("four.toml", "[game]\nplayers = ['a', 'a', 'a', 'a']\n[actor.a]");
        Self { sandbox, host: silent_socket().1 }
    }

    /// The first is the host. Each guest takes any free port.
    fn peer(&self, number: usize, flags: &[&str]) -> Process {
        let (out, place) =
            (format!("p{number}.hsr"), if number == 1 { "--bind" } else { "--remote" });
        let command = ["peer", place, &self.host, "-o", &out, "--json", "--wait", "120"];
        Process::spawn(&self.sandbox, &[&command, flags].concat())
    }

    /// Waits until that machine has written its first second of play.
    fn await_play(&self, number: usize) {
        let (start, path) = (Instant::now(), self.sandbox.path(format!("p{number}.hsr")));
        let frames = || Some(Replay::read(std::fs::File::open(&path).ok()?).ok()?.frames());
        while frames().is_none_or(|frames| frames < 60) {
            assert!(start.elapsed() < Duration::from_secs(120), "the match never began");
            sleep(Duration::from_millis(5));
        }
    }

    fn verify(&self, number: usize) -> Value {
        self.sandbox.run(&["verify", &format!("p{number}.hsr"), "--json"]).exits(0).json().remove(0)
    }

    /// Waits for these peers, which must finish one match, and returns the last one's summary.
    fn finish(&self, peers: impl IntoIterator<Item = (usize, Process)>) -> Value {
        let finish = |(number, peer): (usize, Process)| {
            let (summary, report) = (peer.wait().exits(0).json().remove(0), self.verify(number));
            assert_eq!(summary["final_hash"], report["final_hash"]);
            summary
        };
        let mut summaries: Vec<_> = peers.into_iter().map(finish).collect();
        for key in ["final_hash", "frames", "notes"] {
            assert!(summaries.iter().all(|it| it[key] == summaries[0][key]), "{summaries:?}");
        }
        summaries.pop().unwrap()
    }
}

fn kinds(summary: &Value) -> Vec<&str> {
    summary["notes"].as_array().unwrap().iter().map(|note| note["kind"].as_str().unwrap()).collect()
}

#[test]
fn three_guests_need_only_the_hosts_address_and_play_on_when_one_is_killed() {
    let (room, content) = (Room::new(), ["--content", "four.toml"]);
    let host = room.peer(1, &[&content[..], &["--machines", "4", "--frames", "240"]].concat());
    let [second, third] = [2, 3].map(|number| room.peer(number, &content));
    let victim = room.peer(4, &[&content[..], &["--player", "2", "--name", "Vi"]].concat());
    room.await_play(4);
    drop(victim);
    let summary = room.finish([(1, host), (2, second), (3, third)]);
    assert_eq!((&summary["frames"], kinds(&summary)), (&240.into(), vec!["timed_out"]));
    assert_eq!(
        (&summary["notes"][0]["player"], &room.verify(1)["players"][1]),
        (&2.into(), &"Vi".into())
    );
}

#[test]
fn a_guest_that_is_killed_runs_the_same_command_again_and_a_stranger_is_refused() {
    let room = Room::new();
    for file in ["guest.key", "stranger.key"] {
        room.sandbox.run(&["identity", "-o", file]).exits(0);
    }
    let flags = |key| ["--rejoin", "120", "--identity", key, "--characters", "ember"];
    let host = room.peer(1, &["--rejoin", "120", "--frames", "240", "--characters", "briar"]);
    let guest = room.peer(2, &flags("guest.key"));
    room.await_play(2);
    drop(guest);
    room.peer(3, &flags("stranger.key")).wait().exits(1).complains("no place for this identity");
    let summary = room.finish([(1, host), (2, room.peer(2, &flags("guest.key")))]);
    assert_eq!((&summary["frames"], kinds(&summary)), (&240.into(), vec!["timed_out", "rejoined"]));
    assert_eq!(room.verify(2)["setup"]["picks"], json!(["briar", "ember"]));
}

#[test]
fn the_uploads_of_two_identities_are_ranked_though_one_crashed_and_came_back() {
    let room = Room::new();
    room.sandbox.write("duel.toml", "game.players = ['a', 'a']\narena.time_limit = 300\n[actor.a]");
    let keys = ["1.key", "2.key"].map(|file| {
        room.sandbox.run(&["identity", "-o", file, "--json"]).exits(0).json()[0]["key"].clone()
    });
    let peer = |number, key| {
        let terms = ["--content", "duel.toml", "--label", "ticket=t-17", "--rejoin", "120"];
        room.peer(number, &[&terms[..], &["--identity", key]].concat())
    };
    let (host, guest) = (peer(1, "1.key"), peer(2, "2.key"));
    room.await_play(2);
    drop(guest);
    let summary = room.finish([(1, host), (2, peer(2, "2.key"))]);

    let rank = |files: &[&str]| {
        let flags = ["verify", "--ranked", "--content", "duel.toml", "--json"];
        room.sandbox.run(&[&flags, files].concat()).exits(0).json()
    };
    let [ruling] = &rank(&["p1.hsr", "p2.hsr"])[..] else { panic!("it is one match") };
    let signers = keys.map(|key| json!({ "key": key, "frames": summary["frames"] }));
    assert_eq!((&ruling["signers"], &ruling["result"]), (&json!(signers), &summary["result"]));
    assert_eq!(ruling["labels"], json!({ "ticket": "t-17" }));
    assert_eq!(rank(&["p2.hsr"])[0]["match_id"], ruling["match_id"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_fills_stops_no_match_and_what_fitted_is_kept() {
    let room = Room::new();
    room.sandbox.write("old.hsr", "kept");
    // Files can have 2 KiB, which is the start of this match and not its end.
    let cramped = |command: &str| {
        let script = format!(r#"trap '' XFSZ; ulimit -f 4; exec "$0" {command} --wait 120"#);
        Process::of(room.sandbox.shell(&script))
    };
    let (host, content) = (&room.host, "--content four.toml");
    let peer = cramped(&format!("peer --bind {host} {content} --frames 360 -o new.hsr"));
    let spectator = cramped(&format!("watch {host} -o old.hsr"));
    room.finish([(2, room.peer(2, &["--content", "four.toml"]))]);

    let peer = peer.wait().exits(2).prints("360 frames");
    peer.complains("cannot write new.hsr: File too large").complains("what fitted is kept there");
    let spectator = spectator.wait().exits(2).prints("valid: 360 frames");
    let (_, draft) = spectator.stderr.trim().split_once("what fitted is kept as ").unwrap();
    assert_eq!(room.sandbox.read("old.hsr"), b"kept");
    for file in ["new.hsr", draft] {
        let report = room.sandbox.run(&["verify", file, "--json"]).exits(1).json().remove(0);
        assert!(report["verdict"] == "incomplete" && report["frames"].as_u64() >= Some(60));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_goodbye_and_finishes_the_replay() {
    let room = Room::new();
    let (host, guest) = (room.peer(1, &["--frames", "36000"]), room.peer(2, &[]));
    room.await_play(2);
    let signal = format!("kill -INT {}", guest.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    guest.wait().exits(1).complains("this machine left");
    host.wait().exits(1).complains("player 2 left");
    for report in [1, 2].map(|number| room.verify(number)) {
        assert_eq!((&report["ended"], &report["ended_by"]), (&"left".into(), &2.into()));
    }
}

#[test]
fn a_host_or_guest_that_cannot_work_says_why() {
    let room = Room::new();
    room.peer(1, &["--machines", "3"]).wait().exits(2).complains("the game has only 2");
    room.peer(1, &["--identity", "four.toml"])
        .wait()
        .exits(2)
        .complains("cannot read the identity");
    room.sandbox.run(&["peer", "-o", "a.hsr"]).exits(2).complains("--bind");
    let _host = room.peer(1, &[]);
    room.peer(2, &["--machines", "3"])
        .wait()
        .exits(1)
        .complains("--machines is 3 here, but the match has 2");
}
