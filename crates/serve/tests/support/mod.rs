//! A program and its pages, over real sockets, with the test in the place of the browser.

#![allow(dead_code, reason = "each test program uses a part")]

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use mirrorset::prelude::*;
use mirrorset_host_dom::{Attr, Dom, On, Text, Value, html};
use mirrorset_serve::{Server, Site};
use serde_json::{Value as Json, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    pub title: String,
    pub draft: String,
    pub clicks: u32,
}

/// Its parts are a row that hears clicks, a field bound one way, and a field bound both ways.
pub fn notes<H: Dom>(world: &mut World, host: H) -> Result<View<H>, ViewError> {
    let row = html("p")
        .bind(Text, |note: &Note| note.title.clone())
        .on(On::CLICK, |cx, _| cx.update(|note: &mut Note| note.clicks += 1))
        .child(html("input").set(Attr("readonly"), "").bind(Value, |note: &Note| note.clicks.to_string()))
        .child(html("input").sync(Value, |note: &Note| note.draft.clone(), |note, draft| note.draft = draft));
    let mut view = View::new(world, host);
    view.add(world, Rule::new::<With<Note>>(row))?;
    Ok(view)
}

pub fn click(node: u32) -> Json {
    json!({ "kind": "event", "node": node, "numbers": [0] })
}

pub fn typed(node: u32, text: &str) -> Json {
    json!({ "kind": "typed", "node": node, "numbers": [0], "texts": [text] })
}

pub fn applied() -> Json {
    json!({ "kind": "applied" })
}

pub struct Program {
    pub world: World,
    pub server: Server,
    pub note: Entity,
}

impl Program {
    pub fn start(site: Site) -> Self {
        Self::with(site.listen(notes).unwrap())
    }

    pub fn with(server: Server) -> Self {
        let mut world = World::new();
        let note = world.spawn((Note { title: "secret".to_owned(), ..Note::default() },));
        Self { world, server, note }
    }

    pub fn note(&self) -> &Note {
        self.world.get(self.note).unwrap()
    }

    /// The number of the note's row, which is the same in each page.
    pub fn row(&self) -> u32 {
        self.server.views()[0].node_of(self.note).unwrap().index()
    }

    pub fn frame(&mut self) {
        self.server.frame(&mut self.world);
    }

    /// Runs a frame whenever the server is woken.
    #[track_caller]
    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_done(self) {
            self.server.wait(Some(PATIENCE));
            assert!(Instant::now() < deadline, "the program was never woken for it");
            self.frame();
        }
    }

    /// Opens a page, which has read its first patch and not yet answered.
    pub fn open(&mut self) -> Page {
        let newest = |program: &Self| program.server.views().last().map(|view| view.host().page());
        let (before, mut page) = (newest(self), Page::connect(self.server.url()));
        self.run_until(|program| newest(program) > before);
        page.patch();
        page
    }
}

pub struct Page(pub WebSocket<TcpStream>);

fn split(address: &str) -> (&str, &str) {
    let rest = address.strip_prefix("http://").unwrap();
    rest.split_at(rest.find('/').unwrap())
}

fn dial(host: &str) -> TcpStream {
    let stream = TcpStream::connect(host).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.set_nodelay(true).unwrap();
    stream
}

impl Page {
    pub fn connect(address: &str) -> Self {
        Self::connect_with(address, "")
    }

    pub fn connect_with(address: &str, query: &str) -> Self {
        let (host, path) = split(address);
        let mut request = format!("ws://{host}{path}_mirrorset/socket{query}").into_client_request().unwrap();
        request.headers_mut().insert("Origin", format!("http://{host}").parse().unwrap());
        let config = WebSocketConfig::default().read_buffer_size(4096);
        Self(tungstenite::client::client_with_config(request, dial(host), Some(config)).unwrap().0)
    }

    pub fn send(&mut self, reports: impl IntoIterator<Item = Json>) {
        self.send_bytes(reports.into_iter().collect::<Json>().to_string().as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.0.send(Message::binary(bytes.to_vec())).unwrap();
    }

    /// The strings of the next patch, joined.
    pub fn patch(&mut self) -> String {
        postcard::from_bytes::<(u64, bool, Vec<u32>, String)>(&self.0.read().unwrap().into_data()).unwrap().3
    }

    /// Reads on until the server closes the connection.
    pub fn farewell(&mut self) -> String {
        loop {
            if let Message::Close(frame) = self.0.read().unwrap() {
                return frame.unwrap().reason.to_string();
            }
        }
    }
}

/// The whole response, up to the end of its stated length. A path that starts with `/` replaces the address's own.
pub fn get(address: &str, path: &str, headers: &[&str]) -> String {
    let (host, root) = split(address);
    let (root, own_host) = (if path.starts_with('/') { "" } else { root }, format!("Host: {host}"));
    let has_host = headers.iter().any(|header| header.starts_with("Host:"));
    let lines = headers.iter().copied().chain((!has_host).then_some(own_host.as_str()));
    let mut stream = dial(host);
    write!(stream, "GET {root}{path} HTTP/1.1\r\n{}\r\n", lines.map(|it| format!("{it}\r\n")).collect::<String>())
        .unwrap();
    let mut response = Vec::new();
    while !response.ends_with(b"\r\n\r\n") {
        assert_eq!((&stream).take(1).read_to_end(&mut response).unwrap(), 1);
    }
    let mut response = String::from_utf8(response).unwrap();
    let length = response.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    stream.take(length.unwrap_or(0)).read_to_string(&mut response).unwrap();
    response
}

pub fn status(response: &str) -> &str {
    &response[9..12]
}
