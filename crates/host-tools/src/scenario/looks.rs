//! The `picture` and the `colour` of items and kinds.

use super::{
    field::{Field, Fields, Result},
    tables::each_entry,
};
use crate::{Look, names::Looks};

pub(super) const KEYS: &[&str] = &["picture", "colour"];

pub(super) fn read(root: &Fields<'_>) -> Result<Looks> {
    Ok(Looks { items: looks_in(root, "items")?, kinds: looks_in(root, "kinds")? })
}

fn looks_in(root: &Fields<'_>, table: &str) -> Result<Vec<Look>> {
    let looks = each_entry(root, table, |_, entry| {
        Ok(Look {
            picture: entry.read("picture", Field::name)?.map(Into::into),
            colour: entry.read("colour", colour)?,
        })
    })?;
    let mut looks = Vec::from_iter(looks.into_iter().map(|(_, look)| look));
    while looks.pop_if(|last| *last == Look::default()).is_some() {}
    Ok(looks)
}

fn colour(field: &Field<'_>) -> Result<[u8; 3]> {
    let digits = field.text().ok().and_then(|text| text.strip_prefix('#'));
    let digits =
        digits.filter(|it| it.len() == 6 && it.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, colour @ ..] =
        number.ok_or_else(|| field.expected(r##"a colour such as "#8a5a2b""##))?.to_be_bytes();
    Ok(colour)
}
