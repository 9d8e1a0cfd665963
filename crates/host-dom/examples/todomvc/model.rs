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

    /// The route of an address's fragment.
    pub fn of(hash: &str) -> Self {
        Self::EVERY.into_iter().find(|route| route.hash() == hash).unwrap_or_default()
    }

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

/// The resource that says where the keyboard's focus is, or is to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    NewTodo,
    Todo(Entity),
    Elsewhere,
}

/// The resource that says whether the list has changes that could not be saved.
#[derive(Debug)]
pub struct Unsaved(pub bool);

pub fn new_world() -> World {
    let mut world = World::new();
    world.insert_resource(NewTodo::default());
    world.insert_resource(Route::All);
    world.insert_resource(Focus::NewTodo);
    world
}

fn add(world: &mut World, title: &str, done: bool) -> Result<(), WorldError> {
    if title.trim().is_empty() {
        return Ok(());
    }
    let serial = next_serial(world);
    let todo = world.spawn((Todo { title: title.trim().to_owned(), serial },));
    set_done(world, todo, done)
}

pub fn submit(world: &mut World) -> Result<(), WorldError> {
    let title = world.resource_mut::<NewTodo>().map(|mut next| std::mem::take(&mut next.title));
    add(world, &title.unwrap_or_default(), false)
}

fn set_done(world: &mut World, todo: Entity, done: bool) -> Result<(), WorldError> {
    if done {
        return world.insert(todo, (Done,));
    }
    world.remove::<Done>(todo);
    Ok(())
}

pub fn toggle(world: &mut World, todo: Entity) -> Result<(), WorldError> {
    if world.resource::<Route>() != Some(&Route::All) {
        focus_neighbour(world, todo);
    }
    set_done(world, todo, world.get::<Done>(todo).is_none())
}

pub fn delete(world: &mut World, todo: Entity) -> Result<(), WorldError> {
    focus_neighbour(world, todo);
    world.despawn(todo)
}

/// For a todo that is about to leave the list: the next one takes the focus, or else the one before.
fn focus_neighbour(world: &mut World, todo: Entity) {
    let route = world.resource::<Route>().copied().unwrap_or_default();
    let listed: Vec<_> = in_order(world).into_iter().filter(|&(_, _, done)| route.shows(done)).map(|it| it.0).collect();
    let at = listed.iter().position(|&other| other == todo);
    let neighbour = at.and_then(|at| listed.get(at + 1).or(listed[..at].last()));
    world.insert_resource(neighbour.map_or(Focus::NewTodo, |&neighbour| Focus::Todo(neighbour)));
}

pub fn toggle_all(world: &mut World) -> Result<(), WorldError> {
    let done = !matching::<(With<Todo>, Without<Done>)>(world).is_empty();
    matching::<With<Todo>>(world).into_iter().try_for_each(|todo| set_done(world, todo, done))
}

pub fn clear_completed(world: &mut World) -> Result<(), WorldError> {
    world.insert_resource(Focus::NewTodo);
    matching::<With<Done>>(world).into_iter().try_for_each(|todo| world.despawn(todo))
}

/// Keeps the edited title. An empty one deletes the todo.
pub fn finish_editing(world: &mut World, todo: Entity) -> Result<(), WorldError> {
    match world.remove::<Editing>(todo).as_ref().map(|editing| editing.0.trim()) {
        Some("") => delete(world, todo)?,
        Some(title) => world.get_mut::<Todo>(todo).into_iter().for_each(|mut todo| todo.title = title.to_owned()),
        None => {}
    }
    Ok(())
}

/// A line for each todo: `x` or `-`, then its title.
pub fn save(world: &World) -> String {
    in_order(world).iter().map(|&(_, todo, done)| format!("{}{}\n", if done { 'x' } else { '-' }, todo.title)).collect()
}

/// Makes the list as saved. A todo whose title is still there keeps its entity, and so its focus and any edit.
pub fn load(world: &mut World, saved: &str) -> Result<(), WorldError> {
    let mut old: Vec<_> = in_order(world).into_iter().map(|(entity, todo, _)| (entity, todo.title.clone())).collect();
    for (mark, title) in saved.lines().filter_map(|line| line.split_at_checked(1)) {
        match old.iter().position(|(_, old)| old == title).map(|at| old.remove(at)) {
            Some((todo, title)) => {
                let serial = next_serial(world);
                world.insert(todo, (Todo { title, serial },))?;
                set_done(world, todo, mark == "x")?;
            }
            None => add(world, title, mark == "x")?,
        }
    }
    old.into_iter().try_for_each(|(todo, _)| world.despawn(todo))
}

fn next_serial(world: &mut World) -> u64 {
    let mut next = world.resource_mut::<NewTodo>().expect("every world has it");
    next.serial += 1;
    next.serial
}

fn in_order(world: &World) -> Vec<(Entity, &Todo, bool)> {
    let mut todos: Vec<_> = world.query::<(Entity, &Todo, Has<Done>)>().into_iter().collect();
    todos.sort_by_key(|(_, todo, _)| todo.serial);
    todos
}

fn matching<F: mirrorset::ecs::ReadOnlyTerm>(world: &World) -> Vec<Entity> {
    world.query::<(Entity, F)>().into_iter().map(|(entity, _)| entity).collect()
}
