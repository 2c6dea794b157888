//! Keeping a replay of the first behaviour version readable by the first release.

use std::borrow::Cow;

use hitstop_core::Content;
use toml::de::DeTable;

/// The content with its `[game] behaviour` made a comment. The first release does not know that
/// key, and a replay has no need of it, since its header gives the version.
pub(super) fn without_behaviour_key(content: &Content) -> Cow<'_, Content> {
    let mut files = content.files().filter(|(name, _)| name.ends_with(".toml"));
    match files.find_map(|(name, text)| Some((name, commented_out(text)?))) {
        Some((name, text)) => Cow::Owned(content.clone().with_file(name, text)),
        None => Cow::Borrowed(content),
    }
}

/// `None` unless the text has the key, on a line of its own.
fn commented_out(text: &str) -> Option<String> {
    let document = text.contains("behaviour").then(|| DeTable::parse(text))?.ok()?;
    let value = document.get_ref().get("game")?.get_ref().get("behaviour")?.span();
    let line_start = text[..value.start].rfind('\n').map_or(0, |end| end + 1);
    let (before, line) = text.split_at(line_start);
    let key_and_value = line.split(['#', '\n']).next()?;
    (!key_and_value.contains(['{', ',', '}'])).then(|| format!("{before}# {line}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_games_own_key_on_its_own_line_is_commented_out() {
        for (text, expected) in [
            (
                "[game]\r\nbehaviour = 1 # a, b\r\nx = 2",
                Some("[game]\r\n# behaviour = 1 # a, b\r\nx = 2"),
            ),
            ("game.behaviour = 1\ngame.x = [1, 2]", Some("# game.behaviour = 1\ngame.x = [1, 2]")),
            ("game = { behaviour = 1, x = 2 }", None),
            ("[row.wolf]\nbehaviour = 1", None),
            ("x = '''\n[game]\nbehaviour = 1\n'''", None),
        ] {
            assert_eq!(commented_out(text).as_deref(), expected);
        }
    }
}
