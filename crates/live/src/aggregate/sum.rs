//! Sums that keep no trace of a member that has left.

use super::{Aggregate, Rollup};

/// The [`Aggregate`] for a sum. A change takes constant time.
///
/// A sum of integers stops at the ends of its type's range, and comes back when members leave. A sum of floats does not
/// drift: it depends only on the members that are there, even if a huge or infinite one has come and gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sum<T>(pub T);

/// A number that [`Sum`] takes: a float, or an integer of up to 64 bits.
pub trait Summand: Copy + PartialEq + Send + Sync + Exact + 'static {}

impl<T: Copy + PartialEq + Send + Sync + Exact + 'static> Summand for T {}

/// Seals [`Summand`].
pub trait Exact {
    type Total: Default + Send + Sync;

    /// `sign` is 1 or -1.
    fn add(self, sign: i8, total: &mut Self::Total);

    fn from_total(total: &Self::Total) -> Self;
}

impl<T: Summand> Aggregate for Sum<T> {
    type State = T::Total;
    type Output = T;

    fn add_to(&self, total: &mut T::Total) {
        self.0.add(1, total);
    }

    fn remove_from(&self, total: &mut T::Total) {
        self.0.add(-1, total);
    }

    fn output(total: &T::Total) -> T {
        T::from_total(total)
    }
}

impl<T: Summand> Rollup for Sum<T> {
    fn from_output(&output: &T) -> Option<Self> {
        Some(Self(output))
    }
}

macro_rules! impl_exact_integer {
    ($($Integer:ty),+) => {$(
        impl Exact for $Integer {
            type Total = i128;

            fn add(self, sign: i8, total: &mut i128) {
                *total += i128::from(sign) * self as i128;
            }

            fn from_total(&total: &i128) -> Self {
                total.clamp(Self::MIN as i128, Self::MAX as i128) as Self
            }
        }
    )+};
}

impl_exact_integer!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

/// Floats whose exponents are within this many of each other are added as integers. That leaves room for 2^42 of them.
const BAND: u64 = 32;
const FRACTION_BITS: u64 = 52;
/// A float is its mantissa times two to the power of its stored exponent less this.
const BIAS: i64 = 1075;

/// Floats, added without rounding.
#[derive(Debug, Default)]
pub struct FloatTotal {
    /// The sum of the mantissas in each band of exponents, unless it is zero. Lowest band first.
    bands: Vec<(u64, i128)>,
    /// How many are infinite, negatively infinite and NaN.
    non_finite: [i64; 3],
}

impl Exact for f64 {
    type Total = FloatTotal;

    fn add(self, sign: i8, FloatTotal { bands, non_finite }: &mut FloatTotal) {
        if !self.is_finite() {
            return non_finite[if self.is_nan() { 2 } else { usize::from(self < 0.0) }] += i64::from(sign);
        }
        let (stored, fraction) = (self.abs().to_bits() >> FRACTION_BITS, self.to_bits() % (1 << FRACTION_BITS));
        let (mantissa, exponent) = (fraction | u64::from(stored > 0) << FRACTION_BITS, stored.max(1));
        let term = (i128::from(mantissa) << (exponent % BAND)) * i128::from(if self < 0.0 { -sign } else { sign });
        match bands.binary_search_by_key(&(exponent / BAND), |&(band, _)| band) {
            Ok(at) if bands[at].1 == -term => _ = bands.remove(at),
            Ok(at) => bands[at].1 += term,
            Err(_) if term == 0 => {}
            Err(at) => bands.insert(at, (exponent / BAND, term)),
        }
    }

    fn from_total(FloatTotal { bands, non_finite }: &FloatTotal) -> Self {
        let power_of_two = |power: i64| Self::from_bits(((power + 1023) as u64) << FRACTION_BITS);
        let finite = bands.iter().map(|&(band, sum)| {
            // In two steps, since the lowest band's scale is below the least normal float.
            let power = (band * BAND) as i64 - BIAS;
            sum as Self * power_of_two(power / 2) * power_of_two(power - power / 2)
        });
        let others = [Self::INFINITY, Self::NEG_INFINITY, Self::NAN].into_iter().zip(non_finite);
        finite.chain(others.filter(|&(_, &count)| count > 0).map(|(value, _)| value)).fold(0.0, |sum, term| sum + term)
    }
}

impl Exact for f32 {
    type Total = FloatTotal;

    fn add(self, sign: i8, total: &mut FloatTotal) {
        Exact::add(f64::from(self), sign, total);
    }

    fn from_total(total: &FloatTotal) -> Self {
        f64::from_total(total) as Self
    }
}
