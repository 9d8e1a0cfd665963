use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The form in which keys and names are compared: trimmed, in lower case, with accents composed.
pub(crate) fn fold(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if !text.is_ascii() {
        Cow::Owned(text.to_lowercase().nfc().collect())
    } else if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        Cow::Borrowed(text)
    }
}
