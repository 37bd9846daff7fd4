//! A seeded sweep of partial boards, on one thread. No job may stall where another engine, another job or
//! another image of the board is quick. The boards that break a bound are printed, saved for `--board`, and fail the run.
//!
//! The arguments may be a seed, and the start of the boards' names, such as "side 32, 18 left".

mod boards;

use std::ops::ControlFlow::Continue;
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use queens::{Engine, Error, Job, Listing, Problem, Solver, Watch, limits};

/// A job may take this many times as long as the one that it is held to, plus the slack.
const FACTOR: u32 = 3;
const SLACK: Duration = Duration::from_millis(50);
const SLACK_AGAINST_ENGINE: Duration = Duration::from_millis(20);
const LISTING_A_BOARD: Duration = Duration::from_micros(1);

/// The noise in the time of a count, which must be no slower than the list.
const NOISE: Duration = Duration::from_millis(5);

/// The images of a board must all be solved in this time, if the board itself is quick.
const ANY_IMAGE: Duration = Duration::from_millis(500);

/// A job that takes longer counts as taking this long.
const PATIENCE: Duration = Duration::from_millis(1500);

/// The time of a job and its result, or `None` if it is not done within the limit.
fn time<T>(limit: Duration, job: impl FnOnce(Solver) -> Result<T, Error>) -> Option<(Duration, T)> {
    let watch = Watch::new();
    let (running, ended) = channel::<()>();
    let solver = Solver::new().threads(1).watch(&watch);
    std::thread::spawn(move || ended.recv_timeout(limit).map_err(|_| watch.cancel()));
    let start = Instant::now();
    let answer = job(solver);
    drop(running);
    match answer {
        Ok(answer) => Some((start.elapsed(), answer)).filter(|(time, _)| *time < limit),
        Err(Error::Cancelled | Error::NoFairSample) => None,
        Err(error) => panic!("{error}"),
    }
}

/// The bounds that one board breaks.
#[derive(Default)]
struct Misses {
    held: u32,
    broken: Vec<String>,
}

impl Misses {
    /// The machine may have hiccupped, so a job has to be too slow twice.
    fn hold<T>(&mut self, name: &str, bound: Duration, job: impl Fn(Solver) -> Result<T, Error>) {
        self.held += 1;
        if time(bound, &job).or_else(|| time(bound, &job)).is_none() {
            self.broken.push(format!("{name} took over {bound:.1?}"));
        }
    }

    fn one_board(&mut self, job: Job, problem: &Problem) {
        let find = |solver: Solver| match job {
            Job::First => solver.first(problem),
            _ => solver.solve(problem),
        };
        let auto = time(PATIENCE, find).map_or(PATIENCE, |(time, _)| time);
        // Each engine has only the time that it would need to show `auto` up.
        let bar = auto.saturating_sub(SLACK_AGAINST_ENGINE) / FACTOR;
        self.held += 1;
        for engine in [
            Engine::Backtrack,
            Engine::Fewest,
            Engine::Triangles,
            Engine::Repair,
        ] {
            if engine.can(job)
                && !bar.is_zero()
                && let Some((time, _)) = time(bar, |solver| find(solver.engine(engine)))
            {
                let bound = FACTOR * time + SLACK_AGAINST_ENGINE;
                self.hold(&format!("{job}, against {engine},"), bound, find);
            }
        }
        if job == Job::Solve && auto < PATIENCE {
            self.hold("solve --seed", FACTOR * auto + SLACK, |solver| {
                solver.random(problem, 1)
            });
        }
        if job == Job::Solve && auto < SLACK {
            for image in boards::other_images(problem) {
                self.hold("solve of an image", ANY_IMAGE, |solver| {
                    solver.solve(&image)
                });
            }
        }
    }

    /// The time must grow with the limit, and never jump.
    fn count_up_to_limits(&mut self, problem: &Problem) {
        const LIMITS: [u64; 3] = [20_000, 100_001, 400_000];
        for [smaller, larger] in LIMITS.array_windows() {
            let Some((elapsed, count)) =
                time(SLACK * 2, |solver| solver.count_up_to(problem, *smaller))
            else {
                return;
            };
            let growth = if count.boards < u128::from(*smaller) {
                1.0
            } else {
                *larger as f64 / *smaller as f64
            };
            let bound = FACTOR * elapsed.mul_f64(growth) + SLACK;
            self.hold(&format!("count --limit {larger}"), bound, |solver| {
                solver.count_up_to(problem, *larger)
            });
        }
    }

    fn all_boards(&mut self, problem: &Problem) {
        let count = |solver: Solver| solver.count(problem);
        let list = |solver: Solver| solver.list(problem, Listing::default(), |_| Continue(()));
        if let Some((listed, ())) = time(SLACK * 4, list) {
            self.hold("count", listed + listed / 10 + NOISE, count);
        }
        if let Some((counted, count)) = time(SLACK * 4, count) {
            let bound = FACTOR * counted + SLACK + LISTING_A_BOARD.mul_f64(count.boards as f64);
            self.hold("list", bound, list);
            self.hold(
                "count with the largest limit",
                FACTOR * (counted + SLACK),
                |solver| solver.count_up_to(problem, u64::MAX),
            );
            self.hold("sample", bound + ANY_IMAGE, |solver| {
                let mut boards = solver.sample(problem, 10, 1)?;
                boards.by_ref().for_each(drop);
                boards.finish()
            });
        }
    }
}

fn main() -> ExitCode {
    let seed = std::env::args().find_map(|argument| argument.parse().ok());
    let wanted = std::env::args().find(|argument| argument.starts_with("side"));
    let mut held = 0;
    let mut broken = 0;
    for (name, problem) in boards::sweep(seed.unwrap_or(1)) {
        if wanted
            .as_ref()
            .is_some_and(|wanted| !name.starts_with(wanted))
        {
            continue;
        }
        let mut misses = Misses::default();
        misses.one_board(Job::Solve, &problem);
        misses.one_board(Job::First, &problem);
        misses.count_up_to_limits(&problem);
        if problem.queens_left() <= limits::LIST.most {
            misses.all_boards(&problem);
        }
        for miss in &misses.broken {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR"))
                .join(format!("{}.json", name.replace(", ", "-")));
            std::fs::write(&path, serde_json::to_string(&problem).unwrap()).unwrap();
            println!("{name}: {miss} ({})", path.display());
        }
        held += misses.held;
        broken += misses.broken.len();
    }
    println!("{broken} of {held} jobs broke their bound");
    if broken == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
