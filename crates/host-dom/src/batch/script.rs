//! The instructions that `js/apply.js` runs.

/// The number of the element that the host is mounted under.
pub(crate) const ROOT: u32 = 0;

/// Kept in step with the constants of `js/apply.js`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Name,
    CreateHtml,
    CreateSvg,
    CreateText,
    Keep,
    Clone,
    Place,
    Remove,
    Forget,
    Text,
    SetAttribute,
    RemoveAttribute,
    AddClass,
    RemoveClass,
    Style,
    Listen,
    Watch,
    ResetState,
    Focused,
    CreateMathMl,
    Translate,
    Scroll,
    State,
    Property,
    Listener,
}

/// Instructions, with all their strings joined so that they cross to JavaScript in one piece.
///
/// An instruction is four words: an `Op`, a node, an operand, and the length of its string in
/// UTF-16 units. Some are followed by a list, whose length is then the operand.
#[derive(Debug, Default)]
pub struct Script {
    pub words: Vec<u32>,
    pub text: String,
}

impl Script {
    pub(crate) fn push(&mut self, op: Op, node: u32, operand: u32, text: &str) {
        self.words.extend([op as u32, node, operand, utf16_length(text)]);
        self.text.push_str(text);
    }

    pub(crate) fn push_list(&mut self, op: Op, node: u32, list: impl ExactSizeIterator<Item = u32>) {
        self.push(op, node, list.len() as u32, "");
        self.words.extend(list);
    }

    /// An instruction with several strings. Its list has their lengths, after `numbers`.
    pub(crate) fn push_texts<'a>(&mut self, op: Op, node: u32, numbers: &[u32], texts: impl Iterator<Item = &'a str>) {
        let start = self.words.len();
        self.push_list(op, node, numbers.iter().copied());
        for text in texts {
            let length = utf16_length(text);
            self.words[start + 2] += 1;
            self.words[start + 3] += length;
            self.words.push(length);
            self.text.push_str(text);
        }
    }

    pub(crate) fn place(&mut self, node: u32, parent: u32, before: Option<u32>) {
        // The root is nobody's sibling, so its number can stand for none.
        self.push_list(Op::Place, node, [parent, before.unwrap_or(ROOT)].into_iter());
    }

    /// Moves another script's instructions to the end of this one.
    pub(crate) fn append(&mut self, other: &mut Self) {
        self.words.append(&mut other.words);
        self.text.push_str(&other.text);
        other.text.clear();
    }

    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.text.clear();
    }
}

fn utf16_length(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}
