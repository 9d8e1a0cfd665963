//! Sites that hold at most one instance.

use super::{Shape, ShapeRecipe, Shaping, Subject};
use crate::graph::{Dependencies, Input, dependencies_of};
use crate::tree::{InstanceId, Tree};

/// Mounts its plan while the input is there and passes the test.
pub(crate) fn branch<K, I: Input>(test: impl Fn(I::Value<'_>) -> bool + 'static) -> ShapeRecipe<K> {
    ShapeRecipe::stateless(dependencies_of::<I>(), move |owner, shaping| {
        let is_wanted = shaping.read::<I, _>(owner, |input, _| test(input)).unwrap_or(false);
        if let (Some(branch), false) = (mount_if(is_wanted, owner, shaping), is_wanted) {
            shaping.tree.unmount(branch);
        }
    })
}

/// Mounts its plan when the test first passes, and from then on pauses it while that fails.
pub(crate) fn kept_branch<K, I: Input>(test: impl Fn(I::Value<'_>) -> bool + 'static) -> ShapeRecipe<K> {
    ShapeRecipe::stateless(dependencies_of::<I>(), move |owner, shaping| {
        let is_wanted = shaping.read::<I, _>(owner, |input, _| test(input)).unwrap_or(false);
        if let Some(branch) = mount_if(is_wanted, owner, shaping) {
            shaping.tree.set_kept(branch, !is_wanted);
        }
    })
}

/// Returns the branch that there was before.
fn mount_if<K>(is_wanted: bool, owner: InstanceId, shaping: &mut Shaping<'_, K>) -> Option<InstanceId> {
    let (site, plan) = shaping.site(owner);
    let mounted = shaping.tree.first_member(site);
    if is_wanted && mounted.is_none() {
        let branch = shaping.mount(plan, site, shaping.tree[owner].entity)?;
        shaping.tree.link(branch, site, None);
    }
    mounted
}

/// Mounts its plan for as long as the owner lasts, in a container.
pub(crate) fn portal<K>() -> ShapeRecipe<K> {
    ShapeRecipe { dependencies: Dependencies::default(), build: Box::new(|| Box::new(Portal)) }
}

struct Portal;

impl<K> Shape<K> for Portal {
    fn update(&mut self, owner: InstanceId, shaping: &mut Shaping<'_, K>) {
        let (site, plan) = shaping.site(owner);
        if let (None, Subject::Site { group: Some(group), .. }) = (shaping.tree.first_member(site), shaping.subject)
            && let Some(portal) = shaping.mount(plan, site, shaping.tree[owner].entity)
        {
            shaping.tree.append_to_group(portal, group);
        }
    }

    /// The order of mounting is by entity id within one push.
    fn order(&self, tree: &Tree, owners: &mut [InstanceId]) {
        owners.sort_unstable_by_key(|&owner| (tree[owner].entity, owner.row));
    }
}
