use hitstop_core::{Decoder, Encoder, Field, Num, Vec2, fields};
use proptest::prelude::*;

use crate::{num, seeded};

#[derive(Debug, PartialEq)]
struct Sample {
    count: u64,
    offset: i32,
    position: Vec2,
    held: Option<bool>,
    trail: Vec<[i8; 2]>,
}
fields!(Sample { count, offset, position, held, trail });

fn bytes(value: &impl Field) -> Vec<u8> {
    let mut out = Encoder::new();
    value.encode(&mut out);
    out.bytes().to_vec()
}

#[test]
fn values_have_their_documented_bytes() {
    assert_eq!(bytes(&300u32), [0xac, 0x02]);
    assert_eq!(bytes(&-2i16), [3]);
    assert_eq!(bytes(&num("-3")), [10]);
    assert_eq!(bytes(&num("-0.0002")), [0b1_0101]);
    assert_eq!(bytes(&Num::from_bits(1)), [3, 1, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(bytes(&vec![Some(true), None]), [2, 1, 1, 0]);
}

#[test]
fn integers_of_every_length_take_seven_bits_a_byte() {
    for value in (0..64).flat_map(|bit| [1 << bit, (1 << bit) - 1, u64::MAX >> bit]) {
        let length = value.max(1).ilog2() / 7 + 1;
        let byte = |place| (value >> (7 * place)) as u8 & 0x7f | u8::from(place + 1 < length) << 7;
        assert_eq!(bytes(&value), (0..length).map(byte).collect::<Vec<_>>(), "{value}");
    }
}

#[test]
fn unsound_bytes_are_refused_with_their_place() {
    let error = |bytes: &[u8]| Decoder::new(bytes).field::<Vec<u8>>().unwrap_err().to_string();
    assert_eq!(error(&[1, 0x80]), "bad state at byte 2: the state ends early");
    assert_eq!(error(&[1, 0x81, 0]), "bad state at byte 3: an integer is padded");
    assert_eq!(error(&[1, 0x80, 2]), "bad state at byte 3: 256 does not fit in u8");
    assert_eq!(
        error(&[0xff, 0xff, 0xff, 0x7f]),
        "bad state at byte 4: 268435455 is above the limit of 4"
    );
    assert_eq!(error(&[0xff; 11]), "bad state at byte 10: an integer has more than 64 bits");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn every_value_reads_back(count: u64, offset: i32, bits: i64, shift in 0..64, held: Option<bool>, trail: Vec<[i8; 2]>) {
        let x = Num::from_bits(bits >> shift);
        let sample = Sample { count: count >> shift, offset, position: Vec2::new(x, x.settle()), held, trail };
        prop_assert_eq!(Decoder::new(&bytes(&sample)).field(), Ok(sample));
    }

    #[test]
    fn whatever_decodes_encodes_to_the_same_value(noise: Vec<u8>) {
        if let Ok(number) = Decoder::new(&noise).field::<Num>() {
            prop_assert_eq!(Decoder::new(&bytes(&number)).field(), Ok(number));
        }
    }
}
