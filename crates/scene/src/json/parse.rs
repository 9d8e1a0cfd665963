//! The structure of the dialect: lists, objects and what parts their entries.

use super::document::{Document, Tag, Token};
use super::scan::{Scanner, syntax};
use crate::error::{Fault, SceneError, SceneErrorKind};

pub(crate) const MAX_DEPTH: usize = 128;

impl Document {
    /// Parses a text of less than 4 GiB.
    pub(crate) fn parse(file: &str, text: String) -> Result<Self, SceneError> {
        let mut parser = Parser { scanner: Scanner::new(&text), tokens: Vec::new(), open: Vec::new() };
        parser.run().map_err(|fault| fault.locate(file, &text))?;
        let (tokens, unescaped) = (parser.tokens.into(), parser.scanner.unescaped.into());
        Ok(Self { text: text.into(), unescaped, tokens })
    }
}

struct Parser<'t> {
    scanner: Scanner<'t>,
    tokens: Vec<Token>,
    /// The tokens of the lists and objects that are not yet closed, outermost first.
    open: Vec<usize>,
}

impl Parser<'_> {
    fn run(&mut self) -> Result<(), Fault> {
        self.scanner.skip_blanks()?;
        if self.scanner.peek().is_none() {
            return Err(syntax(self.scanner.offset, "the file is empty"));
        }
        self.begin_value()?;
        while let Some(&container) = self.open.last() {
            self.advance_in(container)?;
        }
        self.scanner.skip_blanks()?;
        match self.scanner.peek() {
            Some(_) if self.tokens[0].tag == Tag::Text => Err(syntax(
                self.tokens[0].offset as usize,
                "this is not JSON, or has stray text before its first `{` or `[`",
            )),
            Some(_) => Err(self.scanner.unexpected("the end of the file")),
            None => Ok(()),
        }
    }

    /// Begins the container's next entry, or closes it.
    fn advance_in(&mut self, container: usize) -> Result<(), Fault> {
        let is_object = self.tokens[container].tag == Tag::Object;
        let closer = if is_object { '}' } else { ']' };
        let is_first = container + 1 == self.tokens.len();
        let line_ended = self.scanner.skip_blanks()?;
        let has_comma = !is_first && self.scanner.eat(',');
        self.scanner.skip_blanks()?;

        if self.scanner.eat(closer) {
            self.tokens[container].span.end = self.tokens.len() as u32;
            self.open.pop();
            return Ok(());
        }
        if !(is_first || has_comma || line_ended) || matches!(self.scanner.peek(), None | Some('}' | ']')) {
            return Err(self.scanner.unexpected(&format!("`,` or `{closer}`")));
        }
        if is_object {
            self.tokens.push(self.scanner.key()?);
            self.scanner.skip_blanks()?;
            if !self.scanner.eat(':') {
                return Err(self.scanner.unexpected("`:` after the key"));
            }
            self.scanner.skip_blanks()?;
        }
        self.begin_value()
    }

    /// Takes a whole scalar, or opens a container.
    fn begin_value(&mut self) -> Result<(), Fault> {
        let offset = self.scanner.offset;
        let tag = if self.scanner.eat('{') {
            Tag::Object
        } else if self.scanner.eat('[') {
            Tag::List
        } else {
            self.tokens.push(self.scanner.scalar()?);
            return Ok(());
        };
        if self.open.len() == MAX_DEPTH {
            let message = format!("lists and objects are nested more than {MAX_DEPTH} deep, which is the limit");
            return Err(Fault::new(SceneErrorKind::Limit, offset, message));
        }
        self.open.push(self.tokens.len());
        let first = self.tokens.len() as u32 + 1;
        self.tokens.push(Token { tag, offset: offset as u32, span: first..first });
        Ok(())
    }
}
