//! The package's own JavaScript, which this module calls.

use hitstop_facade::{self as facade, Diagnostics, Error};
use js_sys::{Array, JSON, Object, Uint8Array};
use wasm_bindgen::prelude::*;

pub(crate) type Result<T> = std::result::Result<T, HitstopError>;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
import type { Frame, Sheet } from "./frame.js";
import type { NameKind } from "./records.js";
import type { Allowances, Bits, Datagram, Diagnostic, Lineup, Message, Options, Report, Roster, Ruling } from "./types.js";
"#;

#[wasm_bindgen(raw_module = "./error.js")]
extern "C" {
    pub type HitstopError;

    #[wasm_bindgen(constructor)]
    fn new(code: u32, message: &str, diagnostics: JsValue) -> HitstopError;
}

// Each reads records straight out of this module's memory, at the addresses that it is given.
#[wasm_bindgen(raw_module = "./frame.js")]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Frame")]
    pub type Frame;

    #[wasm_bindgen(constructor)]
    pub(crate) fn new(memory: JsValue) -> Frame;

    #[wasm_bindgen(method, js_name = read)]
    fn read_frame(this: &Frame, addresses: *const usize);

    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Sheet")]
    pub type Sheet;

    #[wasm_bindgen(constructor)]
    pub(crate) fn new(memory: JsValue) -> Sheet;

    #[wasm_bindgen(method, js_name = read)]
    fn read_sheet(this: &Sheet, addresses: *const usize);

    pub(crate) fn datagram(to: f64, bytes: Uint8Array) -> JsValue;
}

impl Frame {
    /// In the order in which `frame.ts` takes them.
    pub(crate) fn read(&self, frame: &facade::Frame) {
        let spans = [
            span(std::slice::from_ref(&frame.status)),
            span(std::slice::from_ref(&frame.round)),
            span(&frame.bodies),
            span(&frame.shapes),
            span(&frame.actors),
            span(&frame.cues),
            span(&frame.events),
            span(&frame.bench),
            span(&frame.members),
        ];
        self.read_frame(spans.as_flattened().as_ptr());
    }
}

impl Sheet {
    /// In the order in which `frame.ts` takes them.
    pub(crate) fn read(&self, sheet: &facade::Sheet) {
        let spans = [
            span(&sheet.attributes),
            span(&sheet.tags),
            span(&sheet.effects),
            span(&sheet.abilities),
        ];
        self.read_sheet(spans.as_flattened().as_ptr());
    }
}

fn span<T>(records: &[T]) -> [usize; 2] {
    [records.as_ptr().expose_provenance(), records.len()]
}

impl From<Error> for HitstopError {
    fn from(error: Error) -> Self {
        Self::new(error.code() as u32, &error.to_string(), diagnostics(error.diagnostics()))
    }
}

pub(crate) fn diagnostics(diagnostics: &Diagnostics) -> JsValue {
    parse(&serde_json::to_string(&Vec::from_iter(diagnostics.iter())).unwrap_throw())
}

/// A plain object. Any name is a key of its own, `__proto__` too.
pub(crate) fn object<'a>(entries: impl IntoIterator<Item = (&'a str, JsValue)>) -> JsValue {
    let pair = |(name, value): (&str, JsValue)| Array::of2(&name.into(), &value);
    Object::from_entries(&Array::from_iter(entries.into_iter().map(pair))).unwrap_throw().into()
}

/// JSON that Hitstop wrote.
pub(crate) fn parse(json: &str) -> JsValue {
    JSON::parse(json).unwrap_throw()
}
