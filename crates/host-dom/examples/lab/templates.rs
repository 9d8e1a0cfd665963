//! Builds the template that a description stands for.

use mirrorset::prelude::*;
use mirrorset::reconcile::{Get, Host, Property, Set};
use mirrorset_host_dom::{
    Attr, BoolAttr, Checked, Choices, DomEvent, DomFile, DomProperty, EditableText, Focused, FullDom, Modal, On,
    Resized, Scroll, Style, Text, Translation, Value, html, mathml, svg, text,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};

use crate::description::{Node, Options, Part, Setter, Source};

#[derive(Clone, Debug, Default)]
pub struct State(pub Map<String, Json>);

impl State {
    fn get<V: DeserializeOwned>(&self, slot: &str) -> Option<V> {
        serde_json::from_value(self.0.get(slot)?.clone()).ok()
    }

    fn set(&mut self, slot: &str, value: Json, setter: Setter) -> Verdict {
        let text = value.as_str().unwrap_or_default();
        let (value, verdict) = match setter {
            Setter::Refuse => return Verdict::Refuse,
            Setter::Draft => return Verdict::Draft,
            Setter::Ignore => return Verdict::Accept,
            Setter::Integer if text.parse::<i32>().is_err() => return Verdict::Refuse,
            Setter::Lowercase => (text.to_lowercase().into(), Verdict::Rewrite),
            Setter::Accept | Setter::Integer => (value, Verdict::Accept),
        };
        self.0.insert(slot.to_owned(), value);
        verdict
    }
}

pub fn template<H: FullDom>(node: &Node) -> Template<H> {
    let element = match leak(&node.tag).split_once('-') {
        Some(("svg", name)) => svg(name),
        Some(("mathml", name)) => mathml(name),
        _ if node.tag == "text" => text(),
        _ => html(leak(&node.tag)),
    };
    node.parts.iter().fold(element, |element, part| match part {
        Part::Property { key, source } => property(element, leak(key), source.clone()),
        Part::On { name, options } => listener(element, leak(name), options),
        Part::Resized(slot) => {
            let slot = leak(slot);
            element.on(Resized, move |cx, &size| {
                cx.update(move |state: &mut State| drop(state.0.insert(slot.to_owned(), json!(size.to_array()))));
            })
        }
        Part::Child(child) => element.child(template(child)),
        Part::List { slot, item } => {
            let slot = leak(slot);
            let items = move |state: &State| state.get::<Vec<String>>(slot).unwrap_or_default();
            element.list_query::<&State, _, _>(items, String::clone, template(item))
        }
    })
}

fn leak(name: &str) -> &'static str {
    name.to_owned().leak()
}

fn property<H: FullDom>(element: Template<H>, key: &'static str, source: Source) -> Template<H> {
    match (key, key.split_at(1), key.split_once(':')) {
        (_, ("@", name), _) => one_way::<_, _, String>(element, Attr(name), source),
        (_, ("?", name), _) => one_way::<_, _, bool>(element, BoolAttr(name), source),
        (_, _, Some(("style", name))) => one_way::<_, _, String>(element, Style(name), source),
        (_, _, Some(("bool", name))) => one_way::<_, _, bool>(element, DomProperty::<bool>::new(name), source),
        (_, _, Some(("number", name))) => one_way::<_, _, f64>(element, DomProperty::<f64>::new(name), source),
        (_, _, Some(("text", name))) => one_way::<_, _, String>(element, DomProperty::<String>::new(name), source),
        ("Text", ..) => one_way::<_, _, String>(element, Text, source),
        ("Focused", ..) => one_way::<_, _, bool>(element, Focused, source),
        ("Value", ..) => two_way::<_, _, String>(element, Value, source),
        ("Checked", ..) => two_way::<_, _, bool>(element, Checked, source),
        ("Choices", ..) => two_way::<_, _, Vec<String>>(element, Choices, source),
        ("EditableText", ..) => two_way::<_, _, String>(element, EditableText, source),
        ("Modal", ..) => two_way::<_, _, bool>(element, Modal, source),
        ("Scroll", ..) => two_way::<_, _, [f32; 2]>(element, Scroll, source),
        ("Translation", ..) => two_way::<_, _, [f32; 3]>(element, Translation, source),
        _ => panic!("there is no key {key}"),
    }
}

/// `J` is the form that the key's value has in JSON.
fn one_way<H: Host + Set<P>, P: Property, J>(element: Template<H>, key: P, source: Source) -> Template<H>
where
    J: DeserializeOwned + Into<P::Value>,
{
    let convert = |value: Json| -> P::Value { serde_json::from_value::<J>(value).expect("it suits its key").into() };
    match source {
        Source::Fixed(value) => element.set(key, convert(value)),
        Source::Slot(slot) => element.bind_optional::<&State, _>(key, move |state| state.get(&slot).map(J::into)),
        Source::Item => element.bind_query::<Item<String>, _>(key, move |item| convert(json!(item))),
        Source::Synced(..) | Source::SyncedItem => panic!("{key:?} goes one way"),
    }
}

fn two_way<H: Host + Get<P>, P: Property, J>(element: Template<H>, key: P, source: Source) -> Template<H>
where
    J: DeserializeOwned + Serialize + Into<P::Value> + From<P::Value>,
{
    match source {
        Source::Synced(slot, setter) => {
            let slot = leak(&slot);
            let get = move |state: &State| state.get::<J>(slot).expect("the state has the slot").into();
            element.sync(key, get, move |state: &mut State, value| state.set(slot, json!(J::from(value)), setter))
        }
        Source::SyncedItem => element.sync_item(
            key,
            |state: &State, item: &String| state.get(item).map(J::into),
            |state, item, value| state.set(item, json!(J::from(value)), Setter::Accept),
        ),
        source => one_way::<H, P, J>(element, key, source),
    }
}

fn listener<H: FullDom>(element: Template<H>, name: &'static str, options: &Options) -> Template<H> {
    let keys: Vec<_> = options.prevents_keys.iter().map(|key| leak(key)).collect();
    let event = On::new(name).prevent_default_for(keys.leak()).read_files(options.reads_files);
    let event = if options.prevents { event.prevent_default() } else { event };
    let handler = move |cx: &mut Context<'_>, event: &DomEvent| {
        let event = to_json(name, event);
        cx.update(move |state: &mut State| {
            state.0.entry("heard").or_insert(json!([])).as_array_mut().expect("it is a list").push(event);
        });
    };
    if options.is_on_window { element.on(event.on_window(), handler) } else { element.on(event, handler) }
}

fn to_json(name: &str, event: &DomEvent) -> Json {
    let file = |file: &DomFile| {
        let contents = file.bytes().map_or_else(|error| error.to_string(), |it| String::from_utf8_lossy(it).into());
        json!([file.name(), file.media_type(), file.size(), contents])
    };
    json!({
        "name": name,
        "key": event.key,
        "code": event.code,
        "repeat": event.repeat,
        "pointer": event.pointer,
        "pointerId": event.pointer_id,
        "pointerType": event.pointer_type,
        "clicks": event.clicks,
        "wheel": event.wheel,
        "wheelUnit": format!("{:?}", event.wheel_unit),
        "text": event.text,
        "files": event.files.iter().map(file).collect::<Vec<_>>(),
    })
}
