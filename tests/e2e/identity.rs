//! `identity`.

use crate::harness::Sandbox;

#[test]
fn an_identity_is_private_and_is_never_replaced() {
    let sandbox = Sandbox::new();
    let made = sandbox.run(&["identity", "-o", "me.key", "--json"]).exits(0).json();
    let secret = sandbox.read("me.key");
    sandbox.run(&["identity", "-o", "me.key"]).exits(2).complains("never replaced");
    assert_eq!(sandbox.read("me.key"), secret);
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
    assert_eq!(sandbox.run(&["identity", "me.key", "--json"]).exits(0).json(), made);
    assert_ne!(sandbox.run(&["identity", "-o", "b", "--json"]).json()[0]["key"], made[0]["key"]);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(sandbox.path("me.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn what_is_not_an_identity_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("public", "ab".repeat(32));
    sandbox.run(&["identity", "public"]).exits(2).complains("public: an identity is");
    sandbox.run(&["identity"]).exits(2).complains("--out");
}
