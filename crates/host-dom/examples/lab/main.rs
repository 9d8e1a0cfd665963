//! Runs a view that a browser test describes as JSON, so that each test holds its own situation.
//! `web/tests/lab.mjs` writes the descriptions.

#![expect(clippy::missing_errors_doc, reason = "an error only fails the test that caused it")]

mod description;
mod templates;

use std::cell::RefCell;
use std::rc::Rc;

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::check_oracle;
use mirrorset_host_dom::{App, DomHost, Flow, Running, StrictMockDom};
use serde_json::json;
use templates::{State, template};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

fn main() {}

/// What a test can learn besides the world's state.
#[derive(Debug, Default)]
struct Log {
    errors: Vec<String>,
    /// The seconds that each frame was given.
    steps: Vec<f32>,
    /// The top node, as the end of the last frame saw it.
    top: Option<Node>,
}

/// An app with one view of one entity, whose state is a JSON object.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Lab {
    running: Running,
    entity: Entity,
    /// The world's state at the end of the last frame. Asking `running` for it would cause a frame.
    state: Rc<RefCell<State>>,
    log: Rc<RefCell<Log>>,
}

#[wasm_bindgen]
impl Lab {
    /// Starts the app. It animates while the state has `animates`.
    #[wasm_bindgen(constructor)]
    pub fn new(root: &Element, node: &str, state: &str) -> Result<Self, JsError> {
        let (world, entity, view) = mount(DomHost::new(root), node, state)?;
        let (state, log) = (Rc::<RefCell<State>>::default(), Rc::<RefCell<Log>>::default());
        let (errors, steps, seen, copy) = (log.clone(), log.clone(), log.clone(), state.clone());
        let app = App::new(world)
            .view(view)
            .on_error(move |error| errors.borrow_mut().errors.push(error.to_string()))
            .systems(move |world, seconds| {
                steps.borrow_mut().steps.push(seconds);
                let animates = world.get::<State>(entity).is_some_and(|state| state.0.contains_key("animates"));
                if animates { Flow::Animate } else { Flow::Wait }
            })
            .after_push(move |world, views| {
                seen.borrow_mut().top = top(views, entity);
                copy.replace(world.get::<State>(entity).cloned().unwrap_or_default());
            });
        Ok(Self { running: app.start(), entity, state, log })
    }

    /// Overwrites some of the state.
    pub fn set(&self, changes: &str) -> Result<(), JsError> {
        let changes: serde_json::Map<_, _> = serde_json::from_str(changes)?;
        self.running.edit(|world| world.get_mut::<State>(self.entity).map(|mut state| state.0.extend(changes)));
        Ok(())
    }

    /// The state and the log, as JSON.
    pub fn read(&self) -> String {
        let log = self.log.borrow();
        json!({ "state": self.state.borrow().0, "errors": log.errors, "steps": log.steps }).to_string()
    }

    /// The top node, as found from outside a frame.
    pub fn top(&self) -> Option<Node> {
        self.running.edit_views(|_, views| top(views, self.entity))
    }

    /// The top node, as found at the end of the last frame.
    #[wasm_bindgen(js_name = topAfterPush)]
    pub fn top_after_push(&self) -> Option<Node> {
        self.log.borrow().top.clone()
    }

    /// Throws unless the page holds what a fresh build under another root does.
    #[wasm_bindgen(js_name = checkAgainst)]
    pub fn check_against(&self, root: &Element) -> Result<(), JsError> {
        Ok(self.running.edit_views(|world, views| check_oracle(&mut views[0], world, DomHost::new(root)))?)
    }

    /// Closes the view, while the app runs on.
    pub fn close(&self) -> Result<(), JsError> {
        self.running.edit_views(|_, views| views.drain(..).try_for_each(|view| view.close().map(drop)))?;
        Ok(())
    }

    /// The error of the first push to the strict mock, if it has one.
    #[wasm_bindgen(js_name = errorOfMock)]
    pub fn error_of_mock(node: &str, state: &str) -> Result<Option<String>, JsError> {
        let (world, _, mut view) = mount(StrictMockDom::new(), node, state)?;
        Ok(view.push(&world).err().map(|error| error.to_string()))
    }
}

fn mount<H: mirrorset_host_dom::FullDom>(
    host: H,
    node: &str,
    state: &str,
) -> Result<(World, Entity, View<H>), JsError> {
    let mut world = World::new();
    let entity = world.spawn((State(serde_json::from_str(state)?),));
    let mut view = View::new(&mut world, host);
    view.add(&mut world, Rule::new::<With<State>>(template(&serde_json::from_str(node)?)))?;
    Ok((world, entity, view))
}

fn top(views: &[View<DomHost>], entity: Entity) -> Option<Node> {
    let view = views.first()?;
    view.host().dom_node(view.node_of(entity)?)
}
