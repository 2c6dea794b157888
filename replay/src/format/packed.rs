//! Compressed payloads: the content and the states.

use hitstop_core::{Behaviour, Content, MAX_STATE_BYTES};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::{Cursor, put, require, within};
use crate::Rejection;

const MAX_FILES: usize = Content::MAX_FILES;
/// The content's texts, and room for their names.
const MAX_LISTING_BYTES: usize = Content::MAX_TOTAL_BYTES + (1 << 20);
const DEFLATE_LEVEL: u8 = 6;

/// The shortest stream that may inflate to `size` bytes, so that a small file cannot ask for much
/// memory or time. What compresses better than this is padded.
fn least_stream(size: usize) -> usize {
    size.saturating_sub(256 << 10) / 32
}

/// Appends the size of `bytes`, and then their raw deflate stream.
pub(crate) fn pack(bytes: &[u8], out: &mut Vec<u8>) {
    put(out, &(bytes.len() as u64));
    let mut stream = compress_to_vec(bytes, DEFLATE_LEVEL);
    stream.resize(stream.len().max(least_stream(bytes.len())), 0);
    out.extend(stream);
}

/// The payload of a content block, unless a reader would refuse it.
pub(crate) fn pack_content(content: &Content) -> Result<Vec<u8>, Rejection> {
    check_files(content.files().len() as u64)?;
    check_texts(content)?;
    let (mut listing, mut payload) = (Vec::new(), Vec::new());
    put(&mut listing, &content.files().collect::<Vec<_>>());
    within(listing.len(), MAX_LISTING_BYTES, "content")?;
    pack(&listing, &mut payload);
    Ok(payload)
}

/// A payload that [`pack`] wrote.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packed<'a> {
    pub(crate) payload: &'a [u8],
    /// Where its block starts in the file.
    pub(crate) offset: u64,
}

impl Packed<'_> {
    /// The canonical encoding in a state block.
    pub(crate) fn state(self) -> Result<Vec<u8>, Rejection> {
        self.unpack(MAX_STATE_BYTES, "a state").map_err(|why| why.in_block_at(self.offset))
    }

    /// The files in a content block.
    pub(crate) fn content(self, behaviour: Behaviour) -> Result<Content, Rejection> {
        let content = self.unpack(MAX_LISTING_BYTES, "content").and_then(|bytes| files(&bytes));
        Ok(content.map_err(|why| why.in_block_at(self.offset))?.with_behaviour(behaviour))
    }

    fn unpack(self, limit: usize, what: &str) -> Result<Vec<u8>, Rejection> {
        let mut cursor = Cursor(self.payload);
        let size = usize::try_from(cursor.value::<u64>("its size")?).unwrap_or(usize::MAX);
        within(size, limit, what)?;
        if cursor.0.len() < least_stream(size) {
            return Err(Rejection::unsupported(format!(
                "{size} bytes from {} are past the limit of 32 to 1 on compression",
                cursor.0.len()
            )));
        }
        let bytes = decompress_to_vec_with_limit(cursor.0, size).ok();
        let bytes = bytes.filter(|bytes| bytes.len() == size);
        bytes.ok_or_else(|| Rejection::corrupt(format!("it does not inflate to its {size} bytes")))
    }
}

fn files(listing: &[u8]) -> Result<Content, Rejection> {
    let mut cursor = Cursor(listing);
    let count = cursor.value("the number of files")?;
    check_files(count)?;
    let (mut content, mut previous) = (Content::new(), None);
    for _ in 0..count {
        let (name, text): (&str, &str) = cursor.value("a content file")?;
        require(previous.replace(name) < Some(name), "the content's files are out of order")?;
        content = content.with_file(name, text);
    }
    cursor.finish()?;
    check_texts(&content).map(|()| content)
}

fn check_files(count: u64) -> Result<(), Rejection> {
    if count <= MAX_FILES as u64 {
        return Ok(());
    }
    Err(Rejection::unsupported(format!("{count} content files are past the limit of {MAX_FILES}")))
}

fn check_texts(content: &Content) -> Result<(), Rejection> {
    let sizes = || content.files().map(|(_, text)| text.len());
    within(sizes().max().unwrap_or(0), Content::MAX_FILE_BYTES, "a content file")?;
    within(sizes().sum(), Content::MAX_TOTAL_BYTES, "content")
}
