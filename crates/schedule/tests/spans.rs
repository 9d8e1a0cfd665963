//! A binary of its own, because spans on other threads go only to the global subscriber.

use std::fmt::{Debug, Write};
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::Duration;

use mirrorset_ecs::World;
use mirrorset_schedule::{Executor, IntoSystem, Schedule, Stage};
use tracing::field::Field;
use tracing::{Event, Subscriber, span};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry};

static EVENTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Notes each event's level under the path of its spans.
struct Paths;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Paths {
    fn on_new_span(&self, attributes: &span::Attributes<'_>, id: &span::Id, context: Context<'_, S>) {
        let mut title = attributes.metadata().name().to_owned();
        attributes.record(&mut |_: &Field, value: &dyn Debug| write!(title, " {value:?}").unwrap());
        context.span(id).unwrap().extensions_mut().insert(title);
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let spans = context.event_scope(event).unwrap().from_root();
        let path: Vec<_> = spans.map(|span| span.extensions().get::<String>().unwrap().clone()).collect();
        EVENTS.lock().unwrap().push(format!("{} / {}", path.join(" / "), event.metadata().level()));
    }
}

#[test]
fn systems_run_inside_their_spans_and_a_repeated_failure_is_logged_once() {
    tracing::subscriber::set_global_default(Registry::default().with(Paths)).unwrap();
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.set_executor(Executor::with_threads(NonZeroUsize::MIN).unwrap());
    schedule.add((|| tracing::info!("flying")).named("fly")).unwrap();
    schedule.add((|_: &mut World| Err::<(), _>("no screen")).named("draw").in_stage(Stage::LAST)).unwrap();
    (0..2).for_each(|_| schedule.run(&mut world, Duration::ZERO).unwrap());
    let expected = [
        r#"frame 1 / stage "update" / system "fly" / INFO"#,
        r#"frame 1 / stage "last" / system "draw" / ERROR"#,
        r#"frame 2 / stage "update" / system "fly" / INFO"#,
    ];
    assert_eq!(*EVENTS.lock().unwrap(), expected);
}
