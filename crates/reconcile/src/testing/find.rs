use std::fmt;

use mirrorset_ecs::Entity;

use crate::api::View;
use crate::host::{Data, Event, IntoValue, Property};
use crate::mock::{Instance, MockTree, Mocked};
use crate::text::stable;

/// How many lines of the tree a failed lookup prints.
const NEARBY_LINES: usize = 40;

type Test<K> = Box<dyn Fn(&MockTree<K>, Instance) -> bool>;

enum Step<K> {
    Path(String),
    Entity(Entity),
    Instance(Instance),
    Descendant { wanted: String, test: Test<K> },
}

/// Says which nodes of a mock are meant. Text converts to a path, and an entity to its root nodes.
///
/// A path costs the siblings along it. Any other search visits every node below where it starts.
#[must_use]
pub struct By<K>(Vec<Step<K>>);

impl<K: Data> By<K> {
    /// The node at a [path](MockTree::find_from).
    pub fn path(path: &str) -> Self {
        Self(vec![Step::Path(path.to_owned())])
    }

    /// The topmost nodes of an entity.
    pub fn entity(entity: Entity) -> Self {
        Self(vec![Step::Entity(entity)])
    }

    /// The nodes of a kind, at any depth.
    pub fn kind(kind: K) -> Self {
        let wanted = format!("kind {}", stable(&kind));
        Self(vec![Step::Descendant {
            wanted,
            test: Box::new(move |tree, instance| tree.kind(instance) == Some(&kind)),
        }])
    }

    /// The nodes whose property has a value, at any depth.
    pub fn property<P: Property>(key: P, value: impl IntoValue<P::Value>) -> Self {
        let value = value.into_value();
        let wanted = format!("{}={}", stable(&key), stable(&value));
        let test = move |tree: &MockTree<K>, instance| {
            tree.get(instance, key.clone()).is_some_and(|held| key.same(held, &value))
        };
        Self(vec![Step::Descendant { wanted, test: Box::new(test) }])
    }

    /// Looks further, below the nodes found so far.
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        self.0.extend(next.into().0);
        self
    }
}

impl<K: Data> From<&str> for By<K> {
    fn from(path: &str) -> Self {
        Self::path(path)
    }
}

impl<K: Data> From<String> for By<K> {
    fn from(path: String) -> Self {
        Self(vec![Step::Path(path)])
    }
}

impl<K: Data> From<Entity> for By<K> {
    fn from(entity: Entity) -> Self {
        Self::entity(entity)
    }
}

impl<K: Data> From<Instance> for By<K> {
    fn from(instance: Instance) -> Self {
        Self(vec![Step::Instance(instance)])
    }
}

impl<K> fmt::Debug for By<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.0.iter().map(|step| match step {
            Step::Path(path) => format!("path {path:?}"),
            Step::Entity(entity) => format!("entity {entity}"),
            Step::Instance(_) => "the given instance".to_owned(),
            Step::Descendant { wanted, .. } => wanted.clone(),
        });
        f.write_str(&steps.collect::<Vec<_>>().join(", then "))
    }
}

/// Driving a view over a mock, as its user would.
impl<H: Mocked> View<H> {
    /// The mock's tree.
    pub fn tree(&self) -> &MockTree<H::Kind> {
        self.host().tree()
    }

    /// The mock's tree, to change as the host or its user would.
    pub fn tree_mut(&mut self) -> &mut MockTree<H::Kind> {
        self.host_mut().tree_mut()
    }

    /// Every node that is meant, in the order printed.
    pub fn find_all(&self, by: impl Into<By<H::Kind>>) -> Vec<Instance> {
        self.search(&by.into()).unwrap_or_default()
    }

    /// The one node that is meant.
    ///
    /// # Panics
    ///
    /// With up to 40 lines of the tree around where the search ended, if there is none, and with their paths if there
    /// are several.
    #[track_caller]
    pub fn find(&self, by: impl Into<By<H::Kind>>) -> Instance {
        let (by, tree) = (by.into(), self.tree());
        match self.search(&by).as_deref() {
            Ok(&[only]) => only,
            Ok(several) => {
                let paths: Vec<String> = several.iter().take(NEARBY_LINES).map(|&found| tree.path(found)).collect();
                panic!("{} nodes match {by:?}:\n{}", several.len(), paths.join("\n"))
            }
            Err(&nearest) => panic!("no node matches {by:?}. {}", self.surroundings(nearest)),
        }
    }

    /// A property of the one node that is meant, unless it is at its default.
    ///
    /// # Panics
    ///
    /// As [`View::find`].
    #[track_caller]
    pub fn property<P: Property>(&self, by: impl Into<By<H::Kind>>, key: P) -> Option<&P::Value> {
        self.tree().get(self.find(by), key)
    }

    /// Fires an event at the one node that is meant. The next pull handles it.
    ///
    /// # Panics
    ///
    /// As [`View::find`], and if nothing listens for it there.
    #[track_caller]
    pub fn fire<E: Event>(&mut self, by: impl Into<By<H::Kind>>, event: E, payload: E::Payload) {
        let instance = self.find(by);
        let heard = self.tree_mut().fire(instance, event.clone(), payload);
        assert!(heard, "nothing listens for {event:?}. {}", self.surroundings(instance));
    }

    /// Edits a property of the one node that is meant. The next pull hears, if it is bound both ways.
    ///
    /// # Panics
    ///
    /// As [`View::find`].
    #[track_caller]
    pub fn edit<P: Property>(&mut self, by: impl Into<By<H::Kind>>, key: P, value: impl IntoValue<P::Value>) {
        let instance = self.find(by);
        self.tree_mut().set(instance, key, value).expect("it was just found");
    }

    /// At least one node, or else the nearest that the search reached.
    fn search(&self, by: &By<H::Kind>) -> Result<Vec<Instance>, Instance> {
        let tree = self.tree();
        let entity_at = |instance| self.entity_of(tree.node(instance)?);
        by.0.iter().try_fold(vec![tree.root()], |starts, step| {
            let below = starts.iter().flat_map(|&start| tree.descendants(start));
            let mut nearest = starts[0];
            let found: indexmap::IndexSet<Instance> = match step {
                Step::Path(path) => starts
                    .iter()
                    .filter_map(|&start| tree.follow(start, path).map_err(|last| nearest = last).ok())
                    .collect(),
                Step::Instance(instance) => {
                    Some(*instance).filter(|&instance| tree.contains(instance)).into_iter().collect()
                }
                Step::Descendant { test, .. } => below.filter(|&instance| test(tree, instance)).collect(),
                Step::Entity(entity) => {
                    let is_its = |instance| entity_at(instance) == Some(*entity);
                    below.filter(|&instance| is_its(instance) && !tree.parent(instance).is_some_and(is_its)).collect()
                }
            };
            if found.is_empty() { Err(nearest) } else { Ok(found.into_iter().collect()) }
        })
    }

    fn surroundings(&self, instance: Instance) -> String {
        let tree = self.tree();
        let mut lines = Vec::new();
        // One long list must not push its parent's siblings out of sight.
        for most_children in [usize::MAX, 20, 10, 5, 3] {
            lines = tree.lines(instance, most_children).take(NEARBY_LINES + 1).collect();
            if lines.len() <= NEARBY_LINES {
                break;
            }
        }
        if let Some(last) = lines.get_mut(NEARBY_LINES) {
            "...".clone_into(last);
        }
        match (instance == tree.root(), lines.join("\n")) {
            (true, lines) if lines.is_empty() => "The tree is empty; has the view been pushed?".to_owned(),
            (true, lines) => format!("The tree:\n{lines}"),
            (false, lines) => format!("The tree at {}:\n{lines}", tree.path(instance)),
        }
    }
}
