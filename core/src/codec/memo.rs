//! Reusing the bytes of what has not changed since the frame before.

use std::ops::Range;

use super::Encoder;
use crate::revisions::Revisions;

/// The parts that an encoder wrote last.
#[derive(Debug, Default)]
pub(super) struct Memo {
    revisions: Revisions,
    bytes: Vec<u8>,
    /// Where each part lies in `bytes`.
    spans: Vec<Range<usize>>,
}

impl Memo {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// Writes each part: as it was if it has not changed, and otherwise with `encode`.
    #[inline]
    pub(super) fn write(
        &mut self,
        revisions: &Revisions,
        out: &mut Encoder,
        mut encode: impl FnMut(usize, &mut Encoder),
    ) {
        let start = out.bytes().len();
        self.spans.resize(revisions.len(), 0..0);
        let parts = self.spans.iter_mut().zip(revisions.differences(&self.revisions));
        for (part, (span, changed)) in parts.enumerate() {
            let from = out.bytes().len() - start;
            if changed {
                encode(part, out);
            } else {
                out.raw(&self.bytes[span.clone()]);
            }
            *span = from..out.bytes().len() - start;
        }
        self.revisions.catch_up(revisions, |_, _| {});
        out.bytes()[start..].clone_into(&mut self.bytes);
    }
}
