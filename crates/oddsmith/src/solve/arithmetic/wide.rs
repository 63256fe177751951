//! A float with 63 bits of precision that neither overflows nor underflows.

use std::cmp::Ordering;
use std::ops::Neg;

use dashu_base::{BitTest, DivEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// `mantissa × 2^exponent`, where the mantissa is 0 or has 63 significant bits.
///
/// Every operation rounds down, by a relative [`Wide::ROUNDING`] at most unless terms cancel. To round up, negate
/// before and after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solve) struct Wide {
    mantissa: i64,
    exponent: i64,
}

impl Default for Wide {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Wide {
    /// Its exponent is below all others, so that addition needs no special case.
    pub const ZERO: Self = Self { mantissa: 0, exponent: i64::MIN / 4 };
    pub const ONE: Self = Self { mantissa: 1 << 62, exponent: -62 };
    /// A little over 2^-62.
    pub const ROUNDING: f64 = 2.2e-19;

    #[inline]
    fn floor(mantissa: i128, exponent: i64) -> Self {
        if mantissa == 0 {
            return Self::ZERO;
        }
        let spare = mantissa.unsigned_abs().leading_zeros() - 1;
        let (mantissa, exponent) = (((mantissa << spare) >> 64) as i64, exponent + 64 - i64::from(spare));
        if mantissa == i64::MIN {
            Self { mantissa: mantissa / 2, exponent: exponent + 1 }
        } else {
            Self { mantissa, exponent }
        }
    }

    #[inline]
    pub fn whole(number: i64) -> Self {
        Self::floor(number.into(), 0)
    }

    /// A finite float, exactly.
    pub fn from_float(float: f64) -> Self {
        let (field, fraction) = ((float.to_bits() >> 52 & 0x7ff) as i64, i128::from(float.to_bits() & ((1 << 52) - 1)));
        let size =
            if field == 0 { Self::floor(fraction, -1074) } else { Self::floor(fraction | 1 << 52, field - 1075) };
        if float < 0.0 { -size } else { size }
    }

    /// `numerator / denominator`, rounded down.
    pub fn ratio(numerator: &IBig, denominator: &UBig) -> Self {
        if let (Ok(numerator), Ok(denominator)) = (i64::try_from(numerator), i64::try_from(denominator)) {
            return Self::whole(numerator).over(Self::whole(denominator));
        }
        let shift = 100 + denominator.bit_len() as i64 - numerator.unsigned_abs().bit_len() as i64;
        let scaled = if shift >= 0 { numerator << shift as usize } else { numerator >> (-shift) as usize };
        let quotient = i128::try_from(scaled.div_euclid(denominator.as_ibig())).expect("it has about 100 bits");
        Self::floor(quotient, -shift)
    }

    pub fn fraction(self) -> RBig {
        match self.exponent {
            _ if self.is_zero() => RBig::ZERO,
            up @ 0.. => RBig::from(IBig::from(self.mantissa) << up as usize),
            down => RBig::from_parts(self.mantissa.into(), UBig::ONE << (-down) as usize),
        }
    }

    /// The greatest float that is not above it.
    pub fn float_below(self) -> f64 {
        let power_of_two = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
        if self.is_zero() {
            return 0.0;
        }
        if self.exponent > 961 {
            return if self.mantissa > 0 { f64::MAX } else { f64::NEG_INFINITY };
        }
        let dropped = (-1074 - self.exponent).max(10);
        let exponent = self.exponent + dropped;
        (self.mantissa >> dropped.min(63)) as f64 * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2)
    }

    pub fn float_above(self) -> f64 {
        0.0 - (-self).float_below()
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.mantissa == 0
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.mantissa < 0
    }

    /// The next number away from zero, or one just beyond it.
    #[inline]
    pub fn nudged(self) -> Self {
        Self::floor(i128::from(self.mantissa) + 2 * i128::from(self.mantissa.signum()), self.exponent)
    }

    #[inline]
    pub fn plus(self, other: Self) -> Self {
        let (large, small) = if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        let gap = (large.exponent - small.exponent).min(127);
        // Terms of one sign cannot cancel, so their sum needs no more bits and at most one shift.
        if (large.mantissa ^ small.mantissa) >= 0 {
            let sum = i128::from(large.mantissa) + i128::from(small.mantissa >> gap.min(63));
            let carry = i64::from(sum.unsigned_abs() >> 63 != 0);
            return Self { mantissa: (sum >> carry) as i64, exponent: large.exponent + carry };
        }
        let sum = (i128::from(large.mantissa) << 62) + ((i128::from(small.mantissa) << 62) >> gap);
        Self::floor(sum, large.exponent - 62)
    }

    #[inline]
    pub fn times(self, other: Self) -> Self {
        Self::floor(i128::from(self.mantissa) * i128::from(other.mantissa), self.exponent + other.exponent)
    }

    /// `self + a × b`, where none of them is negative and neither factor is 0. This is the inner loop of elimination.
    #[inline]
    pub fn plus_product(self, a: Self, b: Self) -> Self {
        let top = ((u128::from(a.mantissa as u64) * u128::from(b.mantissa as u64)) >> 62) as u64;
        let product = (top >> (top >> 63), a.exponent + b.exponent + 62 + (top >> 63) as i64);
        let exponent = self.exponent.max(product.1);
        let aligned = |(mantissa, own): (u64, i64)| mantissa >> (exponent - own).min(63);
        let sum = aligned((self.mantissa as u64, self.exponent)) + aligned(product);
        Self { mantissa: (sum >> (sum >> 63)) as i64, exponent: exponent + (sum >> 63) as i64 }
    }

    /// Divides by a positive number.
    #[inline]
    pub fn over(self, other: Self) -> Self {
        // Unsigned division is several times as fast.
        let (size, below) = (u128::from(self.mantissa.unsigned_abs()) << 63, u128::from(other.mantissa as u64));
        let quotient = if self.is_negative() { -(size.div_ceil(below) as i128) } else { (size / below) as i128 };
        Self::floor(quotient, self.exponent - 63 - other.exponent)
    }
}

impl Neg for Wide {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { mantissa: -self.mantissa, ..self }
    }
}

impl Ord for Wide {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |&Self { mantissa, exponent }: &Self| (mantissa.signum(), mantissa.signum() * exponent, mantissa);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Wide {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
