//! The secret of an open game.

use std::{fmt, str::FromStr};

use blake2::{Blake2s256, Digest};

/// No two of them are easily taken for each other. There are 32, so each has five bits.
const SYMBOLS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// What lets someone into an open game, and encrypts its traffic. Case, spaces and hyphens in it do not count.
///
/// A code that a person has chosen is as weak as a password: whoever overhears one join can try guesses offline.
#[derive(Clone)]
pub struct Code(String);

/// A [`Code`] has nothing in it that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a code cannot be empty")]
#[non_exhaustive]
pub struct EmptyCode;

impl Code {
    /// One of 100 random bits, such as `k3v9x-7mq2d-h0w4r-tz8bn`.
    ///
    /// # Panics
    ///
    /// If the system has no source of randomness.
    pub fn generate() -> Self {
        let mut groups = [[0; 5]; 4];
        getrandom::fill(groups.as_flattened_mut()).expect("the system gives random bytes");
        let symbol = |byte: u8| char::from(SYMBOLS[usize::from(byte) % SYMBOLS.len()]);
        Self(groups.map(|group| String::from_iter(group.map(symbol))).join("-"))
    }

    pub(super) fn key(&self) -> [u8; 32] {
        Blake2s256::digest(self.essence()).into()
    }

    fn essence(&self) -> String {
        self.0.to_lowercase().replace(|it: char| it == '-' || it.is_whitespace(), "")
    }
}

impl FromStr for Code {
    type Err = EmptyCode;

    fn from_str(text: &str) -> Result<Self, EmptyCode> {
        Some(Self(text.trim().into())).filter(|code| !code.essence().is_empty()).ok_or(EmptyCode)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// It keeps the code out of logs.
impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Code").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_place_of_a_generated_code_takes_each_symbol() {
        let codes = BTreeSet::from_iter((0..2000).map(|_| Code::generate().essence()));
        let seen = BTreeSet::from_iter(codes.iter().flat_map(|code| code.char_indices()));
        assert_eq!((codes.len(), seen.len()), (2000, 20 * 32));
    }

    #[test]
    fn it_may_be_typed_loosely_but_not_wrongly() {
        let key = |text: &str| text.parse::<Code>().map(|code| code.key());
        assert_eq!(key(" K3V9X 7mq2d\n"), key("k3v9x-7mq2d"));
        assert_ne!(key("k3v9x-7mq2e"), key("k3v9x-7mq2d"));
        assert_eq!(key(" - "), Err(EmptyCode));
    }
}
