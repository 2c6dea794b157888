//! Comparing names as people write them.

use std::cmp::Ordering;

/// The order of names, whatever the case of their ASCII letters.
pub(crate) fn caseless_order(a: &str, b: &str) -> Ordering {
    a.bytes().map(|b| b.to_ascii_lowercase()).cmp(b.bytes().map(|b| b.to_ascii_lowercase()))
}

/// The candidate that `name` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Both bounds keep a hostile content set from making this slow.
    const MAX_LENGTH: usize = 64;
    const MAX_COMPARED: usize = 1024;
    if name.len() > MAX_LENGTH {
        return None;
    }
    let (name, tolerance) = (name.to_lowercase(), name.len() / 3 + 1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .take(MAX_COMPARED)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}
