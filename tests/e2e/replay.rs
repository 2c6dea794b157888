//! `record`, `verify`, `inspect`, `diff` and `view`.

use std::process::Stdio;
use std::time::Duration;

use hitstop::replay::raw;
use serde_json::{Value, json};

use crate::harness::Sandbox;

const HOSTILE_NAME: &str = "</script><img src=x onerror=alert(1)>\x1b[2J\u{9b}\r\n";

/// A sandbox with `a.hsr`, a match of 700 frames.
fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["record", "-o", "a.hsr", "--frames", "700", "--name", "Ada"]).exits(0);
    sandbox
}

/// `file` with good checksums, after `change` has had the payload of the block of frames 60 to 119.
fn forged(file: &[u8], change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut blocks = raw::split(file).unwrap();
    change(&mut blocks.iter_mut().filter(|block| block.kind == 4).nth(1).unwrap().payload);
    raw::join(&blocks)
}

/// `file` with another hash for frame 70, which comes after a count and a digest.
fn diverged(file: &[u8]) -> Vec<u8> {
    forged(file, |block| block[1 + 32 + 10 * 4] ^= 1)
}

fn one(sandbox: &Sandbox, arguments: &[&str], code: i32) -> Value {
    let mut objects = sandbox.run(&[arguments, &["--json"]].concat()).exits(code).json();
    assert_eq!(objects.len(), 1);
    objects.remove(0)
}

#[test]
fn a_recorded_match_verifies_with_its_result() {
    let sandbox = Sandbox::new();
    let recorded = one(&sandbox, &["record", "-o", "a.hsr", "--seed", "5"], 0);
    let verified = one(&sandbox, &["verify", "a.hsr", "--require-result"], 0);
    for key in ["file", "frames", "final_hash", "ended", "result"] {
        assert_eq!(verified[key], recorded[key]);
    }
    assert_eq!((&verified["verdict"], &verified["ended"]), (&json!("valid"), &json!("result")));
    assert_eq!(verified["players"], json!(["Player 1", "Player 2"]));
    assert_eq!(verified["setup"]["seed"], 5);
    assert!(verified["result"]["winners"].is_array() && verified["rules_id"].is_string());

    sandbox.run(&["record", "-o", "b.hsr", "--seed", "5"]).exits(0);
    assert_eq!(sandbox.read("a.hsr"), sandbox.read("b.hsr"));
}

#[test]
fn a_stopped_match_is_valid_but_has_no_result_to_rank() {
    let sandbox = recorded();
    let report = one(&sandbox, &["verify", "a.hsr"], 0);
    assert_eq!((&report["frames"], &report["result"]), (&json!(700), &Value::Null));
    sandbox.run(&["verify", "a.hsr", "--require-result"]).exits(1).prints("no result to rank");
}

#[test]
fn a_folder_is_verified_in_name_order_whatever_is_in_it() {
    let sandbox = recorded();
    let file = sandbox.read("a.hsr");
    sandbox.write("in/1.hsr", "not a replay").write("in/2.hsr", &file[..file.len() - 1]);
    sandbox.write("in/3/deep.HSR", &file).write("in/4.hsr", diverged(&file));
    sandbox.write("in/5.hsr", "").write("in/notes.txt", "");
    for jobs in ["1", "3"] {
        let reports = sandbox.run(&["verify", "in", "--json", "--jobs", jobs]).exits(1).json();
        let verdicts: Vec<_> = reports.iter().map(|report| &report["verdict"]).collect();
        assert_eq!(verdicts, ["corrupt", "incomplete", "valid", "diverged", "corrupt"]);
        assert_eq!((&reports[3]["frame"], &reports[3]["fields_frame"]), (&json!(70), &json!(599)));
    }
    let summary = "1 valid, 1 incomplete, 1 diverged, 2 corrupt, 1 unreadable";
    let run = sandbox.run(&["verify", "missing.hsr", "in"]).exits(2);
    run.complains("cannot read missing.hsr").prints("frame 70 has hash").prints(summary);
    sandbox.write("none/notes.txt", "").run(&["verify", "none"]).exits(2).complains("no .hsr");
}

#[test]
fn a_killed_recording_is_incomplete() {
    let sandbox = Sandbox::new();
    let arguments = ["record", "-o", "a.hsr", "--frames", "5000000", "--every-state"];
    let mut child = sandbox.command(&arguments).stdout(Stdio::null()).spawn().unwrap();
    let size = || sandbox.path("a.hsr").metadata().map_or(0, |metadata| metadata.len());
    while size() < 100_000 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let report = one(&sandbox, &["verify", "a.hsr"], 1);
    assert_eq!(report["verdict"], "incomplete");
    assert!(report["frames"].as_u64() > Some(10));
}

#[test]
fn a_command_that_fails_leaves_its_output_as_it_was() {
    let sandbox = recorded();
    let file = sandbox.read("a.hsr");
    sandbox.run(&["record", "-o", "a.hsr", "--name", &"n".repeat(70_000)]).exits(2);
    sandbox.run(&["view", "a.hsr", "-o", "./a.hsr"]).exits(2).complains("replace the replay");
    assert_eq!(sandbox.read("a.hsr"), file);
    sandbox.write("game.toml", "[actor.a]");
    let run = sandbox.run(&["record", "-o", "game.toml", "--content", "./game.toml"]);
    run.exits(2).complains("replace the content");
    assert_eq!(sandbox.read("game.toml"), b"[actor.a]");
    sandbox.write("page.html", "old");
    sandbox.run(&["view", "a.hsr", "-o", "page.html", "--frames", "700.."]).exits(2);
    assert_eq!(sandbox.read("page.html"), b"old");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let run = Sandbox::new().run(&["record", "-o", "/dev/full", "--frames", "100"]);
    run.exits(2).complains("No space left");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_sent_down_a_pipe_has_no_result_mixed_into_it() {
    let sandbox = recorded();
    sandbox.run(&["view", "a.hsr", "-o", "a.html", "--frames", "..9"]).exits(0);
    for (file, arguments) in [
        ("a.hsr", &["record", "--frames", "700", "--name", "Ada"][..]),
        ("a.html", &["view", "a.hsr", "--frames", "..9"]),
    ] {
        let output = sandbox.command(arguments).args(["-o", "/dev/stdout"]).output().unwrap();
        assert!(output.status.success() && output.stdout == sandbox.read(file), "{file}");
    }
}

#[test]
fn inspect_shows_a_summary_a_frame_and_the_inputs() {
    let sandbox = recorded();
    sandbox.run(&["inspect", "a.hsr"]).exits(0).prints("Ada").prints("700 frames, 0:11.66");
    let summary = one(&sandbox, &["inspect", "a.hsr"], 0);
    let last = one(&sandbox, &["inspect", "a.hsr", "--frame", "699", "--fields"], 0);
    assert_eq!(last["hash"], summary["final_hash"]);
    assert!(last["fields"][0]["value"].is_string());
    sandbox.run(&["inspect", "a.hsr", "--frame", "700"]).exits(2).complains("are 0 to 699");

    let table = sandbox.run(&["inspect", "a.hsr", "--inputs"]).exits(0).stdout;
    let row = format!("699,{},{}", last["inputs"][0]["bits"], last["inputs"][1]["bits"]);
    let rows: Vec<_> = table.lines().collect();
    assert_eq!((rows.len(), rows[0], rows[700]), (701, "frame,player_1,player_2", &*row));
    assert_eq!(sandbox.run(&["inspect", "a.hsr", "--inputs", "5..9", "--json"]).json().len(), 5);

    sandbox.write("b.hsr", diverged(&sandbox.read("a.hsr")));
    sandbox.run(&["inspect", "b.hsr", "--frame", "70"]).exits(1).complains("plays differently");
}

#[test]
fn diff_finds_the_first_frame_and_what_differs() {
    let sandbox = recorded();
    let file = sandbox.read("a.hsr");
    sandbox.run(&["record", "-o", "renamed.hsr", "--frames", "700"]).exits(0);
    sandbox.run(&["diff", "a.hsr", "renamed.hsr"]).exits(0).prints("the same inputs and states");
    sandbox.run(&["record", "-o", "short.hsr", "--frames", "650"]).exits(0);
    sandbox.run(&["diff", "a.hsr", "short.hsr"]).exits(1).prints("frames: 700 here, 650 there");
    sandbox.run(&["record", "-o", "other.hsr", "--frames", "700", "--seed", "2"]).exits(0);
    let run = sandbox.run(&["diff", "a.hsr", "other.hsr"]).exits(1);
    run.prints("seed: 1 here, 2 there").prints("inputs first differ").prints("fields at");

    sandbox.write("hash.hsr", diverged(&file));
    let found = one(&sandbox, &["diff", "a.hsr", "hash.hsr"], 1);
    assert_eq!((&found["frame"], &found["input_frame"]), (&json!(70), &Value::Null));
    sandbox.write("input.hsr", forged(&file, |block| block[block.len() - 1] ^= 2));
    let found = one(&sandbox, &["diff", "a.hsr", "input.hsr"], 1);
    assert_eq!(found["inputs"][0]["field"], "player 2");
    assert_eq!((&found["frame"], &found["state_frame"]), (&found["input_frame"], &Value::Null));
}

#[test]
fn a_name_reaches_neither_the_terminal_nor_the_markup() {
    let sandbox = Sandbox::new();
    sandbox.run(&["record", "-o", "a.hsr", "--frames", "60", "--name", HOSTILE_NAME]).exits(0);
    assert_eq!(one(&sandbox, &["verify", "a.hsr"], 0)["players"][0], HOSTILE_NAME);
    for arguments in [&["inspect", "a.hsr"][..], &["verify", "a.hsr", "--json"]] {
        let shown = sandbox.run(arguments).exits(0).prints("onerror").stdout;
        assert!(!shown.contains(|character: char| character.is_control() && character != '\n'));
    }
    sandbox.run(&["view", "a.hsr", "-o", "a.html"]).exits(0);
    assert!(!String::from_utf8(sandbox.read("a.html")).unwrap().contains("onerror"));
}

#[test]
fn a_damaged_replay_is_shown_up_to_the_damage() {
    let sandbox = recorded();
    let mut file = sandbox.read("a.hsr");
    *file.last_mut().unwrap() ^= 1;
    sandbox.write("a.hsr", file).write("text.hsr", "not a replay");
    sandbox.run(&["view", "a.hsr", "-o", "a.html"]).exits(1).prints("700").complains("corrupt");
    sandbox.run(&["inspect", "a.hsr", "--frame", "9"]).exits(1).prints("frame 9");
    sandbox.run(&["inspect", "text.hsr"]).exits(1).complains("not a Hitstop replay");
    sandbox.run(&["diff", "a.hsr", "missing.hsr"]).exits(2).complains("cannot read missing.hsr");
}

#[test]
fn content_that_does_not_load_is_explained_in_one_line() {
    let sandbox = Sandbox::new();
    sandbox.write("big.toml", "[game]\nplayers = ['a', 'a']\ncapacity.actors = 10000\n[actor.a]");
    sandbox.run(&["record", "--content", "big.toml", "-o", "a.hsr", "--frames", "2"]).exits(0);
    let run = sandbox.run(&["view", "a.hsr", "-o", "a.html"]).exits(1).complains("96 MiB");
    assert!(!run.stderr.contains("\\n"), "{}", run.stderr);
}
