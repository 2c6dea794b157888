//! Decimal text, which never passes through a float.

use std::num::IntErrorKind::{NegOverflow, PosOverflow};

/// Far past what a `Num` holds, and small enough that a few bytes cannot stand for many.
const MAX_ZEROS: i64 = 50;

/// Rewrites a number such as `+1.5e3` as sign, digits and point alone. `None` if it is no number,
/// or a vast one.
pub(crate) fn plain(text: &str) -> Option<String> {
    let (sign, text) = match text.strip_prefix('-') {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = match exponent.parse::<i32>().map_err(|error| *error.kind()) {
        Ok(exponent) => exponent,
        Err(NegOverflow) => i32::MIN,
        Err(PosOverflow) => i32::MAX,
        Err(_) => return None,
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let point = whole.len() as i64 + i64::from(exponent);
    let is_vast = point - digits.len() as i64 > MAX_ZEROS;
    if point < -MAX_ZEROS || is_vast && digits.bytes().all(|byte| byte == b'0') {
        return Some("0".into());
    } else if is_vast {
        return None;
    }
    let zeros = |count: i64| "0".repeat(count.max(0) as usize);
    let padded = zeros(1 - point) + &digits + &zeros(point - digits.len() as i64);
    let (whole, fraction) = padded.split_at(point.max(1) as usize);
    Some(format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." }))
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn exponents_move_the_point() {
        for (text, expected) in [
            ("+1.5e3", "1500"),
            ("-25E-3", "-0.025"),
            (".5", "0.5"),
            ("7.", "7"),
            ("1.25e1", "12.5"),
            ("1e-60", "0"),
            ("-7e-99999999999", "0"),
            ("0e99", "0"),
        ] {
            assert_eq!(plain(text).as_deref(), Some(expected));
        }
        for text in ["", ".", "-", "inf", "nan", "1e", "e1", "1.2.3", "--1", "1 0", "1e60"] {
            assert_eq!(plain(text), None, "{text}");
        }
    }
}
