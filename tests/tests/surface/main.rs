//! Every public item, used as a user would, so that a break in the API fails to compile.

mod adoption;
mod ecs;
mod frames;
mod history;
mod live;
mod objects;
mod reconcile;
mod scene;
mod schedule;
mod tools;
mod transform;
