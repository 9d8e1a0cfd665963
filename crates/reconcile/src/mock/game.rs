//! A small game vocabulary in the manner of Roblox, with toy physics over a [`MockTree`].

use mirrorset_transform::Pose;
use mirrorset_transform::glam::Vec3;

use super::{Instance, MockTree};
use crate::host::{Event, Get, Host, Listen, NodeId, Property, Set};

/// How fast a [`Class::BodyPosition`] pulls its model, in units a second.
pub const FLYING_SPEED: f32 = 10.0;
/// How fast a model without one falls, in units a second.
pub const FALLING_SPEED: f32 = 20.0;
/// Parts touch when they are closer than this.
pub const TOUCH_DISTANCE: f32 = 2.0;
/// A model that sinks below this height is destroyed.
pub const KILL_HEIGHT: f32 = -50.0;

/// The kinds of a game's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Class {
    /// Holds other objects.
    Folder,
    /// A rigid assembly of parts, at a [`Pivot`].
    Model,
    /// Something solid. It is where its model is, and can be [`Touched`].
    Part,
    /// Pulls the model that it is in towards a [`Position`].
    BodyPosition,
    /// A flat mark on a screen, at a [`Position`].
    Frame,
}

crate::properties! {
    /// Where a model is. Physics changes it.
    pub struct Pivot: Pose;
    /// The goal of a [`Class::BodyPosition`], or the place of a [`Class::Frame`].
    pub struct Position: Vec3;
    /// On a model or any of its parts: physics leaves the model where it is.
    pub struct Anchored: bool;
}

/// An object's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name;

impl Property for Name {
    type Value = String;

    fn is_name(&self) -> bool {
        true
    }
}

/// A part has begun to touch a part of another model. The payload is that part, if a view made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touched;

impl Event for Touched {
    type Payload = Option<NodeId>;
}

/// Any host with this vocabulary, so that one template serves the mock and a real host.
pub trait GameHost:
    Host<Kind = Class> + Set<Name> + Get<Pivot> + Set<Position> + Set<Anchored> + Listen<Touched>
{
}

impl<H: Host<Kind = Class> + Set<Name> + Get<Pivot> + Set<Position> + Set<Anchored> + Listen<Touched>> GameHost for H {}

/// Toy physics: models fly straight to their goals or fall, parts touch, and what sinks too low is
/// destroyed. It tests every pair of parts, so it suits examples and tests only.
#[derive(Debug, Default)]
pub struct Physics {
    touching: Vec<(Instance, Instance)>,
}

impl Physics {
    /// Physics in which nothing touches yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Advances every model in the tree that has a [`Pivot`], and [ends the frame](MockTree::end_frame).
    pub fn step(&mut self, tree: &mut MockTree<Class>, seconds: f32) {
        tree.end_frame();
        for model in of_class(tree, tree.root(), Class::Model).collect::<Vec<_>>() {
            advance(tree, model, seconds);
        }
        let touching = touching_parts(tree);
        for &(part, other) in touching.iter().filter(|pair| !self.touching.contains(pair)) {
            tree.fire(part, Touched, tree.node(other));
        }
        self.touching = touching;
    }
}

fn of_class(tree: &MockTree<Class>, top: Instance, class: Class) -> impl Iterator<Item = Instance> {
    tree.descendants(top).filter(move |&instance| tree.kind(instance) == Some(&class))
}

fn advance(tree: &mut MockTree<Class>, model: Instance, seconds: f32) {
    let mut assembly = std::iter::once(model).chain(of_class(tree, model, Class::Part));
    let anchored = assembly.any(|instance| tree.get(instance, Anchored) == Some(&true));
    drop(assembly);
    let Some(&pose) = tree.get(model, Pivot).filter(|_| !anchored) else { return };
    let translation = match of_class(tree, model, Class::BodyPosition).find_map(|mover| tree.get(mover, Position)) {
        Some(&goal) => pose.translation.move_towards(goal, FLYING_SPEED * seconds),
        None => pose.translation - Vec3::Y * FALLING_SPEED * seconds,
    };
    if translation.y < KILL_HEIGHT {
        tree.destroy(model);
    } else if translation != pose.translation {
        tree.set(model, Pivot, Pose { translation, ..pose }).expect("it had a pivot just now");
    }
}

/// Every ordered pair of parts of different models that touch.
fn touching_parts(tree: &MockTree<Class>) -> Vec<(Instance, Instance)> {
    let located =
        |part| tree.ancestors(part).find_map(|model| Some((part, model, tree.get(model, Pivot)?.translation)));
    let parts: Vec<_> = of_class(tree, tree.root(), Class::Part).filter_map(located).collect();
    let pairs = parts.iter().flat_map(|a| parts.iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| a.1 != b.1 && a.2.distance(b.2) < TOUCH_DISTANCE).map(|(a, b)| (a.0, b.0)).collect()
}
