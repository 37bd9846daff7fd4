//! The library as a Rust program uses it: pools, iterators, progress and cancellation.

use std::cell::Cell;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Mutex;

use crate::common::{COUNTS, wait_until};
use queens::{Board, Engine, Error, Listing, Order, Problem, Progress, Solver, Watch};
use rayon::prelude::*;

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
}

#[test]
fn a_job_runs_on_the_callers_pool() {
    for threads in [1, 3] {
        let count = pool(threads)
            .install(|| Solver::new().count(&Problem::new(12)))
            .unwrap();
        assert_eq!((count.boards, count.threads), (COUNTS[12], threads));
    }
}

#[test]
fn jobs_from_inside_a_pool_neither_deadlock_nor_pile_up() {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    let first = queens::first(24).unwrap();
    for (threads, solver) in [
        (1, Solver::new()),
        (4, Solver::new()),
        (1, Solver::new().threads(2)),
        (3, Solver::new().threads(2)),
    ] {
        let depths = Mutex::new(HashSet::new());
        let job = |index: usize| {
            depths
                .lock()
                .unwrap()
                .insert(DEPTH.replace(DEPTH.get() + 1));
            match index % 3 {
                0 => assert_eq!(solver.count(&Problem::new(11)).unwrap().boards, COUNTS[11]),
                1 => assert_eq!(
                    solver.solutions(&Problem::new(11)).unwrap().count() as u128,
                    COUNTS[11]
                ),
                _ => assert_eq!(solver.first(&Problem::new(24)).unwrap(), first),
            }
            DEPTH.set(DEPTH.get() - 1);
        };
        pool(threads).scope(|scope| (0..150).for_each(|index| scope.spawn(move |_| job(index))));
        pool(threads).install(|| (0..60).into_par_iter().for_each(job));
        assert!(
            depths.into_inner().unwrap().iter().all(|&depth| depth <= 1),
            "{threads} threads, {solver:?}"
        );
    }
}

#[test]
fn solutions_come_in_order_from_every_engine() {
    let problem = Problem::new(11);
    let expected: Vec<Board> = Solver::new()
        .engine(Engine::Textbook)
        .solutions(&problem)
        .unwrap()
        .collect();
    assert!(
        expected.is_sorted_by(|a, b| a.positions().lt(b.positions()))
            && expected.len() as u128 == COUNTS[11]
    );
    for engine in [Engine::Auto, Engine::Backtrack, Engine::Lanes] {
        assert!(
            Solver::new()
                .engine(engine)
                .solutions(&problem)
                .unwrap()
                .eq(expected.iter().cloned())
        );
    }
}

#[test]
fn solutions_are_lazy_and_leave_the_pool_free() {
    let watch = Watch::new();
    let pool = pool(2);
    let mut boards = pool
        .install(|| Solver::new().watch(&watch).solutions(&Problem::new(26)))
        .unwrap();
    assert_eq!(watch.progress().fraction, None);
    assert_eq!(pool.install(|| boards.by_ref().take(500).count()), 500);
    // This returns only once every thread has come free.
    assert_eq!(pool.broadcast(|_| ()).len(), 2);
    watch.cancel();
    assert!(boards.by_ref().count() < 100_000 && matches!(boards.finish(), Err(Error::Cancelled)));
}

#[test]
fn a_board_is_built_with_a_check_and_can_be_indexed_and_hashed() {
    let constructed = queens::solve(100).unwrap().unwrap();
    let stored = Board::from_positions(Order::Columns, constructed.positions()).unwrap();
    assert_eq!(
        (constructed[7], constructed.get(7), constructed.get(100)),
        (stored[7], Some(stored[7]), None)
    );
    let transposed = Board::from_positions(Order::Rows, stored.positions()).unwrap();
    #[allow(
        clippy::mutable_key_type,
        reason = "what indexing stores is no part of the hash"
    )]
    let distinct = HashSet::from([constructed, stored, transposed]);
    assert_eq!(distinct.len(), 2);
    assert!(matches!(
        Board::from_positions(Order::Columns, [1, 3, 0, 4]),
        Err(Error::OffBoard { .. })
    ));
    assert!(matches!(
        Board::from_positions(Order::Columns, [1, 3, 0, 1]),
        Err(Error::NotASolution(_))
    ));
}

#[test]
fn every_long_job_shows_progress_that_only_rises_and_can_be_cancelled() {
    type Job = fn(Solver) -> Option<Error>;
    let jobs: [Job; 7] = [
        |solver| solver.count(&Problem::new(26)).err(),
        |solver| {
            solver
                .engine(Engine::Backtrack)
                .count(&Problem::new(18))
                .err()
        },
        |solver| {
            solver
                .engine(Engine::Textbook)
                .count(&Problem::new(15))
                .err()
        },
        |solver| solver.first(&Problem::new(128)).err(),
        |solver| {
            solver
                .engine(Engine::Backtrack)
                .first(&Problem::new(44))
                .err()
        },
        |solver| {
            solver
                .engine(Engine::Textbook)
                .first(&Problem::new(36))
                .err()
        },
        |solver| {
            solver
                .list(&Problem::new(20), Listing::default(), |_| {
                    ControlFlow::Continue(())
                })
                .err()
        },
    ];
    for (number, job) in jobs.into_iter().enumerate() {
        let watch = Watch::new();
        let solver = Solver::new().threads(2).watch(&watch);
        let running = std::thread::spawn(move || job(solver));
        wait_until(|| {
            watch.progress().fraction > Some(0.0) || !watch.progress().frontier.queens.is_empty()
        });
        let look = |_| {
            std::thread::sleep(std::time::Duration::from_millis(15));
            let Progress {
                fraction, frontier, ..
            } = watch.progress();
            (fraction, frontier.queens)
        };
        let seen: Vec<_> = (0..15).map(look).collect();
        watch.cancel();
        assert!(
            matches!(running.join().unwrap(), Some(Error::Cancelled)),
            "job {number}"
        );
        assert!(
            seen.is_sorted() && (seen[0].0 > Some(0.0) || !seen[0].1.is_empty()),
            "job {number}: {seen:?}"
        );
    }
}

#[test]
fn the_largest_counts_can_be_cancelled() {
    for engine in [Engine::Split, Engine::Backtrack, Engine::Textbook] {
        let watch = Watch::new();
        let solver = Solver::new().engine(engine).watch(&watch);
        let running = std::thread::spawn(move || solver.count(&Problem::new(32)).err());
        wait_until(|| watch.progress().fraction.is_some());
        watch.cancel();
        assert!(matches!(running.join().unwrap(), Some(Error::Cancelled)));
    }
}

#[test]
fn a_job_can_end_while_a_later_one_goes_on_in_the_same_pool() {
    for solver in [Solver::new(), Solver::new().threads(2)] {
        let start = |watch: &Watch| {
            let solver = solver.clone().watch(watch);
            let job = std::thread::spawn(move || solver.first(&Problem::new(128)));
            wait_until(|| !watch.progress().frontier.queens.is_empty());
            job
        };
        let watches = [(); 3].map(|()| Watch::new());
        for (job, watch) in watches.each_ref().map(start).into_iter().zip(&watches) {
            watch.cancel();
            wait_until(|| job.is_finished());
            assert!(matches!(job.join().unwrap(), Err(Error::Cancelled)));
        }
    }
}

#[test]
#[allow(
    clippy::mutable_key_type,
    reason = "what a board keeps for indexing does not change its order"
)]
fn boards_with_the_same_squares_are_one_board_in_either_order() {
    use std::collections::{BTreeSet, HashSet};
    use std::hash::{BuildHasher, RandomState};

    let all = |order| -> Vec<queens::Board> {
        let boards = Solver::new().order(order).solutions(&Problem::new(9));
        boards.unwrap().collect()
    };
    let by_columns = all(queens::Order::Columns);
    let mut by_rows = all(queens::Order::Rows);
    assert!(by_columns.is_sorted() && by_columns != by_rows);
    by_rows.sort();
    assert_eq!(by_columns, by_rows);

    let hasher = RandomState::new();
    let hashes = |boards: &[queens::Board]| {
        Vec::from_iter(boards.iter().map(|board| hasher.hash_one(board)))
    };
    assert_eq!(hashes(&by_columns), hashes(&by_rows));
    assert_eq!(HashSet::<u64>::from_iter(hashes(&by_rows)).len(), 352);

    let unique = Listing {
        unique: true,
        limit: None,
    };
    let unique = Solver::new()
        .try_solutions(&Problem::new(9), unique)
        .unwrap();
    let least_images: BTreeSet<_> = by_rows
        .iter()
        .filter_map(|board| board.images().min())
        .collect();
    assert_eq!(
        unique.collect::<Result<BTreeSet<_>, _>>().unwrap(),
        least_images
    );
    assert_eq!(least_images.len(), 46);
}

#[test]
fn a_cancelled_list_ends_with_its_error() {
    let watch = Watch::new();
    let solver = Solver::new().watch(&watch);
    let mut boards = solver
        .try_solutions(&Problem::new(20), Listing::default())
        .unwrap();
    assert!(boards.next().unwrap().is_ok());
    watch.cancel();
    assert!(matches!(
        boards.by_ref().last(),
        Some(Err(Error::Cancelled))
    ));
    assert!(boards.next().is_none());
}

#[test]
fn a_board_of_a_billion_queens_can_be_indexed_anywhere() {
    let board = queens::solve(1_000_000_000).unwrap().unwrap();
    for line in [0, 255, 256, 65_536, 499_999_999, 500_000_000, 999_999_999] {
        assert_eq!(Some(board[line]), board.get(line));
    }
}

#[test]
fn boards_and_problems_go_through_serde_and_text() {
    let board: queens::Board = "2 4 1 3".parse().unwrap();
    let json = serde_json::to_string(&board).unwrap();
    assert_eq!(json, r#"{"n":4,"by":"columns","queens":[2,4,1,3]}"#);
    assert_eq!(serde_json::from_str::<queens::Board>(&json).unwrap(), board);
    assert!(serde_json::from_str::<queens::Board>(r#"{"queens":[1,2,3,4]}"#).is_err());
    assert!(matches!(
        "1 2 3 4".parse::<queens::Board>(),
        Err(Error::NotASolution(queens::Fault::Attack(_)))
    ));

    let square = queens::Square::new;
    let blocked = Problem::new(6)
        .with_blocked([square(0, 5), square(3, 3)])
        .unwrap();
    let both = blocked.clone().with_queens([square(1, 0)]).unwrap();
    for problem in [Problem::new(6), blocked, both] {
        let json = serde_json::to_string(&problem).unwrap();
        assert_eq!(
            serde_json::from_str::<Problem>(&json).unwrap(),
            problem,
            "{json}"
        );
    }
}
