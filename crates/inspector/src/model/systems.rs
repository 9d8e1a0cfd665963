//! The schedule's systems, with their recent times and their logs.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use mirrorset_live::text::abridged;
use mirrorset_schedule::{Schedule, ScheduleError, SystemStats};
use rustc_hash::FxHashMap;

use crate::logs::{LogLine, Logs};

pub(crate) const CHARTED_FRAMES: usize = 120;

const SHOWN_LINES: usize = 200;

/// In bytes.
const LONGEST_FAILURE: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SystemRow {
    pub(crate) name: String,
    /// Only for the first of its stage.
    pub(crate) stage: Option<&'static str>,
    pub(crate) is_enabled: bool,
    pub(crate) is_selected: bool,
    pub(crate) stats: SystemStats,
    /// Its time in each recent frame, oldest first, on one scale for all systems, from 0 to 1.
    pub(crate) chart: Vec<f32>,
    pub(crate) failure: String,
}

#[derive(Default, PartialEq)]
pub(crate) struct SystemRows(pub(crate) Vec<SystemRow>);

#[derive(PartialEq)]
pub(crate) struct LogLines {
    pub(crate) heading: String,
    pub(crate) lines: Vec<Arc<LogLine>>,
}

struct Times {
    total: Duration,
    recent: VecDeque<Duration>,
}

#[derive(Default)]
pub(crate) struct Systems {
    times: FxHashMap<String, Times>,
    selected: Option<String>,
}

impl Systems {
    pub(crate) fn toggle(&mut self, system: String) {
        self.selected = (self.selected.as_ref() != Some(&system)).then_some(system);
    }

    /// Notes each system's time in the frame that has just run.
    pub(crate) fn sample(&mut self, schedule: &Schedule) {
        let mut former = std::mem::take(&mut self.times);
        for (name, stats) in schedule.stats() {
            let new = || (name.to_owned(), Times { total: stats.total, recent: VecDeque::new() });
            let (name, mut times) = former.remove_entry(name).unwrap_or_else(new);
            if times.recent.len() == CHARTED_FRAMES {
                times.recent.pop_front();
            }
            times.recent.push_back(stats.total.saturating_sub(times.total));
            times.total = stats.total;
            self.times.insert(name, times);
        }
    }

    pub(crate) fn rows(&self, schedule: &mut Schedule) -> Result<SystemRows, ScheduleError> {
        let top = self.top_of_scale();
        let share = |time: &Duration| time.div_duration_f32(top).min(1.0);
        let mut stage = None;
        let rows = schedule.systems()?.map(|system| SystemRow {
            name: system.name.to_owned(),
            stage: (stage.replace(system.stage) != Some(system.stage)).then_some(system.stage.name()),
            is_enabled: system.is_enabled,
            is_selected: self.selected.as_deref() == Some(system.name),
            stats: system.stats,
            chart: self
                .times
                .get(system.name)
                .map(|times| times.recent.iter().map(share).collect())
                .unwrap_or_default(),
            failure: system.failure.map(|it| abridged(format_args!("{it}"), LONGEST_FAILURE)).unwrap_or_default(),
        });
        Ok(SystemRows(rows.collect()))
    }

    /// Twice the slowest system's median, so that one stall does not flatten every chart.
    fn top_of_scale(&self) -> Duration {
        let median = |times: &Times| {
            let mut ran = Vec::from_iter(times.recent.iter().copied().filter(|time| !time.is_zero()));
            ran.sort_unstable();
            ran.get(ran.len() / 2).copied()
        };
        self.times.values().filter_map(median).max().unwrap_or(Duration::from_nanos(1)) * 2
    }

    pub(crate) fn log_lines(&self, logs: Option<&Logs>) -> LogLines {
        let heading = match (logs, &self.selected) {
            (None, _) => "No logs: the program has not called Builder::logs".to_owned(),
            (_, None) => "Logs".to_owned(),
            (_, Some(system)) => format!("Logs of {system}"),
        };
        LogLines {
            heading,
            lines: logs.map(|logs| logs.latest(self.selected.as_deref(), SHOWN_LINES)).unwrap_or_default(),
        }
    }
}
