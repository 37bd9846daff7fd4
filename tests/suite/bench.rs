//! `bench` checks answers, and keeps users' names as text. No test here depends on a speed.

use crate::common::{User, fixture};
use serde_json::Value;

#[test]
fn each_job_times_our_engines_and_an_outside_program() {
    for (job, rival) in [
        ("count", "echo total: $(queens count {n})"),
        ("first", "queens"),
        ("list", "queens list {n} --base 0 | sort -r"),
    ] {
        let user = User::new();
        let options =
            "--sizes 6..7,9 -j 1,2 --repeats 2 --time-limit 60 --up-to textbook=7 --output out";
        let table = user
            .run(&format!(
                "queens bench --job {job} {options} --against 'mine={rival}'"
            ))
            .ok();
        let report: Value = serde_json::from_str(&user.read("out/bench.json")).unwrap();
        let results = report["results"].as_array().unwrap();
        assert_eq!(
            (
                results.len(),
                table.lines().count(),
                user.read("out/bench.csv").lines().count()
            ),
            (17, 19, 18)
        );
        assert!(results.iter().all(|result| result["outcome"] == "right"
            && result["seconds"].as_array().unwrap().len() == 2));
        assert_eq!(
            results
                .iter()
                .filter(|result| result["ratio"] == 1.0)
                .count(),
            3
        );
        assert_eq!(report["rivals"][5]["command"], rival);
        assert!(results.iter().all(|result| result["cpu_seconds"].is_f64()
            && result["peak_bytes"].as_u64() > Some(100_000)));
        assert!(
            report["compiler"].as_str().unwrap().starts_with("rustc 1.")
                && report["date"].is_string()
        );
        assert!(
            table.contains("speed-up  efficiency") && table.contains("start-up"),
            "{table}"
        );
    }
}

#[test]
fn a_wrong_answer_is_named_and_gives_status_1() {
    let wrong = [
        (
            "count",
            "echo N=8: 99 solutions in 92 ms",
            "expected 92, found 99",
        ),
        (
            "first",
            "queens {n} --seed 1",
            "expected 1 5 8 6 3 7 2 4, found ",
        ),
        (
            "solve",
            "seq {n} | xargs",
            "expected a solution, found that on board 1 the queens on a8",
        ),
        ("solve", "echo -1", "expected a board, found none"),
        (
            "list",
            "queens list {n} --unique",
            "expected 92 boards, found 12",
        ),
        (
            "list",
            "queens list {n} | sed \"1s/.*/8 4 1 3 6 2 7 5/\"",
            "expected each board once",
        ),
    ];
    for (job, rival, reason) in wrong {
        let ran = User::new().run(&format!(
            "queens bench --job {job} --sizes 8..9 --engines auto --against 'liar={rival}'"
        ));
        assert_eq!(
            (ran.status, ran.out.matches("liar").count()),
            (Some(1), 1),
            "{ran:?}"
        );
        assert!(
            ran.err
                .contains(&format!("liar gave a WRONG answer at N = 8: {reason}")),
            "{ran:?}"
        );
    }
}

#[test]
fn a_rival_that_fails_or_hangs_is_named_and_dropped() {
    let rivals = "--against 'broken=echo Traceback >&2; echo oops >&2; exit 3' --against 'stuck=sleep 600 | cat'";
    let ran = User::new().run(&format!(
        "queens bench --sizes 5..6 --engines auto --time-limit 2 {rivals}"
    ));
    assert!(
        ran.err
            .contains("broken failed at N = 5 (exit status: 3: oops)")
            && ran.err.contains("stuck was stopped at N = 5")
    );
    assert_eq!((ran.status, ran.out.matches("stuck").count()), (Some(2), 1));

    let late = User::new()
        .run("queens bench --sizes 5..6 --engines auto --against 'late=echo 10; test {n} = 5'");
    assert!(
        late.status == Some(0) && late.err.contains("late failed at N = 6"),
        "{late:?}"
    );
    let sore =
        User::new().run("queens bench --sizes 5 --engines auto --against 'sore=echo 10; false'");
    assert!(
        sore.status == Some(2) && sore.err.contains("printed the right answer"),
        "{sore:?}"
    );
}

#[test]
fn a_rival_is_judged_only_when_that_is_sure() {
    let cases = [
        (
            "count",
            3,
            "Began Mon Mar  2 10:00:00 2026\nThere are none.",
            "unchecked",
        ),
        ("count", 4, "2 4 1 3\n3 1 4 2", "unchecked"),
        ("count", 9, "9,352,0.004", "unchecked"),
        ("count", 8, "92\nerror count: 0", "unchecked"),
        (
            "count",
            8,
            "Solutions: 92\nTotal recursive calls: 2057",
            "right",
        ),
        ("count", 8, "expected total: 92\ncomputed 91", "wrong"),
        ("count", 8, "91", "wrong"),
        ("solve", 4, "Start:\n1 2 3 4\nEnd:\n2 4 1 3", "right"),
        ("solve", 4, "_ * _ _\n_ _ _ *\n* _ _ _\n_ _ * _", "right"),
    ];
    let user = User::new();
    for (job, n, output, outcome) in cases {
        user.write("output", output);
        user.run(&format!("queens bench --job {job} --sizes {n} --engines auto --repeats 1 --output . --against 'it=cat output'"));
        let report: Value = serde_json::from_str(&user.read("bench.json")).unwrap();
        assert_eq!(report["results"][1]["outcome"], outcome, "{output}");
    }
    let ran =
        user.run("queens bench --sizes 8 --engines auto --repeats 1 --against 'it=echo 92 >&2'");
    assert!(ran.err.contains("2>&1"), "{ran:?}");
}

#[test]
fn a_chart_names_its_machine_and_shows_a_spread_only_of_several_runs() {
    let user = User::new();
    let run = |repeats| {
        user.run(&format!("queens bench --sizes 8 --engines auto -j 1,4096 --label 'a<b' --repeats {repeats} --output ."))
    };
    let ran = run(1);
    assert!(
        ran.err.contains("usable cores") && !ran.out.lines().last().unwrap().contains('%'),
        "{ran:?}"
    );
    assert!(
        user.read("bench.svg").contains("a&lt;b: ") && !user.read("bench.svg").contains("spread")
    );
    run(2);
    assert!(user.read("bench.svg").contains("spread"));
}

#[test]
fn a_name_stays_text_in_every_file() {
    let user = User::new();
    user.run("queens bench --sizes 4 --engines auto --output . --against '@a|b,\"<i>&=echo 2'")
        .ok();
    assert!(user.read("bench.svg").contains(">@a|b,\"&lt;i&gt;&amp;<"));
    assert!(
        user.read("bench.md")
            .contains("| \\@a\\|b,\"&#60;i&#62;&#38; |")
    );
    assert!(user.read("bench.csv").contains(",\"'@a|b,\"\"<i>&\","));
}

#[test]
fn bad_options_are_refused_before_any_run() {
    let cases = [
        ("--sizes 18..12", "rising order"),
        ("--sizes 30..33", "at most 32"),
        ("--against nameless", "a name and a command"),
        ("--job list --engines split", "can't do the job"),
        ("--up-to nobody=5", "nobody"),
        ("--answer nobody=5", "nobody"),
        ("--against a=true --answer 'a=('", "--answer"),
        ("--compare a b --repeats 2", "cannot be used with"),
        ("--output /dev/null/out", "can't write"),
    ];
    for (options, cause) in cases {
        User::new()
            .run(&format!("queens bench {options}"))
            .assert_refused(cause);
    }
}

fn results(user: &User, options: &str) -> Vec<Value> {
    user.run(&format!(
        "queens bench --engines auto --repeats 1 --output . {options}"
    ))
    .ok();
    serde_json::from_str::<Value>(&user.read("bench.json")).unwrap()["results"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn an_unclear_answer_is_timed_and_marked_but_is_no_baseline_until_a_pattern_settles_it() {
    let user = User::new();
    let rivals = "--sizes 12 --against 'mute=true' --against 'both=echo 12: 14200 1787'";
    let unclear = results(&user, rivals);
    assert!(
        unclear[1..]
            .iter()
            .all(|result| result["outcome"] == "unchecked" && result["median_seconds"].is_f64())
    );
    assert!(unclear[0]["ratio"] == 1.0 && user.read("bench.svg").contains("both (unchecked)"));
    assert_eq!(
        results(&user, &format!(r"{rivals} --answer 'both=: (\d+)'"))[2]["outcome"],
        "right"
    );
    assert_eq!(
        results(&user, "--job list --sizes 5 --against 'odd=echo o o K o'")[1]["outcome"],
        "unchecked"
    );
}

#[test]
fn boards_are_right_in_any_form_that_check_reads() {
    let forms = [
        "-f grid",
        "-f squares",
        "-f json",
        r#"| sed "s/.*/Board: [&];/""#,
        "; echo Total: 10",
        "--base 0",
    ];
    let rivals: String = forms
        .iter()
        .enumerate()
        .map(|(name, form)| format!(" --against '{name}=queens list {{n}} {form}'"))
        .collect();
    for job in ["list", "solve"] {
        let results = results(&User::new(), &format!("--job {job} --sizes 3,5 {rivals}"));
        let is_right = |result: &&Value| {
            result["outcome"] == "right" || (result["n"] == 3 && result["rival"] == "4")
        };
        assert_eq!(results.iter().filter(is_right).count(), 14, "{results:?}");
    }
}

#[test]
fn memory_is_the_rivals_own_even_after_a_large_board_was_checked() {
    let results = results(
        &User::new(),
        "--job solve --sizes 4000000 --engines repair --time-limit 60",
    );
    let megabytes = |result: &Value| result["peak_bytes"].as_u64().unwrap() / 1_000_000;
    assert!(
        megabytes(&results[0]) < 20 && megabytes(&results[1]) > 30,
        "{results:?}"
    );
}

#[test]
fn one_size_on_several_threads_is_charted_against_the_threads() {
    let user = User::new();
    results(&user, "--sizes 12 -j 1,2,4");
    assert!(user.read("bench.svg").contains(">threads<"));
    assert!(
        user.run("queens bench --help")
            .ok()
            .contains("./my-counter {n}")
    );
}

#[test]
fn a_file_of_the_first_release_is_compared_with_a_new_one() {
    let user = User::new();
    user.write("old.json", fixture("bench-0.1.0.json"));
    let same = user
        .run("queens bench --compare old.json old.json --output out")
        .ok();
    let measurements = user.read("old.json").matches("\"outcome\"").count();
    assert_eq!(
        (
            same.lines().count(),
            same.matches("1.00  within spread").count()
        ),
        (3 + measurements, measurements)
    );
    assert!(
        user.read("out/compare.svg").contains("B: Kluev")
            && user.read("out/compare.md").contains("| 1.00 |")
    );

    user.run("queens bench --sizes 14 --engines backtrack -j 3 --output .")
        .ok();
    let table = user.run("queens bench --compare old.json bench.json").ok();
    assert!(
        table.contains("rustc 1.") && table.contains("queens backtrack -j 3"),
        "{table}"
    );
    user.run("queens bench --job first --sizes 4 --output .")
        .ok();
    user.run("queens bench --compare old.json bench.json")
        .assert_refused("different jobs");
    user.run("queens bench --compare old.json bench.md")
        .assert_refused("is no bench.json");
}
