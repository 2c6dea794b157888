//! Loaded content, and verifying.

use hitstop_facade::{self as facade, Port, Route};
use wasm_bindgen::prelude::*;

use crate::arguments::{self, bytes, name_kind, players, text, whole};
use crate::games;
use crate::matches::Match;
use crate::runtime::{self, Result};

/// Content that has loaded, from which matches start.
#[wasm_bindgen]
pub struct Game(pub(crate) facade::Game);

#[wasm_bindgen]
impl Game {
    /// Loads the content that is built in.
    #[wasm_bindgen(js_name = builtIn)]
    pub fn built_in() -> Result<Game> {
        Ok(Self(games().built_in()?))
    }

    /// Loads content from files by name, each ending in `.toml` or `.csv`.
    pub fn load(
        #[wasm_bindgen(unchecked_param_type = "Readonly<Record<string, string | Uint8Array>>")]
        files: &JsValue,
    ) -> Result<Game> {
        Ok(Self(games().load(arguments::files(files)?)?))
    }

    /// The game's name in replays and handshakes, such as `fighter`.
    #[wasm_bindgen(getter)]
    pub fn name(&self) -> String {
        self.0.name().into()
    }

    /// How many players a match has.
    #[wasm_bindgen(getter)]
    pub fn players(&self) -> u32 {
        self.0.players()
    }

    /// Ticks a second.
    #[wasm_bindgen(getter, js_name = tickRate)]
    pub fn tick_rate(&self) -> u32 {
        self.0.tick_rate()
    }

    /// A hash of everything in the content that can affect play, in hexadecimal.
    #[wasm_bindgen(getter, js_name = rulesId)]
    pub fn rules_id(&self) -> String {
        self.0.rules_id().to_string()
    }

    /// What may go wrong with the content.
    #[wasm_bindgen(getter, unchecked_return_type = "Diagnostic[]")]
    pub fn warnings(&self) -> JsValue {
        runtime::diagnostics(self.0.warnings())
    }

    /// The names of one kind. A name's id is its place.
    pub fn names(
        &self,
        #[wasm_bindgen(unchecked_param_type = "NameKind")] kind: &JsValue,
    ) -> Result<Vec<String>> {
        Ok(self.0.names(name_kind(kind)?).to_vec())
    }

    /// A name's id. A tag's name may be in any case.
    pub fn find(
        &self,
        #[wasm_bindgen(unchecked_param_type = "NameKind")] kind: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] name: &JsValue,
    ) -> Result<i32> {
        Ok(self.0.find(name_kind(kind)?, &text(name, "a name")?)?)
    }

    /// Whether a tag is another or below it.
    #[wasm_bindgen(js_name = isUnder)]
    pub fn is_under(&self, tag: f64, ancestor: f64) -> Result<bool> {
        Ok(self.0.is_under(whole(tag, "a tag")?, whole(ancestor, "a tag")?))
    }

    /// A fighter's characters with their moves and `presentation` tables. It is made anew on each call.
    #[wasm_bindgen(unchecked_return_type = "Roster | null")]
    pub fn roster(&self) -> JsValue {
        self.0.roster().map_or(JsValue::NULL, |json| runtime::parse(&json))
    }

    /// The content's files by name, as `load` takes them.
    #[wasm_bindgen(unchecked_return_type = "Record<string, string>")]
    pub fn files(&self) -> JsValue {
        runtime::object(self.0.files().map(|(name, text)| (name, text.into())))
    }

    /// A session with every player on this machine.
    pub fn offline(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
    ) -> Result<Match> {
        Ok(Match::new(self.0.offline(&arguments::options(options)?)?))
    }

    /// A session that waits for guests, until there are that many machines. With no local players,
    /// it takes a share of those that nobody claims. The program carries the datagrams: see
    /// `outgoing` and `deliver`.
    pub fn host(
        &self,
        machines: f64,
        #[wasm_bindgen(unchecked_param_type = "readonly number[]")] locals: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
    ) -> Result<Match> {
        let (options, machines) = (arguments::options(options)?, whole(machines, "`machines`")?);
        Ok(Match::new(self.0.host(&options, Port::Pumped, machines, &players(locals)?)?))
    }

    /// A session that joins the host which every machine knows by the number `remote`. Two machines
    /// that join each other need no host.
    pub fn join(
        &self,
        remote: f64,
        #[wasm_bindgen(unchecked_param_type = "readonly number[]")] locals: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
    ) -> Result<Match> {
        Ok(Match::new(self.0.join(
            &arguments::options(options)?,
            route(remote)?,
            &players(locals)?,
        )?))
    }

    /// A session that watches the match of the machine with the number `remote`. Its content comes
    /// with the stream, so take names from `Match.game`.
    pub fn watch(
        &self,
        remote: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
    ) -> Result<Match> {
        Ok(Match::new(self.0.watch(&arguments::options(options)?, route(remote)?)?))
    }

    /// A match that the host steps, saves and restores, for netcode of its own.
    pub fn stepped(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: &JsValue,
    ) -> Result<Match> {
        Ok(Match::new(self.0.stepped(&arguments::options(options)?)?))
    }

    /// Verifies a replay by playing it with this content, whatever it holds itself.
    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub fn verify(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] replay: &JsValue,
    ) -> Result<JsValue> {
        Ok(report(&self.0.verify(&bytes(replay, "a replay")?)?))
    }

    /// Decides which uploads, given by name, count on a ladder, as `hitstop verify --ranked` does.
    /// There is one ruling for each match, however many uploads it has.
    #[wasm_bindgen(unchecked_return_type = "Ruling[]")]
    pub fn rank(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Readonly<Record<string, Uint8Array>>")]
        uploads: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Allowances")] allowed: &JsValue,
    ) -> Result<Vec<JsValue>> {
        let uploads = arguments::named(uploads, "an upload", bytes)?;
        let uploads: Vec<_> = uploads.iter().map(|(name, file)| (&name[..], &file[..])).collect();
        Ok(self.0.rank(&uploads, &arguments::allowances(allowed)?)?.iter().map(report).collect())
    }
}

/// Verifies a replay under the rules inside it. A bad replay is a verdict, not an exception.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn verify(
    #[wasm_bindgen(unchecked_param_type = "Uint8Array")] replay: &JsValue,
) -> Result<JsValue> {
    Ok(report(&games().verify(&bytes(replay, "a replay")?)?))
}

/// A new secret identity, as the text of an identity file. Keep it, to rejoin or to sign as one machine.
#[wasm_bindgen(js_name = newIdentity)]
pub fn new_identity() -> Result<String> {
    Ok(facade::new_identity()?.to_secret_text())
}

/// The key by which others know an identity, in hexadecimal.
#[wasm_bindgen(js_name = publicKey)]
pub fn public_key(
    #[wasm_bindgen(unchecked_param_type = "string")] identity: &JsValue,
) -> Result<String> {
    Ok(arguments::identity(identity, "an identity")?.public_key().to_string())
}

/// `JSON.parse` rounds the seed, so it is set again.
fn report(report: &facade::Report) -> JsValue {
    let parsed = runtime::parse(&report.to_json());
    if let Some(seed) = report.seed() {
        let setup = js_sys::Reflect::get(&parsed, &"setup".into()).unwrap_throw();
        js_sys::Reflect::set(&setup, &"seed".into(), &seed.into()).unwrap_throw();
    }
    parsed
}

fn route(remote: f64) -> facade::Result<Route<'static>> {
    Ok(Route::Pumped { remote: whole(remote, "a machine's number")? })
}
