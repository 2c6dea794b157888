//! The order of blocks: header, content, start state, frames and states, end.

use hitstop_core::Digest;

use super::chain::{ChainReader, Link};
use super::{End, Frames, Header, MAX_NOTES, Note, Packed, Roster, Seal, kind, require};
use crate::{Rejection, Verdict};

/// How far the labels are looked for by whoever wants only the header.
const MAX_PREAMBLE_BYTES: u64 = 1 << 20;

/// A block that is intact and in its place.
pub(crate) enum Item<'a> {
    Header(&'a Header),
    Content(&'a Header, Packed<'a>),
    /// The state after all the frames so far.
    State(Packed<'a>),
    Frames(&'a Frames),
    /// The payload of a block of signatures, unchecked.
    Signatures(&'a [u8]),
    End(End),
}

/// Reads bytes as they arrive. After a rejection it must not be asked again.
#[derive(Debug, Default)]
pub(crate) struct Reader {
    chain: ChainReader,
    last_kind: Option<u8>,
    header: Option<Header>,
    frames: Frames,
    frame_count: u32,
    notes: Vec<Note>,
    roster: Option<Roster>,
    seal: Option<Seal>,
}

impl Reader {
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.chain.push(bytes);
    }

    /// The next block that means something, once all of it is here.
    pub(crate) fn next(&mut self) -> Result<Option<Item<'_>>, Rejection> {
        if self.has_ended() && !self.chain.unread().is_empty() {
            let end = self.chain.offset();
            return Err(Rejection::corrupt(format!("more follows the end record, at byte {end}")));
        }
        while let Some(link) = self.chain.next()? {
            if link.kind < kind::FIRST_OPTIONAL || self.header.is_none() {
                return self.item(&link).map(Some).map_err(|why| why.in_block_at(link.offset));
            }
            if link.kind == kind::SIGNATURES {
                return Ok(Some(Item::Signatures(self.chain.payload(&link))));
            }
            self.optional(&link);
        }
        Ok(None)
    }

    /// Reads no further than the header and the optional blocks after it, and says whether they are
    /// all there. Damage after the header only ends them.
    pub(super) fn read_header(&mut self) -> Result<bool, Rejection> {
        if self.header.is_none() && self.next()?.is_none() {
            return Ok(false);
        }
        while self.chain.next_kind().is_none_or(|next| next >= kind::FIRST_OPTIONAL) {
            match self.chain.next() {
                Ok(Some(link)) => self.optional(&link),
                Ok(None) => return Ok(self.chain.offset() > MAX_PREAMBLE_BYTES),
                Err(_) => break,
            }
        }
        Ok(true)
    }

    pub(crate) fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Who signs the match, if it is signed.
    pub(crate) fn roster(&self) -> Option<&Roster> {
        self.roster.as_ref()
    }

    /// The seal of a file that has ended, with the digest that it should sign.
    pub(crate) fn seal(&self) -> Option<(Seal, Digest)> {
        self.seal.filter(|_| self.has_ended()).zip(self.chain.digest.get())
    }

    pub(crate) fn header(&self) -> Option<&Header> {
        self.header.as_ref()
    }

    /// The latest block of frames.
    pub(crate) fn frames(&self) -> &Frames {
        &self.frames
    }

    /// The frames in all the blocks read so far.
    pub(crate) fn frame_count(&self) -> u32 {
        self.frame_count
    }

    /// The frames in the whole blocks that have not been read yet.
    pub(crate) fn frames_waiting(&self) -> u32 {
        let blocks = self.chain.waiting().filter(|&(kind, _)| kind == kind::FRAMES);
        blocks.map(|(_, payload)| Frames::count(payload)).fold(0, u32::saturating_add)
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.last_kind == Some(kind::END)
    }

    /// What to say of a file that has no more bytes and has not ended.
    pub(crate) fn cut_short(&self) -> Rejection {
        let size = self.chain.offset() + self.chain.unread().len() as u64;
        match self.header {
            None if size == 0 => Rejection::corrupt("it is empty"),
            None => Rejection::corrupt(format!("it stops at byte {size}, inside the header")),
            Some(_) => {
                let message = format!("it stops at byte {size}, with no end record");
                Rejection::new(Verdict::Incomplete, message)
            }
        }
    }

    fn optional(&mut self, link: &Link) {
        let (Some(header), payload) = (&mut self.header, self.chain.payload(link)) else { return };
        let before_content = self.last_kind == Some(kind::HEADER);
        match link.kind {
            kind::LABELS if before_content => header.read_labels(payload),
            kind::KEYS if before_content => {
                self.roster = Roster::decode(payload, header.players.len())
            }
            kind::SEAL => self.seal = Seal::decode(payload),
            kind::NOTE if self.notes.len() < MAX_NOTES => {
                self.notes.extend(Note::decode(payload, header.players.len()));
            }
            _ => {}
        }
    }

    fn item(&mut self, link: &Link) -> Result<Item<'_>, Rejection> {
        check_order(self.last_kind.replace(link.kind), link.kind)?;
        if link.kind == kind::CONTENT && self.roster.is_none() {
            self.chain.digest.turn_off();
        }
        let payload = self.chain.payload(link);
        let header = match &mut self.header {
            Some(header) => &*header,
            empty => return Ok(Item::Header(empty.insert(Header::decode(payload)?))),
        };
        let packed = Packed { payload, offset: link.offset };
        match link.kind {
            kind::CONTENT => Ok(Item::Content(header, packed)),
            kind::STATE => Ok(Item::State(packed)),
            kind::FRAMES => {
                self.frames.decode(payload, header)?;
                self.frame_count += self.frames.hashes.len() as u32;
                if self.frame_count > header.max_frames() {
                    return Err(Rejection::unsupported(
                        "it is past the limit of 24 hours of frames",
                    ));
                }
                Ok(Item::Frames(&self.frames))
            }
            _ => {
                let end = End::decode(payload, header.players.len())?;
                require(end.frames == self.frame_count, "the end record's frame count is wrong")?;
                Ok(Item::End(end))
            }
        }
    }
}

fn check_order(last: Option<u8>, next: u8) -> Result<(), Rejection> {
    use kind::{CONTENT, END, FRAMES, HEADER, STATE};
    match (last, next) {
        (None, HEADER) | (Some(HEADER), CONTENT) | (Some(CONTENT | FRAMES), STATE) => Ok(()),
        (Some(STATE | FRAMES), FRAMES | END) => Ok(()),
        (None, _) | (_, HEADER..=END) => {
            Err(Rejection::corrupt(format!("a block of kind {next} does not belong here")))
        }
        _ => Err(Rejection::unsupported(format!("its kind, {next}, needs a newer build"))),
    }
}
