//! Numbers, rates, durations and distances: reading, printing and their limits.

use proptest::prelude::*;
use thorp_core::{Num, ParseError, Point, Rate, TickRate, Ticks};
use thorp_tests::fixture::{TIME, num};

#[test]
fn decimal_text_reads_as_the_nearest_65536th() {
    for (text, bits) in [
        ("0", 0),
        ("-0.0", 0),
        (" +2 ", 131_072),
        ("-12.5", -819_200),
        (".25", 16_384),
        ("0.1", 6554),
        ("0.3", 19_661),
        ("1e3", 65_536_000),
        ("1_000", 65_536_000),
        ("25E-2", 16_384),
        ("0.00001", 1),
        ("0.99999999999999999999999999999999999999999", 65_536),
        ("-32768", i32::MIN),
        ("32767.99999", i32::MAX),
    ] {
        assert_eq!(text.parse(), Ok(Num::from_bits(bits)), "{text}");
    }
}

#[test]
fn text_that_is_no_fitting_number_says_why() {
    for (error, texts) in [
        (
            ParseError::NotANumber,
            &["", ".", "-", "--1", "1.2.3", "1,5", "1e", "NaN", "inf", "٣"][..],
        ),
        (ParseError::TooLarge, &["32768", "32767.999999", "-32768.0001", "1e40", "1e99999999999"]),
        (ParseError::RoundsToNothing, &["0.000001", "-1e-40", "1e-99999999999"]),
    ] {
        for text in texts {
            assert_eq!(text.parse::<Num>(), Err(error), "{text}");
        }
    }
}

#[test]
fn a_short_decimal_prints_as_it_was_written() {
    for text in ["0", "100", "0.1", "-0.3", "12.75", "-32768"] {
        assert_eq!(num(text).to_string(), text);
    }
}

#[test]
fn a_number_one_step_from_a_short_decimal_prints_as_itself() {
    for number in (0..1 << 16).map(Num::from_bits) {
        assert_eq!(number.to_string().parse().map(Num::to_bits), Ok(number.to_bits()));
    }
}

#[test]
fn a_rate_one_step_from_a_short_decimal_prints_as_itself() {
    for (tenths, step) in (1..10).flat_map(|tenths| [(tenths, -1), (tenths, 1)]) {
        let bits = Rate::ratio(tenths, 10).to_bits() + step;
        assert_eq!(TIME.rate(&Rate::from_bits(bits).to_string()).map(Rate::to_bits), Ok(bits));
    }
}

#[test]
fn arithmetic_past_either_end_saturates() {
    assert_eq!([Num::MAX + Num::DELTA, -Num::MIN, num("182") * num("182")], [Num::MAX; 3]);
    assert_eq!([Num::MIN - Num::DELTA, Num::ratio(i32::MIN, 1)], [Num::MIN; 2]);
    let highest = Rate::from_bits(i64::MAX);
    assert_eq!([highest + Rate::MAX, highest * num("2"), -Rate::from_bits(i64::MIN)], [highest; 3]);
}

#[test]
fn a_duration_reads_alike_in_each_spelling() {
    for text in ["3s", "3 s", "3S", "3 seconds", " 3 Sec ", "3000ms", "0.05min", "30 ticks"] {
        assert_eq!(TIME.duration(text), Ok(Ticks(30)), "{text}");
    }
}

#[test]
fn a_duration_in_each_unit_has_that_units_length() {
    for (text, ticks) in [
        ("0", 0),
        ("0s", 0),
        ("1 tick", 1),
        ("500ms", 5),
        ("2min", 1200),
        ("1h", 36_000),
        ("1day", 864_000),
    ] {
        assert_eq!(TIME.duration(text), Ok(Ticks(ticks)), "{text}");
    }
}

#[test]
fn a_duration_between_two_ticks_rounds_up() {
    for (text, ticks) in
        [("1ms", 1), ("100ms", 1), ("101ms", 2), ("0.3s", 3), ("1.5 ticks", 2), ("1e-60s", 1)]
    {
        assert_eq!(TIME.duration(text), Ok(Ticks(ticks)), "{text}");
    }
}

#[test]
fn text_that_is_no_fitting_duration_says_why() {
    for (text, error) in [
        ("", ParseError::NotANumber),
        ("soon", ParseError::NotANumber),
        ("3", ParseError::MissingUnit),
        ("3m", ParseError::UnknownUnit),
        ("3/s", ParseError::UnknownUnit),
        ("1min 30s", ParseError::UnknownUnit),
        ("-1s", ParseError::Negative),
        ("1073741825 ticks", ParseError::TooLarge),
        ("1e30 days", ParseError::TooLarge),
    ] {
        assert_eq!(TIME.duration(text), Err(error), "{text}");
    }
}

#[test]
fn a_rate_reads_alike_in_each_unit_and_spelling() {
    for text in
        ["0.5/tick", "5/s", "5 / S", "5 per second", "0.005/ms", "300/min", "18000/h", "432000/day"]
    {
        assert_eq!(TIME.rate(text), Ok(Rate::from_bits(1 << 31)), "{text}");
        assert_eq!(TIME.rate(&format!("-{text}")), Ok(Rate::from_bits(-1 << 31)), "-{text}");
    }
    assert_eq!(TIME.rate("0"), Ok(Rate::ZERO));
}

#[test]
fn text_that_is_no_fitting_rate_says_why() {
    for (text, error) in [
        ("/s", ParseError::NotANumber),
        ("3", ParseError::MissingUnit),
        ("3/", ParseError::MissingUnit),
        ("3s", ParseError::UnknownUnit),
        ("3/week", ParseError::UnknownUnit),
        ("3 péž", ParseError::UnknownUnit),
        ("32768/tick", ParseError::TooLarge),
        ("-32768/tick", ParseError::TooLarge),
        ("0.00001/day", ParseError::RoundsToNothing),
    ] {
        assert_eq!(TIME.rate(text), Err(error), "{text}");
    }
}

#[test]
fn a_distance_whose_square_is_past_the_highest_number_is_exact() {
    let corner = Point::new(0, 0);
    for (x, y, length) in [(182, 0, 182), (300, 400, 500), (12_000, 16_000, 20_000)] {
        let (far, length) = (Point::new(x, y), Num::whole(length));
        assert_eq!(corner.distance(far), length);
        assert!(corner.is_within(length, far) && !corner.is_within(length - Num::DELTA, far));
    }
    assert_eq!(Point::new(Num::MIN, Num::MIN).distance(Point::new(Num::MAX, Num::MAX)), Num::MAX);
}

fn any_num() -> impl Strategy<Value = Num> {
    prop_oneof![any::<i32>(), -1 << 20..1 << 20].prop_map(Num::from_bits)
}

fn any_time() -> impl Strategy<Value = TickRate> {
    prop_oneof![1..=120u16, 1..=TickRate::MAX.get()].prop_map(TickRate::new)
}

/// Any characters, or pieces of numbers and units in any order.
fn any_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "0",
        "1",
        "7",
        "99999999999999999999",
        ".",
        "-",
        "+",
        "e",
        "_",
        " ",
        "/",
        "per",
        "s",
        "ms",
        "day",
        "tick",
        "é",
        "\u{2212}",
    ];
    prop_oneof![
        1 => prop::collection::vec(any::<char>(), 0..12).prop_map(String::from_iter),
        4 => prop::collection::vec(prop::sample::select(pieces), 0..7).prop_map(String::from_iter),
    ]
}

proptest! {
    #![proptest_config(thorp_tests::seeded())]

    #[test]
    fn a_printed_number_reads_back(number in any_num()) {
        prop_assert_eq!(number.to_string().parse(), Ok(number));
    }

    #[test]
    fn a_printed_rate_reads_back_at_any_tick_rate(
        bits in -Rate::MAX.to_bits()..=Rate::MAX.to_bits(),
        shift in 0..47,
        time in any_time(),
    ) {
        let rate = Rate::from_bits(bits >> shift);
        prop_assert_eq!(time.rate(&rate.to_string()), Ok(rate));
    }

    #[test]
    fn a_printed_duration_reads_back_at_any_tick_rate(
        shift in 0..=30,
        ticks in 0..=Ticks::MAX.0,
        time in any_time(),
    ) {
        let ticks = Ticks(ticks >> shift);
        prop_assert_eq!(time.duration(&ticks.to_string()), Ok(ticks));
    }

    #[test]
    fn milliseconds_become_the_fewest_ticks_that_cover_them(
        millis in 0..100_000u32,
        time in any_time(),
    ) {
        let ticks = (millis * u32::from(time.get())).div_ceil(1000);
        prop_assert_eq!(time.duration(&format!("{millis}ms")), Ok(Ticks(ticks)));
    }

    #[test]
    fn a_rate_a_minute_becomes_the_nearest_rate_a_tick(
        amount in -30_000..30_000i32,
        time in any_time(),
    ) {
        let rate = time.rate(&format!("{amount}/min")).unwrap();
        let ticks = 60 * i64::from(time.get());
        prop_assert!((rate.to_bits() * ticks - (i64::from(amount) << 32)).abs() <= ticks / 2);
        prop_assert_eq!(rate, time.per_seconds(amount, 60));
    }

    #[test]
    fn any_text_is_refused_or_reads_as_something_that_prints_and_reads_back(
        texts in prop::collection::vec(any_text(), 40),
        time in any_time(),
    ) {
        for text in texts {
            if let Ok(number) = text.parse::<Num>() {
                prop_assert_eq!(number.to_string().parse(), Ok(number));
            }
            if let Ok(rate) = time.rate(&text) {
                prop_assert_eq!(time.rate(&rate.to_string()), Ok(rate));
            }
            if let Ok(ticks) = time.duration(&text) {
                prop_assert_eq!(time.duration(&ticks.to_string()), Ok(ticks));
            }
        }
    }

    #[test]
    fn arithmetic_is_that_of_wide_integers_clamped(a in any_num(), b in any_num()) {
        let (x, y) = (i64::from(a.to_bits()), i64::from(b.to_bits()));
        let clamped =
            |wide: i64| Num::from_bits(wide.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
        prop_assert_eq!([a + b, a - b, a * b, -a], [x + y, x - y, (x * y) >> 16, -x].map(clamped));
    }

    #[test]
    fn a_distance_anywhere_in_the_largest_world_is_the_root_rounded_down(
        [ax, ay, bx, by] in prop::array::uniform4(0..=16_384 << 16),
    ) {
        let point = |x, y| Point::new(Num::from_bits(x), Num::from_bits(y));
        let (a, b) = (point(ax, ay), point(bx, by));
        let square = i64::from(ax - bx).pow(2) + i64::from(ay - by).pow(2);
        let distance = a.distance(b);
        let root = i64::from(distance.to_bits());
        prop_assert!(root.pow(2) <= square && square < (root + 1).pow(2));
        prop_assert_eq!(b.is_within(distance, a), root.pow(2) == square);
        prop_assert!(b.is_within(distance + Num::DELTA, a));
    }
}

#[test]
fn division_rounds_towards_zero_and_saturates() {
    for (dividend, divisor, quotient) in [
        ("7", "2", num("3.5")),
        ("-1", "3", Num::from_bits(-21_845)),
        ("30000", "0.5", Num::MAX),
        ("-32768", "-1", Num::MAX),
        ("1", "0", Num::MAX),
        ("-0.00002", "0", Num::MIN),
        ("0", "0", Num::ZERO),
    ] {
        assert_eq!(num(dividend) / num(divisor), quotient, "{dividend} / {divisor}");
    }
}

#[test]
fn abs_floor_and_the_sums_of_points_hold_at_their_limits() {
    assert_eq!([num("-2.5"), Num::MIN].map(Num::abs), [num("2.5"), Num::MAX]);
    let floors = [num("2.5"), num("-2.5"), Num::MIN, Num::MAX].map(Num::floor);
    assert_eq!(floors, [2, -3, i16::MIN, i16::MAX].map(Num::whole));

    const WELL: Point = Point::whole(3, -4);
    assert_eq!(WELL + WELL * num("2") - Point::new(1, 1), Point::new(8, -13));
    assert_eq!(WELL + Point::new(Num::MAX, Num::MIN), Point::new(Num::MAX, Num::MIN));
}
