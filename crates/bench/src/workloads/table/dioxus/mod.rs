//! Dioxus in its two styles, written as `rsx!` would expand.

mod host;
mod markup;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use dioxus_core::{DynamicNode, Element, Properties, ScopeId, VComponent, VirtualDom, current_scope_id};

use super::library::{Library, Row, Tally, UPDATE_SUFFIX};

/// One component renders every row, and dioxus finds the differences.
pub type OneComponent = Dioxus<false>;
/// Each row is a component. A change marks only its scope, as a signal would, less the signal's cost.
pub type ComponentPerRow = Dioxus<true>;

struct RowState {
    row: RefCell<Row>,
    selected: Cell<bool>,
    scope: Cell<Option<ScopeId>>,
}

#[derive(Clone)]
struct RowProps(Rc<RowState>);

impl Properties for RowProps {
    type Builder = ();

    fn builder() {}

    fn memoize(&mut self, new: &Self) -> bool {
        let same = Rc::ptr_eq(&self.0, &new.0);
        if !same {
            self.clone_from(new);
        }
        same
    }
}

type Model = Rc<RefCell<Vec<Rc<RowState>>>>;

fn row_component(RowProps(state): RowProps) -> Element {
    state.scope.set(Some(current_scope_id()));
    Ok(markup::row(None, &state.row.borrow(), state.selected.get()))
}

fn table<const PER_ROW: bool>(model: Model) -> Element {
    let render = |state: &Rc<RowState>| {
        let row = state.row.borrow();
        let key = Some(row.id.to_string());
        if PER_ROW {
            markup::wrapper(key, DynamicNode::Component(VComponent::new(row_component, RowProps(state.clone()), "Row")))
        } else {
            markup::row(key, &row, state.selected.get())
        }
    };
    Ok(markup::body(model.borrow().iter().map(render).collect()))
}

pub struct Dioxus<const PER_ROW: bool> {
    dom: VirtualDom,
    table: Rc<Cell<Option<ScopeId>>>,
    model: Model,
    selected: Option<Rc<RowState>>,
    tally: Tally,
}

impl<const PER_ROW: bool> Dioxus<PER_ROW> {
    fn render_table(&mut self) {
        self.dom.mark_dirty(self.table.get().expect("the table has rendered"));
        self.dom.render_immediate(&mut self.tally);
    }

    fn mark_row(dom: &mut VirtualDom, state: &RowState) {
        if PER_ROW {
            dom.mark_dirty(state.scope.get().expect("the row has rendered"));
        }
    }

    fn render_marked_rows(&mut self) {
        if PER_ROW { self.dom.render_immediate(&mut self.tally) } else { self.render_table() }
    }
}

impl<const PER_ROW: bool> Library for Dioxus<PER_ROW> {
    fn new() -> Self {
        let (model, scope, mut tally) = (Model::default(), Rc::<Cell<_>>::default(), Tally::default());
        let root = |(model, scope): (Model, Rc<Cell<_>>)| {
            scope.set(Some(current_scope_id()));
            table::<PER_ROW>(model)
        };
        let mut dom = VirtualDom::new_with_props(root, (model.clone(), scope.clone()));
        dom.rebuild(&mut tally);
        Self { dom, table: scope, model, selected: None, tally }
    }

    fn append(&mut self, rows: Vec<Row>) {
        let state =
            |row| Rc::new(RowState { row: RefCell::new(row), selected: Cell::new(false), scope: Cell::new(None) });
        self.model.borrow_mut().extend(rows.into_iter().map(state));
        self.render_table();
    }

    fn update(&mut self) {
        for state in self.model.borrow().iter().step_by(10) {
            state.row.borrow_mut().label.push_str(UPDATE_SUFFIX);
            Self::mark_row(&mut self.dom, state);
        }
        self.render_marked_rows();
    }

    fn select(&mut self, position: usize) {
        let chosen = self.model.borrow()[position].clone();
        let former = self.selected.replace(chosen.clone());
        for (state, selected) in former.map(|former| (former, false)).into_iter().chain([(chosen, true)]) {
            state.selected.set(selected);
            Self::mark_row(&mut self.dom, &state);
        }
        self.render_marked_rows();
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.model.borrow_mut().swap(a, b);
        self.render_table();
    }

    fn remove(&mut self, position: usize) {
        self.model.borrow_mut().remove(position);
        self.render_table();
    }

    fn clear(&mut self) {
        self.model.borrow_mut().clear();
        self.render_table();
    }

    fn rows(&self) -> Vec<Row> {
        self.model.borrow().iter().map(|state| state.row.borrow().clone()).collect()
    }

    fn tally(&self) -> Tally {
        self.tally
    }
}
