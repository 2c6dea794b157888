//! The `hitstop` command.

fn main() -> std::process::ExitCode {
    hitstop::cli::run_stock()
}
