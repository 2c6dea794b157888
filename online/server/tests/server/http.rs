use std::fs;

use crate::client::{Client, get, start};

#[test]
fn the_health_route_counts_rooms_and_members() {
    let server = start(|_| {});
    let _members = ["a", "a", "b"].map(|code| Client::enter(&server, code));
    let answer = get(&server, "/health");
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    assert!(head.starts_with("HTTP/1.1 200"));
    let expected =
        serde_json::json!({"status": "ok", "rooms": 2, "members": 3, "relayed_bytes": 0});
    assert_eq!(serde_json::from_str::<serde_json::Value>(body).unwrap(), expected);
    assert!(get(&server, "/").starts_with("HTTP/1.1 404"));
    assert!(get(&server, "/rooms/a").contains("a room is a WebSocket"));
}

#[test]
fn the_site_is_served_with_its_types_and_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let site = folder.path().join("site");
    fs::create_dir(&site).unwrap();
    fs::write(folder.path().join("beside"), "private").unwrap();
    let server = start(|it| it.site = Some(site.clone()));
    for (file, path, kind) in [
        ("index.html", "/?room=a", "text/html"),
        ("a b.js", "/a%20b.js", "text/javascript"),
        ("game.wasm", "/game.wasm", "application/wasm"),
    ] {
        fs::write(site.join(file), file).unwrap();
        let answer = get(&server, path);
        assert!(
            answer.ends_with(file) && answer.contains(&format!("content-type: {kind}")),
            "{answer}"
        );
    }
    for path in ["/../beside", "/%2e%2e/beside", "/..%2fbeside", "/missing", "/%00"] {
        assert!(get(&server, path).starts_with("HTTP/1.1 404"), "{path}");
    }
}
