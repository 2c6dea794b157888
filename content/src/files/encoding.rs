//! Bytes as editors save them, to UTF-8 with `\n` line ends.
//!
//! `encoding_rs` would add 125 kB of other encodings' tables to the JavaScript package's download.

use yore::code_pages::CP1252;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16Be,
    Utf16Le,
    Windows1252,
}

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
    Ok(Decoded { text, is_guess: encoding == Encoding::Windows1252 })
}

fn decode_characters(bytes: &[u8]) -> Result<(String, Encoding), String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("this is a workbook or an archive, not text: export the sheet as CSV".into());
    }
    if bytes.starts_with(b"\xff\xfe\0\0") || bytes.starts_with(b"\0\0\xfe\xff") {
        return Err("this file is UTF-32: save it as UTF-8".into());
    }
    let encoding = match bytes {
        [0xef, 0xbb, 0xbf, ..] => Encoding::Utf8,
        [0xfe, 0xff, ..] => Encoding::Utf16Be,
        [0xff, 0xfe, ..] => Encoding::Utf16Le,
        _ => unmarked(bytes),
    };
    let (name, text) = match encoding {
        Encoding::Utf8 => ("UTF-8", String::from_utf8(bytes.into()).ok()),
        Encoding::Utf16Be => ("UTF-16BE", utf16(bytes, u16::from_be_bytes)),
        Encoding::Utf16Le => ("UTF-16LE", utf16(bytes, u16::from_le_bytes)),
        Encoding::Windows1252 => ("Windows-1252", Some(CP1252.decode(bytes).into_owned())),
    };
    let damaged = || format!("this file starts as {name} but is damaged or cut short");
    Ok((text.ok_or_else(damaged)?, encoding))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect()
}

/// Content is mostly ASCII, so UTF-16 shows as a NUL in every other byte.
fn unmarked(bytes: &[u8]) -> Encoding {
    let mostly_nul = |first: usize| {
        4 * bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count() > bytes.len()
    };
    match (mostly_nul(0), mostly_nul(1)) {
        (true, false) => Encoding::Utf16Be,
        (false, true) => Encoding::Utf16Le,
        _ if str::from_utf8(bytes).is_ok() => Encoding::Utf8,
        _ => Encoding::Windows1252,
    }
}
