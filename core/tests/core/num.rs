use hitstop_core::{Num, ParseNumError, Vec2};
use proptest::prelude::*;

use crate::{num, seeded};

const ONE: i128 = 1 << 32;

/// Every magnitude, and the ends of the range.
fn any_num() -> impl Strategy<Value = Num> {
    prop_oneof![
        8 => (any::<i64>(), 0..64).prop_map(|(bits, shift)| Num::from_bits(bits >> shift)),
        2 => any::<i16>().prop_map(|whole| Num::whole(whole.into())),
        1 => proptest::sample::select(&[Num::MAX, Num::MIN, Num::ZERO, Num::ONE][..]),
    ]
}

fn bits(value: Num) -> i128 {
    value.to_bits().into()
}

fn saturated(exact: i128) -> i128 {
    exact.clamp(-i128::from(i64::MAX), i64::MAX.into())
}

/// `numerator / denominator` to the nearest integer, ties away from zero.
fn nearest(numerator: i128, denominator: i128) -> i128 {
    let (quotient, rest) = (numerator / denominator, numerator % denominator);
    let away = numerator.signum() * denominator.signum();
    quotient + if 2 * rest.abs() >= denominator.abs() { away } else { 0 }
}

/// The decimal `units / 10^places`.
fn decimal(units: i64, places: u32) -> Num {
    num(&format!("{units}e-{places}"))
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn arithmetic_agrees_with_exact_arithmetic(a in any_num(), b in any_num()) {
        prop_assert_eq!(bits(a + b), saturated(bits(a) + bits(b)));
        prop_assert_eq!(bits(a - b), saturated(bits(a) - bits(b)));
        prop_assert_eq!(bits(a * b), saturated(nearest(bits(a) * bits(b), ONE)));
        let quotient = (b != Num::ZERO).then(|| saturated(nearest(bits(a) * ONE, bits(b))));
        prop_assert_eq!(a.checked_div(b).map(bits), quotient);
    }

    #[test]
    fn settling_gives_the_nearest_ten_thousandth(a in any_num()) {
        let parts = nearest(bits(a) * 10_000, ONE);
        prop_assert_eq!(bits(a.settle()), saturated(nearest(parts * ONE, 10_000)));
        prop_assert_eq!(a.settle().settle(), a.settle());
        prop_assert_eq!(bits(a.round()), saturated(nearest(parts, 10_000) * ONE));
    }

    #[test]
    fn every_operation_is_mirror_symmetric(a in any_num(), b in any_num()) {
        prop_assert_eq!(-a * b, -(a * b));
        prop_assert_eq!(-a / b, -(a / b));
        prop_assert_eq!(a / -b, -(a / b));
        prop_assert_eq!(-a + -b, -(a + b));
        prop_assert_eq!(-a - -b, -(a - b));
        prop_assert_eq!((-a).settle(), -a.settle());
        prop_assert_eq!((-a).round(), -a.round());
        prop_assert_eq!((-a).floor(), -a.ceil());
        prop_assert_eq!((-a).to_i32(), -a.to_i32());
        prop_assert_eq!((-a).sin(), -a.sin());
        prop_assert_eq!((-a).cos(), a.cos());
        prop_assert_eq!(Vec2::new(-a, b).length(), Vec2::new(a, b).length());
        prop_assert!(a == Num::ZERO || (-a).atan2(b) == -a.atan2(b));
    }

    #[test]
    fn a_two_place_multiplier_is_exact_to_400_000(value in -400_000..=400_000i64, percent in 0..=300i64) {
        prop_assert_eq!((decimal(value, 0) * decimal(percent, 2)).settle(), decimal(value * percent, 2));
    }

    #[test]
    fn two_chained_multipliers_are_exact_to_50_000(value in 0..=50_000i64, a in 0..=200i64, b in 0..=200i64) {
        let product = decimal(value, 0) * decimal(a, 2) * decimal(b, 2);
        prop_assert_eq!(product.settle(), decimal(value * a * b, 4));
    }

    #[test]
    fn text_reads_back_as_the_same_number(a in any_num()) {
        prop_assert_eq!(a.to_string().parse(), Ok(a));
        prop_assert_eq!(a.settle().to_string().parse(), Ok(a.settle()));
    }

    #[test]
    #[expect(clippy::disallowed_types, reason = "floats are the independent reference")]
    fn functions_are_right_to_a_ten_thousandth(a in any_num(), b in any_num()) {
        let real = |value: Num| value.to_bits() as f64 / ONE as f64;
        let (x, y) = (real(a), real(b));
        let results = [
            ("sqrt", a.sqrt(), x.sqrt()),
            ("ln", a.ln(), x.ln()),
            ("pow", a.abs().pow(b), x.abs().powf(y)),
            ("sin", Some(a.sin()), x.sin()),
            ("cos", Some(a.cos()), x.cos()),
            ("atan2", Some(a.atan2(b)), x.atan2(y)),
        ];
        for (name, ours, expected) in results.into_iter().filter(|(.., expected)| expected.abs() < 10_000.0) {
            let close = ours.is_some_and(|ours| (real(ours) - expected).abs() < 0.000_05);
            prop_assert!(close, "{name}({a}, {b}) is {ours:?}, not {expected}");
        }
    }
}

#[test]
fn decimals_behave_as_a_designer_expects() {
    assert_eq!((Num::from(600) * num("0.7")).floor(), Num::from(420));
    assert_eq!((Num::from(100) * num("1.1")).ceil(), Num::from(110));
    assert_eq!((num("0.3") - num("0.1") - num("0.1") - num("0.1")).settle(), Num::ZERO);
    assert_eq!(
        [num("2.5").round(), num("-2.5").round(), num("-0.5").floor()],
        [3, -3, -1].map(Num::whole)
    );
    assert_eq!(
        [num("0.70"), num("-12"), num("0.0001")].map(|n| n.to_string()),
        ["0.7", "-12", "0.0001"]
    );
}

#[test]
fn undefined_results_are_none() {
    assert_eq!(Num::ONE.checked_div(Num::ZERO), None);
    assert_eq!(num("-1").sqrt(), None);
    assert_eq!(Num::ZERO.ln(), None);
    assert_eq!(Num::ZERO.pow(num("-1")), None);
    assert_eq!(num("-8").pow(num("0.5")), None);
}

#[test]
fn whole_powers_and_roots_are_exact() {
    assert_eq!(num("-2").pow(num("3")), Some(num("-8")));
    assert_eq!(num("10").pow(num("4")), Some(num("10000")));
    assert_eq!(num("2").pow(num("40")), Some(Num::MAX));
    assert_eq!(Num::ZERO.pow(Num::ZERO), Some(Num::ONE));
    assert_eq!(num("144").sqrt(), Some(num("12")));
    assert_eq!(Vec2::new(3_000_000, -4_000_000).length(), num("5000000"));
}

#[test]
fn text_outside_the_range_is_refused() {
    for text in ["2147483648", "-2147483648", "1e10", "1e999999999"] {
        assert_eq!(text.parse::<Num>(), Err(ParseNumError::OutOfRange), "{text}");
    }
    for text in ["", "nan", "inf", "1,5", "1.2.3", "0x10"] {
        assert_eq!(text.parse::<Num>(), Err(ParseNumError::Malformed), "{text}");
    }
}
