//! Writing events and cues as an older build does. Its `Debug` text lacks the fields that have been
//! added since, and that is no difference in play.

use std::collections::BTreeSet;
use std::ops::Range;

/// The fields that the other build has been seen to lack, each by its type's name and its own.
#[derive(Default)]
pub(in crate::trial) struct Dialect(BTreeSet<[String; 2]>);

impl Dialect {
    /// The text without those fields.
    pub(super) fn write(&self, text: String) -> String {
        if self.0.is_empty() {
            return text;
        }
        let mut gaps = fields(&text);
        gaps.retain(|(name, _)| self.0.contains(&name.map(String::from)));
        let is_kept = |at: &usize| !gaps.iter().any(|(_, gap)| gap.contains(at));
        text.char_indices().filter(|(at, _)| is_kept(at)).map(|(_, c)| c).collect()
    }

    /// Notes the fields that `own` has and `other` lacks, and says whether there were any.
    pub(super) fn learn(&mut self, own: &str, other: &str) -> bool {
        let (known, theirs) = (self.0.len(), fields(other));
        // A type that is not there at all is a difference, and says nothing of its fields.
        let lacks = |name: &[&str; 2]| {
            other.contains(&format!("{} {{", name[0])) && theirs.iter().all(|it| it.0 != *name)
        };
        let own = fields(own).into_iter().map(|(name, _)| name);
        self.0.extend(own.filter(lacks).map(|name| name.map(String::from)));
        self.0.len() > known
    }
}

/// Each field of a struct but its first, with the place of its `, name: value`.
fn fields(text: &str) -> Vec<([&str; 2], Range<usize>)> {
    // For each open bracket: the struct's name if it is one, and its last comma.
    let mut open: Vec<(Option<&str>, Option<usize>)> = Vec::new();
    let (mut found, mut is_quoted, mut bytes) = (Vec::new(), false, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => _ = bytes.next(),
            _ if is_quoted => {}
            b'{' => {
                let before = text[..at].trim_end();
                open.push((before.rsplit(|c: char| !c.is_alphanumeric()).next(), None));
            }
            b'[' | b'(' => open.push((None, None)),
            b',' | b'}' | b']' | b')' => {
                let Some((owner, comma)) = open.pop() else { continue };
                if let Some((owner, start)) = owner.zip(comma)
                    && let Some((name, _)) = text[start + 1..at].split_once(':')
                {
                    found.push(([owner, name.trim()], start..text[..at].trim_end().len()));
                }
                open.extend((byte == b',').then_some((owner, Some(at))));
            }
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_fields_that_the_other_lacks_are_left_out() {
        let own = r#"Cue { tag: Tag(8), stacks: [1, 2], at: V { x: 1, stacks: "a, \"}" }, new: N { a: 1, b: 2 } }"#;
        let other = r#"Cue { tag: Tag(8), at: V { x: 1, stacks: "a, \"}" } }"#;
        let mut dialect = Dialect::default();
        assert!(!dialect.learn(own, "Hit { tag: Tag(8) }"));
        assert!(!dialect.learn(own, &own.replace("x: 1", "x: 2")));
        assert!(dialect.learn(own, other) && !dialect.learn(own, other));
        assert_eq!(dialect.write(own.into()), other);
    }
}
