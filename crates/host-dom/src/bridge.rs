//! The JavaScript half of the host. Its modules cannot import each other, so they meet here.

use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

use crate::batch::Report;

#[wasm_bindgen(module = "/src/js/page.js")]
extern "C" {
    /// The nodes under one root, and the reports about them.
    #[derive(Debug)]
    pub(crate) type Page;
    #[wasm_bindgen(constructor)]
    fn new(root: &Element, copies: Copies) -> Page;
    #[wasm_bindgen(method)]
    pub(crate) fn node(this: &Page, number: u32) -> Option<Node>;
    #[wasm_bindgen(method, js_name = nextReport)]
    pub(crate) fn next_report(this: &Page) -> Option<PageReport>;
    #[wasm_bindgen(method, js_name = wakeOnReport)]
    pub(crate) fn wake_on_report(this: &Page, frames: &Frames);
    #[wasm_bindgen(method)]
    pub(crate) fn close(this: &Page);

    pub(crate) fn select(selector: &str) -> Option<Element>;

    pub(crate) type PageReport;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &PageReport) -> String;
    #[wasm_bindgen(method, getter)]
    fn number(this: &PageReport) -> u32;
    #[wasm_bindgen(method, getter)]
    fn texts(this: &PageReport) -> Texts;
    #[wasm_bindgen(method, getter)]
    fn data(this: &PageReport) -> Vec<f64>;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &PageReport) -> Vec<u8>;

    /// An array of strings. Taking them one by one links less code than a `Vec<String>` does.
    type Texts;
    #[wasm_bindgen(method)]
    fn at(this: &Texts, index: u32) -> Option<String>;
}

impl From<PageReport> for Report {
    fn from(report: PageReport) -> Self {
        let texts = report.texts();
        let texts = (0..).map_while(|index| texts.at(index)).collect();
        Self { kind: report.kind(), node: report.number(), texts, numbers: report.data(), bytes: report.bytes() }
    }
}

/// Declares the classes that only the other modules call.
macro_rules! classes {
    ($($module:tt: $Class:ident($($argument:ident: $Type:ty),*);)+) => {$(
        #[wasm_bindgen(module = $module)]
        extern "C" {
            type $Class;
            #[wasm_bindgen(constructor)]
            fn new($($argument: $Type),*) -> $Class;
        }
    )+};
}

classes! {
    "/src/js/payloads.js": Payloads(page: &Page);
    "/src/js/events.js": Events(page: &Page, payloads: Payloads);
    "/src/js/controls.js": Choices();
    "/src/js/controls.js": Modal(page: &Page);
    "/src/js/editable.js": EditableText(page: &Page);
    "/src/js/fields.js": Fields(page: &Page, choices: Choices, editable: EditableText, modal: Modal);
    "/src/js/units.js": Units(page: &Page);
    "/src/js/drags.js": Drags(page: &Page, units: Units);
    "/src/js/styles.js": Styles(page: &Page);
    "/src/js/layout.js": Layout(page: &Page);
    "/src/js/properties.js": Properties(page: &Page);
    "/src/js/copies.js": Copies();
}

#[wasm_bindgen(module = "/src/js/apply.js")]
extern "C" {
    #[derive(Debug)]
    pub(crate) type Interpreter;
    #[wasm_bindgen(constructor)]
    fn new(
        page: &Page,
        events: Events,
        fields: Fields,
        drags: Drags,
        styles: Styles,
        layout: Layout,
        properties: Properties,
    ) -> Interpreter;
    #[wasm_bindgen(method)]
    pub(crate) fn run(this: &Interpreter, words: &[u32], text: &str, has_moves: bool);
}

#[wasm_bindgen(module = "/src/js/inspect.js")]
extern "C" {
    #[wasm_bindgen(js_name = childNumbers)]
    pub(crate) fn child_numbers(page: &Page, parent: u32) -> Vec<u32>;
    /// Triples of a sort, a name and a value. The first is the node's kind.
    pub(crate) fn describe(interpreter: &Interpreter, number: u32) -> Vec<String>;
}

#[wasm_bindgen(module = "/src/js/frames.js")]
extern "C" {
    #[derive(Debug)]
    pub(crate) type Frames;
    #[wasm_bindgen(constructor)]
    pub(crate) fn new(frame: &Closure<dyn FnMut(f32) -> bool>) -> Frames;
    #[wasm_bindgen(method)]
    pub(crate) fn request(this: &Frames);
    #[wasm_bindgen(method)]
    pub(crate) fn stop(this: &Frames);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub(crate) fn log_error(message: &str);
}

pub(crate) fn connect(root: &Element) -> (Page, Interpreter) {
    let page = Page::new(root, Copies::new());
    let interpreter = Interpreter::new(
        &page,
        Events::new(&page, Payloads::new(&page)),
        Fields::new(&page, Choices::new(), EditableText::new(&page), Modal::new(&page)),
        Drags::new(&page, Units::new(&page)),
        Styles::new(&page),
        Layout::new(&page),
        Properties::new(&page),
    );
    (page, interpreter)
}
