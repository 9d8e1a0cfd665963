//! `.rbxlx` and `.rbxmx`, through rbx_xml.

use rbx_dom_weak::types::Variant;
use rbx_dom_weak::{Instance, WeakDom};
use rbx_xml::{DecodeOptions, DecodePropertyBehavior, EncodeOptions, EncodePropertyBehavior};
use xml::reader::{EventReader, XmlEvent};

use super::{FileProblem, attributes, metadata};

/// How deep instances may nest in an XML file, where those at the top are at depth 1. rbx_xml recurses,
/// and would overflow its stack without a limit.
pub const MAX_XML_DEPTH: usize = 1000;

/// How far the elements of a property may go below their instance. Roblox's own go 4 deep.
const PROPERTY_DEPTH: usize = 32;
const TOO_DEEP: FileProblem = FileProblem::TooDeep { limit: MAX_XML_DEPTH };

pub(super) fn decode(bytes: &[u8]) -> Result<WeakDom, FileProblem> {
    check_outline(bytes)?;
    let options = DecodeOptions::new().property_behavior(DecodePropertyBehavior::ReadUnknown);
    rbx_xml::from_reader(bytes, options).map_err(|error| FileProblem::Damaged(error.to_string()))
}

pub(super) fn encode(dom: &WeakDom) -> Result<Vec<u8>, FileProblem> {
    check_tree(dom)?;
    let options = EncodeOptions::new().property_behavior(EncodePropertyBehavior::WriteUnknown);
    let mut bytes = Vec::new();
    rbx_xml::to_writer(&mut bytes, dom, dom.root().children(), options)
        .map_err(|error| FileProblem::Unwritable(error.to_string()))?;
    if let Some([key, value]) = metadata::of(dom) {
        let inside = 1 + bytes.iter().position(|&byte| byte == b'>').expect("the text starts with <roblox>");
        bytes.splice(inside..inside, format!("\n  <Meta name=\"{key}\">{value}</Meta>").into_bytes());
    }
    Ok(bytes)
}

/// Measures the depth with rbx_xml's own parser, so that the two cannot disagree. It also reads past the
/// first `</roblox>`, where rbx_xml would stop and drop the rest.
fn check_outline(bytes: &[u8]) -> Result<(), FileProblem> {
    let (mut elements, mut items, mut is_roblox) = (0, 0, false);
    // The text so far of the attributes blob that is being read.
    let mut blob: Option<String> = None;
    for event in EventReader::new(bytes) {
        match event {
            Ok(XmlEvent::StartElement { name, attributes: tags, .. }) => {
                let names_blob =
                    tags.iter().any(|tag| tag.name.local_name == "name" && attributes::is_blob(tag.value.as_bytes()));
                blob = (names_blob && name.local_name == "BinaryString").then(String::new);
                match (elements, is_roblox) {
                    (0, true) => return Err(FileProblem::Damaged("more follows </roblox>".to_owned())),
                    (0, false) if name.local_name != "roblox" => return Err(FileProblem::NotRoblox),
                    _ => is_roblox = true,
                }
                elements += 1;
                items += usize::from(name.local_name == "Item");
                if items > MAX_XML_DEPTH || elements > MAX_XML_DEPTH + PROPERTY_DEPTH {
                    return Err(TOO_DEEP);
                }
            }
            Ok(XmlEvent::Characters(text) | XmlEvent::CData(text)) => {
                blob.iter_mut().for_each(|blob| blob.extend(text.split_whitespace()));
            }
            Ok(XmlEvent::EndElement { name }) => {
                if let Some(Ok(blob)) = blob.take().map(base64::decode) {
                    attributes::check(&blob)
                        .map_err(|problem| FileProblem::Damaged(format!("an instance {problem}")))?;
                }
                elements -= 1;
                items -= usize::from(name.local_name == "Item");
            }
            Ok(_) => {}
            Err(error) if is_roblox || mentions_roblox(bytes) => return Err(FileProblem::Damaged(describe(&error))),
            Err(_) => return Err(FileProblem::NotRoblox),
        }
    }
    Ok(())
}

fn mentions_roblox(bytes: &[u8]) -> bool {
    bytes.windows(b"<roblox".len()).take(1024).any(|window| window == b"<roblox")
}

fn describe(error: &xml::reader::Error) -> String {
    let message = error.to_string();
    match message.split_once(' ').and_then(|(position, reason)| Some((position.split_once(':')?, reason))) {
        Some(((line, column), reason)) => format!("line {line}, column {column}: {reason}"),
        None => message,
    }
}

fn check_tree(dom: &WeakDom) -> Result<(), FileProblem> {
    let mut pending: Vec<_> = dom.root().children().iter().map(|&top| (top, 1)).collect();
    while let Some((referent, depth)) = pending.pop() {
        if depth > MAX_XML_DEPTH {
            return Err(TOO_DEEP);
        }
        let instance = dom.get_by_ref(referent).expect("a WeakDom's children exist");
        if let Some((property, what)) = unwritable(instance) {
            let path = dom.full_path_of(referent, ".");
            return Err(FileProblem::Unwritable(format!(
                "the {property} of {path:?} holds {what}, which XML cannot; .rbxl and .rbxm can"
            )));
        }
        pending.extend(instance.children().iter().map(|&child| (child, depth + 1)));
    }
    Ok(())
}

/// A property that rbx_xml would panic on, or write into a file that no parser accepts.
fn unwritable(instance: &Instance) -> Option<(&str, String)> {
    let in_text = |text: &str| {
        let is_banned =
            |&c: &char| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
        text.chars().find(is_banned).map(|c| format!("the character {c:?}"))
    };
    let in_value = |value: &Variant| match value {
        Variant::String(text) => in_text(text),
        Variant::ContentId(uri) => in_text(uri.as_str()),
        Variant::Font(font) => in_text(&font.family),
        Variant::Content(content) if content.as_object().is_some() => Some("an instance as its content".to_owned()),
        Variant::Content(content) => content.as_uri().and_then(in_text),
        _ => None,
    };
    let properties = instance
        .properties
        .iter()
        .filter_map(|(name, value)| Some((name.as_str(), in_text(name).or_else(|| in_value(value))?)));
    in_text(&instance.name)
        .map(|what| ("Name", what))
        .or_else(|| in_text(&instance.class).map(|what| ("class", what)))
        .or_else(|| properties.min())
}
