//! A game with its own Rust, which gets the whole command line:
//!
//! ```sh
//! cargo run --example dungeon -- record -o raid.hsr
//! cargo run --example dungeon -- view raid.hsr -o raid.html
//! cargo run --example dungeon -- test examples/dungeon
//! cargo run --example dungeon -- fuzz
//! ```

mod game;

fn main() -> std::process::ExitCode {
    hitstop::cli::run_authored::<game::Dungeon>()
}
