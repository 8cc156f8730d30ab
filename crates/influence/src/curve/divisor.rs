//! Dividing many vectors by one number, without the processor's slow divider.
//!
//! A product with the reciprocal may be wrong in its last bit. This is Markstein's correction: a
//! fused multiply-add gives the exact remainder, and a second adds the remainder's share. The result
//! has the bits of a true division, so processors that cannot fuse get the same weights by dividing.

use std::ops::Range;

use fearless_simd::prelude::*;

/// Outside this range, the reciprocal or the remainder could overflow or lose bits.
const USUAL: Range<f32> = 1e-9..1e9;

#[derive(Clone, Copy)]
pub(super) struct Divisor {
    value: f32,
    reciprocal: Option<f32>,
}

impl Divisor {
    #[inline(always)]
    pub(super) fn new(value: f32) -> Self {
        Self { value, reciprocal: USUAL.contains(&value).then(|| value.recip()) }
    }

    /// The quotients of numbers that are 0, or from 10⁻²⁵ up to this one.
    #[inline(always)]
    pub(super) fn divide<S: Simd>(self, numbers: S::f32s) -> S::f32s {
        // Every SIMD level with vectors of eight or more has a fused multiply-add.
        match self.reciprocal.filter(|_| S::f32s::LEN >= 8) {
            Some(reciprocal) => {
                let rough = numbers * reciprocal;
                rough.mul_add_precise(-self.value, numbers).mul_add_precise(reciprocal, rough)
            }
            None => numbers / self.value,
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;

    #[inline(always)]
    fn check<S: Simd>(simd: S, value: f32, rng: &mut fastrand::Rng) {
        let numbers = S::f32s::from_fn(simd, |lane| match lane {
            0 => value,
            1 => value.next_down(),
            2 => 1e-25 * (1.0 + rng.f32()),
            _ => value * rng.f32(),
        });
        let quotients = Divisor::new(value).divide::<S>(numbers);
        for (&number, &quotient) in numbers.as_slice().iter().zip(quotients.as_slice()) {
            assert_eq!(quotient, number / value, "{number:e} / {value:e}");
        }
    }

    #[test]
    fn quotients_have_the_bits_of_a_true_division() {
        let rng = &mut fastrand::Rng::with_seed(3);
        for level in defilade_simd::levels() {
            for round in 0..100_000 {
                let value = match round % 3 {
                    // A reciprocal is furthest off when the divisor is just under a power of two.
                    0 => f32::from_bits(16_f32.to_bits() - rng.u32(..64)),
                    1 => 0.5 + 100.0 * rng.f32(),
                    _ => f32::from_bits(rng.u32(1e-24_f32.to_bits()..f32::MAX.to_bits())),
                };
                dispatch!(level.token(), simd => check(simd, value, rng));
            }
        }
    }
}
