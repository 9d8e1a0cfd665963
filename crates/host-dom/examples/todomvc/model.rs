//! The state, which knows nothing of any view.

use mirrorset::prelude::*;

#[derive(Debug)]
pub struct Todo {
    pub title: String,
    /// Todos are listed in the order in which they were added.
    pub serial: u64,
}

/// On a todo whose title is being edited: the text so far.
#[derive(Debug)]
pub struct Editing(pub String);

/// The resource for the next todo: the text so far, and its place in the list.
#[derive(Debug, Default)]
pub struct NewTodo {
    pub title: String,
    serial: u64,
}

/// The resource that says which todos are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Route {
    #[default]
    All,
    Active,
    Completed,
}

impl Route {
    pub const EVERY: [Self; 3] = [Self::All, Self::Active, Self::Completed];

    pub fn hash(self) -> &'static str {
        match self {
            Self::All => "#/",
            Self::Active => "#/active",
            Self::Completed => "#/completed",
        }
    }

    pub fn shows(self, done: bool) -> bool {
        self == Self::All || done == (self == Self::Completed)
    }
}

/// Marks a todo that is done.
#[derive(Debug)]
pub struct Done;

pub fn new_world() -> World {
    let mut world = World::new();
    world.insert_resource(NewTodo::default());
    world.insert_resource(Route::All);
    world
}

pub fn add(world: &mut World, title: &str, done: bool) -> Result<(), WorldError> {
    let Some(mut next) = world.resource_mut::<NewTodo>().filter(|_| !title.trim().is_empty()) else { return Ok(()) };
    next.serial += 1;
    let serial = next.serial;
    let todo = world.spawn((Todo { title: title.trim().to_owned(), serial },));
    set_done(world, todo, done)
}

pub fn submit(world: &mut World) -> Result<(), WorldError> {
    let title = world.resource_mut::<NewTodo>().map(|mut next| std::mem::take(&mut next.title));
    add(world, &title.unwrap_or_default(), false)
}

pub fn set_done(world: &mut World, todo: Entity, done: bool) -> Result<(), WorldError> {
    if done {
        return world.insert(todo, (Done,));
    }
    world.remove::<Done>(todo);
    Ok(())
}

pub fn toggle_all(world: &mut World) -> Result<(), WorldError> {
    let done = !matching::<(With<Todo>, Without<Done>)>(world).is_empty();
    matching::<With<Todo>>(world).into_iter().try_for_each(|todo| set_done(world, todo, done))
}

pub fn clear_completed(world: &mut World) -> Result<(), WorldError> {
    matching::<With<Done>>(world).into_iter().try_for_each(|todo| world.despawn(todo))
}

/// Keeps the edited title. An empty one deletes the todo.
pub fn finish_editing(world: &mut World, todo: Entity) -> Result<(), WorldError> {
    match world.remove::<Editing>(todo).as_ref().map(|editing| editing.0.trim()) {
        Some("") => world.despawn(todo)?,
        Some(title) => world.get_mut::<Todo>(todo).into_iter().for_each(|mut todo| todo.title = title.to_owned()),
        None => {}
    }
    Ok(())
}

/// A line for each todo: `x` or `-`, then its title.
pub fn save(world: &World) -> String {
    let mut todos: Vec<_> = world.query::<(&Todo, Has<Done>)>().into_iter().collect();
    todos.sort_by_key(|(todo, _)| todo.serial);
    todos.iter().map(|&(todo, done)| format!("{}{}\n", if done { 'x' } else { '-' }, todo.title)).collect()
}

pub fn load(world: &mut World, saved: &str) -> Result<(), WorldError> {
    let mut lines = saved.lines().filter_map(|line| line.split_at_checked(1));
    lines.try_for_each(|(mark, title)| add(world, title, mark == "x"))
}

fn matching<F: mirrorset::ecs::ReadOnlyTerm>(world: &World) -> Vec<Entity> {
    world.query::<(Entity, F)>().into_iter().map(|(entity, _)| entity).collect()
}
