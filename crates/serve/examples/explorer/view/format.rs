//! Numbers as people read them.

/// In powers of 1,000, to three figures.
pub fn size(bytes: u64) -> String {
    if bytes < 1_000 {
        return format!("{bytes} B");
    }
    let rounded = |unit: u64| bytes / unit + u64::from(bytes % unit >= unit.div_ceil(2));
    let exponent = (1..).find(|&exponent| rounded(10_u64.pow(exponent)) < 1_000).unwrap_or_default();
    let (figures, unit) =
        (rounded(10_u64.pow(exponent)), ["kB", "MB", "GB", "TB", "PB", "EB"][(exponent as usize - 1) / 3]);
    match exponent % 3 {
        1 => format!("{}.{:02} {unit}", figures / 100, figures % 100),
        2 => format!("{}.{} {unit}", figures / 10, figures % 10),
        _ => format!("{figures} {unit}"),
    }
}

/// With commas between the thousands.
pub fn digits(number: u64) -> String {
    if number < 1_000 { number.to_string() } else { format!("{},{:03}", digits(number / 1_000), number % 1_000) }
}

pub fn count(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", digits(number), if number == 1 { one } else { many })
}

/// As a CSS width. It is coarse, so that a small change to a total leaves most bars alone.
pub fn share(part: u64, whole: u64) -> String {
    format!("{}%", (100.0 * part as f64 / whole.max(1) as f64).round() as u8)
}

#[test]
fn sizes_round_up_into_the_next_unit() {
    let sizes = [999, 1_000, 9_994, 9_995, 999_499, 999_500, u64::MAX].map(size);
    assert_eq!(sizes, ["999 B", "1.00 kB", "9.99 kB", "10.0 kB", "999 kB", "1.00 MB", "18.4 EB"]);
}
