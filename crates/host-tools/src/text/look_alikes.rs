//! Characters that pass for plain ones, or for none. Word processors, web pages and input methods
//! put them in.

use unicode_width::UnicodeWidthChar;

/// From a full-width form, such as `＝`, down to its ASCII character.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

pub(crate) fn is_odd_space(c: char) -> bool {
    c.is_whitespace() && !c.is_ascii()
}

/// Accents and vowel signs have no width either, but they show.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{feff}')
}

/// The character for a message, so that it can be told from any other.
pub(crate) fn code_point(c: char) -> String {
    let number = format!("U+{:04X}", u32::from(c));
    match c {
        ' ' => "a space".into(),
        '\u{a0}' | '\u{2007}' | '\u{202f}' => format!("a no-break space ({number})"),
        _ if is_odd_space(c) => format!("an unusual space ({number})"),
        _ if is_invisible(c) || c.is_control() => format!("an invisible character ({number})"),
        _ if c.is_ascii() => format!("`{c}`"),
        _ if c.width() == Some(0) => format!("a combining mark ({number})"),
        _ => format!("`{c}` ({number})"),
    }
}

/// What `c` is and what to write in its place, if it passes for something else.
pub(crate) fn look_alike(c: char) -> Option<String> {
    let (what, plain) = match c {
        _ if is_odd_space(c) => {
            return Some(format!("there is {}; write a plain space", code_point(c)));
        }
        _ if is_invisible(c) => return Some(format!("there is {}; delete it", code_point(c))),
        '“' | '”' | '„' | '‟' => ("a curly quote", '"'),
        '‘' | '’' | '‚' | '‛' => ("a curly quote", '\''),
        '«' | '»' | '″' => ("not a plain quote", '"'),
        '‹' | '›' | '′' | '´' => ("not a plain quote", '\''),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("not a plain hyphen", '-'),
        '\u{2044}' | '\u{2215}' => ("not a plain slash", '/'),
        '、' => ("not a plain comma", ','),
        '。' => ("not a plain dot", '.'),
        '！'..='～' => {
            ("a full-width character", char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET)?)
        }
        _ => return None,
    };
    Some(format!("{} is {what}; write `{plain}`", code_point(c)))
}
