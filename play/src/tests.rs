//! The whole program but its window: scripted events go in, and replays come out.

use std::fs::{self, File};
use std::net::UdpSocket;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use hitstop::fighter::Fighter;
use hitstop::replay::{Playback, Replay, Report, verify};
use hitstop_server::{Config, Server};
use macroquad::prelude::KeyCode::{self, *};
use tempfile::TempDir;

use crate::app::App;
use crate::flags::Flags;
use crate::input::Event;
use crate::recording::Replays;
use crate::view::PLAYERS;

/// One press of J ends the match.
pub(crate) const DUEL: &str = r#"
    fighter = { buttons = ["P"], rounds = 1, outro = 10 }
    [character.duellist.move.shot]
    input = "5P"
    startup = 4
    damage = 1000
    hitbox = { x = 0, y = 0, width = 700, height = 160 }"#;

struct Window {
    app: App,
    folder: TempDir,
    now: Duration,
    picture: Duration,
}

impl Window {
    /// `content` is a file's text, or empty for the built-in game.
    fn open(flags: &str, content: &str, fps: u32) -> Self {
        let words = ["hitstop-play"].into_iter().chain(flags.split_whitespace());
        Self::with_flags(Flags::parse_from(words), content, fps)
    }

    fn with_flags(mut flags: Flags, content: &str, fps: u32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        flags.options.out = folder.path().join("replays");
        flags.options.keys.get_or_insert(folder.path().join("keys.toml"));
        if !content.is_empty() {
            fs::write(flags.options.content.insert(folder.path().join("game.toml")), content)
                .unwrap();
        }
        let app = App::new(flags.start, flags.options).unwrap();
        let mut window =
            Self { app, folder, now: Duration::ZERO, picture: Duration::from_secs(1) / fps };
        window.send(&[]);
        window
    }

    /// One picture.
    fn send(&mut self, events: &[Event]) {
        self.now += self.picture;
        self.app.advance(events, self.now);
    }

    fn tap(&mut self, keys: &[KeyCode]) {
        keys.iter().for_each(|&key| self.send(&[Event::Press(key), Event::Release(key)]));
    }

    fn wait(&mut self, seconds: f32) {
        let pictures = (seconds / self.picture.as_secs_f32()).round() as u32;
        (0..pictures).for_each(|_| self.send(&[]));
    }

    fn type_line(&mut self, text: &str) {
        self.app.paste(text);
        self.tap(&[Enter]);
    }

    /// Whether that many matches have been played to a result.
    fn has_finished(&self, matches: usize) -> bool {
        let result = |path| verify::<Fighter>(File::open(path).ok()?).ok()?.result;
        self.files().get(matches - 1).and_then(result).is_some()
    }

    fn save_content(&mut self, text: &str) {
        fs::write(self.folder.path().join("game.toml"), text).unwrap();
        self.wait(1.0);
    }

    /// The oldest first.
    fn files(&self) -> Vec<PathBuf> {
        Replays::new(self.folder.path().join("replays")).list().into_iter().rev().collect()
    }

    /// Leaves the match, and checks that every replay is valid.
    fn reports(&mut self) -> Vec<Report> {
        self.tap(&[Escape]);
        let check = |path| verify::<Fighter>(File::open(path).unwrap()).unwrap();
        let reports: Vec<_> = self.files().into_iter().map(check).collect();
        assert!(reports.iter().all(Report::is_valid), "{reports:?}");
        reports
    }

    /// The moves that player 1 started in the first match.
    fn moves(&mut self) -> Vec<String> {
        self.reports();
        let replay = Replay::read(File::open(&self.files()[0]).unwrap()).unwrap();
        let (mut playback, mut moves) = (Playback::<Fighter>::new(replay).unwrap(), Vec::new());
        while playback.step().unwrap() {
            moves
                .extend(playback.game().body(PLAYERS[0]).current_move().map(|it| it.name().into()));
        }
        moves.dedup();
        moves
    }
}

#[test]
fn the_game_keeps_its_speed_at_any_display_rate() {
    for fps in [5, 30, 60, 144] {
        let mut window = Window::open("local", DUEL, fps);
        window.wait(2.0);
        let frames = window.reports()[0].frames;
        assert!((120..=121).contains(&frames), "{frames} frames at {fps} pictures a second");
    }
}

#[test]
fn a_motion_within_one_slow_picture_still_comes_out() {
    use Event::{Press, Release};
    let mut window = Window::open("local --characters ember,briar", "", 8);
    window.wait(1.0);
    window.send(&[Press(S), Press(D), Release(S), Press(R), Release(R), Release(D)]);
    window.wait(0.25);
    assert_eq!(window.moves(), ["fireball"]);
}

#[test]
fn a_paused_match_runs_one_frame_for_each_step() {
    let mut window = Window::open("training", DUEL, 60);
    window.send(&[Event::Press(Space)]);
    window.wait(1.0);
    window.send(&[Event::Press(Period), Event::Repeat(Period), Event::Repeat(Period)]);
    window.wait(1.0);
    assert_eq!(window.reports()[0].frames, 1 + 3);
}

#[test]
fn loading_a_state_starts_a_new_file_from_that_state() {
    let mut window = Window::open("training", DUEL, 60);
    window.send(&[Event::Press(D)]);
    window.wait(0.2);
    window.tap(&[F6, D, Space, F5, Space]);
    window.wait(0.5);
    window.tap(&[F6]);
    assert_eq!(window.reports().len(), 2, "the first F6 had nothing to load");

    let open =
        |path| Playback::<Fighter>::new(Replay::read(File::open(path).unwrap()).unwrap()).unwrap();
    let (mut first, second) = (open(&window.files()[0]), open(&window.files()[1]));
    assert!(second.replay().header().declared_start);
    while first.hash() != second.hash() {
        assert!(first.step().unwrap(), "the second file starts from no state of the first");
    }
    assert!((12..20).contains(&first.position()));
}

#[test]
fn content_reloads_when_saved_and_an_error_keeps_the_last_good_rules() {
    let mut window = Window::open("training", DUEL, 30);
    window.save_content(&DUEL.replace("startup", "start_up"));
    window.save_content(DUEL);
    assert_eq!(window.files().len(), 1);
    window.save_content(&DUEL.replace("1000", "10"));
    let [before, after] = &window.reports()[..] else { panic!("one new file") };
    assert!(before.frames > 120, "the match went on through the error");
    assert_ne!(before.header.as_ref().unwrap().rules_id, after.header.as_ref().unwrap().rules_id);
}

#[test]
fn training_keeps_its_speed_under_every_lag() {
    let mut window = Window::open("training --seed 1", "", 20);
    window.tap(&[F4; 4]);
    for _ in 0..3 {
        window.tap(&[F7]);
        window.wait(2.0);
    }
    let frames: Vec<_> = window.reports().iter().skip(1).map(|report| report.frames).collect();
    assert!(frames.len() == 3 && frames.iter().all(|&frames| frames > 95), "{frames:?}");
}

#[test]
fn two_machines_finish_a_match_with_matching_replays() {
    let sockets = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let addresses = sockets.map(|socket| socket.local_addr().unwrap());
    let mut windows = [0, 1].map(|slot| {
        let (bind, remote, player) = (addresses[slot], addresses[1 - slot], slot + 1);
        let flags = format!("online --once --bind {bind} --remote {remote} --player {player}");
        Window::open(&flags, DUEL, 60)
    });
    for _ in 0..1000 {
        windows[0].wait(0.034);
        windows[1].tap(&[J, K]);
    }
    let [first, second] = windows.each_mut().map(|window| window.reports().remove(0));
    assert_eq!(first.rankable_result().unwrap().to_string(), "player 2 wins (KO)");
    assert_eq!((first.frames, first.final_hash), (second.frames, second.final_hash));
    assert!(windows.into_iter().all(|window| window.app.is_done() && window.app.close() == 0));
}

#[test]
fn a_guest_that_crashes_comes_back_to_a_host_that_has_waited() {
    let address = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let key = tempfile::NamedTempFile::new().unwrap();
    fs::write(&key, hitstop::replay::Identity::from_secret([7; 32]).to_secret_text()).unwrap();
    let join = || {
        let mut flags =
            Flags::parse_from(["hitstop-play", "online", "--remote", &address.to_string()]);
        (flags.options.identity, flags.options.rejoin) = (Some(key.path().into()), Some(600));
        flags.options.once = true;
        Window::with_flags(flags, DUEL, 60)
    };
    let mut host = Window::open(&format!("online --once --rejoin 600 --bind {address}"), DUEL, 60);
    let mut guest = join();
    while guest.files().is_empty() {
        [&mut host, &mut guest].into_iter().for_each(|window| window.wait(0.034));
    }
    // It is never updated again, and so says no goodbye.
    let _crashed = std::mem::replace(&mut guest, join());
    host.wait(8.0);
    for _ in 0..1000 {
        host.wait(0.034);
        guest.tap(&[J, K]);
    }
    let [first, second] = [&mut host, &mut guest].map(|window| window.reports().remove(0));
    assert_eq!(first.rankable_result().unwrap().to_string(), "player 2 wins (KO)");
    assert_eq!((first.final_hash, first.notes.len()), (second.final_hash, 2));
}

#[test]
fn a_match_that_never_starts_leaves_no_file_and_fails() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut window =
        Window::open(&format!("watch {} --once --wait 1", silent.local_addr().unwrap()), "", 10);
    window.wait(5.0);
    assert!(window.files().is_empty() && window.app.is_done());
    assert_eq!(window.app.close(), 1);
}

#[test]
fn the_menu_picks_characters_and_enter_starts_a_rematch() {
    let mut window = Window::open("--characters briar,briar", "", 60);
    window.tap(&[Right, Down, Enter]);
    assert_eq!(window.reports()[0].header.as_ref().unwrap().setup.picks, ["briar", "ember"]);
    assert!(window.files()[0].ends_with("0001-local.hsr"));

    let mut window = Window::open("local", DUEL, 60);
    window.tap(&[F]);
    window.wait(1.0);
    window.tap(&[Enter]);
    let finished: Vec<_> = window.reports().iter().map(|it| it.result.is_some()).collect();
    assert_eq!(finished, [true, false]);
}

#[test]
fn keys_that_were_chosen_in_the_menu_play_and_are_there_next_time() {
    let folder = tempfile::tempdir().unwrap();
    let open = |command: &[&str]| {
        let mut flags = Flags::parse_from(["hitstop-play"].iter().chain(command));
        flags.options.keys = Some(folder.path().join("new/keys.toml"));
        Window::with_flags(flags, DUEL, 60)
    };
    let mut first = open(&[]);
    // For player 1 of 2. A key that is taken, or is the window's, is asked for again.
    first.tap(&[Up, Up, Enter, Down, Enter, Z, Q, Z, F1, Unknown, S, D, Space]);
    // Giving up half way changes nothing.
    first.tap(&[Enter, X, Escape, Escape, Down, Enter]);
    for mut window in [first, open(&["local"])] {
        window.tap(&[F]);
        window.wait(0.5);
        window.tap(&[Space]);
        window.wait(1.0);
        let report = window.reports().remove(0);
        assert!(report.result.is_some() && report.frames > 30, "F played, or Space did not");
    }
}

/// Runs the windows in step with the real clock, which their rooms follow. Only the first
/// presses J.
fn play_until(windows: &mut [Window], keys: &[KeyCode], is_done: impl Fn(&[Window]) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_done(windows) {
        assert!(Instant::now() < deadline, "it did not happen");
        windows[0].tap(keys);
        let others: Vec<_> = keys.iter().map(|&key| if key == J { K } else { key }).collect();
        windows[1..].iter_mut().for_each(|window| window.tap(&others));
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_room_is_made_and_joined_from_the_menu_and_holds_a_rematch() {
    let server = Server::start(Config::new(([127, 0, 0, 1], 0).into())).unwrap();
    let mut windows = [(); 2].map(|()| Window::open("--timeout 600", DUEL, 60));
    windows[0].tap(&[Down, Down, Down, Enter]);
    windows[0].type_line(&server.url());
    windows[0].tap(&[Enter]);
    play_until(&mut windows[..1], &[K], |it| it[0].app.text_to_copy().is_some());
    let code = windows[0].app.text_to_copy().unwrap();

    windows[1].tap(&[Down, Down, Down, Down, Enter]);
    windows[1].type_line(&server.url());
    windows[1].type_line(&format!(" {}\n", code.to_lowercase()));
    windows[1].tap(&[Enter]);
    play_until(&mut windows, &[J, K], |it| it.iter().all(|it| it.has_finished(1)));
    play_until(&mut windows, &[Enter], |it| it.iter().all(|it| it.files().len() == 2));
    play_until(&mut windows, &[J, K], |it| it.iter().all(|it| it.has_finished(2)));
    let [host, guest] = windows.each_mut().map(Window::reports);
    assert_eq!((host.len(), guest.len()), (2, 2));
    for (host, guest) in host.iter().zip(&guest) {
        assert_eq!(host.rankable_result().unwrap().to_string(), "player 1 wins (KO)");
        assert_eq!(host.final_hash, guest.final_hash);
    }
}

#[test]
fn a_mistyped_code_opens_no_room() {
    let server = Server::start(Config::new(([127, 0, 0, 1], 0).into())).unwrap();
    let mut windows = [Window::open(&format!("--once --server {}", server.url()), DUEL, 10)];
    windows[0].tap(&[Down, Down, Down, Down, Enter]);
    windows[0].type_line("nosuchroom");
    windows[0].tap(&[Enter]);
    play_until(&mut windows, &[K], |it| {
        assert_eq!(it[0].app.text_to_copy(), None);
        it[0].app.is_done()
    });
    assert_eq!(windows.map(|window| window.app.close()), [1]);
}
