mod bindings;
mod host;
mod mock;
mod remote;
mod rules;
mod testing;

type Outcome = Result<(), Box<dyn std::error::Error>>;
