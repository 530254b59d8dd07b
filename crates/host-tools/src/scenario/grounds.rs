//! `[grounds]`.

use thorp_core::{Num, terrain::GroundId};

use super::field::{Field, Fields, Result};
use crate::{
    names::GroundName,
    text::{code_point, is_invisible, quoted},
};

/// What is said of anything that needs terrain in a world without it.
pub(super) const NO_TERRAIN: &str =
    "the world has no terrain; give its scenario a [terrain] table, which may be empty";

/// The grounds of a world with terrain, by id.
pub(super) struct Grounds {
    pub(super) names: Vec<GroundName>,
    pub(super) speeds: Vec<Num>,
}

impl Grounds {
    pub(super) fn read(root: &Fields<'_>) -> Result<Self> {
        let built_in = (0..).map_while(|index| GroundId::from_index(index)?.built_in_speed());
        let (mut names, mut speeds) =
            (Vec::from_iter(GroundName::built_in()), Vec::from_iter(built_in));
        let mut signs = Vec::new();
        for (name, field) in root.entries_of("grounds")? {
            let table = field.table()?;
            table.allow(&[&["sign", "speed"]])?;
            let known = names.iter().position(|known| known.name == name);
            let index = known.unwrap_or(names.len());
            if index == GroundId::COUNT {
                return Err(field.error(format_args!(
                    "a world has at most {} grounds, the {} built-in ones included",
                    GroundId::COUNT,
                    GroundId::BUILT_IN.len()
                )));
            }
            if known.is_none() {
                names.push(GroundName { name: field.check_name(name)?.into(), sign: None });
                speeds.push(Num::ONE);
            }
            if let Some(sign) = table.get("sign") {
                names[index].sign = sign.or_none(Field::sign)?;
                signs.push((index, sign));
            }
            speeds[index] = table.read("speed", Field::speed)?.unwrap_or(speeds[index]);
        }

        // Only now, so that two grounds can swap their signs.
        for (index, field) in signs.iter().rev().filter(|(index, _)| names[*index].sign.is_some()) {
            let shares =
                |&other: &usize| other != *index && names[other].sign == names[*index].sign;
            if let Some(other) = (0..names.len()).find(shares) {
                return Err(field.error(format_args!(
                    "{} is the sign of {}; give one of the two another",
                    field.shown(),
                    quoted(&names[other].name)
                )));
            }
        }
        Ok(Self { names, speeds })
    }
}

impl Field<'_> {
    fn sign(&self) -> Result<char> {
        let sign = self.text()?.parse::<char>();
        match sign.map_err(|_| self.expected("one character such as \"*\""))? {
            sign if sign.is_whitespace() || sign.is_control() || is_invisible(sign) => {
                let sign = code_point(sign);
                Err(self.error(format_args!("expected a character that shows, not {sign}")))
            }
            sign => Ok(sign),
        }
    }

    fn speed(&self) -> Result<Num> {
        let (speed, open) = (self.number()?, GroundId::SLOWEST..=GroundId::FASTEST);
        if speed == Num::ZERO || open.contains(&speed) {
            return Ok(speed);
        }
        let (slowest, fastest) = open.into_inner();
        Err(self.expected(format_args!("a factor from {slowest} to {fastest}, or 0 to block")))
    }
}
