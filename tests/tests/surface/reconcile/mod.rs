mod bindings;
mod host;
mod mock;
mod remote;
mod rules;
mod testing;
mod view;

type Outcome = Result<(), Box<dyn std::error::Error>>;
