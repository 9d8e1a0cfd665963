//! What crosses the socket. Kept in step with `js/messages.js`.

use mirrorset_host_dom::batch::{Report, Script};
use serde::Deserialize;

/// A number is refused beyond this, so that it is finite as an `f32` too.
const LARGEST_NUMBER: f64 = f32::MAX as f64;

/// One of the things that a page's message lists.
#[derive(Debug)]
pub(crate) enum Item {
    /// The page has applied one more patch.
    Applied,
    /// A change to a field whose text is typed. The page leaves such a field alone until it has been heard.
    Typed(Report),
    Report(Report),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Malformed {
    #[error("the message is not a list of reports")]
    NotReports,
    #[error("a number is out of range")]
    Number,
    #[error("the message's files are not of their stated length")]
    Files,
}

/// A patch for the page. `heard` is the number of its reports that the view has been given.
pub(crate) fn encode(script: &Script, has_moves: bool, heard: u64) -> Vec<u8> {
    postcard::to_stdvec(&(heard, has_moves, &script.words, &script.text)).expect("each part has a known length")
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    kind: String,
    #[serde(default)]
    node: u32,
    #[serde(default)]
    texts: Vec<String>,
    #[serde(default)]
    numbers: Vec<f64>,
    /// How many of the bytes after the JSON are its own.
    #[serde(default)]
    bytes: usize,
}

/// Reads a JSON list, followed by the contents of any files.
pub(crate) fn decode(message: &[u8]) -> Result<Vec<Item>, Malformed> {
    let mut json = serde_json::Deserializer::from_slice(message).into_iter::<Vec<Entry>>();
    let entries = json.next().and_then(Result::ok).ok_or(Malformed::NotReports)?;
    let mut files = &message[json.byte_offset()..];
    let item = |Entry { kind, node, mut texts, numbers, bytes }| {
        if numbers.iter().any(|number: &f64| number.abs() > LARGEST_NUMBER) {
            return Err(Malformed::Number);
        }
        let bytes = files.split_off(..bytes).ok_or(Malformed::Files)?.to_vec();
        Ok(match kind.as_str() {
            "applied" => Item::Applied,
            "typed" => Item::Typed(Report { kind: "changed".to_owned(), node, texts, numbers, bytes }),
            other => {
                if other == "failed" {
                    // It will be printed, perhaps to a terminal.
                    texts.iter_mut().for_each(|text| text.retain(|character| !character.is_control()));
                }
                Item::Report(Report { kind, node, texts, numbers, bytes })
            }
        })
    };
    let items = entries.into_iter().map(item).collect::<Result<_, _>>()?;
    files.is_empty().then_some(items).ok_or(Malformed::Files)
}
