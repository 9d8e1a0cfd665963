use std::cell::RefCell;
use std::rc::Rc;

use mirrorset::prelude::*;
use mirrorset::reconcile::LocalState;
use mirrorset_host_dom::{FullDom, On, Text, html};
use mirrorset_serve::{ServedDom, Site};

use crate::support::{Note, Page, Program, applied, click, notes, typed};

const _: fn(ServedDom) = {
    fn has_every_key(_: impl FullDom) {}
    has_every_key
};

#[test]
fn what_one_page_does_reaches_the_others() {
    let mut program = Program::start(Site::new());
    let (mut first, mut second) = (program.open(), program.open());
    second.send([applied()]);
    program.run_until(|program| program.server.views()[1].host().is_caught_up());
    first.send([applied(), typed(program.row() + 2, "héllo")]);
    program.run_until(|program| program.note().draft == "héllo");
    assert_eq!(second.patch(), "héllo");
}

#[test]
fn each_page_has_its_own_local_state() {
    let server = Site::new().listen(|world, host| {
        let counter = html("p")
            .local(0_u32)
            .bind_query::<LocalState<u32>, _>(Text, |clicks| clicks.to_string())
            .on(On::CLICK, |cx, _| cx.update_local(|clicks: &mut u32| *clicks += 1));
        let mut view = View::new(world, host);
        view.add(world, Rule::new::<With<Note>>(counter))?;
        Ok(view)
    });
    let mut program = Program::with(server.unwrap());
    let (mut pages, row) = ([program.open(), program.open()], program.row());
    for (index, clicks) in [(0, 2), (1, 1)] {
        pages[index].send([applied()].into_iter().chain(vec![click(row); clicks]));
        program.run_until(|program| {
            let view = &program.server.views()[index];
            view.local::<u32>(view.node_of(program.note).unwrap()) != Some(&0)
        });
        assert_eq!(pages[index].patch(), clicks.to_string());
    }
}

#[test]
fn click_on_a_row_that_has_gone_is_dropped() {
    let mut program = Program::start(Site::new());
    let (mut page, row) = (program.open(), program.row());
    let witness = program.world.spawn((Note::default(),));
    let gone = program.note;
    program.world.despawn(gone).unwrap();
    page.send([applied()]);
    program.run_until(|program| program.server.views()[0].node_of(witness).is_some());
    let witness_row = program.server.views()[0].node_of(witness).unwrap().index();

    program.note = program.world.spawn((Note::default(),));
    page.send([applied()]);
    program.run_until(|program| program.server.views()[0].node_of(program.note).is_some());
    assert_eq!(program.row(), row, "the newcomer has the number of the row that has gone");
    page.send([click(row), click(witness_row)]);
    program.run_until(|program| program.world.get::<Note>(witness).unwrap().clicks == 1);
    assert_eq!(program.note().clicks, 0);

    page.send([applied(), click(row)]);
    program.run_until(|program| program.note().clicks == 1);
}

#[test]
fn pages_are_told_apart_and_their_closing_is_heard() {
    let site = Site::new().listen(|world, host| {
        let greeting = html("p").set(Text, format!("{} {}", host.query(), host.fragment()));
        let mut view = View::new(world, host);
        view.add(world, Rule::once(greeting))?;
        Ok(view)
    });
    let closed = Rc::new(RefCell::new(Vec::new()));
    let heard = closed.clone();
    let mut program = Program::with(site.unwrap().on_close(move |_, page| heard.borrow_mut().push(page)));
    let _first = program.open();
    let mut second = Page::connect_with(program.server.url(), "?query=%3Fas%3Dred&fragment=%23top");
    program.run_until(|program| program.server.views().len() == 2);
    assert!(second.patch().ends_with("?as=red #top"));

    let ids = [0, 1].map(|at| program.server.views()[at].host().page());
    drop(second);
    program.run_until(|program| program.server.views().len() == 1);
    assert!(ids[0] != ids[1] && *closed.borrow() == [ids[1]]);
}

#[test]
fn last_words_of_a_page_are_heard() {
    let mut program = Program::start(Site::new());
    let (mut page, field) = (program.open(), program.row() + 2);
    page.send([applied(), typed(field, "a"), typed(field, "ab"), click(program.row())]);
    page.0.close(None).unwrap();
    program.run_until(|program| program.server.views().is_empty());
    assert_eq!((program.note().draft.as_str(), program.note().clicks), ("ab", 1));
}

#[test]
fn page_whose_view_cannot_be_made_is_closed() {
    let server = Site::new().listen(|world, host| {
        let mut view = notes(world, host)?;
        view.add(&mut World::new(), Rule::once(html("p")))?;
        Ok(view)
    });
    let errors = Rc::new(RefCell::new(Vec::new()));
    let heard = errors.clone();
    let mut program = Program::with(server.unwrap().on_error(move |_, error| heard.borrow_mut().push(error)));
    let mut page = Page::connect(program.server.url());
    program.run_until(|_| errors.borrow().len() == 1);
    assert_eq!(page.farewell(), "The program has no view for this page");
}

#[test]
fn another_thread_can_end_a_wait() {
    let server = Site::new().listen(notes).unwrap();
    let waker = server.waker();
    let thread = std::thread::spawn(move || waker.wake());
    server.wait(None);
    thread.join().unwrap();
}
