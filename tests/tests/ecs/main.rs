//! The storage core: entities, components, queries, groups, readers, relations and commands.

mod commands;
mod entities;
mod fixtures;
mod groups;
mod growth;
mod marks;
mod model;
mod panics;
mod queries;
mod readers;
mod reentry;
mod registry;
mod relations;
mod soundness;
