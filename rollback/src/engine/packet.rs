//! GGRS 0.13.0's messages as bytes. Its `Message` type is private, so this follows the bincode 1
//! layout of its `network/messages.rs` and the encoding of its `network/compression.rs`.

use ggrs::Message;

use super::guard::Rejection;

const SYNC_REQUEST: u32 = 0;
const SYNC_REPLY: u32 = 1;
const INPUT: u32 = 2;
const QUALITY_REPORT: u32 = 4;

/// GGRS filters messages by a number of the sender's, unless that is 0. Tags do the job here.
const NO_MAGIC: [u8; 2] = [0; 2];

/// GGRS holds no more inputs than this, either queued or unacknowledged.
pub(super) const MAX_FRAMES: usize = 128;

/// The shape of one machine's input messages.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// On all machines.
    pub(super) players: usize,
    /// One frame's inputs, for all of that machine's players.
    pub(super) input_bytes: usize,
}

impl Layout {
    fn record_bytes(self) -> usize {
        2 + self.input_bytes
    }

    /// The most frames in a message of that size.
    pub(super) fn frames_in(self, message_bytes: usize) -> usize {
        let header = InputPacket::empty(self).to_bytes().len() + 1;
        (message_bytes - header) / self.record_bytes()
    }
}

/// An input message. Each frame's record is a length, then its inputs XORed with those of the
/// frame before, so any run of records is itself a message.
#[derive(Clone, Debug)]
pub(super) struct InputPacket {
    layout: Layout,
    /// The first frame.
    pub(super) start: u32,
    /// One past the last frame that the sender has received; 0 if it has none.
    pub(super) acknowledged: u32,
    records: Vec<u8>,
}

impl InputPacket {
    pub(super) fn empty(layout: Layout) -> Self {
        Self { layout, start: 0, acknowledged: 0, records: Vec::new() }
    }

    /// Reads untrusted bytes, and allocates no more than [`MAX_FRAMES`] records.
    pub(super) fn parse(bytes: &[u8], layout: Layout) -> Result<Self, Rejection> {
        let mut input = Reader(bytes);
        if input.kind()? != INPUT {
            return Err(Rejection::NotInput);
        }
        if u64::from_le_bytes(input.array()?) != layout.players as u64 {
            return Err(Rejection::WrongShape);
        }
        for _ in 0..layout.players {
            input.no_disconnect()?;
            let _last_frame: [u8; 4] = input.array()?;
        }
        input.no_disconnect()?;
        let (start, acknowledged) = (input.frame_plus(0)?, input.frame_plus(1)?);
        if u64::from_le_bytes(input.array()?) != input.0.len() as u64 {
            return Err(Rejection::Cut);
        }
        let records = input.expand_runs(MAX_FRAMES * layout.record_bytes())?;
        let length = (layout.input_bytes as u16).to_le_bytes();
        let fits = |record: &[u8]| record.len() == layout.record_bytes() && record[..2] == length;
        if !records.chunks(layout.record_bytes()).all(fits) {
            return Err(Rejection::WrongShape);
        }
        Ok(Self { layout, start, acknowledged, records })
    }

    /// One past the last frame.
    pub(super) fn end(&self) -> u32 {
        self.start + (self.records.len() / self.layout.record_bytes()) as u32
    }

    pub(super) fn drop_before(&mut self, frame: u32) {
        let frame = frame.clamp(self.start, self.end());
        self.records.drain(..(frame - self.start) as usize * self.layout.record_bytes());
        self.start = frame;
    }

    pub(super) fn truncate(&mut self, frames: usize) {
        self.records.truncate(frames * self.layout.record_bytes());
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = header(INPUT);
        bytes.extend((self.layout.players as u64).to_le_bytes());
        for _ in 0..self.layout.players {
            // Connected. The last frame is only read after a disconnect.
            bytes.push(0);
            bytes.extend(ggrs::NULL_FRAME.to_le_bytes());
        }
        bytes.push(0);
        bytes.extend(self.start.to_le_bytes());
        bytes.extend(self.acknowledged.wrapping_sub(1).to_le_bytes());
        // One literal run. Its varint is the same as postcard's.
        let literal = postcard::to_stdvec(&(self.records.len() << 1)).expect("it is a number");
        bytes.extend(((literal.len() + self.records.len()) as u64).to_le_bytes());
        bytes.extend(literal);
        bytes.extend(&self.records);
        bytes
    }

    pub(super) fn to_message(&self) -> Message {
        message(&self.to_bytes())
    }
}

/// The answer to `request`, if it is one of GGRS's requests to synchronise.
pub(super) fn sync_reply(request: &[u8]) -> Option<Message> {
    let mut input = Reader(request);
    (input.kind() == Ok(SYNC_REQUEST)).then(|| message(&[&header(SYNC_REPLY), input.0].concat()))
}

/// Tells GGRS the other machine's frame advantage.
pub(super) fn quality_report(advantage: i16) -> Message {
    let ping = 0u128.to_le_bytes();
    message(&[&header(QUALITY_REPORT)[..], &advantage.to_le_bytes(), &ping].concat())
}

pub(super) fn bytes_of(message: &Message) -> Vec<u8> {
    bincode::serialize(message).expect("a message is plain data")
}

fn message(bytes: &[u8]) -> Message {
    bincode::deserialize(bytes).expect("the layout is that of the pinned GGRS")
}

fn header(kind: u32) -> Vec<u8> {
    [&NO_MAGIC[..], &kind.to_le_bytes()].concat()
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn kind(&mut self) -> Result<u32, Rejection> {
        let _magic: [u8; 2] = self.array()?;
        self.array().map(u32::from_le_bytes)
    }

    fn no_disconnect(&mut self) -> Result<(), Rejection> {
        if self.array()? == [0] { Ok(()) } else { Err(Rejection::Disconnect) }
    }

    fn frame_plus(&mut self, more: i64) -> Result<u32, Rejection> {
        let frame = i64::from(i32::from_le_bytes(self.array()?));
        u32::try_from(frame + more).map_err(|_| Rejection::OutOfOrder)
    }

    /// Undoes `bitfield-rle`: each varint starts literal bytes, or a run of 0x00 or 0xff.
    fn expand_runs(mut self, max_bytes: usize) -> Result<Vec<u8>, Rejection> {
        let mut bytes = Vec::new();
        while !self.0.is_empty() {
            let (code, rest) =
                postcard::take_from_bytes::<u64>(self.0).map_err(|_| Rejection::Cut)?;
            self.0 = rest;
            let is_run = code & 1 == 1;
            let length = if is_run { code >> 2 } else { code >> 1 };
            if length > (max_bytes - bytes.len()) as u64 {
                return Err(Rejection::TooLong);
            }
            if is_run {
                bytes.resize(bytes.len() + length as usize, if code & 2 == 0 { 0 } else { 0xff });
            } else {
                bytes.extend(self.take(length as usize)?);
            }
        }
        Ok(bytes)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Rejection> {
        self.take(N)?.try_into().map_err(|_| Rejection::Cut)
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], Rejection> {
        self.0.split_off(..length).ok_or(Rejection::Cut)
    }
}
