//! The tree as text, and paths into it.

use std::fmt;

use super::{Instance, MockTree};
use crate::host::{AnyData, Data, NodeId};
use crate::text::{kind_label, path_segment, split_path, stable};

/// What a path calls a node that has no name. A kind that is text stands for itself, as a name does.
pub(crate) fn kind_step(kind: &dyn AnyData) -> String {
    kind.as_text().map_or_else(|| kind_label(kind), str::to_owned)
}

impl<K: Data> MockTree<K> {
    /// The instance at a path from the root, such as `Ship/Hull`. See [`MockTree::find_from`].
    pub fn find(&self, path: &str) -> Option<Instance> {
        self.find_from(self.root(), path)
    }

    /// The instance at a path from another. Each step is a child's name, or its kind if it has no
    /// name. `row[2]` is the third such child, and `row` the first. A step that holds `/` or `[`, or
    /// starts with a quote, is written as a Rust string literal, as [`MockTree::path`] writes it.
    pub fn find_from(&self, start: Instance, path: &str) -> Option<Instance> {
        self.follow(start, path).ok()
    }

    /// The path that [`MockTree::find`] takes to an instance. Costs the siblings along the way.
    pub fn path(&self, instance: Instance) -> String {
        let steps = std::iter::once(instance).chain(self.ancestors(instance)).filter(|&step| step != self.root());
        let mut segments: Vec<String> = steps
            .map(|step| {
                let label = self.label(step);
                let siblings = self.parent(step).into_iter().flat_map(|parent| self.children(parent));
                path_segment(
                    &label,
                    siblings
                        .take_while(|&sibling| sibling != step)
                        .filter(|&sibling| self.label(sibling) == label)
                        .count(),
                )
            })
            .collect();
        segments.reverse();
        segments.join("/")
    }

    /// An instance and its subtree, printed as the whole tree is.
    pub fn subtree_text(&self, top: Instance) -> String {
        self.abridged_text(top, usize::MAX)
    }

    /// As [`MockTree::subtree_text`], with at most this many children of each instance, and a count of the rest.
    pub fn abridged_text(&self, top: Instance, most_children: usize) -> String {
        self.lines(top, most_children).map(|line| line + "\n").collect()
    }

    /// The end of a path, or else the last instance on it that exists.
    pub(crate) fn follow(&self, start: Instance, path: &str) -> Result<Instance, Instance> {
        split_path(path).try_fold(start, |parent, (label, skipped)| {
            let is_meant = |&child: &Instance| {
                let own = self.label(child);
                if label.starts_with('"') { stable(&own) == label } else { own == label }
            };
            self.children(parent).filter(is_meant).nth(skipped).ok_or(parent)
        })
    }

    pub(crate) fn lines(&self, top: Instance, most_children: usize) -> impl Iterator<Item = String> {
        let heading = (top != self.root() && self.contains(top)).then(|| self.line(top));
        let margin = usize::from(heading.is_some());
        // The siblings yet to be printed at each depth.
        let mut open = vec![self.children(top).enumerate()];
        heading.into_iter().chain(std::iter::from_fn(move || {
            loop {
                let mut siblings = open.pop()?;
                let Some((position, child)) = siblings.next() else { continue };
                let indent = "  ".repeat(margin + open.len());
                if position == most_children {
                    return Some(format!("{indent}... and {} more", 1 + siblings.count()));
                }
                open.extend([siblings, self.children(child).enumerate()]);
                return Some(indent + &self.line(child));
            }
        }))
    }

    fn label(&self, instance: Instance) -> String {
        let name = self.name(instance).map(str::to_owned);
        name.or_else(|| self.kind(instance).map(|kind| kind_step(kind))).unwrap_or_default()
    }

    fn line(&self, instance: Instance) -> String {
        let object = &self.objects[instance.0];
        let kind = object.kind.as_ref().map(|kind| kind_label(kind));
        let name = self.name(instance);
        let properties = object
            .properties
            .iter()
            .filter(|entry| !(entry.is_name && entry.value.as_text() == name && name.is_some()));
        let mut properties: Vec<String> =
            properties.map(|entry| format!("{}={}", stable(&entry.key), self.value_text(&*entry.value))).collect();
        properties.sort_unstable();
        kind.into_iter().chain(name.map(|name| stable(&name))).chain(properties).collect::<Vec<_>>().join(" ")
    }

    fn value_text(&self, value: &dyn AnyData) -> String {
        let target = match (value.downcast::<NodeId>(), value.downcast::<Instance>()) {
            (Some(&node), _) => self.instance(node),
            (_, Some(&instance)) => Some(instance).filter(|&instance| self.contains(instance)),
            _ => return stable(value),
        };
        format!("<{}>", target.map_or_else(|| "destroyed".to_owned(), |target| self.path(target)))
    }
}

impl<K: Data> fmt::Display for MockTree<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines(self.root(), usize::MAX).try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl<K: Data> fmt::Debug for MockTree<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
