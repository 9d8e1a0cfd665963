//! Names for messages.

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
