//! The small pieces of the dialect: blanks, comments, quoted text and bare words.

use super::document::{Tag, Token};
use crate::error::{Fault, SceneErrorKind, quoted};

pub(super) struct Scanner<'t> {
    text: &'t str,
    /// Always at a character boundary.
    pub(super) offset: usize,
    pub(super) unescaped: String,
}

pub(super) fn syntax(offset: usize, message: impl Into<String>) -> Fault {
    Fault::new(SceneErrorKind::Syntax, offset, message)
}

fn token(tag: Tag, offset: usize, start: usize, end: usize) -> Token {
    Token { tag, offset: offset as u32, span: start as u32..end as u32 }
}

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, offset: 0, unescaped: String::new() }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Steps over `expected`, if it is next.
    pub(super) fn eat(&mut self, expected: char) -> bool {
        let is_next = self.peek() == Some(expected);
        self.offset += if is_next { expected.len_utf8() } else { 0 };
        is_next
    }

    /// Steps over white space and comments, and returns whether a line ended among them.
    pub(super) fn skip_blanks(&mut self) -> Result<bool, Fault> {
        let start = self.offset;
        loop {
            // Tools that join or re-save files leave byte-order marks behind.
            let rest = self.rest().trim_start_matches(|blank: char| blank.is_whitespace() || blank == '\u{feff}');
            self.offset = self.text.len() - rest.len();
            if rest.starts_with("//") {
                self.offset += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let length = comment.find("*/").ok_or_else(|| syntax(self.offset, "this comment is never closed"))?;
                self.offset += length + "/**/".len();
            } else {
                return Ok(self.text[start..self.offset].contains(['\n', '\r']));
            }
        }
    }

    pub(super) fn key(&mut self) -> Result<Token, Fault> {
        match self.peek() {
            Some(quote @ ('"' | '\'')) => self.in_quotes(quote, false),
            _ => self.bare("a key", |byte| byte == b':'),
        }
    }

    pub(super) fn scalar(&mut self) -> Result<Token, Fault> {
        if let Some(quote @ ('"' | '\'')) = self.peek() {
            // An apostrophe is too common in bare text to be trusted with closing a quote on a later line.
            return self.in_quotes(quote, quote == '"');
        }
        let word = self.bare("a value", |_| false)?;
        let tag = match &self.text[word.span.start as usize..word.span.end as usize] {
            "null" => Tag::Null,
            "true" | "false" => Tag::Bool,
            text if is_number(text) => Tag::Number,
            text if holds_a_key(text) => {
                let message = format!("{} holds a colon; add the missing comma, or put it in quotes", quoted(text));
                return Err(syntax(word.offset as usize, message));
            }
            _ => Tag::Text,
        };
        Ok(Token { tag, ..word })
    }

    /// Text without quotes, which runs to punctuation, a comment or the end of the line.
    fn bare(&mut self, expected: &str, also_ends: impl Fn(u8) -> bool) -> Result<Token, Fault> {
        let (start, rest) = (self.offset, self.rest());
        if rest.starts_with(['“', '”', '„', '‘', '’']) {
            return Err(syntax(start, "this is a curly quote; use straight ones"));
        }
        if rest.starts_with("# ") {
            return Err(syntax(start, "a comment starts with `//`, not `#`"));
        }
        let bytes = rest.as_bytes();
        let ends_at = |index: &usize| match bytes[*index..] {
            // The slashes of a URL do not start a comment.
            [b'/', b'/', ..] => !bytes[..*index].ends_with(b":"),
            [b'/', b'*', ..] | [b',' | b'{' | b'}' | b'[' | b']' | b'"', ..] => true,
            [byte, ..] => byte < b' ' && byte != b'\t' || also_ends(byte),
            [] => true,
        };
        let word = rest[..(0..bytes.len()).find(ends_at).unwrap_or(bytes.len())].trim_end();
        if word.is_empty() {
            return Err(self.unexpected(expected));
        }
        self.offset += word.len();
        Ok(token(Tag::Text, start, start, self.offset))
    }

    fn in_quotes(&mut self, quote: char, may_span_lines: bool) -> Result<Token, Fault> {
        let (start, first_unescaped, mut spans_lines) = (self.offset, self.unescaped.len(), false);
        let unclosed = || syntax(start, "this quote is not closed on its line");
        self.offset += 1;
        loop {
            let rest = self.rest();
            let plain = &rest[..rest.find([quote, '\\', '\n', '\r']).unwrap_or(rest.len())];
            self.offset += plain.len();
            let is_closed = self.eat(quote);
            if is_closed && self.unescaped.len() == first_unescaped {
                return Ok(token(Tag::Text, start, start + 1, self.offset - 1));
            }
            self.unescaped.push_str(plain);
            match self.peek() {
                // What seemed to close it opens the next text.
                _ if is_closed && spans_lines && !self.is_at_end_of_value() => return Err(unclosed()),
                _ if is_closed => return Ok(token(Tag::Escaped, start, first_unescaped, self.unescaped.len())),
                Some('\\') => {
                    let character = self.escape()?;
                    self.unescaped.push(character);
                }
                Some(_) if may_span_lines => {
                    self.eat('\r');
                    self.eat('\n');
                    self.unescaped.push('\n');
                    spans_lines = true;
                }
                Some(_) => return Err(unclosed()),
                None => return Err(syntax(start, "the file ends before this quote is closed; is it cut off?")),
            }
        }
    }

    fn is_at_end_of_value(&self) -> bool {
        let rest = self.rest().trim_start_matches([' ', '\t']);
        matches!(rest.as_bytes(), [] | [b',' | b'}' | b']' | b'\n' | b'\r', ..] | [b'/', b'/' | b'*', ..])
    }

    fn escape(&mut self) -> Result<char, Fault> {
        let start = self.offset;
        let character = match self.rest().as_bytes().get(1) {
            Some(b'u') => {
                let units = std::iter::from_fn(|| self.utf16_unit());
                let decoded = char::decode_utf16(units).next().and_then(Result::ok);
                return decoded
                    .ok_or_else(|| syntax(start, "`\\u` takes four hex digits, and surrogates come in pairs"));
            }
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(&byte @ (b'"' | b'\'' | b'\\' | b'/')) => char::from(byte),
            Some(_) => return Err(syntax(start, "this is not an escape; write a backslash as `\\\\`")),
            None => return Err(syntax(start, "the file ends inside this escape; is it cut off?")),
        };
        self.offset += 2;
        Ok(character)
    }

    fn utf16_unit(&mut self) -> Option<u16> {
        let digits = self.rest().strip_prefix("\\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
        let unit = u16::from_str_radix(digits, 16).ok()?;
        self.offset += "\\u0000".len();
        Some(unit)
    }

    pub(super) fn unexpected(&self, expected: &str) -> Fault {
        let message = match self.peek() {
            Some(found) if found.is_control() => format!("expected {expected}, found {found:?}"),
            Some(found) => format!("expected {expected}, found `{found}`"),
            None => format!("the file ends where {expected} should be; is it cut off?"),
        };
        syntax(self.offset, message)
    }
}

/// Whether a bare value has run on into the next member, as in `Moon parent:Earth`. A time or a URL has not.
fn holds_a_key(text: &str) -> bool {
    let is_key = |word: &str| {
        word.split_once(':').is_some_and(|(key, rest)| key.starts_with(char::is_alphabetic) && !rest.starts_with("//"))
    };
    text.contains(": ") || text.starts_with(':') || text.split_whitespace().skip(1).any(is_key)
}

/// Decimal, as in `-.71e3`. A leading zero, as in `007`, marks a code and keeps it text.
fn is_number(word: &str) -> bool {
    match word.strip_prefix(['-', '+']).unwrap_or(word).as_bytes() {
        [b'0', b'0'..=b'9', ..] => false,
        [b'0'..=b'9' | b'.', ..] => word.parse::<f64>().is_ok(),
        _ => false,
    }
}
