use std::process::Command;

fn command(flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hitstop-server"));
    command.args(flags);
    command
}

#[test]
fn what_stops_it_from_starting_is_named() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    let empty = tempfile::NamedTempFile::new().unwrap();
    let empty = empty.path().to_str().unwrap();
    for (flags, words) in [
        (&[][..], "cannot listen on TCP 127.0.0.1:"),
        (&["--site", empty], "cannot serve the folder"),
        (&["--code-prefix", &"a".repeat(23)], "at most 22 characters"),
        (&["--coturn", "turn:a", "--coturn-secret-file", empty], "a secret that is not empty"),
        (&["--coturn", "a:3478", "--coturn-secret-file", empty], "as turn:HOST:PORT"),
    ] {
        let output = command(&["--bind", &taken]).args(flags).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && said.contains(words), "{said}");
    }
}

#[test]
#[cfg(unix)]
fn a_signal_has_every_member_told_and_neither_codes_nor_floods_are_logged() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use hitstop_signal::{Cause, Join};

    use crate::client::Client;

    let mut server = command(&["--bind", "127.0.0.1:0", "--max-per-address", "1"]);
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = line.strip_prefix("listening on http://").unwrap().parse().unwrap();
    let mut member = Client::open(address, "/rooms", &[]);
    let welcome = member.join(Join::opening());
    let one_too_many = Client::open(address, "/rooms", &[]).last_word();
    Command::new("sh").args(["-c", &format!("kill {}", server.id())]).status().unwrap();
    assert_eq!(member.last_word().code, Cause::ShuttingDown);

    let output = server.wait_with_output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && log.contains("joined room=1 member=1"), "{log}");
    assert!(!log.contains(welcome.unwrap().room.as_str()));
    assert!(one_too_many.code == Cause::TooMany && !log.contains("TooMany"), "{log}");
}
