use std::hint::black_box;

use mirrorset::prelude::{ChildOf, Entity, With, World};
use mirrorset::reconcile::{
    Data, Host, HostResult, Listen, NodeId, Prop, Rule, Set, Signal, Sink, Template, View, properties,
};

use super::library::{Library, Row, SELECTED_CLASS, Tally, UPDATE_SUFFIX};
use crate::harness::heap;

const TEXT: Prop<String> = Prop::new("text");
const CLASS: Prop<&str> = Prop::new("class");
const CLICK: Signal<()> = Signal::new("click");

properties! {
    /// A class that never changes. Its text is not tallied, since dioxus sends it once, in its template.
    struct FixedClass: &'static str;
}

struct Body;
struct Id(u32);
struct Label(String);
struct Selected;

impl Host for Tally {
    type Kind = &'static str;

    fn create(&mut self, _: NodeId, _: &&'static str, _: Option<NodeId>) -> HostResult {
        self.calls += 1;
        Ok(())
    }

    fn place(&mut self, _: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        self.calls += 1;
        Ok(())
    }

    fn destroy(&mut self, _: NodeId) -> HostResult {
        self.calls += 1;
        Ok(())
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}
}

impl<T: Data + AsRef<str>> Set<Prop<T>> for Tally {
    fn set(&mut self, _: NodeId, _: &Prop<T>, text: &T) -> HostResult {
        self.count(text.as_ref());
        Ok(())
    }

    fn clear(&mut self, _: NodeId, _: &Prop<T>) -> HostResult {
        self.count("");
        Ok(())
    }
}

impl Set<FixedClass> for Tally {
    fn set(&mut self, _: NodeId, _: &FixedClass, class: &&'static str) -> HostResult {
        self.calls += 1;
        black_box(class);
        Ok(())
    }

    fn clear(&mut self, node: NodeId, key: &FixedClass) -> HostResult {
        self.set(node, key, &"")
    }
}

impl Listen<Signal<()>> for Tally {
    fn listen(&mut self, _: NodeId, event: &Signal<()>) -> HostResult {
        self.count_listener(event.name());
        Ok(())
    }
}

/// The benchmark's eight elements, with two listeners, and a class while the row is selected.
fn row() -> Template<Tally> {
    let classed = |tag, class: &'static str| Template::new(tag).set(FixedClass, class);
    let label = Template::new("a").bind(TEXT, |Label(label)| label.clone()).on(CLICK, |cx, ()| cx.insert((Selected,)));
    let remove = Template::new("a").on(CLICK, |cx, ()| cx.despawn()).child(classed("span", "remove"));
    Template::new("tr")
        .bind(CLASS, |Selected| SELECTED_CLASS)
        .child(classed("td", "col-md-1").bind(TEXT, |Id(id)| id.to_string()))
        .child(classed("td", "col-md-4").child(label))
        .child(classed("td", "col-md-1").child(remove))
        .child(classed("td", "col-md-6"))
}

/// An entity for each row, in `ChildOf` order.
pub struct Mirrorset {
    world: World,
    view: View<Tally>,
    body: Entity,
    /// Finds a row by its position, as the other models do.
    rows: Vec<Entity>,
    selected: Entity,
}

impl Mirrorset {
    /// What dropping the view frees, while its world lives on. The host has no heap.
    pub fn view_bytes(self) -> usize {
        heap::bytes_freed(self.view)
    }

    fn push(&mut self) {
        self.view.push(&self.world).unwrap();
    }
}

impl Library for Mirrorset {
    fn new() -> Self {
        let mut world = World::new();
        let mut view = View::new(&mut world, Tally::default());
        view.add(&mut world, Rule::new::<With<Body>>(Template::new("tbody").slot::<ChildOf>())).unwrap();
        view.add(&mut world, Rule::new::<With<Id>>(row()).nested::<ChildOf>()).unwrap();
        let body = world.spawn((Body,));
        let mut table = Self { world, view, body, rows: Vec::new(), selected: Entity::DANGLING };
        table.push();
        table
    }

    fn append(&mut self, rows: Vec<Row>) {
        let rows = self.world.spawn_batch(rows.into_iter().map(|row| (Id(row.id), Label(row.label))));
        rows.iter().for_each(|&row| self.world.set_parent::<ChildOf>(row, self.body).unwrap());
        self.rows.extend(rows);
        self.push();
    }

    fn update(&mut self) {
        let mut labels = self.world.query_mut::<&mut Label>();
        self.rows.iter().step_by(10).for_each(|&row| labels.get_mut(row).unwrap().0.push_str(UPDATE_SUFFIX));
        self.push();
    }

    fn select(&mut self, position: usize) {
        self.world.remove::<Selected>(self.selected);
        self.selected = self.rows[position];
        self.world.insert(self.selected, (Selected,)).unwrap();
        self.push();
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.rows.swap(a, b);
        for position in [a, b] {
            match self.rows.get(position + 1) {
                Some(&next) => self.world.insert_before::<ChildOf>(self.rows[position], next).unwrap(),
                None => self.world.set_parent::<ChildOf>(self.rows[position], self.body).unwrap(),
            }
        }
        self.push();
    }

    fn remove(&mut self, position: usize) {
        self.world.despawn(self.rows.remove(position)).unwrap();
        self.push();
    }

    fn clear(&mut self) {
        self.rows.drain(..).for_each(|row| self.world.despawn(row).unwrap());
        self.push();
    }

    fn rows(&self) -> Vec<Row> {
        let contents = self.world.query::<(&Id, &Label)>();
        let rows = self.world.hierarchy::<ChildOf>().children(self.body).map(|row| contents.get(row).unwrap());
        rows.map(|(id, label)| Row { id: id.0, label: label.0.clone() }).collect()
    }

    fn tally(&self) -> Tally {
        *self.view.host()
    }
}
