//! Writing a replay destroys nothing.

use crate::harness::Sandbox;

#[test]
fn an_output_replaces_no_file_of_the_content() {
    let sandbox = Sandbox::new();
    sandbox.write("duel/game.toml", "[actor.a]").write("duel/more/b.toml", "[actor.b]");
    let record = |out| sandbox.run(&["record", "--content", "duel", "--frames", "1", "-o", out]);
    for source in ["duel/game.toml", "./duel/more/../more/b.toml"] {
        record(source).exits(2).complains("replace the content");
        assert!(sandbox.read(source).starts_with(b"[actor."));
    }
    record("duel/a.hsr").exits(0);
    record("duel/a.hsr").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_descriptor_that_is_a_log_is_appended_to() {
    let sandbox = Sandbox::new();
    sandbox.run(&["record", "--frames", "9", "-o", "a.hsr"]).exits(0);
    for redirection in ["/dev/stdout >> log", "/dev/fd/3 3>> log"] {
        sandbox.write("log", "earlier\n");
        sandbox.shell(&format!(r#""$0" record --frames 9 -o {redirection}"#)).output().unwrap();
        assert_eq!(sandbox.read("log"), [b"earlier\n".into(), sandbox.read("a.hsr")].concat());
    }
}
