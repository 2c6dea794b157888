//! A report as the object that `hitstop verify --json` prints.

use std::collections::BTreeMap;

use hitstop_core::{Difference, Digest, Outcome, Player, Setup};
use serde::{Serialize, Serializer};

use crate::{Ending, Note, PublicKey, Report, Signer, Verdict};

#[derive(Serialize)]
struct Object<'a> {
    verdict: Verdict,
    frames: u32,
    final_hash: Option<Digest>,
    game: Option<&'a str>,
    rules_id: Option<Digest>,
    setup: Option<&'a Setup>,
    labels: Option<&'a BTreeMap<String, String>>,
    players: Option<&'a [String]>,
    declared_start: Option<bool>,
    ended: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ended_by: Option<Player>,
    result: Option<&'a Outcome>,
    decided_frame: Option<u32>,
    match_id: Option<Digest>,
    signers: &'a [Signer],
    sealed_by: Option<PublicKey>,
    notes: &'a [Note],
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<u32>,
    /// Null for the start state, or if there are no fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    fields_frame: Option<Option<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<&'a [Difference]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
}

impl Serialize for Report {
    /// As `hitstop verify --json` prints it, without `file`.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (header, divergence) = (self.header.as_ref(), self.divergence.as_ref());
        let object = Object {
            verdict: self.verdict,
            frames: self.frames,
            final_hash: self.final_hash,
            game: header.map(|header| header.game.as_str()),
            rules_id: header.map(|header| header.rules_id),
            setup: header.map(|header| &header.setup),
            labels: header.map(|header| &header.setup.labels),
            players: header.map(|header| header.players.as_slice()),
            declared_start: header.map(|header| header.declared_start),
            ended: self.ending.map(Ending::name),
            ended_by: self.ending.and_then(Ending::player),
            result: self.result.as_ref(),
            decided_frame: self.decided_frame,
            match_id: self.match_id,
            signers: &self.signers,
            sealed_by: self.sealed_by,
            notes: &self.notes,
            frame: divergence.map(|found| found.frame),
            fields_frame: divergence.map(|found| found.fields_position?.checked_sub(1)),
            fields: divergence.map(|found| found.fields.as_slice()),
            message: self.message.as_deref(),
        };
        object.serialize(serializer)
    }
}
