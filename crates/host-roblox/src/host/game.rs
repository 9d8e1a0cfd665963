//! The game vocabulary's keys, as Roblox's properties.

use mirrorset_reconcile::mock::game::{Anchored, Name, Pivot, Position};
use mirrorset_reconcile::{Get, HostResult, NodeId, Set};
use mirrorset_transform::Pose;
use mirrorset_transform::glam::Vec3;
use rbx_dom_weak::types::{UDim, UDim2};

use super::{RobloxHost, Role};
use crate::class::Kind;
use crate::reflection::is_a;
use crate::value::Value;

macro_rules! fields {
    ($($Key:ident: $Value:ty,)+) => {$(
        impl<K: Kind> Set<$Key> for RobloxHost<K> {
            fn set(&mut self, node: NodeId, _: &$Key, value: &$Value) -> HostResult {
                Ok(self.set_field(node, stringify!($Key), value.to_variant())?)
            }

            fn clear(&mut self, node: NodeId, _: &$Key) -> HostResult {
                Ok(self.clear_field(node, stringify!($Key))?)
            }
        }
    )+};
}

fields! {
    Name: String,
    Anchored: bool,
}

/// On a `GuiObject`, `x` and `y` are an offset in whole pixels.
impl<K: Kind> Set<Position> for RobloxHost<K> {
    fn set(&mut self, node: NodeId, _: &Position, position: &Vec3) -> HostResult {
        let pixels = |offset: f32| UDim::new(0.0, offset.round() as i32);
        let value = if self.instance(node).is_some_and(|instance| is_a(&instance.class, "GuiObject")) {
            UDim2::new(pixels(position.x), pixels(position.y)).into()
        } else {
            position.to_variant()
        };
        Ok(self.set_field(node, "Position", value)?)
    }

    fn clear(&mut self, node: NodeId, _: &Position) -> HostResult {
        Ok(self.clear_field(node, "Position")?)
    }
}

/// Moves a model or a part with all that is in it, as `PivotTo` does. Costs the size of its subtree.
impl<K: Kind> Set<Pivot> for RobloxHost<K> {
    fn set(&mut self, node: NodeId, _: &Pivot, &pose: &Pose) -> HostResult {
        let state = self.state(node)?;
        let (instance, is_loaded) = (state.instance, state.role != Role::New);
        Ok(self.pivots.set(&mut self.tree, instance, pose, is_loaded)?)
    }

    fn clear(&mut self, node: NodeId, _: &Pivot) -> HostResult {
        let instance = self.referent(node)?;
        self.pivots.clear(&mut self.tree, instance);
        Ok(())
    }
}

impl<K: Kind> Get<Pivot> for RobloxHost<K> {
    fn watch(&mut self, node: NodeId, key: &Pivot) -> HostResult {
        self.watch_key(node, key)
    }

    fn get(&self, node: NodeId, _: &Pivot) -> Option<Pose> {
        let state = self.state(node).ok()?;
        self.pivots.get(&self.tree, state.instance, state.role != Role::New)
    }
}
