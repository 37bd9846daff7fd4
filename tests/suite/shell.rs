//! The program among pipes, signals and terminals.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;

use crate::common::{User, stop};

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    for arguments in [
        "8",
        "1000000",
        "count 8",
        "list 12",
        "list 8 -f svg",
        "man",
        "completions zsh",
        "--help",
    ] {
        User::new()
            .run(&format!("queens {arguments} > /dev/full"))
            .assert_refused("No space left");
    }
}

#[test]
fn a_reader_that_leaves_early_ends_it_quietly() {
    for arguments in [
        "list 22",
        "list 20 --engine textbook",
        "100000000 -f squares",
    ] {
        let ran = User::new().run(&format!(
            "(queens {arguments}; echo status $? >&2) | head -c 2"
        ));
        assert_eq!((ran.out.len(), &*ran.err), (2, "status 0\n"), "{arguments}");
    }
}

#[test]
fn signals_stop_it_without_a_result() {
    let user = User::new();
    // Backtracking never comes to a solution here. How far `auto` gets depends on the machine.
    for (engine, progress) in [("backtrack", "no columns settled yet"), ("auto", "settled")] {
        let mut first = user.start(&format!("queens first 128 -j 1 --engine {engine}"));
        let mut notes = BufReader::new(first.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap);
        assert!(
            notes
                .next()
                .unwrap()
                .contains("`queens solve 128` gives a board at once")
        );
        let ran = stop(first, "INT");
        assert_eq!((ran.signal, &*ran.out), (Some(2), ""));
        assert!(notes.next().unwrap().contains(progress));
        assert!(notes.next().unwrap().contains("start with 1 3 5 2 4"));
    }

    // Nobody reads on, so it is stuck in a write.
    let mut list = user.start("queens list 17");
    BufReader::new(list.stdout.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    crate::common::signal(&list, "TERM");
    assert_eq!(list.wait().unwrap().signal(), Some(15));
}

/// `script` gives the program a terminal.
#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_a_prompt_colours_and_a_bar() {
    let user = User::new();
    let at_terminal = |typed: &str, line: &str| {
        user.run(&format!(
            "printf '{typed}' | TERM=xterm script -qec '{line}' /dev/null"
        ))
        .ok()
    };
    let asked = at_terminal("4\\n", "queens -f line");
    assert!(
        asked.contains("N = ") && asked.contains("2 4 1 3"),
        "{asked}"
    );
    assert!(at_terminal("", "queens 4 -f chess").contains("\x1b["));
    assert!(
        at_terminal("", "stty cols 80 rows 24; queens 26 -f chess; true")
            .contains("needs 83 columns")
    );
    assert!(!at_terminal("", "NO_COLOR=1 queens 4 -f chess").contains("\x1b["));

    // The reader holds the list up, however fast the machine is.
    let shown = at_terminal("", "stty cols 80; queens list 13 | (sleep 1.5; wc -l >&2)");
    let percents: Vec<u32> = shown
        .split('%')
        .filter_map(|before| before.rsplit(' ').next()?.parse().ok())
        .collect();
    assert!(
        percents.is_sorted()
            && percents.len() > 1
            && percents.last() == Some(&100)
            && shown.contains("ETA")
            && shown.contains("73712 boards"),
        "{shown}"
    );
    assert!(!at_terminal("", "queens list 13 -q | (sleep 1; wc -l)").contains('%'));
}

#[test]
fn n_is_read_as_windows_writes_it() {
    let typed = User::new().run(r"printf '\377\3764\0\r\0\n\0' | queens -f line");
    assert_eq!(typed.ok(), "2 4 1 3\n");
}

#[test]
#[ignore = "takes ten seconds"]
fn at_length_endless_input_is_refused() {
    for command in ["check", "count --board -", "merge -", "count"] {
        for source in ["yes", "cat /dev/zero", "yes ''", "yes 'N = 8'", "yes ,,,"] {
            let ran = User::new().run(&format!("{source} | queens {command}"));
            assert_eq!(
                (ran.status, &*ran.out),
                (Some(2), ""),
                "{source} | {command}"
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_that_the_parent_ignores_is_ignored() {
    let user = User::new();
    let mut list = user.start("sh -c \"trap '' INT HUP; exec queens list 13\"");
    let mut boards = BufReader::new(list.stdout.take().unwrap()).lines();
    boards.next().unwrap().unwrap();
    crate::common::signal(&list, "INT");
    crate::common::signal(&list, "HUP");
    assert_eq!(
        (1 + boards.count(), list.wait().unwrap().code()),
        (73_712, Some(0))
    );
}

#[test]
fn a_hang_up_ends_the_program_that_bench_is_timing() {
    let user = User::new();
    let bench = user.start(
        "queens bench --sizes 4 --engines auto --against 'slow=echo $$ > pid; exec sleep 100'",
    );
    crate::common::wait_until(|| {
        std::fs::read_to_string(user.path("pid")).is_ok_and(|pid| pid.ends_with('\n'))
    });
    assert_eq!(stop(bench, "HUP").signal, Some(1));
    // Where nothing reaps an orphan, it stays as a zombie.
    crate::common::wait_until(|| {
        matches!(
            user.run("ps -o stat= -p $(cat pid)")
                .out
                .trim()
                .chars()
                .next(),
            None | Some('Z')
        )
    });
}

#[test]
fn bench_works_when_sigchld_is_inherited_as_ignored() {
    let ran = User::new()
        .run(r#"bash -c "trap '' CHLD; exec queens bench --sizes 6 --engines auto --repeats 1""#);
    assert!(ran.ok().contains("queens auto"));
}

#[test]
fn a_failed_write_leaves_the_earlier_benchmark_files_intact() {
    let user = User::new();
    let bench = "queens bench --sizes 4..8 --engines auto --repeats 1 --output saved";
    user.run(bench).ok();
    let earlier_files = user.run("ls -A saved; cat saved/*").ok();
    let ran = user.run(&format!("ulimit -f 1; {bench}"));
    assert!(
        ran.status == Some(2) && ran.err.contains("can't write to saved"),
        "{ran:?}"
    );
    assert_eq!(user.run("ls -A saved; cat saved/*").ok(), earlier_files);
}

#[test]
fn an_answer_pattern_matches_before_a_crlf() {
    let user = User::new();
    user.write("output", "total: 4\r\n7 ms\r\n");
    user.run(r"queens bench --sizes 6 --engines auto --against 'dos=cat output' --answer 'dos=: (\d+)$' --output .").ok();
    assert!(!user.read("bench.json").contains("unchecked"));
}

#[test]
fn no_argument_is_mistaken_for_a_command() {
    let user = User::new();
    for line in [
        "-qj 2 count 8",
        "-qj2 count 8",
        "--limit 100 count 8",
        "-qf line count 8",
    ] {
        assert_eq!(user.queens(line, "").ok(), "92\n", "{line}");
    }
    user.queens("verify x", "")
        .assert_refused(r#"there is no command "verify""#);
    for line in ["8 9", "8 count", "-q 8 x"] {
        user.queens(line, "").assert_refused("unexpected argument");
    }
}
