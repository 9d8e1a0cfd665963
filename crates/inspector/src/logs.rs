//! The latest `tracing` events, each with the system and frame that logged it.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::sync::Arc;
use std::thread;

use mirrorset_live::text::abridged;
use mirrorset_serve::NETWORK_THREAD;
use parking_lot::Mutex;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

const KEPT_LINES: usize = 1_000;

/// In bytes.
const LONGEST_FIELD: usize = 500;

/// A `tracing` layer that keeps the last 1,000 events for the inspector. Clones share them. It passes over those of a
/// [server's own thread](NETWORK_THREAD).
///
/// ```
/// use mirrorset_inspector::tracing_subscriber::prelude::*;
/// use mirrorset_inspector::{Inspector, Logs, tracing_subscriber};
///
/// let logs = Logs::new();
/// tracing_subscriber::registry().with(logs.clone()).init();
/// let builder = Inspector::builder().logs(logs);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Logs(Arc<Mutex<VecDeque<Arc<LogLine>>>>);

#[derive(Debug, PartialEq)]
pub(crate) struct LogLine {
    pub(crate) number: u64,
    pub(crate) level: Level,
    pub(crate) frame: Option<u64>,
    pub(crate) system: Option<String>,
    pub(crate) message: String,
}

impl Logs {
    /// One that has no events yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The newest first.
    pub(crate) fn latest(&self, system: Option<&str>, limit: usize) -> Vec<Arc<LogLine>> {
        let is_wanted = |line: &&Arc<LogLine>| system.is_none() || line.system.as_deref() == system;
        self.0.lock().iter().rev().filter(is_wanted).take(limit).cloned().collect()
    }
}

/// What a schedule's `frame` or `system` span says.
#[derive(Default)]
struct SpanFields {
    frame: Option<u64>,
    system: Option<String>,
}

impl Visit for SpanFields {
    fn record_u64(&mut self, _: &Field, number: u64) {
        self.frame = Some(number);
    }

    fn record_str(&mut self, _: &Field, name: &str) {
        self.system = Some(name.to_owned());
    }

    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}

/// An event's message, and then its other fields.
#[derive(Default)]
struct Message(Vec<String>);

impl Visit for Message {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        match field.name() {
            "message" => self.0.insert(0, abridged(format_args!("{value:?}"), LONGEST_FIELD)),
            // Where a record of the `log` crate came from.
            name if name.starts_with("log.") => {}
            name => self.0.push(abridged(format_args!("{name}={value:?}"), LONGEST_FIELD)),
        }
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Logs {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let metadata = attributes.metadata();
        if metadata.target().starts_with("mirrorset_schedule")
            && matches!(metadata.name(), "frame" | "system")
            && let Some(span) = context.span(id)
        {
            let mut fields = SpanFields::default();
            attributes.record(&mut fields);
            span.extensions_mut().replace(fields);
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        // Sending a line to the page logs several more, which would soon be all that is kept.
        if thread::current().name() == Some(NETWORK_THREAD) {
            return;
        }
        let (mut message, mut frame, mut system) = (Message::default(), None, None);
        event.record(&mut message);
        for span in context.event_scope(event).into_iter().flatten() {
            let extensions = span.extensions();
            if let Some(fields) = extensions.get::<SpanFields>() {
                frame = frame.or(fields.frame);
                system = system.or_else(|| fields.system.clone());
            }
        }
        let mut lines = self.0.lock();
        let number = lines.back().map_or(0, |line| line.number + 1);
        if lines.len() == KEPT_LINES {
            lines.pop_front();
        }
        let level = *event.metadata().level();
        lines.push_back(Arc::new(LogLine { number, level, frame, system, message: message.0.join(" ") }));
    }
}
