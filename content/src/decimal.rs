//! Decimal text, which never passes through a float.

/// Far past what a `Num` holds, and small enough that a few bytes cannot stand for many.
const MAX_EXPONENT: u64 = 50;

/// Rewrites a number such as `+1.5e3` as sign, digits and point alone. `None` if it is no number.
pub(crate) fn plain(text: &str) -> Option<String> {
    let (sign, text) = match text.strip_prefix('-') {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i64>().ok().filter(|e| e.unsigned_abs() <= MAX_EXPONENT)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let point = whole.len() as i64 + exponent;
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
        ] {
            assert_eq!(plain(text).as_deref(), Some(expected));
        }
        for text in ["", ".", "-", "inf", "nan", "1e", "e1", "1.2.3", "--1", "1 0"] {
            assert_eq!(plain(text), None, "{text}");
        }
    }
}
