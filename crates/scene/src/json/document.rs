use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    Null,
    Bool,
    Number,
    Text,
    /// Text whose span is in [`Document::unescaped`].
    Escaped,
    List,
    Object,
}

/// One value or key. A list's items follow it, as do an object's keys and values by turns.
#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) tag: Tag,
    /// The byte of the text at which it starts.
    pub(super) offset: u32,
    /// The bytes of a scalar, or the tokens inside a list or object.
    pub(super) span: Range<u32>,
}

/// A parsed text. It is flat, so it is small, and drops without recursion.
#[derive(Clone, Debug, Default)]
pub(crate) struct Document {
    pub(super) text: Box<str>,
    pub(super) unescaped: Box<str>,
    pub(super) tokens: Box<[Token]>,
}

impl Document {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// A scalar as it was written, less quotes and escapes.
    pub(super) fn scalar(&self, token: usize) -> Option<&str> {
        let Token { tag, span, .. } = &self.tokens[token];
        let span = span.start as usize..span.end as usize;
        match tag {
            Tag::List | Tag::Object => None,
            Tag::Escaped => Some(&self.unescaped[span]),
            _ => Some(&self.text[span]),
        }
    }

    /// The token that follows this one and all that is inside it.
    pub(super) fn after(&self, token: usize) -> usize {
        match &self.tokens[token] {
            Token { tag: Tag::List | Tag::Object, span, .. } => span.end as usize,
            _ => token + 1,
        }
    }
}
