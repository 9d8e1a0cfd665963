//! The JavaScript half of the host. Its modules cannot import each other, so they meet here.

use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

#[wasm_bindgen(module = "/src/js/page.js")]
extern "C" {
    /// The nodes under one root, and the reports about them.
    #[derive(Debug)]
    pub(crate) type Page;
    #[wasm_bindgen(constructor)]
    fn new(root: &Element) -> Page;
    #[wasm_bindgen(method)]
    pub(crate) fn node(this: &Page, number: u32) -> Option<Node>;
    #[wasm_bindgen(method, js_name = nextReport)]
    pub(crate) fn next_report(this: &Page) -> Option<Report>;
    #[wasm_bindgen(method, js_name = wakeOnReport)]
    pub(crate) fn wake_on_report(this: &Page, frames: &Frames);
    #[wasm_bindgen(method)]
    pub(crate) fn close(this: &Page);

    pub(crate) fn select(selector: &str) -> Option<Element>;

    pub(crate) type Report;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn kind(this: &Report) -> String;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn number(this: &Report) -> u32;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn text(this: &Report) -> String;
    /// The numbers that come with this kind of report.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn data(this: &Report) -> Vec<f32>;
}

#[wasm_bindgen(module = "/src/js/events.js")]
extern "C" {
    type Events;
    #[wasm_bindgen(constructor)]
    fn new(page: &Page) -> Events;
}

#[wasm_bindgen(module = "/src/js/fields.js")]
extern "C" {
    type Fields;
    #[wasm_bindgen(constructor)]
    fn new(page: &Page) -> Fields;
}

#[wasm_bindgen(module = "/src/js/drags.js")]
extern "C" {
    type Drags;
    #[wasm_bindgen(constructor)]
    fn new(page: &Page) -> Drags;
}

#[wasm_bindgen(module = "/src/js/apply.js")]
extern "C" {
    #[derive(Debug)]
    pub(crate) type Interpreter;
    #[wasm_bindgen(constructor)]
    fn new(page: &Page, events: Events, fields: Fields, drags: Drags) -> Interpreter;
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
    let page = Page::new(root);
    let interpreter = Interpreter::new(&page, Events::new(&page), Fields::new(&page), Drags::new(&page));
    (page, interpreter)
}
