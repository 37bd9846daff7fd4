//! What standard error shows while a job runs.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use queens::{Frontier, Progress, Watch};
use terminal_size::{Width, terminal_size_of};

use super::durations::duration;
use super::streams::say;

const REDRAW: Duration = Duration::from_millis(100);

/// Work that ends sooner shows nothing.
const SHOW_AFTER: Duration = Duration::from_millis(400);

const STEPS: u64 = 10_000;

#[derive(Default)]
pub struct Display<'a> {
    /// What the job is doing, such as "counting".
    pub doing: &'a str,
    /// The number of lines on the board, and their name, for a search that can tell how far it is.
    pub lines: (u32, &'a str),
    /// Said once the job has run that long, even if the display is hidden.
    pub late_note: Option<(Duration, String)>,
    pub hidden: bool,
}

impl Display<'_> {
    pub fn during<T, E>(&self, watch: &Watch, job: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.following(|| watch.progress(), job)
    }

    pub fn following<T, E>(
        &self,
        progress: impl Fn() -> Progress + Send,
        job: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if self.late_note.is_none() && (self.hidden || !stderr().is_terminal()) {
            return job();
        }
        let (ended, end) = channel();
        std::thread::scope(|scope| {
            let follow = move || self.follow(progress, |wait| end.recv_timeout(wait));
            // The job matters more than its bar.
            let _ = std::thread::Builder::new().spawn_scoped(scope, follow);
            let result = job();
            let _ = ended.send(result.is_ok());
            drop(ended);
            result
        })
    }

    fn follow(
        &self,
        progress: impl Fn() -> Progress,
        wait_for_end: impl Fn(Duration) -> Result<bool, RecvTimeoutError>,
    ) {
        let start = Instant::now();
        let mut note = self.late_note.as_ref();
        if wait_for_end(SHOW_AFTER) != Err(RecvTimeoutError::Timeout) {
            return;
        }
        let target = if self.hidden {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr()
        };
        let bar = ProgressBar::with_draw_target(Some(STEPS), target);
        let succeeded = loop {
            self.draw(&bar, &progress(), start.elapsed());
            if let Some((_, note)) = note.take_if(|(due, _)| start.elapsed() >= *due) {
                bar.suspend(|| say(note));
            }
            match wait_for_end(REDRAW) {
                Err(RecvTimeoutError::Timeout) => {}
                end => break end == Ok(true),
            }
        };
        let mut progress = progress();
        if succeeded && progress.fraction.is_some() && !bar.is_hidden() {
            progress.fraction = Some(1.0);
            self.draw(&bar, &progress, start.elapsed());
            bar.finish();
            say("");
        } else {
            bar.finish_and_clear();
        }
    }

    fn draw(&self, bar: &ProgressBar, progress: &Progress, elapsed: Duration) {
        let boards = if progress.boards > 0 {
            format!("{} boards, ", progress.boards)
        } else {
            String::new()
        };
        let so_far = boards + &duration(elapsed.as_secs_f64());
        let (template, message) = match progress.fraction {
            Some(done) => {
                let left =
                    time_left(done, progress.resumed, elapsed).map_or("?".to_owned(), duration);
                (
                    "{prefix} [{wide_bar}] {percent:>3}% {msg}",
                    format!("{so_far} elapsed, ETA {left}"),
                )
            }
            None => {
                let columns =
                    terminal_size_of(stderr()).map_or(80, |(Width(columns), _)| columns.into());
                (
                    "{prefix} {wide_msg}",
                    self.with_frontier(so_far, &progress.frontier, columns),
                )
            }
        };
        bar.set_style(
            ProgressStyle::with_template(template)
                .expect("a fixed template")
                .progress_chars("=> "),
        );
        bar.set_prefix(self.doing.to_owned());
        bar.set_position((progress.fraction.unwrap_or(0.0) * STEPS as f64) as u64);
        bar.set_message(message);
    }

    /// The queens being tried lose their start if the line is short, as it is their end that changes.
    fn with_frontier(&self, so_far: String, frontier: &Frontier, columns: usize) -> String {
        let &Frontier {
            ref queens,
            settled,
            cases,
            refuted,
            ..
        } = frontier;
        let (lines, name) = self.lines;
        if queens.is_empty() {
            return so_far;
        }
        let refuted = if cases > 0 {
            format!(", {refuted}/{cases} cases")
        } else {
            String::new()
        };
        let start = format!("{so_far}, {settled}/{lines} {name}{refuted}, at ");
        let room = columns.saturating_sub(self.doing.len() + start.len() + 2);
        let from = |first: usize| {
            format!(
                "{}{}",
                if first > 0 { "… " } else { "" },
                positions(&queens[first..], 1)
            )
        };
        start
            + &(0..queens.len())
                .map(from)
                .find(|end| end.chars().count() <= room)
                .unwrap_or_default()
    }
}

/// By the pace of this run alone: work from a checkpoint took none of its time.
fn time_left(done: f64, resumed: f64, elapsed: Duration) -> Option<f64> {
    (done > resumed).then(|| elapsed.as_secs_f64() * (1.0 - done) / (done - resumed))
}

pub fn positions(queens: &[u32], base: u32) -> String {
    queens
        .iter()
        .map(|position| (position + base).to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_the_frontier_stays_in_view() {
        let display = Display {
            doing: "searching",
            lines: (102, "columns"),
            ..Display::default()
        };
        let mut frontier = Frontier::default();
        frontier.queens = (0..45).collect();
        frontier.cases = 300;
        frontier.refuted = 20;
        let line = display.with_frontier("12.5 s".to_owned(), &frontier, 80);
        assert_eq!(
            line,
            "12.5 s, 0/102 columns, 20/300 cases, at … 37 38 39 40 41 42 43 44 45"
        );
    }

    #[test]
    fn resumed_work_does_not_count_towards_the_pace() {
        assert_eq!(time_left(0.75, 0.5, Duration::from_secs(10)), Some(10.0));
        assert_eq!(time_left(0.5, 0.5, Duration::from_secs(10)), None);
    }
}
