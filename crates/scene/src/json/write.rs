//! Values as strict JSON.

use std::fmt::{self, Write};

use super::document::Tag;
use super::value::Value;

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let document = self.document;
        // For each open container: its token, and how many keys and values it has had.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for token in self.token..document.after(self.token) {
            if let Some((container, written)) = open.last_mut() {
                let follows_key = document.tokens[*container].tag == Tag::Object && *written % 2 == 1;
                if *written > 0 {
                    f.write_char(if follows_key { ':' } else { ',' })?;
                }
                *written += 1;
            }
            match (document.tokens[token].tag, document.scalar(token)) {
                (Tag::Text | Tag::Escaped, Some(text)) => write_text(f, text)?,
                (Tag::Number, Some(number)) => write_number(f, number)?,
                (_, Some(word)) => f.write_str(word)?,
                (tag, None) => {
                    f.write_char(if tag == Tag::Object { '{' } else { '[' })?;
                    open.push((token, 0));
                }
            }
            while let Some((container, _)) = open.pop_if(|(container, _)| document.after(*container) == token + 1) {
                f.write_char(if document.tokens[container].tag == Tag::Object { '}' } else { ']' })?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The text of an object with these members.
pub(crate) fn object_text<'d>(members: impl Iterator<Item = (Value<'d>, Value<'d>)>) -> String {
    let mut text = String::from("{");
    for (key, value) in members {
        let comma = if text.len() > 1 { "," } else { "" };
        write!(text, "{comma}{key}:{value}").expect("a string takes any text");
    }
    text + "}"
}

fn write_text(f: &mut fmt::Formatter<'_>, mut text: &str) -> fmt::Result {
    f.write_char('"')?;
    while let Some(special) = text.bytes().position(|byte| matches!(byte, b'"' | b'\\' | ..b' ')) {
        f.write_str(&text[..special])?;
        match text.as_bytes()[special] {
            b'\t' => f.write_str("\\t")?,
            b'\n' => f.write_str("\\n")?,
            control @ ..b' ' => write!(f, "\\u{control:04x}")?,
            mark => write!(f, "\\{}", char::from(mark))?,
        }
        text = &text[special + 1..];
    }
    write!(f, "{text}\"")
}

/// Keeps every digit, and adds the zeros that strict JSON needs around a point.
fn write_number(f: &mut fmt::Formatter<'_>, number: &str) -> fmt::Result {
    let number = number.trim_start_matches('+');
    let Some((whole, fraction)) = number.split_once('.') else { return f.write_str(number) };
    let zero_unless = |has_digit: bool| if has_digit { "" } else { "0" };
    let before = zero_unless(whole.ends_with(|last: char| last.is_ascii_digit()));
    let after = zero_unless(fraction.starts_with(|first: char| first.is_ascii_digit()));
    write!(f, "{whole}{before}.{after}{fraction}")
}
