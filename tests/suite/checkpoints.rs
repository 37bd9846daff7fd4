//! Whatever happens to a count or to its file, it ends with the right total or a refusal.

use crate::common::{COUNTS, User, fixture};
use queens::{Error, Problem, Solver};

/// An unfinished count of N = 14, in several entries, as format version 1 wrote it.
const FIXTURE: &str = "count-14-v1.checkpoint";

/// The share that was taken from the file, and the total.
fn resume(user: &User, contents: &[u8]) -> Result<(f64, u128), Error> {
    user.write("saved", contents);
    let problem = Problem::new(14);
    let mut job = Solver::new().threads(1).count_job(&problem, None)?;
    let outcome = job.keep_progress_in(&user.path("saved"), |trouble| panic!("{trouble}"));
    assert!(
        outcome.is_ok() || std::fs::read(user.path("saved")).unwrap() == contents,
        "a refused file was changed"
    );
    Ok((outcome?, job.count()?.boards))
}

#[test]
fn a_version_1_checkpoint_opens_whole() {
    let user = User::new();
    assert_eq!(
        resume(&user, &fixture(FIXTURE)).unwrap(),
        (2.0 / 3.0, COUNTS[14])
    );
    assert_eq!(
        resume(&user, user.read("saved").as_bytes()).unwrap(),
        (1.0, COUNTS[14])
    );
    assert_eq!(
        resume(&user, user.read("saved").replace('\n', "\r\n").as_bytes()).unwrap(),
        (1.0, COUNTS[14])
    );
}

#[test]
fn a_checkpoint_cut_at_any_length_resumes_and_is_sound_afterwards() {
    let user = User::new();
    let whole = fixture(FIXTURE);
    for length in 0..whole.len() {
        assert_eq!(
            resume(&user, &whole[..length]).unwrap().1,
            COUNTS[14],
            "cut at {length}"
        );
        assert_eq!(
            resume(&user, user.read("saved").as_bytes()).unwrap(),
            (1.0, COUNTS[14])
        );
    }
    assert_eq!(
        resume(&user, &[&whole[..], &[0; 600]].concat()).unwrap().1,
        COUNTS[14]
    );
}

#[test]
fn a_flipped_bit_is_refused_unless_it_only_tears_the_tail() {
    let user = User::new();
    let whole = fixture(FIXTURE);
    let last_line = whole[..whole.len() - 1]
        .iter()
        .rposition(|&byte| byte == b'\n')
        .unwrap();
    for (at, bit) in (0..whole.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let mut damaged = whole.clone();
        damaged[at] ^= 1 << bit;
        match resume(&user, &damaged) {
            Ok((_, boards)) => assert!(
                boards == COUNTS[14] && at > last_line,
                "bit {bit} of byte {at}"
            ),
            Err(error) => assert!(matches!(error, Error::Checkpoint(_))),
        }
    }
}

#[test]
fn a_wrong_file_is_refused_and_left_alone() {
    let user = User::new();
    let saved = String::from_utf8(fixture(FIXTURE)).unwrap();
    let lines: Vec<&str> = saved.split_inclusive('\n').collect();
    user.write(
        "hole",
        ".x............\n".to_owned() + &"..............\n".repeat(13),
    );
    let cases = [
        (saved.clone(), "15", "another count"),
        (saved.clone(), "--board hole", "another count"),
        (saved.clone(), "14 --shard 1/2", "another count"),
        (saved.clone(), "14 --engine backtrack", "another count"),
        (saved.replace("checkpoint 1", "checkpoint 2"), "14", "newer"),
        (saved.clone() + lines[2], "14", "damaged"),
        (
            [lines[0], lines[1], lines[3]].concat(),
            "14",
            "damaged in line 3",
        ),
        ("my thesis".to_owned(), "14", "not a checkpoint"),
    ];
    for (contents, arguments, cause) in cases {
        user.write("saved", &contents);
        user.queens(&format!("count {arguments} --checkpoint saved"), "")
            .assert_refused(cause);
        assert_eq!(user.read("saved"), contents);
    }
}

#[test]
fn a_named_checkpoint_is_kept_and_decides_the_engine() {
    let user = User::new();
    user.queens("count 12 --engine backtrack --checkpoint saved", "")
        .ok();
    let again = user.queens("count 12 --checkpoint saved -f json", "");
    assert!(
        again.err.contains("resuming")
            && again.out.contains("\"14200\"")
            && again.out.contains("backtrack")
    );
}
