//! `peer` and `watch`, as processes on loopback.

use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use hitstop::Simulation;
use hitstop::rollback::UdpTransport;
use serde_json::Value;

use super::table::{Machine, Table, assert_same_but_for_signatures};
use crate::dungeon_game::Dungeon;
use crate::harness::{Run, Sandbox};

/// A process that does not outlive its test.
pub(super) struct Process(Option<Child>);

impl Process {
    pub(super) fn spawn(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        Self::of(sandbox.command(arguments))
    }

    pub(super) fn of(mut command: Command) -> Self {
        Self(Some(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    pub(super) fn id(&self) -> u32 {
        self.0.as_ref().unwrap().id()
    }

    pub(super) fn wait(mut self) -> Run {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }
}

/// Two free ports, and a folder for `p1.hsr` and `p2.hsr`.
struct Room {
    sandbox: Sandbox,
    addresses: [String; 2],
}

impl Room {
    fn new() -> Self {
        let sockets = [silent_socket(), silent_socket()];
        Self { sandbox: Sandbox::new(), addresses: sockets.map(|(_, address)| address) }
    }

    fn peer(&self, player: usize, flags: &[&str]) -> Process {
        let (number, out) = (player.to_string(), format!("p{player}.hsr"));
        let remote = self.addresses[2 - player].replace("127.0.0.1", "localhost");
        let place = ["peer", "--bind", &self.addresses[player - 1], "--remote", &remote];
        Process::spawn(
            &self.sandbox,
            &[&place, &["--player", &number, "-o", &out][..], flags].concat(),
        )
    }

    /// Waits until player 1's match has begun.
    fn await_start(&self) {
        let start = Instant::now();
        while !self.sandbox.path("p1.hsr").exists() {
            assert!(start.elapsed() < Duration::from_secs(60), "the match never began");
            sleep(Duration::from_millis(2));
        }
    }

    fn verify(&self, file: &str) -> Value {
        self.sandbox.run(&["verify", file, "--json"]).exits(0).json().remove(0)
    }
}

pub(super) fn silent_socket() -> (UdpSocket, String) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap().to_string();
    (socket, address)
}

#[test]
fn two_peers_and_a_spectator_write_the_same_replay() {
    let room = Room::new();
    let both = ["--frames", "240", "--secret", "hush", "--json"];
    let first = room
        .peer(1, &[&both[..], &["--seed", "7", "--name", "Al", "--characters", "ember"]].concat());
    let watch = ["watch", &room.addresses[0], "-o", "watched.hsr", "--secret", "hush"];
    let spectator = Process::spawn(&room.sandbox, &watch);
    let second = room
        .peer(2, &[&both[..], &["--seed", "8", "--delay", "0", "--characters", "briar"]].concat());
    spectator.wait().exits(0).prints("watched.hsr: valid: 240 frames");
    let report = room.verify("p1.hsr");
    for summary in [first, second].map(|peer| peer.wait().exits(0).json().remove(0)) {
        assert_eq!(summary["verified_frames"], 240);
        assert_eq!(
            (&summary["final_hash"], &summary["ended"]),
            (&report["final_hash"], &report["ended"])
        );
    }
    assert_eq!((&report["setup"]["seed"], &report["players"][0]), (&7.into(), &"Al".into()));
    assert_eq!(report["setup"]["picks"], serde_json::json!(["ember", "briar"]));
    assert_same_but_for_signatures(&room.sandbox.read("p1.hsr"), &room.sandbox.read("p2.hsr"));
    assert_eq!(room.sandbox.read("p1.hsr"), room.sandbox.read("watched.hsr"));
}

#[test]
fn four_players_of_another_game_play_in_lockstep_and_are_watched() {
    let room = Room::new();
    room.sandbox.write("four.toml", "[game]\nplayers = ['a', 'a', 'a', 'a']\n[actor.a]");
    let flags = ["--content", "four.toml", "--frames", "180", "--window", "0"];
    let first = room.peer(1, &flags);
    let spectator = Process::spawn(&room.sandbox, &["watch", &room.addresses[0], "-o", "w.hsr"]);
    for peer in [room.peer(2, &flags), first] {
        peer.wait().exits(0).prints("180 frames").prints("0 rollbacks");
    }
    spectator.wait().exits(0);
    assert_eq!(room.verify("w.hsr")["players"].as_array().unwrap().len(), 4);
    assert_eq!(room.sandbox.read("w.hsr"), room.sandbox.read("p1.hsr"));
}

#[test]
fn the_survivor_of_a_kill_says_so_and_keeps_a_valid_replay() {
    let kill_after = |delay_ms| {
        let room = Room::new();
        let (survivor, victim) = (room.peer(1, &[]), room.peer(2, &[]));
        room.await_start();
        sleep(Duration::from_millis(delay_ms));
        drop(victim);
        let killed = Instant::now();
        survivor.wait().exits(1).complains("player 2 stopped answering");
        assert!(killed.elapsed() < Duration::from_secs(10));
        let report = room.verify("p1.hsr");
        assert_eq!((&report["ended"], &report["ended_by"]), (&"timed_out".into(), &2.into()));
    };
    std::thread::scope(|scope| {
        for delay_ms in [0, 300, 1500] {
            scope.spawn(move || kill_after(delay_ms));
        }
    });
}

#[test]
fn different_content_is_refused_before_frame_0() {
    let room = Room::new();
    room.sandbox.write("a.toml", "tags = ['A']\n[actor.one]");
    room.sandbox.write("b.toml", "tags = ['B']\n[actor.one]");
    for peer in [room.peer(1, &["--content", "a.toml"]), room.peer(2, &["--content", "b.toml"])] {
        peer.wait().exits(1).complains("the content is different");
    }
    assert!(!room.sandbox.path("p1.hsr").exists() && !room.sandbox.path("p2.hsr").exists());
}

#[test]
fn peers_that_ask_for_different_matches_are_both_told() {
    let room = Room::new();
    let peers = [room.peer(1, &["--frames", "60"]), room.peer(2, &["--frames", "90"])];
    let [first, second] = peers.map(|peer| peer.wait().exits(1));
    first.complains("60 frames here, but 90 frames there");
    second.complains("90 frames here, but 60 frames there");
}

#[test]
fn an_absent_peer_or_host_times_out_and_replaces_nothing() {
    let (sandbox, (_socket, silent)) = (Sandbox::new(), silent_socket());
    sandbox.write("old.hsr", "kept");
    let peer = ["peer", "--bind", "127.0.0.1:0", "--remote", &silent, "--player", "1"];
    let waiting = [&peer[..], &["watch", &silent]].map(|command| {
        Process::spawn(&sandbox, &[command, &["-o", "old.hsr", "--wait", "1"]].concat())
    });
    for process in waiting {
        process
            .wait()
            .exits(1)
            .complains("timed out")
            .complains(&format!("no answer from {silent}"));
    }
    assert_eq!(sandbox.read("old.hsr"), b"kept");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_wait_that_is_interrupted_leaves_no_file() {
    let sandbox = Sandbox::new();
    for is_peer in [true, false] {
        let (socket, silent) = silent_socket();
        let peer = ["peer", "--bind", "127.0.0.1:0", "--remote", &silent, "--player", "1"];
        let command = if is_peer { &peer[..] } else { &["watch", &silent] };
        let waiting = Process::spawn(&sandbox, &[command, &["-o", "a.hsr"]].concat());
        socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        socket.recv(&mut [0; 1500]).unwrap();
        drop(waiting);
        assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
    }
}

#[test]
fn a_peer_can_keep_spectators_out() {
    let room = Room::new();
    let _peers = [room.peer(1, &["--no-spectators"]), room.peer(2, &[])];
    room.await_start();
    let watch = ["watch", &room.addresses[0], "-o", "w.hsr", "--wait", "1"];
    room.sandbox.run(&watch).exits(1).complains("that it serves spectators");
}

#[test]
fn a_stream_of_another_game_is_named_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("w.hsr", "kept");
    watch_a_match_of::<Dungeon>(&sandbox).exits(1).complains("the stream is other_rules");
    assert_eq!(sandbox.read("w.hsr"), b"kept");
}

/// Runs `watch` on a short match in this process.
fn watch_a_match_of<G: Simulation>(sandbox: &Sandbox) -> Run {
    let table = Table::<G>::new(&G::default_content()).frames(5);
    let table = table.settings(|settings| settings.with_spectators(true));
    let sockets = [(); 2].map(|()| UdpTransport::bind("127.0.0.1:0").unwrap());
    let [first, second] = sockets.each_ref().map(UdpTransport::local_address);
    let [near, far] = sockets;
    let mut machines: [Machine<G>; 2] =
        [table.sides[0].start(near, second.into()), table.sides[1].start(far, first.into())];
    std::thread::scope(|scope| {
        let watch = scope.spawn(|| sandbox.run(&["watch", &first.to_string(), "-o", "w.hsr"]));
        let clock = Instant::now();
        while !watch.is_finished() {
            machines.iter_mut().for_each(|machine| machine.update(clock.elapsed()));
            sleep(Duration::from_millis(2));
        }
        watch.join().unwrap()
    })
}

#[test]
fn bad_flags_are_refused_before_any_wait() {
    let (sandbox, (_socket, taken)) = (Sandbox::new(), silent_socket());
    let refuse = |bind: &str, remote: &str, flags: &[&str], cause: &str| {
        let place = ["peer", "--bind", bind, "--remote", remote, "--player"];
        sandbox.run(&[&place, flags].concat()).exits(2).complains(cause);
    };
    let (free, usual) = ("127.0.0.1:0", ["1", "-o", "a.hsr"]);
    refuse(&taken, &taken, &usual, "cannot listen on 127.0.0.1:");
    refuse(free, "127.0.0.1", &usual, "cannot reach 127.0.0.1: write a host and a port");
    refuse(free, &taken, &["3", "-o", "a.hsr"], "there is no player 3");
    refuse(free, &taken, &["2", "-o", "a.hsr", "--characters", "nobody"], "nobody");
    refuse(free, &taken, &["0", "-o", "a.hsr"], "--player");
    refuse(free, &taken, &["1", "-o", "a.hsr", "--delay", "127"], "past the limit of 30");
    refuse(free, &taken, &["1", "-o", "a.hsr", "--secret", ""], "--secret");
    refuse(free, &taken, &["1", "-o", "missing/a.hsr"], "cannot write missing/a.hsr");
}
