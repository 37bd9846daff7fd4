//! The result of an estimate.

use std::f64::consts::LN_10;

use crate::solver::{Count, GpuForecast, Solver};
use crate::types::{Engine, Kernel};
use crate::util::Moments;

/// By Markov's inequality, an unbiased non-negative estimate is this many times too high with a probability of at
/// most 1%. Running means form a reverse martingale, so that holds for any rule that ends the runs.
const MARKOV_FACTOR: f64 = 100.0;

/// A value and its error, which is three standard errors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// The expected value.
    pub value: f64,
    /// The half-width of the confidence interval around `value`, if that is known.
    pub error: Option<f64>,
}

impl Guess {
    /// Totals are skewed, so an interval of two standard errors would miss too often.
    pub(in crate::solver) const STANDARD_ERRORS: f64 = 3.0;

    fn from_exact(value: f64) -> Self {
        Self {
            value,
            error: Some(0.0),
        }
    }
}

/// The estimated result and run time of a count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The number of solutions, unless no run found one, or it is too large for `f64`, as above about N = 200.
    pub boards: Option<Guess>,
    /// The common logarithm of that number, which always fits. It is `None` for 0, and if no run found a solution.
    pub log10_boards: Option<Guess>,
    /// If the error is unknown, the common logarithm of a lower bound on the number of solutions that holds with
    /// 99% confidence on any board. It is minus infinity if no run found a solution.
    pub log10_lower_bound: Option<f64>,
    /// The exact count, if that was faster.
    pub exact: Option<Count>,
    /// The seconds of all threads together. Divide by `threads` for the wall time. It is `None` with more than
    /// 32 queens to place, or if the count's parts can't be timed within the limit.
    pub core_seconds: Option<Guess>,
    /// The wall time on the solver's device, if a GPU would count.
    pub gpu: Option<GpuForecast>,
    /// The number of independent runs.
    pub samples: u64,
    /// The number of runs that found a solution.
    pub survivors: u64,
    /// Whether the runs can be trusted to reach all solutions. If not, the error is unknown however many agree.
    pub is_trusted: bool,
    /// The engine whose time is forecast, or [`Engine::Auto`] if there is none.
    pub engine: Engine,
    /// Its kernel.
    pub kernel: Kernel,
    /// The number of worker threads.
    pub threads: usize,
}

impl Estimate {
    pub(super) fn from_count(count: Count) -> Self {
        let total = count.boards as f64;
        Self {
            boards: Some(Guess::from_exact(total)),
            log10_boards: (count.boards > 0).then(|| Guess::from_exact(total.log10())),
            log10_lower_bound: None,
            exact: Some(count),
            core_seconds: Some(Guess::from_exact(
                count.elapsed.as_secs_f64() * count.threads as f64,
            )),
            gpu: None,
            samples: 0,
            survivors: 0,
            is_trusted: true,
            engine: count.engine,
            kernel: count.kernel,
            threads: count.threads,
        }
    }

    /// `min_variance` is a lower limit for the relative variance of a run, or `None` if the runs are unverified.
    pub(super) fn from_runs(moments: Moments, min_variance: Option<f64>, solver: &Solver) -> Self {
        let ln_mean = (moments.survivors > 0).then(|| moments.ln_mean());
        let min_error = min_variance.map(|variance| (variance / moments.runs as f64).sqrt());
        let relative_error = (moments.relative_error().zip(min_error))
            .map(|(error, min_error)| Guess::STANDARD_ERRORS * error.max(min_error));
        let total = ln_mean.map(libm::exp).filter(|value| value.is_finite());
        // A run that found a solution proves that there is at least one.
        let ln_lower_bound = ln_mean.map_or(f64::NEG_INFINITY, |ln_mean| {
            (ln_mean - libm::log(MARKOV_FACTOR)).max(0.0)
        });
        Self {
            boards: total.map(|value| Guess {
                value,
                error: relative_error.map(|error| error * value),
            }),
            log10_boards: ln_mean.map(|ln_mean| Guess {
                value: ln_mean / LN_10,
                error: relative_error.map(|error| error / LN_10),
            }),
            log10_lower_bound: relative_error.is_none().then_some(ln_lower_bound / LN_10),
            exact: None,
            core_seconds: None,
            gpu: None,
            samples: moments.runs,
            survivors: moments.survivors,
            is_trusted: min_variance.is_some(),
            engine: Engine::Auto,
            kernel: solver.chosen_kernel(),
            threads: solver.thread_count(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate_equal_totals(total: f64, min_variance: Option<f64>) -> Estimate {
        let totals = (0..100).map(|_| Moments::of(total.ln()));
        let moments = totals.fold(Moments::default(), Moments::plus);
        Estimate::from_runs(moments, min_variance, &Solver::new())
    }

    #[test]
    fn min_variance_widens_the_interval_of_agreeing_runs() {
        let estimate = estimate_equal_totals(1000.0, Some(4.0));
        assert_eq!(estimate.boards.unwrap().error.unwrap().round(), 600.0);
        assert_eq!(estimate.log10_lower_bound, None);
    }

    #[test]
    fn unverified_runs_give_a_lower_bound_and_no_error() {
        for (total, expected) in [(1e6, 1e4), (5.0, 1.0), (0.0, 0.0)] {
            let estimate = estimate_equal_totals(total, None);
            assert_eq!(estimate.boards.and_then(|total| total.error), None);
            let lower_bound = 10_f64.powf(estimate.log10_lower_bound.unwrap());
            assert_eq!(lower_bound.round(), expected);
        }
    }
}
