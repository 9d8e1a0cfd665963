//! The mock game's toy physics as ordinary bevy systems. They move and despawn entities that a view has made.

use bevy::prelude::*;
use mirrorset::reconcile::NodeId;
use mirrorset::reconcile::mock::game::{FLYING_SPEED, KILL_HEIGHT, TOUCH_DISTANCE};
use mirrorset_host_bevy::ViewNode;

/// Pulls its topmost ancestor below a view's root towards a point.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Goal(pub Vec3);

/// Keeps a model where it is.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Moored(pub bool);

/// Touches others of its kind.
#[derive(Component, Clone)]
pub struct Solid;

#[derive(EntityEvent)]
pub struct Collided {
    entity: Entity,
    pub other: Option<NodeId>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (fly, collide).chain());
}

fn fly(
    goals: Query<(Entity, &Goal)>,
    parents: Query<&ChildOf>,
    mut models: Query<(&mut Transform, Option<&Moored>), With<ViewNode>>,
    time: Res<Time>,
    mut commands: Commands,
) -> Result {
    for (mover, &Goal(goal)) in &goals {
        let model = parents.iter_ancestors(mover).take_while(|&it| models.contains(it)).last().unwrap_or(mover);
        let (mut transform, moored) = models.get_mut(model)?;
        if transform.translation.z < KILL_HEIGHT {
            commands.entity(model).despawn();
        } else if transform.translation != goal && moored != Some(&Moored(true)) {
            transform.rotation = Quat::from_rotation_z((goal - transform.translation).xy().to_angle());
            transform.translation = transform.translation.move_towards(goal, FLYING_SPEED * time.delta_secs());
        }
    }
    Ok(())
}

/// A part is where its model is. Scenery has no model.
fn collide(
    solids: Query<(Entity, &ChildOf, Option<&ViewNode>), With<Solid>>,
    transforms: Query<&Transform>,
    mut commands: Commands,
) -> Result {
    let place = |(entity, parent, node): (Entity, &ChildOf, Option<&ViewNode>)| {
        transforms.get(node.map_or(entity, |_| parent.parent())).map(|transform| transform.translation)
    };
    for [a, b] in solids.iter_combinations() {
        if place(a)?.distance(place(b)?) < TOUCH_DISTANCE {
            commands.trigger(Collided { entity: a.0, other: b.2.map(ViewNode::id) });
            commands.trigger(Collided { entity: b.0, other: a.2.map(ViewNode::id) });
        }
    }
    Ok(())
}
