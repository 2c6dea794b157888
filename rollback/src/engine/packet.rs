//! The messages that GGRS is given. Its `Message` type is private, so they are made from the
//! bincode 1 layout of 0.13.0's `network/messages.rs` and the encoding of its
//! `network/compression.rs`. No byte from the network is ever read as one.

use ggrs::Message;

const SYNC_REQUEST: u32 = 0;
const SYNC_REPLY: u32 = 1;
const INPUT: u32 = 2;

/// GGRS filters messages by a number of the sender's, unless that is 0.
const NO_MAGIC: [u8; 2] = [0; 2];

/// Makes one machine's input messages, in reused buffers.
#[derive(Debug)]
pub(super) struct InputWriter {
    /// On all machines.
    players: usize,
    input_bytes: usize,
    /// The inputs of the frame added last.
    last: Vec<u64>,
    /// For each frame, a length and then its inputs XORed with those of the frame before.
    records: Vec<u8>,
    bytes: Vec<u8>,
}

impl InputWriter {
    pub(super) fn new(players: usize, own_players: usize, input_bytes: usize) -> Self {
        let (records, bytes) = Default::default();
        Self { players, input_bytes, last: vec![0; own_players], records, bytes }
    }

    pub(super) fn add_frame(&mut self, inputs: impl Iterator<Item = u64>) {
        self.records.extend(((self.last.len() * self.input_bytes) as u16).to_le_bytes());
        for (bits, last) in inputs.zip(&mut self.last) {
            self.records.extend(&(bits ^ *last).to_le_bytes()[..self.input_bytes]);
            *last = bits;
        }
    }

    /// The message with the frames added since the last, which acknowledges `received` frames.
    pub(super) fn finish(&mut self, first: u32, received: u32) -> Message {
        let Self { bytes, records, .. } = self;
        bytes.clear();
        bytes.extend(NO_MAGIC);
        bytes.extend(INPUT.to_le_bytes());
        bytes.extend((self.players as u64).to_le_bytes());
        for _ in 0..self.players {
            // Connected. The last frame is only read after a disconnect.
            bytes.push(0);
            bytes.extend(ggrs::NULL_FRAME.to_le_bytes());
        }
        bytes.push(0);
        bytes.extend(first.to_le_bytes());
        bytes.extend(received.wrapping_sub(1).to_le_bytes());
        // One literal run of `bitfield-rle`, whose varint is the same as postcard's.
        let mut varint = [0; 10];
        let run = postcard::to_slice(&(records.len() << 1), &mut varint).expect("it is a number");
        bytes.extend(((run.len() + records.len()) as u64).to_le_bytes());
        bytes.extend(&*run);
        bytes.append(records);
        message(bytes)
    }
}

/// The answer to `request`, if it is one of GGRS's requests to synchronise.
pub(super) fn sync_reply(request: &Message) -> Option<Message> {
    let bytes = bincode::serialize(request).expect("a message is plain data");
    let nonce = bytes[NO_MAGIC.len()..].strip_prefix(&SYNC_REQUEST.to_le_bytes())?;
    Some(message(&[&NO_MAGIC[..], &SYNC_REPLY.to_le_bytes(), nonce].concat()))
}

fn message(bytes: &[u8]) -> Message {
    bincode::deserialize(bytes).expect("the layout is that of the pinned GGRS")
}
