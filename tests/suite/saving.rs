//! Counts that are stopped, killed or unable to save.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use crate::common::{COUNTS, Dice, Ran, User, signal, start_of_solution, stop, wait_until};
use queens::{Kernel, Problem, Scheme, Solver};

fn lines_in(path: &std::path::Path) -> usize {
    std::fs::read_to_string(path).map_or(0, |text| text.lines().count())
}

#[test]
fn signals_save_first_and_the_same_command_resumes() {
    let user = User::new();
    for (name, number, resumes) in [("INT", 2, false), ("TERM", 15, true)] {
        let before = user.saved().first().map_or(2, |path| lines_in(path));
        // A piece takes a fraction of a second, and the count takes an hour.
        let count = user.start("queens count 24 -j 1");
        wait_until(|| {
            user.saved()
                .first()
                .is_some_and(|path| lines_in(path) > before)
        });
        let ran = stop(count, name);
        assert_eq!(
            (ran.signal, &*ran.out, ran.err.contains("resuming")),
            (Some(number), "", resumes)
        );
        assert!(ran.err.contains("run the same command again"), "{ran:?}");
    }
    let saved = std::fs::read(&user.saved()[0]).unwrap();
    user.run("queens count 14 --no-checkpoint; queens count 14 --estimate; queens bench --sizes 13 --engines split").ok();
    assert_eq!(
        (user.saved().len(), std::fs::read(&user.saved()[0]).unwrap()),
        (1, saved)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_automatic_file_goes_only_once_the_result_is_written() {
    let user = User::new();
    user.run("queens count 14 > /dev/full")
        .assert_refused("can't write the output");
    assert_eq!(user.saved().len(), 1);
    let again = user.run("queens count 14");
    assert!(again.err.contains("100.0% done"));
    assert_eq!((again.ok(), user.saved()), ("365596\n".to_owned(), vec![]));
}

#[test]
fn two_processes_never_share_a_checkpoint() {
    let user = User::new();
    let problem = Problem::new(14);
    let mut job = Solver::new().count_job(&problem, None).unwrap();
    user.run("queens count 14").ok();
    let folder = user.path(if cfg!(target_os = "macos") {
        "Library/Application Support/queens"
    } else {
        "state/queens"
    });
    let path = folder.join(job.file_name());
    job.keep_progress_in(&path, |trouble| panic!("{trouble}"))
        .unwrap();

    user.run(&format!(
        "queens count 14 --checkpoint '{}'",
        path.display()
    ))
    .assert_refused("in use");
    let second = user.run("queens count 14");
    assert_eq!((second.ok(), lines_in(&path)), ("365596\n".to_owned(), 2));
    assert_eq!(job.count().unwrap().boards, COUNTS[14]);
}

#[test]
fn a_disk_that_is_full_or_unwritable_costs_no_more_than_the_saving() {
    let user = User::new();
    user.write("file", "");
    let homeless = user.run("HOME=$PWD/file XDG_STATE_HOME=$PWD/file queens count 14");
    // The warning is due only when the first save would be.
    assert_eq!((&*homeless.err, &*homeless.out), ("", "365596\n"));
    let mut long = user.start("env HOME=$PWD/file XDG_STATE_HOME=$PWD/file queens count 26 -j 1");
    let warning = BufReader::new(long.stderr.as_mut().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    assert!(warning.contains("without saving") && stop(long, "INT").err.contains("was not saved"));
    user.run("queens count 32 --checkpoint file/saved")
        .assert_refused("can't write the checkpoint");
    // A limit on the size of files stands in for a disk that is full, or fills.
    user.run("ulimit -f 0; queens count 32 --checkpoint saved")
        .assert_refused("can't write the checkpoint");
    // A block has 512 bytes on some systems and 1,024 on others. This count saves more than either.
    let filled = user.run("ulimit -f 1; queens count 14 --scheme prefix-1 --checkpoint saved");
    assert!(filled.err.contains("not being saved"), "{filled:?}");
    assert_eq!(filled.ok(), "365596\n");
    assert_eq!(
        user.run("queens count 14 --checkpoint saved").ok(),
        "365596\n"
    );
}

#[test]
fn a_count_that_is_stopped_before_any_piece_says_that_nothing_was_saved() {
    let user = User::new();
    let count = user.start("queens count 31 --device cpu");
    wait_until(|| user.saved().first().is_some_and(|path| lines_in(path) == 2));
    let folder = std::fs::metadata(user.saved()[0].parent().unwrap()).unwrap();
    let ran = stop(count, "INT");
    assert!(
        ran.err.contains("nothing was saved") && user.saved().is_empty(),
        "{ran:?}"
    );
    assert_eq!(folder.permissions().mode() & 0o777, 0o700);
}

#[test]
fn an_interrupted_range_keeps_its_finished_rows() {
    let user = User::new();
    user.write("sizes", "14 15 30");
    let count = user.start("queens count < sizes");
    wait_until(|| user.saved().len() == 3);
    assert_eq!(stop(count, "TERM").out, "14 365596\n15 2279184\n");
    let again = user.run("queens count 14..15");
    assert_eq!(again.err.matches("100.0% done").count(), 2);
    assert_eq!(
        (again.ok(), user.saved()),
        ("14 365596\n15 2279184\n".to_owned(), vec![])
    );
}

#[test]
fn a_long_count_goes_on_by_the_scheme_that_it_was_begun_by() {
    let problem = start_of_solution(36, 10, 1);
    let job = |solver: Solver| solver.count_job(&problem, None).unwrap();
    assert!(
        job(Solver::new().engine(queens::Engine::Backtrack))
            .file_name()
            .contains("prefix-2")
    );
    for scheme in [Scheme::Prefix1, Scheme::Prefix2] {
        let user = User::new();
        let mut old = job(Solver::new().scheme(scheme));
        let mut new = job(Solver::new());
        assert!(new.file_name().contains("fewest-1"));
        let path = user.path(&old.file_name());
        old.keep_progress_in(&path, |trouble| panic!("{trouble}"))
            .unwrap();
        drop(old);
        assert_eq!(new.file_in(&user.path("")), path);
        new.keep_progress_in(&path, |trouble| panic!("{trouble}"))
            .unwrap();
        assert!(new.file_name().contains(scheme.name()));
    }
}

/// Kills a count ten times. Saves start two seconds in, so some kills must come later than that.
/// Gives the number of runs that resumed.
fn kill_repeatedly(seed: u64) -> usize {
    let user = User::new();
    let mut random = Dice::new(seed);
    let kernels: Vec<Kernel> = Kernel::available().collect();
    let mut kills = 0;
    let mut resumed = 0;
    let mut longest = Duration::from_millis(3200);
    let assert_right = |ran: Ran| assert_eq!(ran.ok(), format!("{}\n", COUNTS[19]));
    while kills < 10 {
        let mut below = |bound: usize| random.below(bound);
        let options = format!(
            "-j {} --kernel {}",
            1 + below(4),
            kernels[below(kernels.len())]
        );
        let mut count = user.start(&format!("queens count 19 {options}"));
        let start = Instant::now();
        let lifetime = longest.mul_f64(below(1000) as f64 / 1000.0);
        while start.elapsed() < lifetime && count.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        if count.try_wait().unwrap().is_none() && below(3) == 0 {
            // The kill may then land in the middle of the last save.
            signal(&count, "TERM");
            std::thread::sleep(Duration::from_millis(below(60) as u64));
        }
        count.kill().unwrap();
        let ran = Ran::from(count.wait_with_output().unwrap());
        resumed += usize::from(ran.err.contains("resuming"));
        if ran.out.is_empty() {
            assert!(matches!(ran.signal, Some(9 | 15)), "{ran:?}");
            kills += 1;
        } else {
            assert_right(Ran {
                status: Some(0),
                ..ran
            });
            longest = longest.mul_f64(0.9);
        }
    }
    assert_right(user.run("queens count 19"));
    resumed
}

#[test]
#[ignore = "takes a minute"]
fn a_hundred_kills_at_random_moments_never_change_the_total() {
    let resumed: usize = std::thread::scope(|scope| {
        let runs: Vec<_> = (0..10)
            .map(|seed| scope.spawn(move || kill_repeatedly(seed)))
            .collect();
        runs.into_iter().map(|run| run.join().unwrap()).sum()
    });
    assert!(resumed >= 10, "only {resumed} runs resumed");
}
