//! JavaScript's values, checked. wasm-bindgen would wrap or round a number that does not fit.

use std::time::Duration;

use hitstop_facade::records::{Code, NameKind};
use hitstop_facade::{Allowances, Error, Files, Identity, Options, Result, read_identity, seconds};
use js_sys::{Array, Map, Object, Uint8Array};
use wasm_bindgen::prelude::*;

pub(crate) fn options(given: &JsValue) -> Result<Options> {
    let mut options = Options::default();
    for (key, value) in optional_keys(given)? {
        let (it, what) = (&value, &format!("the option `{}`", key.escape_debug()));
        match key.as_str() {
            "seed" => options.seed = bits(it, what)?,
            "picks" => options.picks = list(it, what, text)?,
            "names" => options.names = list(it, what, text)?,
            "gameOptions" => options.game_options = named(it, what, text)?,
            "labels" => options.labels = named(it, what, text)?,
            "endless" => options.endless = flag(it, what)?,
            "frameLimit" => options.frame_limit = Some(count(it, what)?),
            "startState" => options.start_state = Some(bytes(it, what)?),
            "delayTicks" => options.delay_ticks = Some(count(it, what)?),
            "windowTicks" => options.window_ticks = Some(count(it, what)?),
            "analogueBits" => options.analogue_bits = bits(it, what)?,
            "secret" => options.secret = text_or_bytes(it, what)?,
            "spectators" => options.spectators = flag(it, what)?,
            "trustedHost" => options.trusted_host = flag(it, what)?,
            "lobby" => options.lobby = flag(it, what)?,
            "identity" => options.identity = Some(identity(it, what)?),
            "rejoinSeconds" => options.rejoin = Some(time(it, what)?),
            "connectTimeoutSeconds" => options.connect_timeout = Some(time(it, what)?),
            "timeoutSeconds" => options.timeout = Some(time(it, what)?),
            "simulatedLatencySeconds" => options.simulated_latency = time(it, what)?,
            "simulatedJitterSeconds" => options.simulated_jitter = time(it, what)?,
            "simulatedLossPercent" => options.simulated_loss_percent = number(it, what)?,
            _ => return Err(Error::new(Code::Argument, format!("{what} is unknown"))),
        }
    }
    Ok(options)
}

pub(crate) fn allowances(given: &JsValue) -> Result<Allowances> {
    let mut allowed = Allowances::default();
    let value_or_any =
        |it: &JsValue, what: &str| (!it.is_null()).then(|| text(it, what)).transpose();
    for (key, value) in optional_keys(given)? {
        let (it, what) = (&value, &format!("the allowance `{}`", key.escape_debug()));
        match key.as_str() {
            "picks" => allowed.picks = list(it, what, text)?,
            "gameOptions" => allowed.game_options = named(it, what, value_or_any)?,
            "trusted" => allowed.trusted = flag(it, what)?,
            _ => return Err(Error::new(Code::Argument, format!("{what} is unknown"))),
        }
    }
    Ok(allowed)
}

pub(crate) fn files(given: &JsValue) -> Result<Files> {
    let mut files = Files::default();
    for (name, file) in entries(given, "the files")? {
        files.add(&name, &text_or_bytes(&file, &format!("`{}`", name.escape_debug()))?);
    }
    Ok(files)
}

pub(crate) fn name_kind(given: &JsValue) -> Result<NameKind> {
    let word = text(given, "a kind of name")?;
    let found = NameKind::ALL.iter().find(|kind| kind.word() == word);
    let unknown = || format!("`{}` is not a kind of name", word.escape_debug());
    found.copied().ok_or_else(|| Error::new(Code::Argument, unknown()))
}

pub(crate) fn identity(given: &JsValue, what: &str) -> Result<Identity> {
    read_identity(&text(given, what)?)
}

pub(crate) fn players(given: &JsValue) -> Result<Vec<u32>> {
    list(given, "the players", count)
}

/// A `bigint`, or a number that is small enough to be exact.
pub(crate) fn bits(given: &JsValue, what: &str) -> Result<u64> {
    let found = match given.as_f64() {
        Some(number) => exact(number).and_then(|whole| whole.try_into().ok()),
        None => u64::try_from(given.clone()).ok(),
    };
    found.ok_or_else(|| wrong(what, "a bigint from 0 to 2^64 - 1, or a whole number below 2^53"))
}

pub(crate) fn whole<T: TryFrom<i64>>(number: f64, what: &str) -> Result<T> {
    let found = exact(number).and_then(|whole| whole.try_into().ok());
    found.ok_or_else(|| wrong(what, &format!("a whole number in range, not {number}")))
}

fn count(given: &JsValue, what: &str) -> Result<u32> {
    whole(number(given, what)?, what)
}

fn list<T>(given: &JsValue, what: &str, item: fn(&JsValue, &str) -> Result<T>) -> Result<Vec<T>> {
    array(given, what)?.iter().map(|value| item(&value, what)).collect()
}

pub(crate) fn array<'a>(given: &'a JsValue, what: &str) -> Result<&'a Array> {
    given.dyn_ref().ok_or_else(|| wrong(what, "an array"))
}

pub(crate) fn text(given: &JsValue, what: &str) -> Result<String> {
    given.as_string().ok_or_else(|| wrong(what, "a string"))
}

pub(crate) fn bytes(given: &JsValue, what: &str) -> Result<Vec<u8>> {
    given.dyn_ref().map(Uint8Array::to_vec).ok_or_else(|| wrong(what, "a Uint8Array"))
}

pub(crate) fn text_or_bytes(given: &JsValue, what: &str) -> Result<Vec<u8>> {
    let found = given.as_string().map(String::into_bytes).or_else(|| bytes(given, what).ok());
    found.ok_or_else(|| wrong(what, "a string or a Uint8Array"))
}

pub(crate) fn named<T>(
    given: &JsValue,
    what: &str,
    item: fn(&JsValue, &str) -> Result<T>,
) -> Result<Vec<(String, T)>> {
    entries(given, what)?.map(|(name, value)| Ok((name, item(&value, what)?))).collect()
}

fn optional_keys(given: &JsValue) -> Result<Vec<(String, JsValue)>> {
    if given.is_undefined() {
        return Ok(Vec::new());
    }
    Ok(entries(given, "the options")?.filter(|(_, value)| !value.is_undefined()).collect())
}

fn entries(given: &JsValue, what: &str) -> Result<impl Iterator<Item = (String, JsValue)> + use<>> {
    // A `Map` has no entries of this kind, and would pass for an empty object.
    let object = Object::try_from(given).filter(|it| !it.is_instance_of::<Map>() && !it.is_array());
    let object = object.ok_or_else(|| wrong(what, "given in a plain object"))?;
    Ok(Object::entries(object).into_iter().map(|entry| {
        let entry: Array = entry.unchecked_into();
        (entry.get(0).as_string().unwrap_or_default(), entry.get(1))
    }))
}

pub(crate) fn flag(given: &JsValue, what: &str) -> Result<bool> {
    given.as_bool().ok_or_else(|| wrong(what, "true or false"))
}

fn time(given: &JsValue, what: &str) -> Result<Duration> {
    seconds(number(given, what)?)
}

fn number(given: &JsValue, what: &str) -> Result<f64> {
    given.as_f64().ok_or_else(|| wrong(what, "a number"))
}

fn exact(number: f64) -> Option<i64> {
    let whole = number as i64;
    (whole as f64 == number && whole.unsigned_abs() < 1 << f64::MANTISSA_DIGITS).then_some(whole)
}

fn wrong(what: &str, expected: &str) -> Error {
    Error::new(Code::Argument, format!("{what} must be {expected}"))
}
