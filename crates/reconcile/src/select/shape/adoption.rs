//! A root that is one of the host's own objects: which one comes from data.

use std::any::Any;
use std::marker::PhantomData;
use std::rc::Rc;

use super::{Shape, ShapeRecipe, Shaping};
use crate::collections::{PerRow, Row, RowSet};
use crate::graph::{Input, dependencies_of};
use crate::host::{Adopt, Data, HostResult, NodeId};
use crate::tree::InstanceId;

struct Adoption<H, I, N, F> {
    object_of: Rc<F>,
    objects: PerRow<Option<N>>,
    types: PhantomData<fn(H, I)>,
}

impl<H: Adopt<N>, I: Input, N: Data, F: Fn(I::Value<'_>) -> N> Shape<H::Kind> for Adoption<H, I, N, F> {
    fn update(&mut self, instance: InstanceId, shaping: &mut Shaping<'_, H::Kind>) {
        let object = shaping.read::<I, _>(instance, |input, _| (self.object_of)(input));
        let held = self.objects.at(instance.row);
        if *held != object {
            // The nodes below are made anew, since a host may have found them inside the old object.
            if held.is_some() && object.is_some() {
                shaping.tree.replace_owned_nodes(instance);
            }
            shaping.tree.note_kind(instance.root(), object.is_some());
            *held = object;
        }
    }

    fn forget(&mut self, rows: &RowSet) {
        self.objects.reset_each(rows);
    }

    fn trim(&mut self, rows: usize) {
        self.objects.trim(rows);
    }

    fn adopt(&self, row: Row, host: &mut dyn Any, node: NodeId) -> Option<HostResult> {
        Some(host.downcast_mut::<H>()?.adopt(node, self.objects.get(row)?.as_ref()?))
    }
}

pub(crate) fn adoption<H: Adopt<N>, I: Input, N: Data>(
    object_of: impl Fn(I::Value<'_>) -> N + 'static,
) -> ShapeRecipe<H::Kind> {
    let object_of = Rc::new(object_of);
    let build = move || -> Box<dyn Shape<H::Kind>> {
        Box::new(Adoption::<H, I, N, _> {
            object_of: object_of.clone(),
            objects: PerRow::default(),
            types: PhantomData,
        })
    };
    ShapeRecipe { dependencies: dependencies_of::<I>(), build: Box::new(build) }
}
