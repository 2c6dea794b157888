//! `wasm-glue MODULE.wasm FOLDER` does what `wasm-bindgen --target web` does, and takes a fraction
//! of the time to build.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        return Err("usage: wasm-glue MODULE.wasm FOLDER".into());
    };
    let mut module = std::fs::read(module)?;
    forgo_multiple_results(&mut module);
    Bindgen::new()
        .input_bytes("hitstop", module)
        .web(true)?
        .out_name("hitstop")
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?;
    Ok(())
}

/// A function with several results gives JavaScript a new array on each call, so every call that can
/// fail would make garbage. wasm-bindgen passes them through memory instead if the list of features
/// at the module's end has a minus before this one.
fn forgo_multiple_results(module: &mut [u8]) {
    const ENTRY: &[u8] = b"+\x0amultivalue";
    if let Some(sign) = module.windows(ENTRY.len()).rposition(|bytes| bytes == ENTRY) {
        module[sign] = b'-';
    }
}
