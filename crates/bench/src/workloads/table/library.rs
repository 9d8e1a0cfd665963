//! What the table workloads ask of a library.

/// The data of one row.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Row {
    pub id: u32,
    pub label: String,
}

/// What a host has been asked to do. It does nothing else.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub calls: u64,
    /// The length of all the text and changing class names that were set, which every library must agree on.
    pub text_bytes: u64,
    /// How many listeners were added, which they must agree on too.
    pub listeners: u64,
}

impl Tally {
    #[inline]
    pub fn count(&mut self, text: &str) {
        self.calls += 1;
        self.text_bytes += std::hint::black_box(text).len() as u64;
    }

    #[inline]
    pub fn count_listener(&mut self, event: &str) {
        self.calls += 1;
        self.listeners += 1;
        std::hint::black_box(event);
    }
}

pub const SELECTED_CLASS: &str = "danger";
pub const UPDATE_SUFFIX: &str = " !!!";

/// Each change ends by bringing the host up to date. Rows are named by their position.
pub trait Library: 'static {
    fn new() -> Self;
    fn append(&mut self, rows: Vec<Row>);
    /// Adds [`UPDATE_SUFFIX`] to the label of every tenth row.
    fn update(&mut self);
    fn select(&mut self, position: usize);
    /// Swaps two rows that are not neighbours, the earlier first.
    fn swap(&mut self, a: usize, b: usize);
    fn remove(&mut self, position: usize);
    fn clear(&mut self);
    fn rows(&self) -> Vec<Row>;
    fn tally(&self) -> Tally;
}
