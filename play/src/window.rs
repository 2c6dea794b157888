//! Opening the window, and the loop that draws its pictures.

use std::panic::{self, PanicHookInfo};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, process, thread};

use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};
use macroquad::miniquad::window::{clipboard_get, clipboard_set, set_ime_enabled};
use macroquad::prelude::{is_quit_requested, next_frame, prevent_quit};

use crate::app::App;
use crate::draw::Canvas;
use crate::flags::Screen;
use crate::input::{Devices, Event};

const WITHOUT_A_WINDOW: &str =
    "Without one, `hitstop demo` plays a match and `hitstop view` turns a replay into a web page.";

static IS_OPEN: AtomicBool = AtomicBool::new(false);

/// Says why there can be no window, if that is plain before trying.
pub(crate) fn require_display() -> Result<(), String> {
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        let cause = "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set";
        return Err(format!("{cause}\n{WITHOUT_A_WINDOW}"));
    }
    Ok(())
}

/// Runs the app until it is done, and ends the process: not every platform returns from its loop.
pub(crate) fn run(app: App, screen: &Screen) -> ! {
    // The windowing library panics when it finds no display or no OpenGL.
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info: &PanicHookInfo<'_>| {
        if IS_OPEN.load(Ordering::Relaxed) {
            return usual(info);
        }
        refuse(info.payload_as_str().unwrap_or("no reason given"));
    }));
    let linux_backend =
        if is_set("DISPLAY") { LinuxBackend::X11Only } else { LinuxBackend::WaylandOnly };
    let conf = Conf {
        window_title: "Hitstop".into(),
        window_width: screen.size.0.into(),
        window_height: screen.size.1.into(),
        fullscreen: screen.fullscreen,
        high_dpi: true,
        platform: Platform { linux_backend, ..Platform::default() },
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, show(app, Duration::from_secs(1) / screen.fps));
    refuse("it closed")
}

async fn show(mut app: App, shortest_picture: Duration) {
    IS_OPEN.store(true, Ordering::Relaxed);
    prevent_quit();
    // On Windows, an input method would take the letter keys to compose its text.
    set_ime_enabled(false);
    let (mut canvas, mut devices, clock) = (Canvas::new(), Devices::new(), Instant::now());
    while !is_quit_requested() && !app.is_done() {
        let now = clock.elapsed();
        let events = devices.poll(&canvas);
        app.advance(&events, now);
        use_clipboard(&mut app, &events);
        canvas.page(|canvas| app.draw(canvas));
        // Some displays never make a picture wait.
        thread::sleep((now + shortest_picture).saturating_sub(clock.elapsed()));
        next_frame().await;
    }
    process::exit(app.close().into());
}

fn use_clipboard(app: &mut App, events: &[Event]) {
    if events.contains(&Event::Copy) {
        app.text_to_copy().inspect(|text| clipboard_set(text));
    }
    // Reading it waits for another program, so it is never done in a match.
    if events.contains(&Event::Paste) && app.is_typing() {
        app.paste(&clipboard_get().unwrap_or_default());
    }
}

fn refuse(cause: &str) -> ! {
    eprintln!("error: cannot open a window: {cause}");
    if let Some(display) = ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().find(|name| is_set(name)) {
        let value = env::var_os(display).unwrap_or_default();
        eprintln!("Check that the display {display}={value:?} is running and has OpenGL.");
    }
    eprintln!("{WITHOUT_A_WINDOW}");
    process::exit(2)
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}
