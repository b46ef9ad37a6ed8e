//! What LZMA knows before it starts. The module's float parser and printer hold tables of the powers of five, which do
//! not compress but can be worked out. An entry that differs from theirs only costs its bytes.

const SMALLEST: usize = 342;
const POWERS: usize = SMALLEST + 309;

/// The leading 128 bits of each power from 5⁻³⁴² up, as its high and then its low half.
pub fn powers_of_five() -> [[u8; 16]; POWERS] {
    let mut table = [[0; 16]; POWERS];
    for goes_up in [false, true] {
        // The most significant first, with room above and below.
        let mut limbs = [0, 1 << 31, 0, 0, 0, 0, 0_u64];
        for distance in 0..if goes_up { POWERS - SMALLEST } else { SMALLEST + 1 } {
            let leading = limbs[1..5].iter().fold(0, |bits, &limb| bits << 32 | u128::from(limb));
            table[if goes_up { SMALLEST + distance } else { SMALLEST - distance }] =
                leading.rotate_left(64).to_le_bytes();
            // By 10 or 8/5, which differ from 5 and 1/5 only in the exponent.
            multiply(&mut limbs, if goes_up { 10 } else { 8 });
            divide(&mut limbs, if goes_up { 1 } else { 5 });
            while limbs[0] > 0 {
                divide(&mut limbs, 2);
            }
        }
    }
    table
}

fn multiply(limbs: &mut [u64], factor: u64) {
    let mut carry = 0;
    for limb in limbs.iter_mut().rev() {
        let product = *limb * factor + carry;
        (*limb, carry) = (product & 0xffff_ffff, product >> 32);
    }
}

fn divide(limbs: &mut [u64], divisor: u64) {
    let mut remainder = 0;
    for limb in limbs {
        let dividend = remainder << 32 | *limb;
        (*limb, remainder) = (dividend / divisor, dividend % divisor);
    }
}

#[test]
fn holds_the_powers() {
    let power = |index: usize| u128::from_le_bytes(powers_of_five()[index]).rotate_left(64);
    assert_eq!([power(SMALLEST + 2), power(SMALLEST - 1)], [25 << 123, u128::MAX / 5 * 4]);
}
