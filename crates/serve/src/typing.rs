//! Squares the user's typing with the view's writes, which may have crossed it on the way.

use std::ops::Range;

/// The two sides of a field whose text is typed.
#[derive(Debug, Default)]
pub(crate) struct Typing {
    /// What the page last said that it held.
    shown: String,
    /// What the view takes it to hold.
    held: String,
    /// The patch that carried the last write.
    written_in: u64,
}

impl Typing {
    pub(crate) fn written(&mut self, text: &str, patch: u64) {
        text.clone_into(&mut self.held);
        self.written_in = patch;
    }

    /// The page, with this many patches applied, has said what it made of a write.
    pub(crate) fn stored(&mut self, text: &str, applied: u64) {
        text.clone_into(&mut self.shown);
        if applied >= self.written_in {
            text.clone_into(&mut self.held);
        }
    }

    /// Returns what the field would hold if every write had reached it before this edit.
    pub(crate) fn typed(&mut self, text: &str) -> &str {
        self.held = merge(&self.shown, text, &self.held);
        text.clone_into(&mut self.shown);
        &self.held
    }
}

/// Makes both changes to `base`. Where they overlap, what was typed stands.
fn merge(base: &str, typed: &str, written: &str) -> String {
    let ((typed_over, typed_in), (written_over, written_in)) = (difference(base, typed), difference(base, written));
    let both = |first: Range<usize>, first_text, second: Range<usize>, second_text| {
        [&base[..first.start], first_text, &base[first.end..second.start], second_text, &base[second.end..]].concat()
    };
    if typed == written {
        typed.to_owned()
    } else if written_over.end <= typed_over.start {
        both(written_over, written_in, typed_over, typed_in)
    } else if typed_over.end <= written_over.start {
        both(typed_over, typed_in, written_over, written_in)
    } else {
        typed.to_owned()
    }
}

/// The shortest range of `old` whose replacement gives `new`, with that replacement.
fn difference<'a>(old: &str, new: &'a str) -> (Range<usize>, &'a str) {
    fn common(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    }
    let start = common(old.chars().zip(new.chars()));
    let after = common(old[start..].chars().rev().zip(new[start..].chars().rev()));
    (start..old.len() - after, &new[start..new.len() - after])
}

#[test]
fn typing_is_carried_onto_what_was_written() {
    for (base, typed, written, merged) in [
        ("ab", "abc", "ab", "abc"),
        ("ab", "abc", "AB", "ABc"),
        ("1x", "1x2", "1", "12"),
        ("sent", "sentn", "", "n"),
        ("Who", "Who?", "Dr Who", "Dr Who?"),
        ("é船", "🚀é船", "é船!", "🚀é船!"),
        ("a", "ab", "ab", "ab"),
        ("abc", "x", "ABC", "x"),
    ] {
        assert_eq!(merge(base, typed, written), merged, "{base:?} became {typed:?} and {written:?}");
    }
}
