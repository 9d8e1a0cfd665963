mod bindings;
mod explain;
mod host;
mod mock;
mod remote;
mod rules;
mod testing;
mod view;
mod widgets;

type Outcome = Result<(), Box<dyn std::error::Error>>;
