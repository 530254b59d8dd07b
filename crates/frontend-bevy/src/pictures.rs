//! The pictures that a scenario can choose for its items and kinds.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picture {
    Wood,
    Stone,
    Bush,
    FruitTree,
    Grain,
    Fish,
    Planks,
    Bread,
    Crate,
}

pub(crate) const PICTURES: [(&str, Picture); 9] = [
    ("wood", Picture::Wood),
    ("stone", Picture::Stone),
    ("bush", Picture::Bush),
    ("fruit-tree", Picture::FruitTree),
    ("grain", Picture::Grain),
    ("fish", Picture::Fish),
    ("planks", Picture::Planks),
    ("bread", Picture::Bread),
    ("crate", Picture::Crate),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hat {
    Cap,
    Helmet,
    Scarf,
    Straw,
    Pointed,
    Beret,
    Crown,
    None,
}

pub(crate) const HATS: [(&str, Hat); 8] = [
    ("cap", Hat::Cap),
    ("helmet", Hat::Helmet),
    ("scarf", Hat::Scarf),
    ("straw-hat", Hat::Straw),
    ("pointed-hat", Hat::Pointed),
    ("beret", Hat::Beret),
    ("crown", Hat::Crown),
    ("bare-headed", Hat::None),
];

/// A name that is not among the `known` may be for a game's own art.
pub(crate) fn chosen<T: Copy>(name: Option<&str>, known: &[(&str, T)]) -> Option<T> {
    known.iter().find(|&&(own, _)| Some(own) == name).map(|&(_, it)| it)
}
