//! Keeps names valid, and keeps bound values from becoming scripts.

use crate::error::DomError;
use crate::scalar::Scalar;

/// What is written in place of a URL that would run a script.
const BLOCKED_URL: &str = "about:blank#blocked";

/// What a name is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Element,
    Attribute,
    /// A class, style or event.
    Token,
}

/// What a name means to the host, worked out once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Plain,
    Input,
    Select,
    TextArea,
    Dialog,
    /// An `audio` or `video` element.
    Media,
    /// An element that runs the document at its URL.
    Frame,
    /// An element whose own code may change it as it is made.
    Custom,
    Url,
    /// A URL on a frame, and plain text elsewhere.
    FrameUrl,
    /// An SVG animation's values, which may be destined for a link.
    UrlList,
    ClassAttribute,
    StyleAttribute,
}

impl Meaning {
    /// Whether the element has a live value.
    pub(crate) fn is_field(self) -> bool {
        matches!(self, Self::Input | Self::Select | Self::TextArea)
    }

    /// What an element's name means in SVG or MathML.
    pub(crate) fn outside_html(self) -> Self {
        if self == Self::Frame { self } else { Self::Plain }
    }
}

pub(crate) fn classify(role: Role, name: &str) -> Result<Meaning, DomError> {
    let is_valid = match role {
        Role::Token => !name.is_empty() && !name.bytes().any(|byte| byte.is_ascii_whitespace()),
        Role::Element | Role::Attribute => {
            // A prefix would let `svg:script` through.
            let allows = |byte: u8| {
                byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) || byte == b':' && role == Role::Attribute
            };
            name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.bytes().all(allows)
        }
    };
    if !is_valid {
        return Err(DomError::InvalidName(name.to_owned()));
    }
    let lower = name.to_ascii_lowercase();
    Ok(match (role, lower.as_str()) {
        // `base` decides where the page's own scripts come from.
        (Role::Element, "script" | "base") | (Role::Attribute, "srcdoc") => return Err(DomError::Script(lower)),
        (Role::Attribute, handler) if handler.starts_with("on") => return Err(DomError::Script(lower)),
        (Role::Element, "input") => Meaning::Input,
        (Role::Element, "select") => Meaning::Select,
        (Role::Element, "textarea") => Meaning::TextArea,
        (Role::Element, "dialog") => Meaning::Dialog,
        (Role::Element, "audio" | "video") => Meaning::Media,
        (Role::Element, "iframe" | "frame" | "object" | "embed" | "use") => Meaning::Frame,
        (Role::Element, custom) if custom.contains('-') => Meaning::Custom,
        (Role::Attribute, "href" | "xlink:href" | "src" | "action" | "formaction" | "data") => Meaning::Url,
        (Role::Attribute, "code" | "codebase") => Meaning::FrameUrl,
        (Role::Attribute, "from" | "to" | "by" | "values") => Meaning::UrlList,
        (Role::Attribute, "class") => Meaning::ClassAttribute,
        (Role::Attribute, "style") => Meaning::StyleAttribute,
        _ => Meaning::Plain,
    })
}

/// Checks a key with its modifiers, such as `Control+s`.
pub(crate) fn check_shortcut(shortcut: &str) -> Result<(), DomError> {
    let mut key = shortcut;
    while let Some(rest) = ["Control+", "Alt+", "Meta+", "Shift+"].iter().find_map(|held| key.strip_prefix(held)) {
        key = rest;
    }
    let is_valid = key.chars().count() == 1 || !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric());
    // The space bar's key is " ", so its code would never match.
    (is_valid && key != "Space").then_some(()).ok_or_else(|| DomError::InvalidName(shortcut.to_owned()))
}

/// Checks a write to a JavaScript property. Many of a built-in element's parse markup, follow URLs, replace children
/// or throw, so only those known to be safe pass.
pub(crate) fn check_property(element: Meaning, key: &'static str, value: Option<Scalar<'_>>) -> Result<(), DomError> {
    if matches!(key, "innerHTML" | "outerHTML") {
        return Err(DomError::Script(key.to_owned()));
    }
    classify(Role::Attribute, key)?;
    let is_bool = matches!(value, Some(Scalar::Bool(_)));
    let is_within = |least, most| matches!(value, Some(Scalar::Number(number)) if least <= number && number <= most);
    let (is_valid, needs) = match (element, key) {
        (Meaning::Input, "indeterminate") | (Meaning::Media, "muted" | "preservesPitch") => (is_bool, "a bool"),
        (Meaning::Media, "volume") => (is_within(0.0, 1.0), "a number from 0 to 1"),
        (Meaning::Media, "currentTime") => (is_within(0.0, f64::MAX), "a finite number from 0"),
        (Meaning::Media, "playbackRate") => (is_within(0.0, 0.0) || is_within(0.0625, 16.0), "0, or 1/16 to 16"),
        (_, "textContent" | "innerText" | "outerText" | "className" | "classList" | "style") => {
            return Err(DomError::UnsupportedProperty(key));
        }
        (Meaning::Custom, _) => return Ok(()),
        _ => return Err(DomError::UnsupportedProperty(key)),
    };
    match value {
        Some(value) if !is_valid => Err(DomError::InvalidValue { key, value: value.to_string(), needs }),
        _ => Ok(()),
    }
}

/// The value to write for an attribute of an element.
pub(crate) fn defuse(element: Meaning, attribute: Meaning, value: &str) -> &str {
    let runs = |url: &str| has_scheme(url, "javascript:") || element == Meaning::Frame && has_scheme(url, "data:");
    match attribute {
        Meaning::Url if runs(value) => BLOCKED_URL,
        Meaning::FrameUrl if element == Meaning::Frame && runs(value) => BLOCKED_URL,
        Meaning::UrlList if value.split(';').any(runs) => BLOCKED_URL,
        _ => value,
    }
}

/// A browser skips leading spaces and controls, and tabs and newlines anywhere.
fn has_scheme(url: &str, scheme: &str) -> bool {
    let bytes = url.bytes().skip_while(|&byte| byte <= b' ').filter(|byte| !b"\t\n\r".contains(byte));
    bytes.map(|byte| byte.to_ascii_lowercase()).take(scheme.len()).eq(scheme.bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written<'a>(element: &str, attribute: &str, value: &'a str) -> &'a str {
        defuse(classify(Role::Element, element).unwrap(), classify(Role::Attribute, attribute).unwrap(), value)
    }

    #[test]
    fn script_urls_are_blocked_however_they_are_spelled() {
        for url in ["javascript:f()", "JavaScript:f()", " \u{1}javascript:f()", "java\tscr\nipt:f()"] {
            for (element, attribute) in [("a", "href"), ("a", "HREF"), ("form", "action"), ("set", "to")] {
                assert_eq!(written(element, attribute, url), BLOCKED_URL, "{attribute}={url:?}");
            }
        }
        assert_eq!(written("animate", "values", "#a; javascript:f()"), BLOCKED_URL);
        assert_eq!(written("iframe", "src", "data:text/html,hello"), BLOCKED_URL);
    }

    #[test]
    fn other_values_are_kept() {
        for (element, attribute, value) in [
            ("a", "href", "/javascript:notes"),
            ("a", "href", "javascript"),
            ("a", "title", "javascript: the good parts"),
            ("img", "src", "data:image/png;base64,AA"),
        ] {
            assert_eq!(written(element, attribute, value), value);
        }
    }

    #[test]
    fn names_that_run_scripts_are_refused() {
        for (role, name) in [(Role::Element, "SCRIPT"), (Role::Attribute, "onClick"), (Role::Attribute, "srcdoc")] {
            assert_eq!(classify(role, name), Err(DomError::Script(name.to_ascii_lowercase())));
        }
    }

    #[test]
    fn invalid_names_are_refused() {
        for (role, name) in [(Role::Element, "svg:script"), (Role::Attribute, "a b"), (Role::Token, "")] {
            assert_eq!(classify(role, name), Err(DomError::InvalidName(name.to_owned())));
        }
    }
}
