//! The view under test. `drawing` says the same again, in plain code.

use std::cell::{Cell, RefCell};
use std::panic::resume_unwind;

use mirrorset::prelude::*;
use mirrorset::reconcile::{Get, Host, Listen, Set};

use super::host::{Key, Name, Named, Part, Peer, Planned, Poke, Poked};
use super::state::*;

pub const FOLDER_EXIT: u32 = 2;
pub const RANK_EXIT: u32 = 1;
pub const WINDOW: usize = 3;
pub const CONSTANT: u8 = 42;
pub const CONFLICTS: [Conflict<u8>; 3] = [Conflict::WorldWins, Conflict::HostWins, Conflict::Merge(merge)];

/// The strict host, near or far.
pub trait Vocabulary: Host<Kind = u8> + Set<Named> + Get<Key> + Set<Peer> + Listen<Poked> {}

impl<H: Host<Kind = u8> + Set<Named> + Get<Key> + Set<Peer> + Listen<Poked>> Vocabulary for H {}

thread_local! {
    /// How many more closures may run before one panics.
    pub static FUSE: Cell<Option<u8>> = const { Cell::new(None) };
    /// The handlers that have run, each with the entity that it was given.
    pub static HEARD: RefCell<Vec<(Poke, Entity)>> = const { RefCell::new(Vec::new()) };
}

/// Passes a value on, unless the fuse has run out.
fn fused<T>(value: T) -> T {
    if FUSE.replace(FUSE.get().and_then(|left| left.checked_sub(1))) == Some(0) {
        resume_unwind(Box::new(Planned));
    }
    value
}

/// Gives a text that [`set_field`] accepts as it is.
fn merge(agreed: &u8, world: &u8, host: &u8) -> u8 {
    world.wrapping_add(*host).wrapping_sub(*agreed) & !7
}

pub fn set_field(field: &mut Field, text: u8) -> Verdict {
    let (verdict, value) = match text % 8 {
        _ if text == field.0 => (Verdict::Accept, text),
        0..=2 => (Verdict::Accept, text),
        3 => (Verdict::Accept, text - 1),
        4 => (Verdict::Rewrite, text / 2),
        5 => (Verdict::Refuse, field.0),
        _ => (Verdict::Draft, field.0),
    };
    field.0 = value;
    verdict
}

fn handle(cx: &mut Context<'_>, &poke: &Poke) {
    HEARD.with_borrow_mut(|heard| heard.push((poke, cx.entity())));
    match fused(poke) {
        Poke::Despawn => cx.despawn(),
        Poke::Release => cx.release(),
        Poke::Increment if cx.get::<Field>().is_none() => {}
        Poke::Increment => cx.update(|field: &mut Field| field.0 = field.0.wrapping_add(1)),
        Poke::DiscardDrafts => cx.discard_drafts(),
    }
}

fn name<H: Vocabulary>(template: Template<H>, part: Part) -> Template<H> {
    template.bind(Named, move |&serial: &Serial| fused(Name(serial, part)))
}

fn node<H: Vocabulary>(part: Part) -> Template<H> {
    name(Template::new(0), part)
}

fn styled<H: Vocabulary>(part: Part) -> Template<H> {
    name(Template::with_kind::<&Style>(|style| fused(style.0 % 3)), part)
}

fn leaving<H: Vocabulary>(template: Template<H>) -> Template<H> {
    template.bind_query::<Exiting, _>(Key::Leaving, |exiting| fused(exiting.into()))
}

fn scored<H: Vocabulary>(template: Template<H>) -> Template<H> {
    template.bind(Key::Value, |score: &Score| fused(score.0))
}

fn frame<H: Vocabulary>() -> Template<H> {
    let node = |part| Template::new(0).set(Named, Name(Serial::default(), part));
    node(Part::Frame)
        .bind_query::<Count<(With<Folder>, Without<Hidden>)>, _>(Key::Value, |count| fused(count as u8))
        .child(node(Part::Left).container("left"))
        .when::<Res<Doors>>(|doors| fused(doors.right), node(Part::Right).container("right"))
        .when::<Res<Doors>>(|doors| doors.harbour, node(Part::Harbour).container("harbour"))
        .when::<Res<Doors>>(|doors| doors.overlay, node(Part::Overlay).container("overlay"))
        .container("board")
        .child(node(Part::Footer))
}

fn shelf<H: Vocabulary>() -> Template<H> {
    let in_a_book = |part: fn(u8, u8) -> Part| {
        Template::new(0).bind_query::<(&Serial, Item<Shelf>, Item<u8>), _>(Named, move |(&serial, shelf, &book)| {
            Name(serial, part(shelf.0, book))
        })
    };
    let book = in_a_book(Part::Book).on(Poked, |cx, _| cx.bubble()).when::<(Item<Shelf>, Item<u8>)>(
        |(shelf, &book)| fused(shelf.1.first() == Some(&book)),
        in_a_book(Part::Ribbon),
    );
    Template::new(0)
        .bind_query::<(&Serial, Item<Shelf>), _>(Named, |(&serial, shelf)| Name(serial, Part::Shelf(shelf.0)))
        .bind_query::<(Item<Shelf>, &Score), _>(Key::Value, |(shelf, score)| score.0 ^ shelf.1.len() as u8)
        .list_query::<Item<Shelf>, _, _>(|shelf| fused(shelf.1.clone()), |&book| book, book)
}

fn folder<H: Vocabulary>() -> Template<H> {
    let root = Template::with_kind::<Option<&Style>>(|style| fused(style).map_or(0, |style| style.0 % 2));
    let plate = node(Part::Plate).bind_node::<Entity, _>(Peer, |_| Some(NodeRef::own("contents")));
    // The reference is declared first, and must still be sent last.
    let root = root.bind_node::<&Target, _>(Peer, |target| fused(Some(NodeRef::root(target.0))));
    leaving(name(root, Part::Folder).bind_query::<Via<Parent, Via<Target, &Score>>, _>(Key::Value, |score| score.0))
        .on(Poked, handle)
        .list(|shelves: &Shelves| &shelves.0, |shelf| fused(shelf.0), shelf())
        .when::<&Folder>(|folder| fused(folder.is_open), node(Part::Contents).label("contents").slot::<ChildOf>())
        .named_slot::<Docked>("docked")
        .child(styled(Part::Tail).child(node(Part::Tip).set(Key::Value, CONSTANT)))
        .portal("overlay", plate)
}

fn page<H: Vocabulary>() -> Template<H> {
    let inputs = CONFLICTS.into_iter().enumerate().map(|(position, conflict)| {
        let set = |field: &mut Field, text| set_field(field, fused(text));
        node(Part::Input(position)).sync_with(Key::Text, conflict, |field: &Field| field.0, set).on(Poked, handle)
    });
    leaving(styled(Part::Page))
        .on(Poked, handle)
        .children(inputs)
        .slot::<ChildOf>()
        .portal("overlay", node(Part::Popup).named_slot::<Docked>("docked"))
}

/// In the order of [`super::facts::Role`], after the frame.
pub fn rules<H: Vocabulary>() -> impl Iterator<Item = Rule<H>> {
    type Folders = (With<Folder>, Without<Hidden>);
    let mirror = node(Part::Mirror).bind_query::<Via<Target, Has<Page>>, _>(Key::Value, u8::from);
    let boat = node(Part::Boat).portal("overlay", node(Part::Cabin).slot::<ChildOf>());
    let rank = node(Part::Rank).bind_query::<(&Score, Res<Scroll>), _>(Key::Value, |(score, top)| score.0 ^ top.0);
    let rules = [
        Rule::once(frame()),
        Rule::new::<Folders>(folder()).nested::<ChildOf>().inside("left").exit(Exit::AfterPushes(FOLDER_EXIT)),
        Rule::new::<Folders>(leaving(mirror)).nested::<ChildOf>().inside("right"),
        Rule::new::<With<Page>>(page()).inside("harbour").exit(Exit::WhenReleased).on_lost(Lost::Despawn),
        Rule::new::<With<Boat>>(leaving(boat)).nested_in::<Docked>("docked").on_lost(Lost::StayUnmounted),
        Rule::new::<Without<Hidden>>(leaving(scored(node(Part::File))).on(Poked, handle))
            .filter(|score: &Score| fused(score.0 % 2 == 1))
            .nested::<ChildOf>()
            .inside("left"),
        Rule::new::<With<Score>>(leaving(rank))
            .filter_query::<Option<Via<Target, With<Hidden>>>>(|hidden| fused(hidden.is_none()))
            .sort(|style: &Style| style.0)
            .sort(|score: &Score| fused(score.0 / 4))
            .window_query::<Res<Scroll>>(|top| usize::from(fused(top.0))..usize::from(top.0) + WINDOW)
            .inside("board")
            .exit(Exit::AfterPushes(RANK_EXIT)),
        // On a host without order, these are mounted and cleared a table at a time.
        Rule::new::<With<Style>>(leaving(scored(node(Part::Token))).child(node(Part::Badge))),
    ];
    rules.into_iter().map(|rule| rule.remount_limit(u32::MAX))
}
