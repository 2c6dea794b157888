//! What holds for every command.

use crate::harness::Sandbox;

#[test]
fn every_help_shows_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(&["--help"]).exits(0).prints("Example").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"check"));
    for name in names.into_iter().filter(|name| *name != "help") {
        sandbox
            .run(&[name, "--help"])
            .exits(0)
            .prints("Example")
            .prints(&format!("  hitstop {name}"));
    }
}

#[test]
fn a_command_that_cannot_run_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.run(&[]).exits(2).complains("Usage");
    sandbox.run(&["chekc"]).exits(2).complains("check");
    sandbox.run(&["check", "missing\x1b"]).exits(2).complains("cannot read missing\\u{1b}");
}

#[test]
fn a_closed_pipe_is_not_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "tags = ['A']");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command(&["check", "a.toml"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}
