//! One derived value at work in one world.

use std::any::{Any, TypeId, type_name};
use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Weak};

use mirrorset_ecs::{Entity, World};
use parking_lot::{ArcRwLockReadGuard, Mutex, RawRwLock, RwLock};
use rustc_hash::FxBuildHasher;

use super::Derive;
use crate::collections::{Map, Row, RowSet};
use crate::graph::{Declaration, Delta, DependentId, Domain, Graph, Upstream};
use crate::input::{Evaluator, Input};

/// The log keeps this many changes beyond twice the number of values.
const SPARE_CHANGES: usize = 1024;

/// Keeps the values of one formula.
pub(super) trait Operator<K, V>: Send + Sync {
    /// Works out what is due, and adds each key whose value has changed.
    fn update(&mut self, pass: Pass<'_>, changed: &mut VecDeque<K>);

    fn get(&self, key: &K) -> Option<V>;

    /// About how many values it holds.
    fn len(&self) -> usize;
}

/// One operator's turn.
pub(super) struct Pass<'a> {
    pub(super) world: &'a World,
    graph: &'a mut Graph,
    watcher: DependentId,
}

impl<'a> Pass<'a> {
    /// The due rows of the world, and the way to read them.
    pub(super) fn open<I: Input>(self) -> (&'a mut RowSet, Evaluator<'a, I>) {
        let (watcher, reached) = self.graph.open(self.watcher);
        let due = &mut watcher.due;
        match I::required() {
            _ if watcher.domain == Domain::Single => due.insert(Row::ONLY),
            Some(filter) if watcher.all_due => (filter.find_all)(self.world, due),
            None if watcher.all_due => due.extend(self.world.entities().map(Row::of)),
            _ => {}
        }
        (due, Evaluator::new(self.world, &mut watcher.links, reached))
    }

    /// Visits each due row, with its entity and its input if it has them. A formula of the whole world has the dangling
    /// id.
    #[inline(always)]
    pub(super) fn for_each<I: Input>(self, mut visit: impl FnMut(Row, Option<Entity>, Option<I::Value<'a>>)) {
        let (world, has_entity) = (self.world, self.graph[self.watcher].domain == Domain::Entities);
        let (due, mut evaluator) = self.open::<I>();
        for row in due.iter() {
            let entity = if has_entity { world.entity_at(row.0) } else { Some(Entity::DANGLING) };
            visit(row, entity, evaluator.read(row, entity));
        }
    }
}

/// What readers see.
#[expect(missing_debug_implementations, reason = "public only to a hidden trait")]
pub struct Table<D: Derive> {
    operator: Box<dyn Operator<D::Key, D::Value>>,
    /// The keys that have changed, oldest first. A reader needs only a position in it, so a slow one costs nothing.
    log: VecDeque<D::Key>,
    /// The position of the log's first entry.
    log_start: u64,
}

pub(super) type TableGuard<D> = ArcRwLockReadGuard<RawRwLock, Table<D>>;

impl<D: Derive> Table<D> {
    #[inline]
    pub(super) fn get(&self, key: &D::Key) -> Option<D::Value> {
        self.operator.get(key)
    }

    pub(super) fn log_end(&self) -> u64 {
        self.log_start + self.log.len() as u64
    }

    /// `None` if the log no longer goes back so far.
    pub(super) fn changed_since(&self, position: u64) -> Option<impl Iterator<Item = &D::Key>> {
        Some(self.log.range(position.checked_sub(self.log_start)? as usize..))
    }

    /// For a reader that is further behind, looking at every value costs no more.
    fn trim_log(&mut self) {
        let kept = 2 * self.operator.len() + SPARE_CHANGES;
        let excess = self.log.len().saturating_sub(kept);
        self.log.drain(..excess);
        self.log.shrink_to(4 * kept);
        self.log_start += excess as u64;
    }
}

struct Inputs {
    graph: Graph,
    watcher: DependentId,
    /// Set during an update. If it is still set at the next, the user's code has panicked halfway.
    is_updating: bool,
}

pub(super) struct Node<D: Derive> {
    upstream: Vec<Arc<dyn Upstream>>,
    /// Only its holder writes the table, and only if the world has changed. So nobody waits for a reader.
    inputs: Mutex<Inputs>,
    pub(super) table: Arc<RwLock<Table<D>>>,
}

/// A world's derived values, by the type that names each.
type Registry = Map<TypeId, Weak<dyn Any + Send + Sync>>;

impl<D: Derive> Node<D> {
    pub(super) fn declaration() -> Declaration {
        let describe = || {
            let formula = D::formula();
            (formula.dependencies, formula.has_entity)
        };
        Declaration { id: TypeId::of::<D>(), name: type_name::<D>(), describe, install: |world| Self::install(world) }
    }

    /// Its declaration must have passed its check.
    pub(super) fn install(world: &mut World) -> Arc<Self> {
        if let Some(node) = Self::find(world) {
            return node;
        }
        let (formula, mut graph) = (D::formula(), Graph::default());
        let domain = if formula.has_entity { Domain::Entities } else { Domain::Single };
        let watcher = graph.add(world, &formula.dependencies, domain);
        let node = Arc::new(Self {
            upstream: graph.upstream.clone(),
            inputs: Mutex::new(Inputs { graph, watcher, is_updating: false }),
            table: Arc::new(RwLock::new(Table { operator: formula.operator, log: VecDeque::new(), log_start: 0 })),
        });
        let registry = world.derived_registry_mut().get_or_insert_with(|| Box::<Registry>::default());
        let registry: &mut Registry = registry.downcast_mut().expect("only this crate makes one");
        registry.insert(TypeId::of::<D>(), Arc::<Self>::downgrade(&node));
        node
    }

    /// For an input, whose graph has installed and refreshed the value.
    pub(super) fn table_in(world: &World) -> TableGuard<D> {
        Self::find(world).expect("a graph holds each value that its dependents read").table.read_arc()
    }

    fn find(world: &World) -> Option<Arc<Self>> {
        world.derived_registry()?.downcast_ref::<Registry>()?.get(&TypeId::of::<D>())?.upgrade()?.downcast().ok()
    }
}

impl<D: Derive> Upstream for Node<D> {
    fn upstream(&self) -> &[Arc<dyn Upstream>] {
        &self.upstream
    }

    fn refresh(&self, world: &World) {
        let Inputs { graph, watcher, is_updating } = &mut *self.inputs.lock();
        graph.observe(world, &mut ());
        if !(graph[*watcher].is_due() || *is_updating) {
            return;
        }
        let table = &mut *self.table.write();
        table.trim_log();
        if std::mem::replace(is_updating, true) {
            // Leaving every reader behind has it look at all that it read.
            (table.operator, table.log_start) = (D::formula().operator, table.log_end() + 1);
            table.log.clear();
            graph[*watcher].all_due = true;
        }
        table.operator.update(Pass { world, graph, watcher: *watcher }, &mut table.log);
        graph[*watcher].finish();
        *is_updating = false;
    }

    fn read_changes(&self, cursor: &mut u64, delta: &mut Delta) -> bool {
        let table = self.table.read();
        let position = std::mem::replace(cursor, table.log_end());
        if position == *cursor {
            return false;
        }
        match table.changed_since(position).filter(|_| TypeId::of::<D::Key>() != TypeId::of::<()>()) {
            None => delta.everything = true,
            Some(keys) => keys.for_each(|key| match as_entity(key) {
                Some(entity) => delta.entities.push(entity),
                None => delta.hashes.push(hash_of(key)),
            }),
        }
        true
    }
}

#[inline(always)]
pub(super) fn as_entity<K: Any>(key: &K) -> Option<Entity> {
    (key as &dyn Any).downcast_ref().copied()
}

/// Two keys with one hash only make each other's readers run.
pub(super) fn hash_of(key: &impl Hash) -> u64 {
    FxBuildHasher.hash_one(key)
}
