/// Our contender's name. Our other entries in a workload start with it, as `mirrorset_unbatched` does.
pub const OURS: &str = "mirrorset";

/// Ours with every trick in the manual, where [`OURS`] is what the README teaches.
pub const TUNED: &str = "mirrorset_tuned";

/// Yardsticks, not libraries: hand-written code, and ourselves at another size or with an inspector.
const YARDSTICKS: [&str; 5] = ["floor", "small", "large", "no_page", "one_page"];

/// What a workload's values count. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Nanoseconds,
    Bytes,
}

/// One contender's best round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurement {
    pub contender: &'static str,
    pub value: f64,
}

/// The results of one workload.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub workload: &'static str,
    pub unit: Unit,
    pub measurements: Vec<Measurement>,
}

impl Outcome {
    /// Our own value.
    pub fn ours(&self) -> Option<f64> {
        self.measurements.iter().find(|each| each.contender == OURS).map(|each| each.value)
    }

    /// The best of the contenders that someone might use instead of us.
    pub fn best_rival(&self) -> Option<Measurement> {
        let is_rival = |each: &&Measurement| !each.contender.starts_with(OURS) && !YARDSTICKS.contains(&each.contender);
        self.measurements.iter().filter(is_rival).min_by(|a, b| a.value.total_cmp(&b.value)).copied()
    }
}
