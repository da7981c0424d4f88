//! Seeded property tests. `PROPTEST_CASES` asks for a longer run.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner, contextualize_config};

pub struct Trials {
    pub cases: u32,
    pub seed: u64,
    /// Each step runs the binary again.
    pub shrink_steps: u32,
}

impl Trials {
    #[track_caller]
    pub fn check<S: Strategy>(self, values: S, property: impl Fn(S::Value) -> TestCaseResult) {
        let config = contextualize_config(Config {
            cases: self.cases,
            rng_seed: RngSeed::Fixed(self.seed),
            failure_persistence: None,
            max_shrink_iters: self.shrink_steps,
            ..Config::default()
        });
        if let Err(failure) = TestRunner::new(config).run(&values, property) {
            panic!("{failure}");
        }
    }
}
