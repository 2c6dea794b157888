//! Comparing names as people write them.

use std::cmp::Ordering;

/// The order of names, whatever the case of their ASCII letters.
pub(crate) fn caseless_order(a: &str, b: &str) -> Ordering {
    a.bytes().map(|b| b.to_ascii_lowercase()).cmp(b.bytes().map(|b| b.to_ascii_lowercase()))
}

/// The candidate that `name` is most likely a misspelling of, if any is close. One that only has
/// more in front, as `ember.jab` has for `jab`, counts as close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Both bounds keep a hostile content set from making this slow.
    const MAX_LENGTH: usize = 64;
    const MAX_COMPARED: usize = 1024;
    if name.len() > MAX_LENGTH {
        return None;
    }
    let (name, tolerance) = (name.to_lowercase(), name.len() / 3 + 1);
    let is_qualified = |candidate: &str| {
        candidate.rsplit_once('.').is_some_and(|(_, last)| last.eq_ignore_ascii_case(&name))
    };
    let distance = |candidate: &str| match is_qualified(candidate) {
        true => 0,
        false => strsim::osa_distance(&name, &candidate.to_lowercase()),
    };
    candidates
        .into_iter()
        .filter(|it| it.len().abs_diff(name.len()) <= tolerance || is_qualified(it))
        .take(MAX_COMPARED)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}
