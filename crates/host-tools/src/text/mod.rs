//! Text on its way in from a file, and on its way out to a terminal.

mod look_alikes;
mod slips;

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub(crate) use look_alikes::{code_point, is_invisible, is_odd_space, look_alike};
#[cfg(feature = "tiled")]
pub(crate) use slips::listed;
pub(crate) use slips::suggestion;
#[cfg(feature = "import")]
pub(crate) use slips::{did_you_mean, nearest};

/// Why a text file was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system could not read it.
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    /// It is longer than the limit, in bytes.
    #[error("is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    /// It is not Unicode text, from this line on.
    #[error("is not UTF-8 or UTF-16 text, at line {0}; save it as UTF-8")]
    Encoding(usize),
}

/// Reads a text file of at most `most_bytes`. A longer one is refused without being read.
pub fn read(path: &Path, most_bytes: u64) -> Result<String, ReadError> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    // A pipe has no length, so the reading is bounded too.
    if file.metadata()?.len() > most_bytes
        || file.take(most_bytes + 1).read_to_end(&mut bytes)? as u64 > most_bytes
    {
        return Err(ReadError::TooLarge(most_bytes));
    }
    decode(&bytes)
}

/// UTF-8 or UTF-16, with or without a byte-order mark, and with any line endings.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=255, 0, _, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let (text, has_errors) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let text = with_plain_line_ends(&text);
    if !has_errors {
        return Ok(text.into_owned());
    }
    // Another encoding matters only where it changes the meaning, and a comment has none.
    let is_spoilt = |line: &str| {
        line.contains(char::REPLACEMENT_CHARACTER) && !line.trim_start().starts_with('#')
    };
    match text.lines().position(is_spoilt) {
        Some(line) => Err(ReadError::Encoding(line + 1)),
        None => Ok(text.into_owned()),
    }
}

/// Without a byte-order mark, and with LF for CRLF and CR.
pub(crate) fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// Escapes what a terminal would act on: control characters, line breaks and marks that reorder
/// text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    escaped(text.into(), is_active)
}

fn escaped(text: Cow<'_, str>, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return text;
    }
    let shown = |c: char| if needs_escape(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(shown).collect::<String>().into()
}

/// The same, with nothing invisible either.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    escaped(printable(text), |c| is_odd_space(c) || is_invisible(c))
}

/// A user's text for a message: on one line, and cut if it is long.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 120;
    let end = text.char_indices().nth(MOST_CHARS).map_or(text.len(), |(end, _)| end);
    format!("{}{}", one_line(&text[..end]), if end < text.len() { "…" } else { "" })
}

/// An excerpt in backquotes.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text))
}

/// A number with commas between the thousands.
pub fn grouped(number: impl Into<u64>) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A number of things, such as `1 tick` or `1,200 ticks`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// An amount of memory, in KiB or MiB.
pub fn memory(bytes: u64) -> String {
    match bytes as f64 / 1024.0 {
        kib if kib < 1024.0 => format!("{kib:.1} KiB"),
        kib => format!("{:.1} MiB", kib / 1024.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_is_read_with_and_without_its_mark() {
        let text = "name = \"Å\"\r\n";
        for mark in ["", "\u{feff}"] {
            let units = || mark.encode_utf16().chain(text.encode_utf16());
            let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
            assert_eq!(decode(&little).unwrap(), "name = \"Å\"\n");
            assert_eq!(decode(&big).unwrap(), "name = \"Å\"\n");
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_in_a_value_and_passed_over_in_a_comment() {
        assert!(decode(b"# caf\xe9\nseed = 1").unwrap().ends_with("\nseed = 1"));
        assert!(matches!(decode(b"seed = 1\nname = \"caf\xe9\""), Err(ReadError::Encoding(2))));
    }

    #[test]
    fn only_one_thing_is_singular() {
        assert_eq!(
            [0, 1, 1200].map(|it| counted(it, "tick")),
            ["0 ticks", "1 tick", "1,200 ticks"]
        );
    }

    #[test]
    fn escape_sequences_and_reordering_marks_become_text() {
        assert_eq!(printable("a\u{1b}[2J\n\u{202e}é"), "a\\u{1b}[2J\\n\\u{202e}é");
    }
}
