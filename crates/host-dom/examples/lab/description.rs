//! A template as data. A slot is a key of the state.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Node {
    /// As a [`Tag`](mirrorset_host_dom::Tag) prints.
    pub tag: String,
    pub parts: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Part {
    /// A key is named as it prints, and a property by its type too: `bool:muted`.
    Property {
        key: String,
        source: Source,
    },
    /// The handler adds the event to the slot `heard`.
    On {
        name: String,
        #[serde(default)]
        options: Options,
    },
    /// The handler stores the size in this slot.
    Resized(String),
    Child(Node),
    /// A node for each text in the slot.
    List {
        slot: String,
        item: Node,
    },
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Fixed(serde_json::Value),
    /// The key is clear while the slot is empty.
    Slot(String),
    Synced(String, Setter),
    /// The text of the list's item.
    Item,
    /// The slot that the list's item names.
    SyncedItem,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Setter {
    Accept,
    Refuse,
    /// Accepts, and changes nothing.
    Ignore,
    /// Leaves the edit as a draft.
    Draft,
    Lowercase,
    /// Refuses text that is no integer.
    Integer,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub prevents: bool,
    pub prevents_keys: Vec<String>,
    pub reads_files: u32,
    pub is_on_window: bool,
}
