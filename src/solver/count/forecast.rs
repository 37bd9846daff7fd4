//! How long a count would take, from the times of some of its parts, drawn at random.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::plan::Plan;
use crate::solver::Guess;
use crate::types::Error;
use crate::util::{Crew, Moments, Random, Watch, lock};

/// Parts go on being drawn past their time until this many have had work in them.
const ENOUGH_PARTS: u64 = 30;

/// With so many parts and work in none, the count has next to none.
const MANY_PARTS: u64 = 1000;

#[derive(Clone, Copy, Default)]
pub struct Forecast {
    with_work: u64,
    /// What each part says of the whole count's seconds.
    seconds: Moments,
}

impl Forecast {
    /// The seconds of all threads together, unless the parts that were cut off may have been the ones that
    /// matter. An error as large as the value says only that too few were timed.
    pub fn core_seconds(self) -> Option<Guess> {
        let Moments {
            runs, survivors, ..
        } = self.seconds;
        if survivors == 0 || (self.with_work == 0 && runs < MANY_PARTS) {
            return None;
        }
        let value = self.seconds.ln_mean().exp();
        let share =
            Guess::STANDARD_ERRORS * (self.seconds.relative_variance() / runs as f64).sqrt();
        let error = (share < 1.0).then_some(share * value);
        Some(Guess { value, error })
    }

    /// Times more parts for `time`, or for up to `longest` if few have work. `tick` is called between them.
    pub fn improved(
        self,
        plan: &Plan,
        [time, longest]: [Duration; 2],
        seed: u64,
        crew: &Crew,
        watch: &Watch,
        tick: &(impl Fn() + Sync),
    ) -> Result<Self, Error> {
        let all = Mutex::new(self);
        let streams = AtomicU64::new(self.seconds.runs);
        let start = Instant::now();
        let time_parts = |watch: &Watch| {
            let mut random = Random::stream(seed, streams.fetch_add(1, Relaxed));
            let mut draw = plan.engine.create_sampler();
            while !watch.is_cancelled()
                && (start.elapsed() < time || lock(&all).with_work < ENOUGH_PARTS)
            {
                let drawn_at = Instant::now();
                let Ok(part) = draw(&mut random, watch) else {
                    return;
                };
                let seconds = drawn_at.elapsed().as_secs_f64() * part.weight;
                let mut all = lock(&all);
                all.with_work += u64::from(part.has_work);
                all.seconds = all.seconds.plus(Moments::of(seconds.ln()));
                tick();
            }
        };
        watch.for_at_most(longest, |watch| {
            crew.share(usize::MAX, &|| time_parts(watch), || time_parts(watch));
            Ok::<(), Error>(())
        })?;
        Ok(*lock(&all))
    }
}
