use mirrorset::frames::AddView;
use mirrorset::prelude::*;
use mirrorset::schedule::{
    During, EventReader, IntoSystem, ResourceMut, Schedule, ScheduleError, SendEvent, State, SystemError,
};

use crate::support::*;

const CLICK: Signal<()> = Signal::new("click");

struct Start;

fn menu(world: &mut World) -> View<MockHost> {
    let button = Template::new("start").on(CLICK, |cx, ()| cx.commands().send_event(Start));
    let mut view = View::new(world, MockHost::new());
    view.add(world, Rule::new::<With<During<&str>>>(button)).unwrap();
    view
}

#[test]
fn handlers_event_changes_the_state_and_the_tree_in_one_frame() {
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    let view = schedule.add_view("menu", menu(&mut world)).unwrap();
    let open = |commands: &mut Commands| _ = commands.spawn((During("menu"),));
    let start = |mut clicks: EventReader<Start>, mut mode: ResourceMut<State<&'static str>>| {
        clicks.read().for_each(|Start| mode.set("playing"));
    };
    schedule.add_state("menu").add(open.on_enter("menu")).unwrap().add(start).unwrap();
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(schedule.get(view).unwrap().tree().to_string(), "start\n");

    schedule.get_mut(view).unwrap().fire("start", CLICK, ());
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(schedule.get(view).unwrap().tree().to_string(), "");
}

#[test]
fn view_is_known_by_its_name_and_its_key_alone() {
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    let view = schedule.add_view("menu", menu(&mut world)).unwrap();
    let refusal = schedule.add_view("menu", menu(&mut world)).unwrap_err();
    assert_eq!(refusal, ScheduleError::DuplicateName("menu::pull".into()));
    assert!(schedule.order().unwrap().eq(["menu::pull", "menu::push"]));

    let mut other = Schedule::new();
    other.add_view("menu", menu(&mut world)).unwrap();
    assert!(other.get(view).is_none() && schedule.take(view).is_some());
    schedule.run(&mut world, FRAME).unwrap();
    let missing = schedule.failures().filter(|failure| matches!(failure.first, SystemError::MissingValue(_)));
    assert_eq!(missing.count(), 2);
}
