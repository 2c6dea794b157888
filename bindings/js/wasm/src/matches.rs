//! One match.

use hitstop_facade as facade;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::arguments::{array, bits, bytes, whole};
use crate::game::Game;
use crate::games;
use crate::runtime::{Frame, Result, Sheet, datagram, object};

/// One match: a session, a stepped match or a playback. Players count from 0.
#[wasm_bindgen]
pub struct Match {
    pub(crate) inner: facade::Match,
    frame: Frame,
    sheet: (facade::Sheet, Sheet),
    inputs: Vec<u64>,
}

#[wasm_bindgen]
impl Match {
    /// Opens a replay at its start.
    pub fn playback(
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] replay: &JsValue,
    ) -> Result<Match> {
        Ok(Self::new(games().playback(&bytes(replay, "a replay")?)?))
    }

    /// What there is to draw. It is always the same object, which each call that moves the match
    /// fills again.
    #[wasm_bindgen(getter)]
    pub fn frame(&self) -> Frame {
        self.frame.clone()
    }

    /// Sets what a local player of a session holds from now on.
    #[wasm_bindgen(js_name = setInput)]
    pub fn set_input(
        &mut self,
        player: f64,
        #[wasm_bindgen(unchecked_param_type = "Bits")] input: &JsValue,
    ) -> Result<()> {
        Ok(self.inner.set_input(whole(player, "a player")?, bits(input, "an input")?)?)
    }

    /// Hands a local player of a session to the game's bot, until the next input is set.
    #[wasm_bindgen(js_name = setBot)]
    pub fn set_bot(
        &mut self,
        player: f64,
        #[wasm_bindgen(unchecked_param_type = "Bits")] seed: &JsValue,
    ) -> Result<()> {
        Ok(self.inner.set_bot(whole(player, "a player")?, bits(seed, "a seed")?)?)
    }

    /// Runs the ticks of a session or a playback that are due, which may be none or several. The
    /// time counts from any fixed moment.
    pub fn update(&mut self, seconds: f64) -> Result<Frame> {
        self.show(|it| it.update(facade::seconds(seconds)?))
    }

    /// Says goodbye, and ends a session and its replay. The goodbye is then waiting to be sent.
    pub fn leave(&mut self) -> Result<Frame> {
        self.show(facade::Match::leave)
    }

    /// Goes back to the lobby for another match, and forgets this one and its replay. It says whether
    /// it could: the session must be over, have the option `lobby`, and not have left.
    pub fn rematch(&mut self) -> Result<bool> {
        let has_reopened = self.inner.rematch()?;
        self.frame.read(self.inner.frame());
        Ok(has_reopened)
    }

    /// Gives a session a datagram from the machine with this number.
    pub fn deliver(
        &mut self,
        from: f64,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] datagram: &JsValue,
    ) -> Result<()> {
        Ok(self
            .inner
            .deliver(whole(from, "a machine's number")?, &bytes(datagram, "a datagram")?)?)
    }

    /// Takes the next datagram that a session wants sent.
    #[wasm_bindgen(unchecked_return_type = "Datagram | undefined")]
    pub fn outgoing(&mut self) -> Result<JsValue> {
        let Some((to, bytes)) = self.inner.outgoing()? else { return Ok(JsValue::UNDEFINED) };
        Ok(datagram(to as f64, Uint8Array::from(bytes)))
    }

    /// Runs one tick of a stepped match, with one input for each player.
    pub fn step(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "readonly Bits[]")] inputs: &JsValue,
    ) -> Result<Frame> {
        self.take_inputs(inputs)?;
        self.frame.read(self.inner.step(&self.inputs)?);
        Ok(self.frame())
    }

    /// Runs a tick again during the host's own rollback, with no frame, cues or events.
    pub fn resimulate(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "readonly Bits[]")] inputs: &JsValue,
    ) -> Result<()> {
        self.take_inputs(inputs)?;
        Ok(self.inner.resimulate(&self.inputs)?)
    }

    /// Copies a stepped match's state into a slot, from 0 to 1,023.
    pub fn save(&mut self, slot: f64) -> Result<()> {
        Ok(self.inner.save(whole(slot, "a slot")?)?)
    }

    /// Returns a stepped match to the state in a slot.
    pub fn restore(&mut self, slot: f64) -> Result<Frame> {
        self.show(|it| it.restore(whole(slot, "a slot")?))
    }

    /// Starts a stepped match again from a `state`, at frame 0 and with empty slots.
    #[wasm_bindgen(js_name = loadState)]
    pub fn load_state(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] state: &JsValue,
    ) -> Result<Frame> {
        self.show(|it| it.load_state(&bytes(state, "a state")?))
    }

    /// Takes a playback to where this many frames have been played, or to its end.
    pub fn seek(&mut self, frames: f64) -> Result<Frame> {
        self.show(|it| it.seek(whole(frames, "a number of frames")?))
    }

    /// Everything on an actor. It is always the same object, which the next call fills again.
    pub fn sheet(&mut self, actor: f64) -> Result<Sheet> {
        let (records, sheet) = &mut self.sheet;
        self.inner.read_sheet(whole(actor, "an actor")?, records)?;
        sheet.read(records);
        Ok(sheet.clone())
    }

    /// An attribute's current value, or 0 if the actor lacks it.
    pub fn attribute(&self, actor: f64, attribute: f64) -> Result<f64> {
        Ok(self.inner.attribute(whole(actor, "an actor")?, whole(attribute, "an attribute")?)?)
    }

    /// Whether an actor holds a tag, or one below it.
    #[wasm_bindgen(js_name = hasTag)]
    pub fn has_tag(&self, actor: f64, tag: f64) -> Result<bool> {
        Ok(self.inner.has_tag(whole(actor, "an actor")?, whole(tag, "a tag")?)?)
    }

    /// A player's input in the last tick.
    pub fn input(&self, player: f64) -> Result<u64> {
        Ok(self.inner.input(whole(player, "a player")?)?)
    }

    /// What the game's bot would give as a player's next input. Ask once for each tick.
    #[wasm_bindgen(js_name = botInput)]
    pub fn bot_input(
        &self,
        player: f64,
        #[wasm_bindgen(unchecked_param_type = "Bits")] seed: &JsValue,
    ) -> Result<u64> {
        Ok(self.inner.bot_input(whole(player, "a player")?, bits(seed, "a seed")?)?)
    }

    /// Who plays, and as what. In a lobby, it is the next match as things stand.
    #[wasm_bindgen(unchecked_return_type = "Lineup")]
    pub fn lineup(&self) -> Result<JsValue> {
        let lineup = self.inner.lineup()?;
        let list = |texts: &[String]| Array::from_iter(texts.iter().map(JsValue::from)).into();
        let labels = lineup.labels.iter().map(|(name, value)| (name.as_str(), value.into()));
        Ok(object([
            ("seed", lineup.seed.map_or(JsValue::NULL, JsValue::from)),
            ("picks", list(&lineup.picks)),
            ("names", list(&lineup.names)),
            ("labels", object(labels)),
        ]))
    }

    /// The hash of the present state, in hexadecimal.
    pub fn hash(&self) -> Result<String> {
        Ok(self.inner.hash()?.to_string())
    }

    /// The present state, as bytes that mean the same on every machine.
    pub fn state(&self) -> Result<Vec<u8>> {
        Ok(self.inner.state()?)
    }

    /// The replay so far, which is whole once the match is over.
    pub fn replay(&mut self) -> Result<Uint8Array> {
        Ok(self.inner.replay()?.into())
    }

    /// The content in play, for its names.
    pub fn game(&self) -> Result<Game> {
        Ok(Game(self.inner.game()?))
    }

    /// Why the match is over, as a sentence. It may quote another machine.
    #[wasm_bindgen(getter, js_name = endMessage)]
    pub fn end_message(&self) -> Option<String> {
        self.inner.end_message()
    }

    /// What decided the match, such as `KO`, once the result is final.
    #[wasm_bindgen(getter, js_name = outcomeReason)]
    pub fn outcome_reason(&self) -> Option<String> {
        self.inner.outcome_reason()
    }
}

impl Match {
    pub(crate) fn new(inner: facade::Match) -> Self {
        let frame = Frame::new(wasm_bindgen::memory());
        frame.read(inner.frame());
        let sheet = (facade::Sheet::default(), Sheet::new(wasm_bindgen::memory()));
        Self { inner, frame, sheet, inputs: Vec::new() }
    }

    fn show(
        &mut self,
        body: impl FnOnce(&mut facade::Match) -> facade::Result<&facade::Frame>,
    ) -> Result<Frame> {
        self.frame.read(body(&mut self.inner)?);
        Ok(self.frame())
    }

    fn take_inputs(&mut self, inputs: &JsValue) -> facade::Result<()> {
        self.inputs.clear();
        for input in array(inputs, "the inputs")?.iter() {
            self.inputs.push(bits(&input, "an input")?);
        }
        Ok(())
    }
}
