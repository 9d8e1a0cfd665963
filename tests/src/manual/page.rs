//! What a Markdown page holds.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// A path in the checkout.
pub fn path(relative: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative)
}

pub fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    path(folder).read_dir().unwrap().map(|entry| entry.unwrap().path())
}

pub struct Block {
    /// What follows the opening fence, such as `rust,no_run`.
    pub info: String,
    pub code: String,
}

#[derive(Default)]
pub struct Page {
    /// Its path in the checkout.
    pub name: String,
    pub blocks: Vec<Block>,
    /// The addresses of its links and images.
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

impl Page {
    pub fn read(name: &str) -> Self {
        let source = fs::read_to_string(path(name)).unwrap();
        let mut page = Self { name: name.to_owned(), ..Self::default() };
        let (mut info, mut text) = (String::new(), String::new());
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    info = if let CodeBlockKind::Fenced(info) = kind { info.into_string() } else { String::new() };
                    text.clear();
                }
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::CodeBlock) => page.blocks.push(Block { info: info.clone(), code: text.clone() }),
                _ => {}
            }
        }
        page
    }

    /// The pages under `docs`.
    pub fn manual() -> impl Iterator<Item = Self> {
        let names = files_in("docs").map(|file| format!("docs/{}", file.file_name().unwrap().display()));
        names.filter(|name| name.ends_with(".md")).map(|name| Self::read(&name))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        ["README.md", "CONTRIBUTING.md"].map(Self::read).into_iter().chain(Self::manual())
    }

    pub fn code(&self, info: &str) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(move |block| block.info == info).map(|block| &*block.code)
    }
}

/// As GitHub names a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}
