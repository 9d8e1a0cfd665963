use mirrorset::prelude::*;
use mirrorset::schedule::{
    During, FixedStep, IntoSystem, Resource, ResourceMut, Schedule, ScheduleError, Stage, State, System, SystemError,
    Time, in_state,
};

use crate::support::*;
use Mode::{Menu, Playing};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Menu,
    Playing,
}

fn go_to(next: Mode) -> impl FnMut(ResourceMut<State<Mode>>) {
    move |mut state| state.set(next)
}

fn mode(world: &World) -> Mode {
    *world.resource::<State<Mode>>().unwrap().get()
}

#[test]
fn leaving_a_state_cleans_up_before_the_next_begins() {
    for executor in executors() {
        let log = Log::new().0;
        let note = |what: &'static str| {
            let log = log.clone();
            move |state: Resource<State<Mode>>, members: Query<&During<Mode>>| {
                let members: Vec<_> = members.iter().map(|during| during.0).collect();
                log.push(format!("{what} {:?}, next {:?}, with {members:?}", state.get(), state.next()));
            }
        };
        let (mut schedule, mut world) = (Schedule::new(), World::new());
        schedule.set_executor(executor).add_state(Playing);
        for mode in [Menu, Playing] {
            let populate = move |commands: &mut Commands| {
                let (member, part) = (commands.spawn((During(mode),)), commands.spawn(()));
                commands.set_parent::<ChildOf>(part, member);
            };
            schedule.add(note("enter").on_enter(mode)).unwrap().add(populate.on_enter(mode)).unwrap();
            schedule.add(note("exit").on_exit(mode)).unwrap();
        }
        let restart =
            |mut state: ResourceMut<State<Mode>>| [Menu, Menu, Playing].into_iter().for_each(|to| state.set(to));
        schedule.add(restart).unwrap().add(note("draw").in_stage(Stage::LAST)).unwrap();
        let bystander = world.spawn((During(7_u8),));

        run_clean(&mut schedule, &mut world, 1);
        let expected = [
            "enter Playing, next None, with []",
            "exit Playing, next Some(Menu), with [Playing]",
            "enter Menu, next Some(Playing), with []",
            "exit Menu, next Some(Playing), with [Menu]",
            "enter Playing, next None, with []",
            "draw Playing, next None, with [Playing]",
        ];
        assert_eq!(log.take(), expected);
        assert!(world.len() == 3 && world.contains(bystander));
    }
}

#[test]
fn state_changes_between_fixed_steps_however_they_fall_into_frames() {
    for frames in [1, 2, 6] {
        let (log, sink) = Log::new();
        let (mut schedule, mut world) = (Schedule::new(), World::new());
        schedule.add_state(Playing).set_fixed_step(PHYSICS, FixedStep::new(ms(10))).unwrap();
        let lose = go_to(Menu).run_if(|time: Time| time.elapsed() == ms(20));
        let play = (move |time: Time| sink.push(time.elapsed())).run_if(in_state(Playing));
        schedule.add(lose.in_stage(PHYSICS)).unwrap().add(play.in_stage(PHYSICS)).unwrap();
        (0..frames).for_each(|_| schedule.run(&mut world, ms(60) / frames).unwrap());
        assert_eq!(log.take(), [ms(10), ms(20)]);
    }
}

#[test]
fn entry_system_can_change_another_state_in_the_same_frame() {
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.add_state(Menu).add_state("loaded");
    schedule.add(System::set("start").on_enter("loaded")).unwrap().add(go_to(Playing).in_set("start")).unwrap();
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(mode(&world), Playing);

    world.resource_mut::<State<Mode>>().unwrap().set(Menu);
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(mode(&world), Menu);
}

#[test]
fn states_that_keep_entering_each_other_are_stopped_and_named() {
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.add_state(Menu).add(go_to(Playing).on_enter(Menu)).unwrap().add(go_to(Menu).on_enter(Playing)).unwrap();
    schedule.run(&mut world, FRAME).unwrap();
    let failure = schedule.take_failures().remove(0);
    assert!(failure.system.ends_with("::Mode"));
    assert_eq!(failure.first, SystemError::EndlessTransitions(64));
    run_clean(&mut schedule, &mut world, 1);
}

#[test]
fn panics_on_the_way_out_do_not_stop_the_change() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("drop");
        }
    }

    let (mut schedule, mut world) = (Schedule::new(), World::new());
    world.spawn_batch([(Bomb, During(Menu)), (Bomb, During(Menu))]);
    schedule.add_state(Menu).add(go_to(Playing)).unwrap().add((|| -> () { panic!("exit") }).on_exit(Menu)).unwrap();
    schedule.run(&mut world, FRAME).unwrap();
    let causes: Vec<_> = schedule.failures().map(|failure| failure.first.clone()).collect();
    assert_eq!(causes, ["exit", "drop"].map(|message| SystemError::Panicked(message.into())));
    assert_eq!((mode(&world), world.len()), (Playing, 0));
}

#[test]
fn state_that_was_never_added_is_reported() {
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.add((|| {}).run_if(in_state(Menu))).unwrap().run(&mut world, FRAME).unwrap();
    assert!(matches!(schedule.take_failures()[0].first, SystemError::MissingResource(_)));

    let refusal = schedule.add((|| {}).named("greet").on_enter(Menu)).unwrap().run(&mut world, FRAME);
    assert!(matches!(refusal, Err(ScheduleError::UnknownState { system, .. }) if system == "greet"));
    run_clean(schedule.add_state(Menu), &mut world, 1);
}
