use mirrorset_serve::Site;
use serde_json::json;

use crate::support::{Page, Program, applied, click, typed};

/// Shows that a page still works.
fn click_through(program: &mut Program, page: &mut Page) {
    let clicks = program.note().clicks + 1;
    page.send([applied(), click(program.row())]);
    program.run_until(|program| program.note().clicks == clicks);
    assert_eq!(page.patch(), clicks.to_string());
}

#[test]
fn forged_message_changes_nothing() {
    let mut program = Program::start(Site::new().message_limit(10_000));
    let (mut honest, mut forger) = (program.open(), program.open());
    let (before, row) = (program.note().clone(), program.row());
    let change = |node, watched| json!({ "kind": "changed", "node": node, "numbers": [watched], "texts": ["x"] });
    forger.send([
        applied(),
        click(0),
        click(99),
        click(u32::MAX),
        // This would bubble to the row.
        click(row + 1),
        json!({ "kind": "event", "node": row, "numbers": [1] }),
        change(row + 1, 0),
        typed(row + 1, "x"),
        change(row + 2, 1),
        json!({ "kind": "despawn", "node": row }),
    ]);
    forger.send_bytes(b"\xff garbage");
    assert_eq!(forger.farewell(), "Malformed: the message is not a list of reports");

    for (message, reason) in [
        (format!(r#"[{}, {{"kind": "event", "numbers": [1e300]}}]"#, click(row)), "out of range"),
        (format!(r#"[{}, {{"kind": "event", "bytes": 9}}]"#, click(row)), "stated length"),
        (format!("[{}]more", click(row)), "stated length"),
        (format!("[{}]", typed(row + 2, &"x".repeat(10_000))), "too long"),
    ] {
        let mut forger = program.open();
        forger.send([applied()]);
        forger.send_bytes(message.as_bytes());
        let farewell = forger.farewell();
        assert!(farewell.contains(reason), "{farewell}");
    }
    program.run_until(|program| program.server.views().len() == 1);
    assert_eq!(program.note(), &before);
    click_through(&mut program, &mut honest);
}

#[test]
fn page_that_sends_too_often_is_closed() {
    let mut program = Program::start(Site::new().rate_limit(5));
    let (mut calm, mut hasty) = (program.open(), program.open());
    // Twice the limit, since a second may end among them.
    (0..11).for_each(|_| hasty.send([]));
    assert_eq!(hasty.farewell(), "The page sent more than 5 messages in a second");
    click_through(&mut program, &mut calm);
}

#[test]
fn input_waits_for_the_program_only_up_to_a_limit() {
    let mut program = Program::start(Site::new().message_limit(1_000));
    let mut page = program.open();
    (0..100).for_each(|_| click_through(&mut program, &mut page));
    (0..6).for_each(|_| page.send([typed(program.row() + 2, &"x".repeat(900))]));
    assert_eq!(page.farewell(), "The page sent more than the program has had time to read");
}

#[test]
fn page_past_the_limit_is_told_so_until_another_leaves() {
    let mut program = Program::start(Site::new().page_limit(2));
    let (mut first, second) = (program.open(), program.open());
    assert_eq!(Page::connect(program.server.url()).farewell(), "The limit of 2 open pages is reached");
    click_through(&mut program, &mut first);
    drop(second);
    program.run_until(|program| program.server.views().len() == 1);
    let mut third = program.open();
    click_through(&mut program, &mut third);
}
