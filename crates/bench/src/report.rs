//! Outcomes as text.

use crate::harness::{OURS, Outcome, Unit};

/// The top of the Markdown table that [`table_row`] continues.
pub const TABLE_HEADER: &str = "\
| Workload           | Mirrorset | Others, as a multiple of Mirrorset (**bold** beats it) |
|--------------------|----------:|---|
";

/// One workload, with each contender's value and its ratio to ours.
pub fn table_row(outcome: &Outcome) -> String {
    let ours = outcome.ours();
    let others = outcome.measurements.iter().filter(|each| each.contender != OURS).map(|each| {
        let text = format!("{} {}", each.contender, quantity(each.value, outcome.unit));
        match ours.map(|ours| each.value / ours) {
            Some(ratio) if ratio < 1.0 => format!("**{text} ({}x)**", rounded(ratio)),
            Some(ratio) => format!("{text} ({}x)", rounded(ratio)),
            None => text,
        }
    });
    let ours = ours.map(|ours| quantity(ours, outcome.unit)).unwrap_or_default();
    format!("| {:18} | {ours:>9} | {} |\n", format!("`{}`", outcome.workload), others.collect::<Vec<_>>().join(", "))
}

/// A line of JSON for each contender. Names are plain words from the source, so none needs escaping.
pub fn json_lines(outcome: &Outcome) -> String {
    let workload = outcome.workload;
    let unit = match outcome.unit {
        Unit::Nanoseconds => "ns",
        Unit::Bytes => "bytes",
    };
    let lines = outcome.measurements.iter().map(|each| {
        let (contender, value) = (each.contender, each.value);
        format!(r#"{{"workload": "{workload}", "contender": "{contender}", "value": {value:.3}, "unit": "{unit}"}}"#)
    });
    lines.map(|line| line + "\n").collect()
}

/// A value with its unit.
pub fn quantity(value: f64, unit: Unit) -> String {
    match unit {
        Unit::Bytes => format!("{} B", rounded(value)),
        Unit::Nanoseconds if value >= 1e6 => format!("{} ms", rounded(value / 1e6)),
        Unit::Nanoseconds if value >= 1e3 => format!("{} µs", rounded(value / 1e3)),
        Unit::Nanoseconds => format!("{} ns", rounded(value)),
    }
}

/// About three digits, which is more than a timing is good for.
pub fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}
