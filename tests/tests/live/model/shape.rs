//! The lists that the model tries, as a user would declare them.

use std::ops::Range;

use mirrorset::reconcile::testing::Faulty;
use proptest::prelude::*;

use crate::files::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Colour(pub u8);

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub search: Option<&'static str>,
    pub closed: EntitySet,
    pub chosen: EntitySet,
    pub window: Range<usize>,
    pub least: u64,
    pub is_descending: bool,
    pub is_hidden: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let (search, closed, chosen, least, is_descending, is_hidden) = Default::default();
        Self { search, closed, chosen, window: 0..1_000, least, is_descending, is_hidden }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    All,
    Tree,
    Children,
    Chosen,
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub source: Source,
    pub is_sorted: bool,
    pub is_grouped: bool,
    pub is_flattened: bool,
}

pub fn shapes() -> impl Strategy<Value = Shape> {
    let sources = prop::sample::select(
        &[Source::All, Source::Tree, Source::Tree, Source::Tree, Source::Children, Source::Chosen][..],
    );
    let flags = (any::<bool>(), prop::bool::weighted(0.25), prop::bool::weighted(0.6));
    (sources, flags).prop_map(|(source, (is_sorted, is_grouped, is_flattened))| Shape {
        source,
        is_sorted,
        is_grouped,
        is_flattened,
    })
}

impl Shape {
    pub fn list(self) -> List {
        if self.is_grouped { self.grouped().into() } else { self.ungrouped() }
    }

    pub fn pane(self) -> Template<Faulty<MockHost>> {
        let row = Template::new("row").bind_fn(NAME, |entity: Entity, row: ListRow, RowPosition(at): RowPosition| {
            format!("{entity} at {at} depth {} children {} open {}", row.depth, row.has_children, row.is_open)
        });
        let header =
            Template::new("row").bind_fn(NAME, |group: Group<u8, u64>| format!("{} total {}", group.key, group.total));
        let list = Template::new("list").bind_fn(NUMBER, |extent: ListExtent| extent.len as u64);
        let list = if self.is_grouped {
            list.each_grouped(self.grouped(), header, row)
        } else {
            list.each(self.ungrouped(), row)
        };
        Template::new("pane").keep_alive(|settings: &Settings| !settings.is_hidden, (FLAG, true), list)
    }

    fn grouped(self) -> Grouped<u8, Sum<u64>> {
        let groups = self.ungrouped().group_by(|colour: &Colour| colour.0).total(|size: &Size| Sum(size.0));
        groups.sort_groups(|group| group.total)
    }

    fn ungrouped(self) -> List {
        let list = match self.source {
            Source::All => List::of::<With<Name>>(),
            Source::Tree => List::tree::<ChildOf, With<Name>>(),
            Source::Children => List::children::<ChildOf, With<Name>>(),
            Source::Chosen => List::in_set::<With<Name>, _>(|settings: &Settings| settings.chosen.clone()),
        };
        let mut list = list
            .filter(given(|settings: &Settings| settings.least, |least: &u64, bytes: Derived<Bytes>| *bytes >= *least))
            .search(|settings: &Settings| settings.search, |text: &&str, name: &Name| name.0.contains(text))
            .open_when(not_among(|settings: &Settings| settings.closed.clone()))
            .window(|settings: &Settings| settings.window.clone());
        if self.is_sorted {
            let key = |is_descending: &bool, bytes: Derived<Bytes>| match is_descending {
                true => Compared::descending(*bytes),
                false => Compared::ascending(*bytes),
            };
            list = list.sort(given(|settings: &Settings| settings.is_descending, key)).then(|colour: &Colour| colour.0);
        }
        if self.is_flattened { list.flatten() } else { list }
    }
}
