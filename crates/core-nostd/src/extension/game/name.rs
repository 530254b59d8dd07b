//! The name by which a world says whose game it is.

use crate::wire::{blank, is_padding, wire_as};

/// UTF-8, and then zeros. It is all zeros in a world without a game's state and logic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name([u8; Name::LONGEST]);

blank!(Name = Name([0; Name::LONGEST]));
wire_as!(Name: [u8; Name::LONGEST], |name| name.0, |bytes| {
    let text = Name::at_front_of(&bytes).unwrap_or_default();
    is_padding(&bytes[text.len()..]).then_some(Name(bytes))
}, |name, page| page.text(name.text().unwrap_or("none").escape_debug()));

impl Name {
    pub(super) const LONGEST: usize = 32;

    /// As a constant, it fails the build if `text` does not fit.
    #[cfg(feature = "game")]
    pub(super) const fn new(text: &str) -> Self {
        assert!(matches!(text.len(), 1..=Self::LONGEST), "the name of a game has 1 to 32 bytes");
        let mut bytes = [0; Self::LONGEST];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        Self(bytes)
    }

    pub(super) fn text(&self) -> Option<&str> {
        Self::at_front_of(&self.0)
    }

    pub(super) fn at_front_of(bytes: &[u8]) -> Option<&str> {
        let text = bytes.get(..Self::LONGEST)?.split(|&byte| byte == 0).next()?;
        str::from_utf8(text).ok().filter(|text| !text.is_empty())
    }
}
