//! Runs the workloads that the command line names.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::{env, fs};

use mirrorset_bench::harness::{Workload, heap};
use mirrorset_bench::{chart, report, workloads};

const USAGE: &str = "\
Usage: mirrorset-bench [OPTIONS] [WORKLOAD...]

Runs the named workloads, or all of them. A name that ends in `*` is a prefix.

  --json          print a line of JSON for each measurement, not a table
  --chart FILE    also draw the results as an SVG
  --only NAME     run one contender alone, for a profiler
  --rounds N      run N rounds of each workload
  --list          list the workloads
";

#[derive(Default)]
struct Options {
    json: bool,
    list: bool,
    help: bool,
    chart: Option<String>,
    only: Option<String>,
    rounds: Option<usize>,
    patterns: Vec<String>,
}

fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Options, String> {
    let mut options = Options::default();
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
        match argument.as_str() {
            "--json" => options.json = true,
            "--list" => options.list = true,
            "--help" | "-h" => options.help = true,
            "--chart" => options.chart = Some(value()?),
            "--only" => options.only = Some(value()?),
            "--rounds" => {
                let rounds = value()?.parse().ok().filter(|&rounds| rounds > 0);
                options.rounds = Some(rounds.ok_or("--rounds needs a whole number above zero")?);
            }
            _ if argument.starts_with('-') => return Err(format!("there is no option {argument}; see --help")),
            _ => options.patterns.push(argument),
        }
    }
    Ok(options)
}

fn select(mut all: Vec<Workload>, patterns: &[String]) -> Result<Vec<Workload>, String> {
    let matches = |pattern: &str, workload: &Workload| match pattern.strip_suffix('*') {
        Some(prefix) => workload.name().starts_with(prefix),
        None => workload.name() == pattern,
    };
    if let Some(unknown) = patterns.iter().find(|pattern| !all.iter().any(|workload| matches(pattern, workload))) {
        return Err(format!("there is no workload {unknown}; see --list"));
    }
    all.retain(|workload| patterns.is_empty() || patterns.iter().any(|pattern| matches(pattern, workload)));
    Ok(all)
}

fn run() -> Result<(), Box<dyn Error>> {
    let options = parse(env::args().skip(1))?;
    let mut out = io::stdout();
    if options.help {
        return Ok(out.write_all(USAGE.as_bytes())?);
    }
    let selected = select(workloads::all(), &options.patterns)?;
    if options.list {
        return Ok(selected.iter().try_for_each(|each| writeln!(out, "{:18}{}", each.name(), each.about()))?);
    }

    heap::pin_thresholds();
    if !options.json {
        out.write_all(report::TABLE_HEADER.as_bytes())?;
    }
    let mut outcomes = Vec::new();
    for workload in selected {
        let outcome = workload.run(options.rounds, options.only.as_deref())?;
        let text = if options.json { report::json_lines(&outcome) } else { report::table_row(&outcome) };
        out.write_all(text.as_bytes())?;
        outcomes.push(outcome);
    }
    if let Some(path) = options.chart {
        fs::write(&path, chart::draw(&outcomes)).map_err(|error| format!("cannot write {path}: {error}"))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
