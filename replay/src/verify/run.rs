//! The game that a verifier plays, and its comparison with the file.

use std::sync::Arc;

use hitstop_core::{Digest, FrameHasher, Input, Simulation, SimulationExt};

use crate::budget::{Budget, frame_work};
use crate::format::{End, Frames, Packed, digest_of, short};
use crate::signing::Audit;
use crate::{Divergence, Ending, Header, Rejection, rules};

pub(super) struct Playthrough<G: Simulation> {
    pub(super) rules: Arc<G::Rules>,
    pub(super) game: G,
    pub(super) inputs: Vec<G::Input>,
    /// How many frames have matched, and the hash after them. `None` until the start state has.
    pub(super) matched: Option<(u32, Digest)>,
    pub(super) divergence: Option<Divergence>,
    /// How many frames have been played. After a divergence it goes on to the next stored state.
    pub(super) position: u32,
    pub(super) decided: Option<Decided>,
    /// For a signed replay, from when its start state has matched.
    pub(super) audit: Option<Audit>,
    hasher: FrameHasher<G>,
    /// The full hashes of the present block's frames so far.
    block_hashes: Vec<[u8; 32]>,
    /// What had matched before the present block.
    before_block: Option<(u32, Digest)>,
    declared_start: bool,
    budget: Budget,
}

/// Where a match was decided.
#[derive(Clone, Copy)]
pub(super) struct Decided {
    pub(super) frame: u32,
    /// Whether the game's outcome was still to come.
    pub(super) has_outro: bool,
}

impl<G: Simulation> Playthrough<G> {
    pub(super) fn new(
        header: &Header,
        rules: Arc<G::Rules>,
        budget: Budget,
    ) -> Result<Self, Rejection> {
        Ok(Self {
            game: rules::new_game::<G>(header, &rules)?,
            rules,
            inputs: vec![G::Input::default(); header.players.len()],
            matched: None,
            divergence: None,
            position: 0,
            decided: None,
            audit: None,
            hasher: FrameHasher::new(),
            block_hashes: Vec::new(),
            before_block: None,
            declared_start: header.declared_start,
            budget,
        })
    }

    /// Whether playing on can tell anything more.
    #[inline]
    pub(super) fn is_playing(&self) -> bool {
        self.divergence.as_ref().is_none_or(|found| found.fields_position.is_none())
    }

    /// Plays the next frame, which is in `block`, the block that ends at position `block_end`.
    #[inline]
    pub(super) fn play(&mut self, block: &Frames, block_end: u32) -> Result<(), Rejection> {
        let index = block.hashes.len() - (block_end - self.position) as usize;
        let row = &block.inputs[index * self.inputs.len()..];
        for (input, &bits) in self.inputs.iter_mut().zip(row) {
            *input = G::Input::from_bits(bits);
        }
        self.game.step(&self.inputs);
        let hash = self.hasher.hash_live(&self.game);
        self.position += 1;
        if self.divergence.is_none() {
            self.compare(hash, block, index);
        }
        if self.divergence.is_none() {
            self.follow(hash, self.position == block_end);
        }
        self.budget.spend(frame_work(&self.game, &self.hasher))
    }

    /// Notes what a frame that has matched means for ranking.
    #[inline]
    fn follow(&mut self, hash: Digest, ends_block: bool) {
        if let Some(audit) = &mut self.audit {
            audit.push(self.inputs.iter().map(|input| input.to_bits()), hash, ends_block);
        }
        if self.decided.is_none() && self.game.decision().is_some() {
            let has_outro = self.game.outcome().is_none();
            self.decided = Some(Decided { frame: self.position - 1, has_outro });
            self.audit.iter_mut().for_each(|audit| audit.decide(hash));
        }
    }

    #[inline]
    fn compare(&mut self, hash: Digest, block: &Frames, index: usize) {
        let frame = self.position - 1;
        if short(&hash) != block.hashes[index] {
            let recorded = u32::from_be_bytes(block.hashes[index]);
            let cause =
                format!("frame {frame} has hash {hash:.8} here, {recorded:08x} in the file");
            self.divergence = Some(Divergence::new(frame, cause));
            return;
        }
        if index == 0 {
            self.block_hashes.clear();
            self.before_block = self.matched;
        }
        self.block_hashes.push(*hash.as_bytes());
        self.matched = Some((self.position, hash));
        if index + 1 == block.hashes.len() && digest_of(&self.block_hashes) != block.digest {
            let first = frame - index as u32;
            let cause = format!("the digest of frames {first} to {frame} differs");
            self.divergence = Some(Divergence::new(first, cause));
            self.matched = self.before_block;
        }
    }

    /// Compares a stored state with the one that playing has reached.
    pub(super) fn check_state(&mut self, stored: Packed<'_>) -> Result<(), Rejection> {
        if !self.is_playing() {
            return Ok(());
        }
        let stored = stored.state()?;
        if self.position == 0 {
            if self.declared_start {
                rules::load_declared_start(&mut self.game, &stored)?;
            }
            let hash = self.hasher.hash_live(&self.game);
            self.matched = (stored == self.hasher.bytes()).then_some((0, hash));
        }
        if self.divergence.is_some() || stored != self.hasher.bytes() {
            self.name_fields(&stored);
        }
        Ok(())
    }

    fn name_fields(&mut self, stored: &[u8]) {
        let found = self.divergence.get_or_insert_with(|| match self.position.checked_sub(1) {
            Some(frame) => Divergence::new(frame, format!("frame {frame}'s stored state differs")),
            None => Divergence::at_start(),
        });
        found.fields_position = Some(self.position);
        let here = self.game.named_state();
        match self.game.load_state(stored) {
            Ok(()) => found.fields = here.diff(&self.game.named_state()),
            Err(error) => found.cause += &format!(", and the stored state does not load: {error}"),
        }
    }

    pub(super) fn check_end(&self, end: &End) -> Result<(), Rejection> {
        if self.divergence.is_some() {
            Ok(())
        } else if self.matched != Some((end.frames, end.final_hash)) {
            Err(Rejection::corrupt("the end record's hash is not that of the last frame"))
        } else if end.ending == Ending::Result && self.game.outcome().is_none() {
            Err(Rejection::corrupt("the end record claims a result, but the match has none"))
        } else {
            Ok(())
        }
    }
}
