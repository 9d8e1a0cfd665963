mod lists;
mod values;

type Outcome = Result<(), Box<dyn std::error::Error>>;
