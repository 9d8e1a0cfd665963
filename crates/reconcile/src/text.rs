//! Text for snapshots and errors: the same on every platform, and always one line.

use std::fmt::{Debug, Write};

pub(crate) use mirrorset_live::text::{abridged, short_type_name};

/// Escapes whatever could start a new line, or hide part of this one.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        // The line and paragraph separators, and the marks that reverse the direction of text.
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            line.extend(c.escape_debug());
        } else {
            line.push(c);
        }
    }
    line
}

/// A value's `Debug` form with floats to three decimals, since the last bits vary by platform.
pub(crate) fn stable(value: &dyn Debug) -> String {
    rewrite_floats(&format!("{value:?}"), |float| format!("{float:.3}").parse().unwrap_or(float))
}

/// A node's kind as snapshots show it: one that is a plain word goes without quotes.
pub(crate) fn kind_label(kind: &dyn Debug) -> String {
    unquote_word(&stable(kind), char::is_alphanumeric)
}

/// A node's kind as errors show it. Unlike [`kind_label`], it links no float parser or table of letters
/// into every program.
pub(crate) fn kind_in_errors(kind: &dyn Debug) -> String {
    unquote_word(&one_line(&format!("{kind:?}")), |c| c.is_ascii_alphanumeric())
}

fn unquote_word(text: &str, is_letter: fn(char) -> bool) -> String {
    let word = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|word| is_plain(word, is_letter));
    word.unwrap_or(text).to_owned()
}

/// One step of a path: a label, and how many earlier siblings have it too.
pub(crate) fn path_segment(label: &str, earlier: usize) -> String {
    let label = if is_plain(label, char::is_alphanumeric) { label.to_owned() } else { stable(&label) };
    if earlier == 0 { label } else { format!("{label}[{earlier}]") }
}

/// The steps of a path, as [`path_segment`] takes them, but with any quotes left on.
pub(crate) fn split_path(mut path: &str) -> impl Iterator<Item = (&str, usize)> {
    std::iter::from_fn(move || {
        let quoted = if path.chars().next()? == '"' { token_len(path) } else { 0 };
        let (step, rest) = path.split_at(path[quoted..].find('/').map_or(path.len(), |slash| quoted + slash));
        path = rest.strip_prefix('/').unwrap_or(rest);
        let indexed = step.strip_suffix(']').and_then(|step| step.rsplit_once('['));
        Some(indexed.and_then(|(label, index)| Some((label, index.parse().ok()?))).unwrap_or((step, 0)))
    })
}

fn is_plain(text: &str, is_letter: fn(char) -> bool) -> bool {
    !text.is_empty() && text.chars().all(|c| is_letter(c) || matches!(c, '_' | '-'))
}

/// Maps each float outside quotes, and drops the sign of zero.
pub(crate) fn rewrite_floats(text: &str, map: impl Fn(f64) -> f64) -> String {
    let mut rewritten = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_len(rest));
        match token.parse::<f64>().ok().filter(|float| float.is_finite() && token.contains(['.', 'e'])) {
            Some(float) => write!(rewritten, "{:?}", map(float) + 0.0).expect("writing to a string cannot fail"),
            None => rewritten.push_str(token),
        }
        rest = after;
    }
    one_line(&rewritten)
}

/// The length of the quoted string, the word or number, or the punctuation that `text` starts with.
fn token_len(text: &str) -> usize {
    // A quote as a `char` opens no string, and a range's dots belong to neither of its ends.
    if let Some(mark) = ["'\"'", ".."].into_iter().find(|mark| text.starts_with(mark)) {
        return mark.len();
    }
    if let Some(inside) = text.strip_prefix('"') {
        let mut escaped = false;
        let closes = |c| {
            let closes = c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        };
        return inside.find(closes).map_or(text.len(), |end| end + 2);
    }
    match text.split(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | '.' | '-'))).next().unwrap_or(text) {
        "" => text.chars().next().map_or(0, char::len_utf8),
        word => word.find("..").unwrap_or(word.len()),
    }
}
