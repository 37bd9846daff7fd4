//! How long a count would take on GPUs, from the times of random units.

use std::mem::DropGuard;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::devices::{GpuSelection, Gpus, intern_device_names};
use super::plan::Plan;
use crate::gpu::{Adapter, GpuCounter};
use crate::scheme::split::SplitUnits;
use crate::solver::{Guess, Solver};
use crate::storage::POOL_NAME;
use crate::types::{DeviceError, Error, GpuFault};
use crate::util::{Moments, Random, Watch};

/// A round ends with batches that are not full, so it must last for several batches to show the true pace.
const MIN_ROUND_TIME: Duration = Duration::from_millis(150);

/// Fewer rounds say too little about their variance.
const MIN_ROUND_COUNT: u64 = 3;

/// The wall time of a count on the devices that would run it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GpuForecast {
    /// Their names, with `"cpu"` if the pool would count beside a GPU.
    pub devices: &'static [String],
    /// The seconds, without the start-up. It is `None` if too few units could be timed.
    pub seconds: Option<Guess>,
}

pub struct GpuTimer {
    gpus: Gpus,
    units: Option<Arc<SplitUnits>>,
    /// For each GPU that was timed, its name and what each round says of the whole count's seconds.
    timings: Vec<(String, Moments)>,
}

impl GpuTimer {
    pub fn new(solver: &Solver, plan: &Plan) -> Result<Self, Error> {
        Ok(Self {
            gpus: Gpus::select(solver)?,
            units: plan.gpu_units.clone(),
            timings: Vec::new(),
        })
    }

    /// Times the GPUs for as long as `job` runs. Unless they are named, it does so only if `is_long`.
    pub fn time_during<T>(&mut self, is_long: bool, seed: u64, job: impl FnOnce() -> T) -> T {
        let is_named = matches!(self.gpus.selection, GpuSelection::Adapters { .. });
        let Some(units) = self.units.as_ref().filter(|_| is_named || is_long) else {
            return job();
        };
        let gpus = &self.gpus;
        let watch = &Watch::new();
        let time_worker = |index: usize| {
            let adapter = Arc::clone(gpus.list_adapters().get(index)?);
            let name = adapter.info().name.clone();
            let report = |fault| {
                gpus.report_fault(&DeviceError::Failed {
                    index: adapter.info().index,
                    name: name.clone(),
                    fault,
                })
            };
            let moments = time_rounds(&*adapter, units, seed, watch)
                .map_err(report)
                .ok()?;
            Some((name, moments))
        };
        std::thread::scope(|scope| {
            let stop = DropGuard::new(watch, Watch::cancel);
            let spawn = |index| {
                std::thread::Builder::new()
                    .spawn_scoped(scope, move || time_worker(index))
                    .ok()
            };
            let threads: Vec<_> = (0..gpus.selection.count_workers())
                .filter_map(spawn)
                .collect();
            let result = job();
            drop(stop);
            self.timings = threads
                .into_iter()
                .filter_map(|thread| thread.join().ok()?)
                .collect();
            result
        })
    }

    /// Returns the forecast if a GPU would count. `pool_seconds` is the wall time of the pool alone.
    pub fn get_forecast(&self, pool_seconds: Option<Guess>) -> Option<GpuForecast> {
        let has_pool = matches!(self.gpus.selection, GpuSelection::Auto { .. });
        let names = self
            .timings
            .iter()
            .map(|(name, _)| name.as_str())
            .chain(has_pool.then_some(POOL_NAME));
        let gpu_seconds: Option<Vec<Guess>> = self
            .timings
            .iter()
            .map(|&(_, moments)| summarize_rounds(moments))
            .collect();
        // A pool that is too slow to be timed adds little.
        let pool_seconds = pool_seconds.filter(|seconds| has_pool && seconds.error.is_some());
        (!self.timings.is_empty()).then(|| GpuForecast {
            devices: intern_device_names(names),
            seconds: gpu_seconds
                .map(|seconds| combine_devices(seconds.into_iter().chain(pool_seconds))),
        })
    }
}

/// Counts rounds of random units until `watch` is cancelled. While they are too short on average, they double in size,
/// and the timing starts again. The first of each size is a warm-up, in which the batches grow.
fn time_rounds(
    adapter: &dyn Adapter,
    units: &Arc<SplitUnits>,
    seed: u64,
    watch: &Watch,
) -> Result<Moments, GpuFault> {
    let mut counter = adapter.open(units)?;
    let mut random = Random::new(seed);
    let mut draw_count = 1;
    let mut is_warm = false;
    let mut moments = Moments::default();
    loop {
        let start = Instant::now();
        let indices = (0..draw_count).map(|_| random.below(units.count() as usize) as u64);
        count_round(&mut *counter, units, indices, watch)?;
        if watch.is_cancelled() {
            return Ok(moments);
        }
        let scale = units.count() as f64 / draw_count as f64;
        let timed = moments.plus(Moments::of((scale * start.elapsed().as_secs_f64()).ln()));
        if timed.ln_mean().exp() < scale * MIN_ROUND_TIME.as_secs_f64() {
            (draw_count, is_warm, moments) = (2 * draw_count, false, Moments::default());
        } else if std::mem::replace(&mut is_warm, true) {
            moments = timed;
        }
    }
}

fn count_round(
    counter: &mut dyn GpuCounter,
    units: &SplitUnits,
    mut indices: impl Iterator<Item = u64>,
    watch: &Watch,
) -> Result<(), GpuFault> {
    while !watch.is_cancelled() {
        if !counter.is_saturated()
            && let Some(index) = indices.next()
        {
            units.get(index).map(|unit| counter.push(index, unit));
        } else if counter.is_idle() {
            break;
        } else {
            counter.advance(watch)?;
        }
    }
    Ok(())
}

fn summarize_rounds(moments: Moments) -> Option<Guess> {
    let value = moments.ln_mean().exp();
    let relative_error =
        Guess::STANDARD_ERRORS * (moments.relative_variance() / moments.runs as f64).sqrt();
    (moments.runs >= MIN_ROUND_COUNT && relative_error < 1.0).then_some(Guess {
        value,
        error: Some(relative_error * value),
    })
}

/// Returns the time of devices that share a count, given that of each alone. Their speeds add, and so do the errors
/// of those.
fn combine_devices(seconds: impl Iterator<Item = Guess>) -> Guess {
    let [speed, speed_error] = seconds.fold([0.0; 2], |[speed, error], guess| {
        [
            speed + 1.0 / guess.value,
            error + guess.error.unwrap_or(0.0) / guess.value.powi(2),
        ]
    });
    Guess {
        value: 1.0 / speed,
        error: Some(speed_error / speed.powi(2)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_speeds_of_the_pool_and_a_gpu_add_up() {
        let time_rounds = |round_count| {
            (0..round_count)
                .map(|_| Moments::of(30_f64.ln()))
                .fold(Moments::default(), Moments::plus)
        };
        let selection = GpuSelection::Auto {
            min_remaining_time: Duration::ZERO,
            find_adapter: Box::new(|| None),
        };
        let mut timer = GpuTimer {
            gpus: Gpus {
                selection,
                ..Gpus::default()
            },
            units: None,
            timings: Vec::new(),
        };
        let pool_seconds = Some(Guess {
            value: 60.0,
            error: Some(9.0),
        });
        assert_eq!(timer.get_forecast(pool_seconds), None);
        timer.timings = vec![("mock".to_owned(), time_rounds(MIN_ROUND_COUNT - 1))];
        assert_eq!(timer.get_forecast(pool_seconds).unwrap().seconds, None);
        timer.timings[0].1 = time_rounds(MIN_ROUND_COUNT);
        let forecast = timer.get_forecast(pool_seconds).unwrap();
        let Guess { value, error } = forecast.seconds.unwrap();
        assert_eq!(forecast.devices, ["cpu", "mock"]);
        assert!((value - 20.0).abs() < 1e-6 && (error.unwrap() - 1.0).abs() < 1e-3);
    }
}
