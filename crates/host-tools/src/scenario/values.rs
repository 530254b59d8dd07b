//! Numbers, rates, durations, places and references, as a user writes them.

use std::{borrow::Cow, fmt::Display, ops::RangeInclusive};

use thorp_core::{
    Assignment, BuffId, Domain, Invalid, ItemId, JobId, KindId, Num, ParseError, Point, Rate, Stat,
    Table, TickRate, Ticks, Unit, Value,
    economy::{Jobs, PlanId, RecipeId},
    terrain::Grid,
};
use toml::de::DeValue;

use super::field::{Field, Result};
use crate::{Names, ScenarioError};

const A_NUMBER: &str = "a number such as 3 or 0.5";
const A_RATE: &str = "a rate such as \"3/s\", \"0.5/tick\", \"1/min\", \"2/h\" or \"100/day\"";
const A_DURATION: &str =
    "a duration such as \"3s\", \"10 ticks\", \"500ms\", \"2min\", \"1h\" or \"1day\"";

/// What turns a field into one of the core's values.
#[derive(Clone, Copy)]
pub(super) struct Vocabulary<'n> {
    pub(super) time: TickRate,
    pub(super) size: Point,
    /// Of a world with terrain.
    pub(super) grid: Option<Grid>,
    pub(super) names: &'n Names,
}

impl<'a> Field<'a> {
    /// A number's decimal digits, or the text of a string. No float comes between the file and
    /// the value.
    fn digits(&self, what: &str) -> Result<Cow<'a, str>> {
        match self.value {
            DeValue::String(text) => Ok(text.trim().into()),
            DeValue::Float(float) => Ok(float.as_str().into()),
            DeValue::Integer(integer) if integer.radix() == 10 => Ok(integer.as_str().into()),
            DeValue::Integer(integer) => {
                Ok(u128::from_str_radix(integer.as_str(), integer.radix())
                    .unwrap_or(u128::MAX)
                    .to_string()
                    .into())
            }
            _ => Err(self.expected(what)),
        }
    }

    /// A whole number in `range`. `3.0` and `1e3` are whole.
    pub(super) fn whole<T: TryFrom<i128> + PartialOrd + Display>(
        &self,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let what = format!("a whole number from {} to {}", range.start(), range.end());
        let digits = self.digits(&what)?;
        let as_float =
            || digits.parse::<f64>().ok().filter(|n| n.fract() == 0.0 && n.abs() < 2f64.powi(53));
        let whole = digits.parse::<i128>().ok().or_else(|| as_float().map(|n| n as i128));
        whole
            .and_then(|n| T::try_from(n).ok())
            .filter(|n| range.contains(n))
            .ok_or_else(|| self.expected(what))
    }

    pub(super) fn units(&self) -> Result<u32> {
        self.whole(0..=u32::MAX)
    }

    pub(super) fn workers(&self) -> Result<u16> {
        self.whole(0..=u16::MAX)
    }

    pub(super) fn priority(&self) -> Result<i16> {
        self.whole(i16::MIN..=i16::MAX)
    }

    /// A count of some table, within its limit.
    pub(super) fn count_of(&self, table: Table) -> Result<u32> {
        self.whole(0..=table.most())
    }

    pub(super) fn flag(&self) -> Result<bool> {
        let quoted = self.value.as_str().and_then(|text| text.trim().to_lowercase().parse().ok());
        self.value.as_bool().or(quoted).ok_or_else(|| self.expected("true or false"))
    }

    pub(super) fn number(&self) -> Result<Num> {
        self.number_from(&self.digits(A_NUMBER)?)
    }

    pub(super) fn float(&self) -> Result<f64> {
        self.digits(A_NUMBER)?.parse().map_err(|_| self.expected(A_NUMBER))
    }

    /// A number that is not below zero.
    pub(super) fn amount(&self) -> Result<Num> {
        let number = self.number()?;
        if number < Num::ZERO {
            Err(self.out_of_domain("is negative", "0 or more"))
        } else {
            Ok(number)
        }
    }

    /// A number of hundredths, with or without its sign.
    pub(super) fn percent(&self) -> Result<Num> {
        self.number_from(self.digits(A_NUMBER)?.trim_end_matches('%'))
    }

    /// `[x, y]`, anywhere.
    pub(super) fn pair(&self) -> Result<Point> {
        match self.list().as_slice() {
            [x, y] => Ok(Point { x: x.number()?, y: y.number()? }),
            _ => Err(self.expected("two numbers such as [10, 20]")),
        }
    }

    /// `[[x, y], [x, y]]`, with each read by `point`.
    pub(super) fn corners(&self, point: impl Fn(&Self) -> Result<Point>) -> Result<[Point; 2]> {
        match self.list().as_slice() {
            [first, second] if first.value.is_array() => Ok([point(first)?, point(second)?]),
            _ => Err(self.expected("two corners such as [[0, 0], [16, 16]]")),
        }
    }

    pub(super) fn is_none(&self) -> bool {
        let word = self.value.as_str().map(str::trim).unwrap_or_default();
        ["none", "never"].iter().any(|none| word.eq_ignore_ascii_case(none))
    }

    /// What `read` makes of it, or nothing if it says "none". So an entry may have that name.
    pub(super) fn or_none<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        read(self).map(Some).or_else(|error| if self.is_none() { Ok(None) } else { Err(error) })
    }

    fn number_from(&self, digits: &str) -> Result<Num> {
        digits.parse().map_err(|error| match error {
            ParseError::TooLarge => self.out_of_domain(error, "from -32768 to 32767"),
            ParseError::RoundsToNothing => self.out_of_domain(error, "0, or at least 0.00001"),
            _ => self.expected(A_NUMBER),
        })
    }

    fn out_of_domain(&self, problem: impl Display, right: impl Display) -> ScenarioError {
        self.error(format_args!(
            "{} {problem}; it must be {right}{}",
            self.shown(),
            self.look_alike()
        ))
    }
}

impl Vocabulary<'_> {
    /// The value of a key with this domain.
    pub(super) fn value(&self, field: &Field<'_>, domain: Domain) -> Result<Value> {
        let word = field.value.as_str().map(str::trim).unwrap_or_default();
        let is_none = field.is_none();
        let value = match domain.unit() {
            Unit::Buff if !is_none || self.names.buff(word).is_some() => self.buff(field)?.into(),
            _ if is_none && domain.is_optional() => Value::None,
            Unit::Flag => field.flag()?.into(),
            Unit::Count { most } => field.whole(u32::from(!domain.allows_zero())..=most)?.into(),
            Unit::Priority => field.priority()?.into(),
            Unit::NumberOrPercent if word.ends_with('%') => Value::Percent(field.percent()?),
            Unit::Rate => self.rate(field)?.into(),
            Unit::Duration => self.duration(field)?.into(),
            Unit::Assignment => {
                field.choose("assignment", field.text()?, Assignment::ALL, Assignment::name)?.into()
            }
            _ => field.number()?.into(),
        };
        let least = if domain.allows_zero() { "0 or more" } else { "above 0" };
        match domain.check(value) {
            Ok(()) => Ok(value),
            Err(invalid @ Invalid::TooLarge) => Err(field.out_of_domain(invalid, "at most 100%")),
            Err(invalid @ Invalid::Zero)
                if domain.is_optional() && domain.unit() == Unit::Number =>
            {
                Err(field.out_of_domain(invalid, "above 0, or \"none\""))
            }
            Err(invalid @ Invalid::Zero) if domain.is_optional() => {
                Err(field.out_of_domain(invalid, "above 0, or \"never\""))
            }
            Err(invalid) => Err(field.out_of_domain(invalid, least)),
        }
    }

    /// A rate that is not below zero.
    pub(super) fn upkeep(&self, field: &Field<'_>) -> Result<Rate> {
        let rate = self.rate(field)?;
        if rate < Rate::ZERO {
            Err(field.out_of_domain("is negative", "0 or more"))
        } else {
            Ok(rate)
        }
    }

    pub(super) fn rate(&self, field: &Field<'_>) -> Result<Rate> {
        let text = field.digits(A_RATE)?;
        let rate = self.time.rate(&text).map_err(|error| match error {
            ParseError::TooLarge => field.out_of_domain(error, "at most \"32767/tick\""),
            ParseError::RoundsToNothing => {
                let least = Rate::from_bits(1).to_f64() * f64::from(self.time.seconds(86_400).0);
                field.out_of_domain(error, format_args!("0, or at least \"{least:.1e}/day\""))
            }
            _ => field.out_of_domain(error, A_RATE),
        })?;
        self.warn_of_rounding(field, &text, rate);
        Ok(rate)
    }

    fn warn_of_rounding(&self, field: &Field<'_>, text: &str, rate: Rate) {
        // The same rate a million times over shows the digits that were rounded away.
        const MAGNIFIED: f64 = 1e6;
        let (number, unit) = text.split_at(text.find(['/', 'p', 'P']).unwrap_or(0));
        let number = number.trim().replace('_', "").replace('\u{2212}', "-").parse::<f64>();
        let Some(magnified) =
            number.ok().and_then(|n| self.time.rate(&format!("{}{unit}", n * MAGNIFIED)).ok())
        else {
            return;
        };
        // A velocity has eight fraction bits fewer than a rate, and rounds up.
        let is_speed =
            ["movement.walk", "movement.run"].iter().any(|key| field.place.key.ends_with(key));
        let bits =
            rate.to_bits().unsigned_abs().next_multiple_of(if is_speed { 1 << 8 } else { 1 });
        let off = (bits as f64 * MAGNIFIED / magnified.to_bits().unsigned_abs() as f64 - 1.0).abs();
        if off > 0.01 {
            let problem = format_args!(
                "{} is so slow that it is rounded by {:.1}%",
                field.shown(),
                off * 100.0
            );
            field.source.warn(&field.place, problem);
        }
    }

    pub(super) fn duration(&self, field: &Field<'_>) -> Result<Ticks> {
        self.time.duration(&field.digits(A_DURATION)?).map_err(|error| match error {
            ParseError::TooLarge => {
                field.out_of_domain(error, format_args!("at most \"{}\"", Ticks::MAX))
            }
            _ => field.out_of_domain(error, A_DURATION),
        })
    }

    /// `[x, y]`, inside the world.
    pub(super) fn point(&self, field: &Field<'_>) -> Result<Point> {
        let point = field.pair()?;
        self.outside(point).map_or(Ok(point), |problem| Err(field.error(problem)))
    }

    /// What to say of a point that is outside the world.
    pub(super) fn outside(&self, point: Point) -> Option<String> {
        let is_within = |at: Num, side: Num| (Num::ZERO..=side).contains(&at);
        let is_inside = is_within(point.x, self.size.x) && is_within(point.y, self.size.y);
        (!is_inside).then(|| {
            format!("{point} is outside the world, which reaches from [0, 0] to {}", self.size)
        })
    }

    pub(super) fn stat(&self, field: &Field<'_>, name: &str) -> Result<Stat> {
        field.choose("stat", name, Stat::ALL, Stat::name)
    }

    pub(super) fn item(&self, field: &Field<'_>) -> Result<ItemId> {
        self.item_named(field, field.text()?)
    }

    pub(super) fn buff(&self, field: &Field<'_>) -> Result<BuffId> {
        self.buff_named(field, field.text()?)
    }

    pub(super) fn kind(&self, field: &Field<'_>) -> Result<KindId> {
        self.kind_named(field, field.text()?)
    }

    pub(super) fn job(&self, field: &Field<'_>) -> Result<JobId> {
        id_of(field, "job", field.text()?, &self.names.jobs, JobId::from_index)
    }

    /// One name, a list of them, or none.
    pub(super) fn jobs(&self, field: &Field<'_>) -> Result<Jobs> {
        let jobs = field.or_none(|jobs| jobs.each(|job| self.job(job)))?.unwrap_or_default();
        Jobs::new(jobs).ok_or_else(|| field.expected(format_args!("at most {} jobs", Jobs::MOST)))
    }

    pub(super) fn recipe(&self, field: &Field<'_>) -> Result<RecipeId> {
        self.recipe_named(field, field.text()?)
    }

    pub(super) fn plan(&self, field: &Field<'_>) -> Result<PlanId> {
        self.plan_named(field, field.text()?)
    }

    pub(super) fn recipe_named(&self, field: &Field<'_>, name: &str) -> Result<RecipeId> {
        id_of(field, "recipe", name, &self.names.recipes, RecipeId::from_index)
    }

    pub(super) fn plan_named(&self, field: &Field<'_>, name: &str) -> Result<PlanId> {
        id_of(field, "plan", name, &self.names.plans, PlanId::from_index)
    }

    pub(super) fn item_named(&self, field: &Field<'_>, name: &str) -> Result<ItemId> {
        id_of(field, "item", name, &self.names.items, ItemId::from_index)
    }

    pub(super) fn buff_named(&self, field: &Field<'_>, name: &str) -> Result<BuffId> {
        id_of(field, "buff", name, &self.names.buffs, BuffId::from_index)
    }

    pub(super) fn kind_named(&self, field: &Field<'_>, name: &str) -> Result<KindId> {
        id_of(field, "kind", name, &self.names.kinds, KindId::from_index)
    }
}

pub(super) fn id_of<T>(
    field: &Field<'_>,
    what: &str,
    name: &str,
    known: impl IntoIterator<Item: AsRef<str>> + Clone,
    id: fn(usize) -> Option<T>,
) -> Result<T> {
    id(field.find(what, name, known)?).ok_or_else(|| field.error("there are too many"))
}
