//! Each job through the library, on one thread, at sizes that take a fraction of a second.

use std::io::sink;

use criterion::{BenchmarkId, Criterion};
use queens::{Engine, Format, Kernel, Listing, Problem, Reader, Solver, Square, Style};

fn one_thread() -> Solver {
    Solver::new().threads(1)
}

/// A vector engine on each kernel, and plain backtracking.
fn rivals(engine: Engine) -> Vec<(String, Solver)> {
    let on = |kernel| {
        (
            format!("{engine} {kernel}"),
            one_thread().engine(engine).kernel(kernel),
        )
    };
    let backtrack = (
        Engine::Backtrack.to_string(),
        one_thread().engine(Engine::Backtrack),
    );
    Kernel::available().map(on).chain([backtrack]).collect()
}

fn compare<T>(
    criterion: &mut Criterion,
    name: &str,
    rivals: &[(String, Solver)],
    sides: &[u32],
    job: impl Fn(&Solver, &Problem) -> T,
) {
    let mut group = criterion.benchmark_group(name);
    for (rival, solver) in rivals {
        for &side in sides {
            let problem = Problem::new(side);
            group.bench_function(BenchmarkId::new(rival, side), |b| {
                b.iter(|| job(solver, &problem))
            });
        }
    }
}

fn empty_boards(criterion: &mut Criterion) {
    let line = Style::new(Format::Line);
    let auto = [("auto".to_owned(), one_thread())];
    let count = |solver: &Solver, problem: &Problem| solver.count(problem).unwrap();
    let first = |solver: &Solver, problem: &Problem| solver.first(problem).unwrap();
    compare(criterion, "count", &rivals(Engine::Split), &[14, 15], count);
    compare(criterion, "count", &auto, &[17, 18], count);
    compare(
        criterion,
        "tiny count",
        &[("any pool".to_owned(), Solver::new())],
        &[6, 8],
        count,
    );
    compare(criterion, "first", &rivals(Engine::Triangles), &[28], first);
    compare(criterion, "first", &auto, &[48, 62, 64, 98], first);
    compare(
        criterion,
        "list",
        &rivals(Engine::Lanes),
        &[13],
        |solver, problem| {
            solver
                .write_list(problem, Listing::default(), line, &mut sink())
                .unwrap()
        },
    );
    compare(
        criterion,
        "solve and write",
        &auto,
        &[10_000_000],
        |solver, problem| {
            line.write(
                problem,
                &solver.solve(problem).unwrap().unwrap(),
                &mut sink(),
            )
            .unwrap()
        },
    );
    compare(
        criterion,
        "random",
        &auto,
        &[1_000_000],
        |solver, problem| solver.random(problem, 1).unwrap(),
    );
}

fn given_boards(criterion: &mut Criterion) {
    let solver = one_thread();
    let holes = Problem::new(16)
        .with_blocked([Square::new(0, 1), Square::new(5, 9)])
        .unwrap();
    criterion.bench_function("count with holes/16", |b| {
        b.iter(|| solver.count(&holes).unwrap())
    });

    let board = solver.random(&Problem::new(100_000), 1).unwrap().unwrap();
    let partial = Problem::new(100_000)
        .with_queens(board.squares().step_by(1000))
        .unwrap();
    criterion.bench_function("complete/100000", |b| {
        b.iter(|| solver.solve(&partial).unwrap())
    });

    let text = board.to_string();
    let check = || Reader::new(text.as_bytes()).problem(None).unwrap().fault();
    criterion.bench_function("read and check/100000", |b| b.iter(check));
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    empty_boards(&mut criterion);
    given_boards(&mut criterion);
    criterion.final_summary();
}
