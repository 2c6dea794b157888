//! Bytes as editors save them, to UTF-8 with `\n` line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A text file's characters.
pub(super) struct Decoded {
    pub(super) text: String,
    /// Whether it was read as Windows-1252 only for not being UTF-8.
    pub(super) is_guess: bool,
}

/// Decodes a text file, or says why it is not one.
pub(super) fn decode(bytes: &[u8]) -> Result<Decoded, String> {
    let (text, encoding) = decode_characters(bytes)?;
    // Old tools end a file with a NUL or a Control-Z, and some add a second byte order mark.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\x1a']);
    if text.contains('\0') {
        return Err("this is not a text file: it holds NUL bytes".into());
    }
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    Ok(Decoded { text, is_guess: encoding == WINDOWS_1252 })
}

fn decode_characters(bytes: &[u8]) -> Result<(Cow<'_, str>, &'static Encoding), String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("this is a workbook or an archive, not text: export the sheet as CSV".into());
    }
    if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
        return Err("this file is UTF-32: save it as UTF-8".into());
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(bytes), 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    text.map(|text| (text, encoding)).ok_or_else(|| {
        format!("this file starts as {} but is damaged or cut short", encoding.name())
    })
}

/// Content is mostly ASCII, so UTF-16 shows as a NUL in every other byte.
fn unmarked(bytes: &[u8]) -> &'static Encoding {
    let mostly_nul = |first: usize| {
        4 * bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count() > bytes.len()
    };
    match (mostly_nul(0), mostly_nul(1)) {
        (true, false) => UTF_16BE,
        (false, true) => UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
