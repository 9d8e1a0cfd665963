//! Names and values for messages.

use std::fmt::{self, Write};

/// A type's name without its module paths.
pub fn short_type_name(full: &str) -> String {
    let (mut short, mut path_start) = (String::new(), 0);
    for c in full.chars() {
        if c == ':' {
            short.truncate(path_start);
        } else {
            short.push(c);
            if c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_' {
                path_start = short.len();
            }
        }
    }
    short
}

/// At most `limit` bytes of a text, and an ellipsis if there was more. Formatting stops there.
pub fn abridged(text: fmt::Arguments<'_>, limit: usize) -> String {
    struct Bounded(String, usize);

    impl Write for Bounded {
        fn write_str(&mut self, more: &str) -> fmt::Result {
            let Self(text, limit) = self;
            let fits = &more[..more.floor_char_boundary(*limit - text.len())];
            text.push_str(fits);
            if fits.len() == more.len() { Ok(()) } else { Err(fmt::Error) }
        }
    }

    let mut bounded = Bounded(String::new(), limit);
    if bounded.write_fmt(text).is_err() {
        bounded.0.push('…');
    }
    bounded.0
}
