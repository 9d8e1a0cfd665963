//! Floats that come back bit for bit.

use super::{Value, tag};

/// The quiet NaN with no sign and no payload.
const PLAIN_NAN: u64 = 0x7ff8 << 48;
const F64_EXPONENT: u64 = 0x7ff << 52;
const F32_EXPONENT: u32 = 0xff << 23;
const F32_FRACTION: u32 = (1 << 23) - 1;
const FRACTION_SHIFT: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;

pub(super) fn from_f64(value: f64) -> Value {
    let text = match value {
        _ if value.is_finite() => return Value::Float(value),
        f64::INFINITY => "inf".to_owned(),
        f64::NEG_INFINITY => "-inf".to_owned(),
        _ if value.to_bits() == PLAIN_NAN => "NaN".to_owned(),
        _ => format!("NaN:{:016x}", value.to_bits()),
    };
    Value::tagged(tag::FLOAT, Value::Text(text))
}

/// Writes `0.1` and not `0.10000000149011612`, unless the short form would round to a neighbour.
pub(super) fn from_f32(value: f32) -> Value {
    if value.is_nan() {
        // A cast may change a NaN's payload.
        let (sign, fraction) = (u64::from(value.to_bits() >> 31), u64::from(value.to_bits() & F32_FRACTION));
        return from_f64(f64::from_bits(sign << 63 | F64_EXPONENT | fraction << FRACTION_SHIFT));
    }
    let short = format!("{value:e}").parse().ok().filter(|&short: &f64| short as f32 == value);
    from_f64(short.unwrap_or(value.into()))
}

/// Reads the content of a float's tag.
pub(super) fn parse(text: &str) -> Option<f64> {
    match text {
        "inf" => Some(f64::INFINITY),
        "-inf" => Some(f64::NEG_INFINITY),
        "NaN" => Some(f64::from_bits(PLAIN_NAN)),
        _ => Some(f64::from_bits(u64::from_str_radix(text.strip_prefix("NaN:")?, 16).ok()?)).filter(|nan| nan.is_nan()),
    }
}

/// The `f32` that [`from_f32`] made this NaN from, if it made it.
pub(super) fn narrow_nan(value: f64) -> Option<f32> {
    let bits = value.to_bits();
    let (sign, fraction) = ((bits >> 63) as u32, (bits >> FRACTION_SHIFT) as u32 & F32_FRACTION);
    let fits = value.is_nan() && bits.trailing_zeros() >= FRACTION_SHIFT;
    fits.then(|| f32::from_bits(sign << 31 | F32_EXPONENT | fraction))
}
