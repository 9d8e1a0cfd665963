use super::{Measurement, Outcome, Unit};

const DEFAULT_ROUNDS: usize = 20;

/// One library's way of doing a workload.
///
/// A library with several ways enters each under the same name, and the best counts.
pub struct Contender {
    name: &'static str,
    build: Box<dyn FnOnce() -> Box<dyn Entry>>,
    is_compared: bool,
}

trait Entry {
    fn round(&mut self) -> f64;
    fn digest(&mut self) -> u64;
}

impl<S, R: FnMut(&mut S) -> f64, D: FnMut(&mut S) -> u64> Entry for (S, R, D) {
    fn round(&mut self) -> f64 {
        (self.1)(&mut self.0)
    }

    fn digest(&mut self) -> u64 {
        (self.2)(&mut self.0)
    }
}

impl Contender {
    /// `round` does the work once more, and returns what it [measured](super::time). After the last
    /// round, every contender's `digest` must give the same [fingerprint](super::digest) of its state.
    pub fn new<S: 'static>(
        name: &'static str,
        state: S,
        round: impl FnMut(&mut S) -> f64 + 'static,
        digest: impl FnMut(&mut S) -> u64 + 'static,
    ) -> Self {
        Self { name, build: Box::new(|| Box::new((state, round, digest))), is_compared: true }
    }

    /// A contender that is built only if it is run, so that a profile of another does not wait for it.
    pub fn deferred(name: &'static str, enter: impl FnOnce(&'static str) -> Self + 'static) -> Self {
        Self { name, build: Box::new(move || (enter(name).build)()), is_compared: true }
    }

    /// The same on an input of another size, so that its state is not compared with the others'.
    pub fn resized(self) -> Self {
        Self { is_compared: false, ..self }
    }
}

/// One job, and the contenders that do it.
pub struct Workload {
    name: &'static str,
    about: &'static str,
    unit: Unit,
    rounds: usize,
    contenders: Box<dyn FnOnce() -> Vec<Contender>>,
}

impl Workload {
    /// `about` says what one value measures. The contenders are built only if the workload is run.
    pub fn new(name: &'static str, about: &'static str, contenders: impl FnOnce() -> Vec<Contender> + 'static) -> Self {
        Self { name, about, unit: Unit::Nanoseconds, rounds: DEFAULT_ROUNDS, contenders: Box::new(contenders) }
    }

    /// The same with another number of rounds.
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// The same in another unit than nanoseconds.
    pub fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    /// Its name on the command line.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What one value measures.
    pub fn about(&self) -> &'static str {
        self.about
    }

    /// Interleaves the contenders' rounds, so that a slow spell of the machine slows them all, and
    /// keeps each one's best.
    ///
    /// # Errors
    ///
    /// If no contender is called `only`, or two end in different states.
    pub fn run(self, rounds: Option<usize>, only: Option<&str>) -> Result<Outcome, String> {
        let mut contenders = (self.contenders)();
        contenders.retain(|contender| only.is_none_or(|name| contender.name == name));
        if contenders.is_empty() {
            return Err(format!("{} has no contender {}", self.name, only.unwrap_or("at all")));
        }

        let is_compared = Vec::from_iter(contenders.iter().map(|contender| contender.is_compared));
        let (names, mut entries): (Vec<_>, Vec<_>) =
            contenders.into_iter().map(|contender| (contender.name, (contender.build)())).unzip();
        let mut best = vec![f64::INFINITY; entries.len()];
        for round in 0..rounds.unwrap_or(self.rounds) {
            for turn in 0..entries.len() {
                let next = (round + turn) % entries.len();
                best[next] = best[next].min(entries[next].round());
            }
        }

        let digests: Vec<_> = entries.iter_mut().map(|entry| entry.digest()).collect();
        if let Some(odd) = (0..digests.len()).find(|&other| is_compared[other] && digests[other] != digests[0]) {
            let (first, odd) = (names[0], names[odd]);
            return Err(format!("in {}, {first} and {odd} ended in different states", self.name));
        }

        let mut measurements = Vec::<Measurement>::new();
        for (contender, value) in names.into_iter().zip(best) {
            match measurements.iter_mut().find(|earlier| earlier.contender == contender) {
                Some(earlier) => earlier.value = earlier.value.min(value),
                None => measurements.push(Measurement { contender, value }),
            }
        }
        Ok(Outcome { workload: self.name, unit: self.unit, measurements })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixed(name: &'static str, value: f64, state: u64) -> Contender {
        Contender::new(name, state, move |_| value, |state| *state)
    }

    #[test]
    fn a_contender_that_does_other_work_is_named() {
        let workload = Workload::new("sum", "", || vec![fixed("honest", 2.0, 7), fixed("lazy", 1.0, 0)]);
        assert_eq!(workload.run(None, None).unwrap_err(), "in sum, honest and lazy ended in different states");
    }

    #[test]
    fn a_deferred_contender_that_is_left_out_is_not_built() {
        let unwanted = Contender::deferred("peer", |name| panic!("{name} was built"));
        let workload = Workload::new("sum", "", || vec![unwanted, Contender::deferred("ours", |it| fixed(it, 2.0, 7))]);
        let outcome = workload.run(None, Some("ours")).unwrap();
        assert_eq!(outcome.measurements, [Measurement { contender: "ours", value: 2.0 }]);
    }

    #[test]
    fn the_best_of_several_styles_counts() {
        let workload = Workload::new("sum", "", || vec![fixed("peer", 3.0, 7), fixed("peer", 2.0, 7)]);
        assert_eq!(workload.run(None, None).unwrap().measurements, [Measurement { contender: "peer", value: 2.0 }]);
    }
}
