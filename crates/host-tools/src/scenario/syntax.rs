//! What to say of text that is not TOML, where the parser's own words would mislead.

use thorp_core::TickRate;
use toml::de::Error;
use toml_parser::lexer::{Token, TokenKind};

use super::{
    ScenarioError,
    error::{Place, Source},
};
use crate::text::{code_point, excerpt, look_alike, printable};

/// The error of a piece that starts at the offset `start` of the file.
pub(super) fn error(source: &Source<'_>, start: usize, error: &Error) -> ScenarioError {
    let Some(span) = error.span() else {
        return ScenarioError::in_file(source.file, printable(error.message()));
    };
    let offset = source.text.floor_char_boundary(start + span.start);
    not_toml(source, offset, &cause(source.text, offset, error))
}

/// The error of an override's value.
pub(super) fn error_at(source: &Source<'_>, offset: usize, error: &Error) -> ScenarioError {
    not_toml(source, offset, &printable(error.message()))
}

fn not_toml(source: &Source<'_>, offset: usize, cause: &str) -> ScenarioError {
    source.error(&Place { key: String::new(), offset }, format_args!("not valid TOML: {cause}"))
}

/// Why the parser stopped at `offset` of `text`.
pub(crate) fn cause(text: &str, offset: usize, error: &Error) -> String {
    let offset = text.floor_char_boundary(offset);
    let line_start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let line_end = text[offset..].find('\n').map_or(text.len(), |end| offset + end);
    if text[line_start..].starts_with("```") {
        return "this is a Markdown code fence; remove the line".into();
    }
    let problem = printable(error.message());
    // From the top, since a line may start inside a string.
    toml_parser::Source::new(text)
        .lex()
        .skip_while(|token| token.span().start() < line_start)
        .take_while(|token| token.span().start() < line_end)
        .find_map(|token| misplaced_character(text, token))
        .or_else(|| name_without_quotes(&text[line_start..line_end], offset - line_start))
        .or_else(|| Some(format!("{problem}; {}", unit_without_quotes(text, offset)?)))
        .unwrap_or_else(|| problem.into())
}

/// Any character may stand in a comment or a string, unless it was meant to end the string.
fn misplaced_character(text: &str, token: Token) -> Option<String> {
    let (kind, token) = (token.kind(), &text[token.span().start()..token.span().end()]);
    let is_open = |quote| token.len() < 2 || !token.ends_with(quote);
    let suspects = match kind {
        TokenKind::Atom => return token.chars().find_map(look_alike),
        TokenKind::BasicString if is_open('"') => ['”', '“', '″'],
        TokenKind::LiteralString if is_open('\'') => ['’', '‘', '′'],
        _ => return None,
    };
    token.chars().filter(|c| suspects.contains(c)).find_map(look_alike)
}

/// The part of a key at `offset`, if it has a space or a character that is allowed only in quotes.
fn name_without_quotes(line: &str, offset: usize) -> Option<String> {
    let is_sign = |c| matches!(c, '.' | '=' | ',' | '[' | ']' | '{' | '}');
    let start = line[..offset].rfind(is_sign).map_or(0, |sign| sign + 1);
    let end = offset + line[offset..].find(is_sign)?;
    let (before, name, after) = (&line[..start], line[start..end].trim(), &line[end..]);

    let is_in_header = before.trim_start().starts_with('[') && !line.contains(['=', ',']);
    let is_before_equals = after.trim_start_matches(|c| c == '.' || !is_sign(c)).starts_with('=');
    let is_after_equals = before.trim_end_matches(|c| c == '.' || !is_sign(c)).ends_with('=');
    let is_key = is_in_header || (is_before_equals && !is_after_equals);
    let odd = name.chars().find(|&c| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'))?;
    let odd = code_point(odd);
    (is_key && !name.starts_with('\'') && !name.contains(['"', '#', ':', ';', '/']))
        .then(|| format!("a name with {odd} stands in quotes: \"{}\"", excerpt(name)))
}

/// TOML takes `3/s` and `10s` for broken numbers.
fn unit_without_quotes(text: &str, offset: usize) -> Option<String> {
    let value = text[text[..offset].rfind('=')? + 1..].split([',', '}', '#', '\n']).next()?.trim();
    let time = TickRate::new(1);
    let has_unit = value.ends_with(char::is_alphabetic)
        && (time.rate(value).is_ok() || time.duration(value).is_ok());
    has_unit.then(|| format!("a rate or a duration stands in quotes: \"{}\"", excerpt(value)))
}
