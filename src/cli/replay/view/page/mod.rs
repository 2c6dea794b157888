//! Joins the page's markup, style, scripts and data into one file.

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use serde::Serialize;

/// The script's modules, each after those that it imports. They share one scope in the page.
const MODULES: [&str; 17] = [
    include_str!("dom.js"),
    include_str!("track.js"),
    include_str!("model.js"),
    include_str!("notation.js"),
    include_str!("paint.js"),
    include_str!("figure.js"),
    include_str!("posing.js"),
    include_str!("stage.js"),
    include_str!("hud.js"),
    include_str!("rows.js"),
    include_str!("lanes.js"),
    include_str!("header.js"),
    include_str!("panels.js"),
    include_str!("viewer.js"),
    include_str!("actions.js"),
    include_str!("scrubbing.js"),
    include_str!("main.js"),
];

/// The data goes in as base64, so no text of the replay's is ever read as markup.
pub(super) fn assemble(data: &impl Serialize) -> String {
    let json = serde_json::to_vec(data).expect("the data has only text for keys");
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", &script)
        .replace("/* data */", &BASE64_STANDARD.encode(compress_to_vec_zlib(&json, 6)))
}
