//! One TOML file to a tree of [`Node`]s.

use std::collections::BTreeSet;
use std::ops::Range;

use hitstop_core::Severity;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::diagnostic::Source;
use crate::limits::{Allowance, MAX_DEPTH, Size};
use crate::tree::{Entry, Node, Parsed, Span, Table, Value};
use crate::{Diagnostic, Diagnostics, decimal};

/// Parses a file, leaving out each section that has a syntax error. Only a limit fails it.
pub(super) fn parse(
    file: usize,
    source: &Source<'_>,
    allowance: &mut Allowance,
    diagnostics: &mut Diagnostics,
) -> Result<Parsed, Diagnostic> {
    allowance.spend(source, &measure(source)?)?;
    let convert = |table: Spanned<DeTable<'_>>| {
        convert_table(file, table.into_inner(), 1).map_err(|bytes| too_deep(source, bytes))
    };
    let (table, errors) = DeTable::parse_recoverable(source.text);
    if errors.is_empty() {
        return Ok(Parsed { table: convert(table)?, lost_text: String::new() });
    }
    report(&errors, source, diagnostics);
    let (sound, lost_text) = without_broken_sections(source.text, &errors);
    Ok(match DeTable::parse(&sound) {
        Ok(table) => Parsed { table: convert(table)?, lost_text },
        Err(_) => Parsed { table: Table::new(), lost_text: source.text.to_owned() },
    })
}

fn too_deep(source: &Source<'_>, bytes: Range<usize>) -> Diagnostic {
    let cause = format!("this is nested past the limit of {MAX_DEPTH} levels");
    Diagnostic::past_limit(cause).at(source, bytes)
}

/// Counts what is there, roughly, and refuses deep nesting before the parser builds it. The parser
/// limits brackets and dotted keys separately, and their product would overflow the stack.
fn measure(source: &Source<'_>) -> Result<Size, Diagnostic> {
    let (mut open, mut depth, mut size) = (Vec::new(), 0, Size::default());
    // A dot or a bracket makes a table only in a key, which what follows it shows.
    let (mut dots, mut line_start, mut in_header) = (0, true, false);
    for token in toml_parser::Source::new(source.text).lex() {
        let kind = token.kind();
        size.tokens += 1;
        match kind {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                let starts_header = line_start && open.is_empty();
                size.tables += u64::from(starts_header || kind == TokenKind::LeftCurlyBracket);
                in_header |= starts_header;
                (depth, size.values) = (depth + 1, size.values + 1);
                open.push(depth);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => drop(open.pop()),
            TokenKind::Comma | TokenKind::Newline => {
                (depth, dots) = (open.last().copied().unwrap_or(0), 0);
                in_header &= kind == TokenKind::Comma;
            }
            TokenKind::Dot if in_header => (depth, size.tables) = (depth + 1, size.tables + 1),
            TokenKind::Dot => (depth, dots) = (depth + 1, dots + 1),
            TokenKind::Equals => size.tables += std::mem::take(&mut dots),
            TokenKind::Whitespace | TokenKind::Comment => {}
            _ => {
                size.values += 1;
                size.text_bytes += token.span().len() as u64;
            }
        }
        line_start = kind == TokenKind::Newline || line_start && kind == TokenKind::Whitespace;
        // The point of a decimal is not a level.
        if depth > MAX_DEPTH + 1 {
            return Err(too_deep(source, token.span().start()..token.span().end()));
        }
    }
    Ok(size)
}

/// The text with spaces in place of each `[section]` that has an error, and those sections.
fn without_broken_sections(text: &str, errors: &[toml::de::Error]) -> (String, String) {
    let broken: BTreeSet<_> = errors.iter().map(|e| e.span().map_or(0, |at| at.start)).collect();
    let ends = text.match_indices("\n[").map(|(at, _)| at + 1).chain([text.len()]);
    let (mut sound, mut lost) = (String::new(), String::new());
    for end in ends {
        let section = &text[sound.len()..end];
        let reach = if end == text.len() { usize::MAX } else { end };
        if broken.range(sound.len()..reach).next().is_some() {
            lost.push_str(section);
            sound.extend(section.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        } else {
            sound.push_str(section);
        }
    }
    (sound, lost)
}

/// Reports the first error of each line, since the rest follow from it.
fn report(errors: &[toml::de::Error], source: &Source<'_>, diagnostics: &mut Diagnostics) {
    let mut lines = BTreeSet::new();
    for error in errors {
        let bytes = error.span().unwrap_or(0..0);
        if diagnostics.is_full(Severity::Error) || !lines.insert(source.line_of(bytes.start)) {
            continue;
        }
        let diagnostic = Diagnostic::error(error.message()).at(source, bytes.clone());
        let (before, rest) = source.text.split_at(source.text.floor_char_boundary(bytes.start));
        let (before, rest) = (before.rsplit('\n').next(), rest.lines().next());
        let after_space = before.and_then(|text| text.trim_end_matches(' ').chars().next_back());
        let near: String =
            after_space.into_iter().chain(rest.unwrap_or_default().chars()).collect();
        diagnostics.push(match (unusual_space(&near), hint(&near)) {
            (Some(space), _) => diagnostic.note(format_args!("this line has {space}")),
            (None, Some(hint)) => diagnostic.note(hint),
            (None, None) => diagnostic,
        });
    }
}

/// Names the first space in `text` that only looks like an ordinary one, or like nothing.
pub(super) fn unusual_space(text: &str) -> Option<String> {
    text.chars().find_map(|character| {
        let kind = match character {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => "a non-breaking (no-break)",
            '\u{200b}' | '\u{feff}' => "an invisible",
            '\u{2000}'..='\u{200a}' | '\u{3000}' => "a typographic",
            _ => return None,
        };
        Some(format!("{kind} space, U+{:04X}: use an ordinary one", u32::from(character)))
    })
}

/// The other causes that are hard to see, in text that came through a word processor or a web page.
fn hint(text: &str) -> Option<&'static str> {
    text.chars().find_map(|character| match character {
        '\u{2018}'..='\u{201e}' => Some("this line has curly quotes: use straight ones (\")"),
        '\u{2013}' | '\u{2212}' => Some("this line has a dash where a minus (-) may be meant"),
        _ => None,
    })
}

fn convert_table(file: usize, table: DeTable<'_>, depth: usize) -> Result<Table, Range<usize>> {
    let entries = table.into_iter().map(|(key, value)| {
        let entry = Entry::new(Span { file, bytes: key.span() }, convert(file, value, depth)?);
        Ok((key.into_inner().into_owned(), entry))
    });
    entries.collect()
}

fn convert(file: usize, value: Spanned<DeValue<'_>>, depth: usize) -> Result<Node, Range<usize>> {
    let bytes = value.span();
    if depth > MAX_DEPTH {
        return Err(bytes);
    }
    let value = match value.into_inner() {
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Integer(digits) => i64::from_str_radix(digits.as_str(), digits.radix())
            .map_or(Value::Unusable("a number that is out of range"), Value::Integer),
        DeValue::Float(digits) => decimal::plain(digits.as_str())
            .map_or(Value::Unusable("a number that is out of range"), Value::Decimal),
        DeValue::Boolean(flag) => Value::Flag(flag),
        DeValue::Datetime(_) => Value::Unusable("a date or a time of day"),
        DeValue::Array(items) => Value::List(
            items
                .into_iter()
                .map(|item| convert(file, item, depth + 1))
                .collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => Value::Table(convert_table(file, table, depth + 1)?),
    };
    Ok(Node::new(Span { file, bytes }, value))
}

/// Whether a line starts with this top-level key, or is a header that does. It goes by tokens, so
/// that a syntax error elsewhere does not hide it.
pub(crate) fn has_key(text: &str, key: &str) -> bool {
    let (mut open, mut line_start, mut in_header, mut at_top) = (0usize, true, false, true);
    text.contains(key)
        && toml_parser::Source::new(text).lex().any(|token| {
            let leads = std::mem::replace(&mut line_start, false);
            match token.kind() {
                TokenKind::Newline => (line_start, in_header) = (open == 0, false),
                TokenKind::Whitespace => line_start = leads,
                TokenKind::LeftSquareBracket if leads => {
                    (line_start, in_header, at_top) = (true, true, false);
                }
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => open += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    open = open.saturating_sub(1);
                }
                _ if leads && (in_header || at_top) => {
                    let word = &text[token.span().start()..token.span().end()];
                    return word.trim_matches(['"', '\'']) == key;
                }
                _ => {}
            }
            false
        })
}
