//! Writes the generated files of the bindings. With `--check`, it fails if one is out of date.
//!
//! cbindgen writes the C header. The C# and TypeScript come from the same Rust, through the little
//! that is here: no tool reads records out of WebAssembly's memory without garbage, or passes a
//! `SafeHandle`.

mod csharp;
mod model;
mod typescript;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use crate::model::Model;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const NOTICE: &str = "// Generated from the Rust by bindings/tools/generate. Do not edit it.";

fn main() -> Result<()> {
    let check = match std::env::args().nth(1).as_deref() {
        None => false,
        Some("--check") => true,
        Some(other) => return Err(format!("unknown argument `{other}`; try `--check`").into()),
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let records = Model::read(&sources(&root.join("facade/src/records"))?)?;
    let api = Model::read(&sources(&root.join("c/src"))?)?;
    let files = [
        ("c/include/hitstop.h", header(&root)?),
        ("csharp/Hitstop/Records.g.cs", csharp::records(&records)),
        ("csharp/Hitstop/Native.g.cs", csharp::native(&api)),
        ("js/src/records.ts", typescript::records(&records)),
    ];
    for (name, text) in files {
        let path = root.join(name);
        if !check {
            fs::write(path, text)?;
        } else if fs::read_to_string(path)? != text {
            let remedy = "run `cargo run -p generate` in bindings/tools";
            return Err(format!("bindings/{name} is out of date: {remedy}").into());
        }
    }
    Ok(())
}

fn header(root: &Path) -> Result<String> {
    let config = cbindgen::Config::from_file(root.join("c/cbindgen.toml"))?;
    let builder = cbindgen::Builder::new()
        .with_config(config)
        .with_autogen_warning(NOTICE)
        .with_src(root.join("facade/src/records/mod.rs"))
        .with_src(root.join("c/src/lib.rs"));
    let mut text = Vec::new();
    builder.generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

fn sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
