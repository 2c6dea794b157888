use super::{Field, RAW_NUM, unzigzag};
use crate::Num;

/// Bytes that are not a state of this game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad state at byte {offset}: {cause}")]
pub struct DecodeError {
    offset: usize,
    cause: String,
}

/// Reads what an [`Encoder`](super::Encoder) wrote, in the same order. The bytes are untrusted.
#[derive(Debug)]
pub struct Decoder<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Decoder<'a> {
    /// A decoder at the start of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0 }
    }

    /// Reads a value.
    pub fn field<T: Field>(&mut self) -> Result<T, DecodeError> {
        T::decode(self)
    }

    /// Reads a count or an index, and refuses one above `most`.
    pub fn count(&mut self, most: usize) -> Result<usize, DecodeError> {
        let count = self.varint()?;
        let fitting = usize::try_from(count).ok().filter(|&count| count <= most);
        fitting.ok_or_else(|| self.error(format!("{count} is above the limit of {most}")))
    }

    /// Fails with `cause` unless `holds`.
    pub fn require(&self, holds: bool, cause: &str) -> Result<(), DecodeError> {
        if holds { Ok(()) } else { Err(self.error(cause)) }
    }

    /// An error at the current position.
    pub fn error(&self, cause: impl Into<String>) -> DecodeError {
        DecodeError { offset: self.offset, cause: cause.into() }
    }

    pub(super) fn remaining(&self) -> usize {
        self.bytes.len() - self.offset
    }

    pub(super) fn varint(&mut self) -> Result<u64, DecodeError> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.take()?;
            let bits = u64::from(byte & 0x7f);
            self.require(bits << shift >> shift == bits, "an integer has more than 64 bits")?;
            value |= bits << shift;
            if byte < 0x80 {
                self.require(byte != 0 || shift == 0, "an integer is padded")?;
                return Ok(value);
            }
        }
        Err(self.error("an integer has more than 64 bits"))
    }

    pub(super) fn num(&mut self) -> Result<Num, DecodeError> {
        match self.varint()? {
            RAW_NUM => Ok(Num::from_bits(i64::from_le_bytes(self.take()?))),
            code if code & 0b11 == 0b01 => Ok(Num::from_parts(code & 0b100 != 0, code >> 3)),
            code => match i32::try_from(unzigzag(code >> 1)) {
                Ok(whole) if code & 1 == 0 => Ok(Num::whole(whole)),
                _ => Err(self.error("a number is out of range")),
            },
        }
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let bytes = self.bytes[self.offset..].first_chunk();
        let bytes = *bytes.ok_or_else(|| self.error("the state ends early"))?;
        self.offset += N;
        Ok(bytes)
    }
}
