//! The calls of a match that hosts or joins. A change shows after the next update.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::arguments::{bits, flag, players, text, text_or_bytes, whole};
use crate::matches::Match;
use crate::runtime::{Result, object};

#[wasm_bindgen]
impl Match {
    /// Says whether this machine is ready. It is not, once a match has started.
    #[wasm_bindgen(js_name = setReady)]
    pub fn set_ready(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "boolean")] ready: &JsValue,
    ) -> Result<()> {
        self.inner.lobby()?.set_ready(flag(ready, "`ready`")?);
        Ok(())
    }

    /// Claims these players. With none, this machine takes a share of those that nobody claims.
    #[wasm_bindgen(js_name = setPlayers)]
    pub fn set_players(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "readonly number[]")] locals: &JsValue,
    ) -> Result<()> {
        Ok(self.inner.lobby()?.set_players(&players(locals)?)?)
    }

    /// Sets a player's pick, which counts if the player is this machine's.
    #[wasm_bindgen(js_name = setPick)]
    pub fn set_pick(
        &mut self,
        player: f64,
        #[wasm_bindgen(unchecked_param_type = "string")] pick: &JsValue,
    ) -> Result<()> {
        Ok(self.inner.lobby()?.set_pick(whole(player, "a player")?, &text(pick, "a pick")?)?)
    }

    /// Sets a player's name, which counts if the player is this machine's.
    #[wasm_bindgen(js_name = setName)]
    pub fn set_name(
        &mut self,
        player: f64,
        #[wasm_bindgen(unchecked_param_type = "string")] name: &JsValue,
    ) -> Result<()> {
        Ok(self.inner.lobby()?.set_name(whole(player, "a player")?, &text(name, "a name")?)?)
    }

    /// Sets a label. Of two machines' with one name, that of the earlier place is kept.
    #[wasm_bindgen(js_name = setLabel)]
    pub fn set_label(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] name: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] value: &JsValue,
    ) -> Result<()> {
        Ok(self
            .inner
            .lobby()?
            .set_label(&text(name, "a label's name")?, &text(value, "a label")?)?)
    }

    /// Sets the seed, which counts if this machine has player 0.
    #[wasm_bindgen(js_name = setSeed)]
    pub fn set_seed(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Bits")] seed: &JsValue,
    ) -> Result<()> {
        self.inner.lobby()?.set_seed(bits(seed, "a seed")?);
        Ok(())
    }

    /// Sets how long this machine's input waits before it acts, from the next match on.
    #[wasm_bindgen(js_name = setDelayTicks)]
    pub fn set_delay_ticks(&mut self, ticks: f64) -> Result<()> {
        Ok(self.inner.lobby()?.set_delay_ticks(whole(ticks, "a delay")?)?)
    }

    /// Sends up to 1,024 bytes, and 4 KiB a second, to every other machine, in a match too. Each gets
    /// them once and in order. A string goes as UTF-8.
    pub fn send(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string | Uint8Array")] message: &JsValue,
    ) -> Result<()> {
        Ok(self.inner.lobby()?.send(&text_or_bytes(message, "a message")?)?)
    }

    /// Takes the next message from another machine.
    #[wasm_bindgen(unchecked_return_type = "Message | undefined")]
    pub fn receive(&mut self) -> Result<JsValue> {
        Ok(self.inner.lobby()?.receive().map_or(JsValue::UNDEFINED, |(from, bytes)| {
            object([("from", from.into()), ("bytes", Uint8Array::from(bytes).into())])
        }))
    }

    /// The public key of the machine in a place, in hexadecimal.
    pub fn key(&mut self, place: f64) -> Result<String> {
        Ok(self.inner.lobby()?.key(whole(place, "a place")?)?.to_string())
    }
}
