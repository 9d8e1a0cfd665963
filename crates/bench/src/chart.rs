//! Outcomes as an SVG: a bar for each workload, from us to the best rival.

use crate::harness::Outcome;
use crate::report::rounded;

const WIDTH: f64 = 820.0;
const TOP: f64 = 64.0;
const ROW: f64 = 20.0;
/// The horizontal extent of the bars. Names go to the left, and the longest bar's label to the right.
const PLOT: (f64, f64) = (150.0, 660.0);
const AHEAD: &str = "#2a6fb0";
const BEHIND: &str = "#d1651d";

/// Draws the ratios on a logarithmic axis, so that half as fast is as long a bar as twice as fast.
pub fn draw(outcomes: &[Outcome]) -> String {
    let bars: Vec<_> = outcomes
        .iter()
        .filter_map(|outcome| {
            let rival = outcome.best_rival()?;
            Some((outcome.workload, rival.contender, rival.value / outcome.ours()?))
        })
        .collect();
    let decades = || bars.iter().map(|(.., ratio)| ratio.log10());
    let (low, high) = (decades().fold(-1.0, f64::min).floor(), decades().fold(1.0, f64::max).ceil());
    let x = |decade: f64| PLOT.0 + (PLOT.1 - PLOT.0) * (decade - low) / (high - low);
    let bottom = TOP + ROW * bars.len() as f64;

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{}" font-family="sans-serif" font-size="12">"#,
            bottom + ROW
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        text(
            16.0,
            24.0,
            "start",
            "The best rival's cost as a multiple of Mirrorset's. Right of 1x, Mirrorset is ahead.",
        ),
    ];
    for decade in low as i32..=high as i32 {
        let (x, stroke) = (x(decade.into()), if decade == 0 { "#333" } else { "#ddd" });
        parts.push(format!(r#"<path d="M{x:.1} {}V{bottom}" stroke="{stroke}"/>"#, TOP - 6.0));
        parts.push(text(x, TOP - 12.0, "middle", &format!("{}x", 10_f64.powi(decade))));
    }
    for (row, (workload, rival, ratio)) in bars.iter().enumerate() {
        let (y, even, end) = (TOP + ROW * row as f64, x(0.0), x(ratio.log10()));
        let (left, width, fill) = (even.min(end), (end - even).abs(), if *ratio < 1.0 { BEHIND } else { AHEAD });
        parts.push(text(PLOT.0 - 12.0, y + 11.0, "end", workload));
        parts.push(format!(r#"<rect x="{left:.1}" y="{y}" width="{width:.1}" height="14" fill="{fill}"/>"#));
        parts.push(text(even.max(end) + 6.0, y + 11.0, "start", &format!("{}x {rival}", rounded(*ratio))));
    }
    parts.join("\n") + "\n</svg>\n"
}

fn text(x: f64, y: f64, anchor: &str, content: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y}" text-anchor="{anchor}">{content}</text>"#)
}
