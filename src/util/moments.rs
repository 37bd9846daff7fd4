//! The mean and the spread of some totals, which may be far too large for `f64`. Each total is from one *run*.

/// With fewer runs that count, a skewed total has an error bar that is too short too often.
const ENOUGH_EFFECTIVE_RUNS: f64 = 25.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub runs: u64,
    /// The runs whose total is not 0.
    pub survivors: u64,
    /// The sums are in units of the greatest total, whose logarithm this is.
    ln_unit: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub fn of(ln_total: f64) -> Self {
        match ln_total {
            f64::NEG_INFINITY => Self {
                runs: 1,
                ..Self::default()
            },
            _ => Self {
                runs: 1,
                survivors: 1,
                ln_unit: ln_total,
                sum: 1.0,
                squares: 1.0,
            },
        }
    }

    pub fn plus(self, other: Self) -> Self {
        let is_greater = (other.survivors > 0, other.ln_unit) > (self.survivors > 0, self.ln_unit);
        let (high, low) = if is_greater {
            (other, self)
        } else {
            (self, other)
        };
        let factor = libm::exp((low.ln_unit - high.ln_unit).min(0.0));
        Self {
            runs: high.runs + low.runs,
            survivors: high.survivors + low.survivors,
            ln_unit: high.ln_unit,
            sum: high.sum + factor * low.sum,
            squares: high.squares + factor * factor * low.squares,
        }
    }

    pub fn ln_mean(self) -> f64 {
        self.ln_unit + libm::log(self.sum / self.runs as f64)
    }

    /// The variance of one run's total, over the square of the mean.
    pub fn relative_variance(self) -> f64 {
        let runs = self.runs as f64;
        match (self.survivors, self.runs) {
            (0, _) | (_, 1) => f64::INFINITY,
            _ => (runs * self.squares / (self.sum * self.sum) - 1.0).max(0.0) * runs / (runs - 1.0),
        }
    }

    /// One standard error of the mean, as a share of it, if enough runs count for that to be trusted.
    pub fn relative_error(self) -> Option<f64> {
        let is_enough = self.sum * self.sum / self.squares >= ENOUGH_EFFECTIVE_RUNS;
        is_enough.then(|| (self.relative_variance() / self.runs as f64).sqrt())
    }
}
