//! Numbers of every type, in and out of the heap.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{ClassFlag, Heap, Kind, Word};
use crate::python::syntax::Binary;
use crate::value::fraction_of;

#[derive(Clone, Debug)]
pub enum Number {
    Int(IBig),
    Float(f64),
    Fraction(RBig),
}

impl Number {
    /// The nearest float, which is infinite if there is none.
    pub fn to_f64(&self) -> f64 {
        match self {
            Number::Int(int) => int.to_f64().value(),
            Number::Float(float) => *float,
            Number::Fraction(fraction) => fraction.to_f64().value(),
        }
    }

    /// The exact value, unless it is infinite or NaN.
    pub fn exact(&self) -> Option<RBig> {
        match self {
            Number::Int(int) => Some(int.clone().into()),
            Number::Float(float) => RBig::try_from(*float).ok(),
            Number::Fraction(fraction) => Some(fraction.clone()),
        }
    }

    /// The fraction that this stands for as a chance or a weight.
    pub fn as_chance(&self) -> Option<RBig> {
        if let Number::Float(float) = self { fraction_of(*float) } else { self.exact() }
    }

    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => Some(a.cmp(b)),
            (Number::Float(a), Number::Float(b)) => a.partial_cmp(b),
            (Number::Float(a), b) if !a.is_finite() || b.to_f64().abs() < 1e15 && matches!(b, Number::Int(_)) => {
                a.partial_cmp(&if a.is_finite() { b.to_f64() } else { 0.0 })
            }
            (_, Number::Float(_)) => other.compare(self).map(Ordering::reverse),
            _ => Some(self.exact()?.cmp(&other.exact()?)),
        }
    }
}

impl Heap {
    /// A word as a number. Bools and members of an `IntEnum` are ints.
    pub fn number(&self, word: Word) -> Option<Number> {
        Some(match word.kind() {
            Kind::Int => Number::Int(word.int().into()),
            Kind::Bool => Number::Int(word.index().into()),
            Kind::BigInt => Number::Int(self.big_of(word).numerator().clone()),
            Kind::Float => Number::Float(self.float_of(word)),
            Kind::Fraction => Number::Fraction(self.big_of(word).clone()),
            Kind::Member if self.has_flag(word, ClassFlag::IntEnum) => return self.number(self.items(word)[2]),
            _ => return None,
        })
    }

    /// A float, or an int that is small enough to be one.
    #[inline]
    pub fn exact_float(&self, word: Word) -> Option<f64> {
        if word.is(Kind::Float) {
            Some(self.float_of(word))
        } else {
            word.as_int().filter(|int| int.abs() < 1 << 53).map(|int| int as f64)
        }
    }

    /// [`float_arithmetic`] on floats, and on ints that a float holds exactly.
    #[inline(always)]
    pub fn quick_float(&mut self, op: Binary, a: Word, b: Word) -> Option<Word> {
        if op != Binary::Divide && a.both_ints(b) {
            return None;
        }
        float_arithmetic(op, self.exact_float(a)?, self.exact_float(b)?).map(|result| self.float(result))
    }

    pub fn is_numeric(&self, word: Word) -> bool {
        word.kind().is_number() || word.is(Kind::Member) && self.has_flag(word, ClassFlag::IntEnum)
    }

    pub fn int(&mut self, int: impl Into<IBig>) -> Word {
        let int = int.into();
        i64::try_from(&int).ok().and_then(Word::try_int).unwrap_or_else(|| self.big(Kind::BigInt, int.into()))
    }

    pub fn fraction(&mut self, fraction: RBig) -> Word {
        self.big(Kind::Fraction, fraction)
    }

    pub fn store_number(&mut self, number: Number) -> Word {
        match number {
            Number::Int(int) => self.int(int),
            Number::Float(float) => self.float(float),
            Number::Fraction(fraction) => self.fraction(fraction),
        }
    }
}

/// Arithmetic on two small ints whose result is a small int. Anything else is left to the general case.
#[inline(always)]
pub fn small_arithmetic(op: Binary, a: Word, b: Word) -> Option<Word> {
    if !a.both_ints(b) {
        return None;
    }
    let (x, y) = (a.doubled(), b.doubled());
    let narrow = (x | y) as u64 >> 32 == 0 && y != 0;
    let doubled = match op {
        Binary::Add => x.checked_add(y)?,
        Binary::Subtract => x.checked_sub(y)?,
        Binary::Multiply => x.checked_mul(b.int())?,
        Binary::FloorDivide if narrow => 2 * i64::from(x as u32 / y as u32),
        Binary::FloorDivide if y > 0 => 2 * x.div_euclid(y),
        Binary::Modulo if narrow => i64::from(x as u32 % y as u32),
        Binary::Modulo if y > 0 => x.rem_euclid(y),
        Binary::ShiftLeft if (y as u64) < 126 && x << b.int() >> b.int() == x => x << b.int(),
        Binary::ShiftRight if y >= 0 => x >> b.int().min(63) & !1,
        Binary::And => x & y,
        Binary::Or => x | y,
        Binary::Xor => x ^ y,
        Binary::Power => a.int().checked_pow(b.int().try_into().ok()?)?.checked_mul(2)?,
        _ => return None,
    };
    Some(Word::from_doubled(doubled))
}

/// Plain arithmetic on two floats whose result is finite. Anything else is left to the general case.
#[inline(always)]
pub fn float_arithmetic(op: Binary, x: f64, y: f64) -> Option<f64> {
    let result = match op {
        Binary::Add => x + y,
        Binary::Subtract => x - y,
        Binary::Multiply => x * y,
        Binary::Divide => x / y,
        _ => return None,
    };
    result.is_finite().then_some(result)
}
