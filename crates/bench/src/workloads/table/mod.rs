//! The table of js-framework-benchmark, rendered into a host that only counts.

mod dioxus;
mod library;
mod ours;

use self::dioxus::{ComponentPerRow, OneComponent};
use crate::harness::{Contender, OURS, Unit, Workload, digest, seeded, time};
use library::{Library, Row};
use ours::Mirrorset;

const ROWS: usize = 10_000;

#[derive(Clone, Copy)]
enum Operation {
    Create,
    Update,
    Select,
    Swap,
    Remove,
    Clear,
}

pub fn workloads() -> Vec<Workload> {
    let workload = |name, about, operation| {
        let contenders = move || {
            let mut all = vec![enter::<Mirrorset>(OURS, operation), enter::<ComponentPerRow>("dioxus", operation)];
            // One component renders every row to select one, which is never the better style, and takes minutes.
            if !matches!(operation, Operation::Select) {
                all.push(enter::<OneComponent>("dioxus", operation));
            }
            all
        };
        // Each round of these has dioxus render the whole table many times.
        let is_slow = matches!(operation, Operation::Update | Operation::Swap | Operation::Remove);
        Workload::new(name, about, contenders).rounds(if is_slow { 5 } else { 10 })
    };
    vec![
        workload("table_create", "create 10,000 rows", Operation::Create),
        workload("table_update", "change the label of every tenth row", Operation::Update),
        workload("table_select", "highlight another row", Operation::Select),
        workload("table_swap", "swap the second row and the second last", Operation::Swap),
        workload("table_remove", "remove one row", Operation::Remove),
        workload("table_clear", "remove every row", Operation::Clear),
        Workload::new("bytes_row", "the view's heap for a table row", || vec![bytes()]).unit(Unit::Bytes).rounds(1),
    ]
}

fn bytes() -> Contender {
    let round = |text_bytes: &mut u64| {
        let mut table = Mirrorset::new();
        table.append(rows());
        *text_bytes = table.tally().text_bytes;
        table.view_bytes() as f64 / ROWS as f64
    };
    Contender::new(OURS, 0, round, |text_bytes| *text_bytes)
}

fn rows() -> Vec<Row> {
    const WORDS: [[&str; 4]; 3] = [
        ["quiet", "enormous", "old", "spare"],
        ["red", "teal", "crimson", "grey"],
        ["ship", "station", "probe", "buoy"],
    ];
    let mut rng = seeded();
    (1..=ROWS as u32).map(|id| Row { id, label: WORDS.map(|words| words[rng.usize(..4)]).join(" ") }).collect()
}

/// Each round starts from a new table. The small operations are repeated on it.
fn enter<L: Library>(name: &'static str, operation: Operation) -> Contender {
    // A selection is too brief for a few to be timed well.
    let repeats = if matches!(operation, Operation::Select) { 200 } else { 20 };
    let mut rng = seeded();
    let round = move |table: &mut L| {
        *table = L::new();
        let rows = rows();
        if matches!(operation, Operation::Create) {
            return time(1, || table.append(rows));
        }
        table.append(rows);
        let calls = table.tally().calls;
        let mut repeat = |step: &mut dyn FnMut(&mut L)| time(repeats, || (0..repeats).for_each(|_| step(table)));
        let elapsed = match operation {
            Operation::Create => unreachable!("it was timed above"),
            Operation::Update => repeat(&mut L::update),
            Operation::Select => repeat(&mut |table| table.select(rng.usize(..ROWS))),
            Operation::Swap => repeat(&mut |table| table.swap(1, ROWS - 2)),
            Operation::Remove => repeat(&mut |table| table.remove(rng.usize(..ROWS - repeats))),
            Operation::Clear => time(1, || table.clear()),
        };
        assert!(table.tally().calls > calls, "{name} told its host nothing");
        elapsed
    };
    let state = |table: &mut L| digest([(table.rows(), table.tally().text_bytes, table.tally().listeners)]);
    Contender::new(name, L::new(), round, state)
}
