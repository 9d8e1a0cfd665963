//! Runs the conformance suite on real pages. `web/tests/served.test.mjs` has the browser: it reads a request from each
//! line of output, and answers with a line of input.

use std::cell::RefCell;
use std::error::Error;
use std::rc::Rc;
use std::time::Duration;

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::Conformance;
use mirrorset::reconcile::{
    Description, Get, Host, HostResult, Inspect, Listen, NodeId, Property, PushId, ReportQueue, Set, Sink,
};
use mirrorset_host_dom::{Attr, On, Tag, Text, Value};
use mirrorset_serve::{ServedDom, Server, Site};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

fn ask<T: DeserializeOwned>(request: &Json) -> T {
    println!("{request}");
    let answer = std::io::stdin().lines().next().expect("the test answers").expect("it answers with text");
    serde_json::from_str(&answer).expect("it answers in kind")
}

/// A served host, with the means to look into its page and to act there.
struct Observed {
    host: ServedDom,
    server: Rc<RefCell<Server>>,
    /// The test's number for the page.
    tab: u32,
    ids: Vec<NodeId>,
    reports: ReportQueue,
}

impl Observed {
    fn open(shared: &Rc<RefCell<Server>>) -> Self {
        let (mut server, mut world) = (shared.borrow_mut(), World::new());
        let tab = ask(&json!({ "open": server.url() }));
        while server.views().is_empty() {
            server.wait(None);
            server.frame(&mut world);
        }
        let page = server.views()[0].host().page();
        let host = server.remove(page).and_then(|view| view.close().ok()).expect("the view is there, and empty");
        Self { host, server: shared.clone(), tab, ids: Vec::new(), reports: ReportQueue::new() }
    }

    /// Once the page has applied one more patch, it has had all before, and has sent all that it had to say.
    fn catch_up(&mut self) {
        self.host.commit().expect("an empty patch is valid");
        while !self.host.is_caught_up() {
            self.server.borrow().wait(Some(Duration::from_millis(100)));
            self.host.poll(&mut self.reports.sink(PushId::default()));
        }
    }

    fn call<T: DeserializeOwned>(&self, action: &str, node: Option<NodeId>, argument: &Json) -> T {
        ask(&json!({ "tab": self.tab, "action": action, "node": node.map_or(0, NodeId::index), "argument": argument }))
    }
}

impl Drop for Observed {
    fn drop(&mut self) {
        ask::<()>(&json!({ "close": self.tab }));
    }
}

impl Host for Observed {
    type Kind = Tag;

    fn create(&mut self, node: NodeId, tag: &Tag, parent: Option<NodeId>) -> HostResult {
        self.ids.push(node);
        self.host.create(node, tag, parent)
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        self.host.place(node, parent, before)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.ids.retain(|&other| other != node);
        self.host.destroy(node)
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.reports.drain_into(sink);
        self.host.poll(sink);
    }

    fn begin(&mut self, push: PushId) {
        self.host.begin(push);
    }

    fn commit(&mut self) -> HostResult {
        self.host.commit()
    }
}

impl<P: Property> Set<P> for Observed
where
    ServedDom: Set<P>,
{
    fn set(&mut self, node: NodeId, key: &P, value: &P::Value) -> HostResult {
        self.host.set(node, key, value)
    }

    fn clear(&mut self, node: NodeId, key: &P) -> HostResult {
        self.host.clear(node, key)
    }
}

impl Get<Value> for Observed {
    fn watch(&mut self, node: NodeId, key: &Value) -> HostResult {
        self.host.watch(node, key)
    }

    fn get(&self, node: NodeId, key: &Value) -> Option<String> {
        self.host.get(node, key)
    }
}

impl Listen<On> for Observed {
    fn listen(&mut self, node: NodeId, key: &On) -> HostResult {
        self.host.listen(node, key)
    }
}

impl Inspect for Observed {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        let id = |number| *self.ids.iter().find(|id| id.index() == number).expect("the page has only living nodes");
        self.call::<Vec<u32>>("children", parent, &Json::Null).into_iter().map(id).collect()
    }

    fn describe(&self, node: NodeId) -> Option<Description> {
        let facts: Vec<String> = self.ids.contains(&node).then(|| self.call("describe", Some(node), &Json::Null))?;
        let ([_, kind, _], facts) = facts.as_chunks().0.split_first()?;
        Some(facts.iter().fold(Description::new(kind), |all, [sort, name, value]| all.property(&(sort, name), value)))
    }

    fn node_count(&self) -> usize {
        self.call("count", None, &Json::Null)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let server = Rc::new(RefCell::new(Site::new().listen(|world, host| Ok(View::new(world, host)))?));
    let new_host = move || Observed::open(&server);
    let values = || ["one".to_owned(), "\u{feff}<two> 🚀".to_owned()];
    Conformance::new(new_host.clone(), Tag::Html("div"), Tag::Html("input"), Attr("title"), values())
        .step(Observed::catch_up)
        .event(On::CLICK, |host, node| host.call("click", Some(node), &Json::Null))
        .edit(Value, values(), |host, node, value| host.call("edit", Some(node), &json!(value)))
        .loss(|host, node| host.call("remove", Some(node), &Json::Null))
        .reparent(|host, node, parent| host.call("reparent", Some(node), &json!(parent.index())))
        .check()?;
    Conformance::new(new_host, Tag::Svg("svg"), Tag::Svg("text"), Text, values()).step(Observed::catch_up).check()?;
    println!("{}", json!({ "hasPassed": true }));
    Ok(())
}
