//! Reusing the bytes of what has not changed since the frame before.

use std::ops::Range;

use super::Encoder;
use crate::revisions::Origin;

/// A part of a state, whose bytes depend on nothing else.
///
/// Its bytes are three [`Piece`]s. The inset has a revision of its own, so it can change on every
/// frame while the rest is reused.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    /// The same from frame to frame, wherever the part comes in the order.
    pub(crate) index: usize,
    pub(crate) revision: u64,
    pub(crate) inset_revision: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Front,
    Inset,
    Back,
}

/// What an encoder wrote for the frame before.
#[derive(Debug, Default)]
pub(super) struct Memo {
    origin: Origin,
    /// Counts the frames, so that a part which one of them lacked is not looked for in it.
    frame: u64,
    bytes: Vec<u8>,
    /// By index.
    parts: Vec<Written>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Written {
    frame: u64,
    revision: u64,
    inset_revision: u64,
    start: usize,
    /// The length of each piece.
    lengths: [usize; 3],
}

impl Memo {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// Keeps the bytes of a frame that is over, and leaves a buffer as large in their place.
    pub(super) fn keep(&mut self, bytes: &mut Vec<u8>) {
        std::mem::swap(&mut self.bytes, bytes);
        bytes.clear();
        bytes.reserve_exact(self.bytes.capacity());
        self.frame += 1;
    }

    /// Writes each piece: as it was if it has not changed, and otherwise with `encode`.
    #[inline]
    pub(super) fn write(
        &mut self,
        (origin, indices): (&Origin, usize),
        parts: impl Iterator<Item = Part>,
        out: &mut Encoder,
        mut encode: impl FnMut(usize, Piece, &mut Encoder),
    ) {
        if self.origin != *origin {
            self.origin = origin.clone();
            self.parts.clear();
        }
        self.parts.resize(indices.max(self.parts.len()), Written::default());
        let mut run = Run { old: &self.bytes, waiting: 0..0 };
        for Part { index, revision, inset_revision } in parts {
            let written = &mut self.parts[index];
            let (from, [front, inset, back]) = (written.start, written.lengths);
            let is_known = written.frame + 1 == self.frame && written.revision == revision;
            (written.frame, written.start) = (self.frame, out.bytes().len() + run.waiting.len());
            let mut anew = |piece, run: &mut Run<'_>, out: &mut Encoder| {
                run.flush(out);
                let start = out.bytes().len();
                encode(index, piece, out);
                out.bytes().len() - start
            };
            if !is_known {
                written.lengths = [
                    anew(Piece::Front, &mut run, out),
                    anew(Piece::Inset, &mut run, out),
                    anew(Piece::Back, &mut run, out),
                ];
                (written.revision, written.inset_revision) = (revision, inset_revision);
            } else if written.inset_revision == inset_revision {
                run.add(from..from + front + inset + back, out);
            } else {
                run.add(from..from + front, out);
                written.lengths[1] = anew(Piece::Inset, &mut run, out);
                written.inset_revision = inset_revision;
                run.add(from + front + inset..from + front + inset + back, out);
            }
        }
        run.flush(out);
    }
}

/// Old bytes that wait to be copied, so that neighbours go together.
struct Run<'a> {
    old: &'a [u8],
    waiting: Range<usize>,
}

impl Run<'_> {
    #[inline(always)]
    fn add(&mut self, span: Range<usize>, out: &mut Encoder) {
        if self.waiting.end != span.start {
            self.flush(out);
            self.waiting.start = span.start;
        }
        self.waiting.end = span.end;
    }

    #[inline(always)]
    fn flush(&mut self, out: &mut Encoder) {
        if !self.waiting.is_empty() {
            out.raw(&self.old[self.waiting.clone()]);
            self.waiting.start = self.waiting.end;
        }
    }
}
