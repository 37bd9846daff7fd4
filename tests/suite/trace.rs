//! The search step by step, and the pictures of attacks.

use serde_json::{Value, json};

use crate::common::User;

fn steps(arguments: &str, input: &str) -> Vec<Value> {
    let text = User::new()
        .queens(&format!("trace {arguments} -f json"), input)
        .ok();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn the_totals_are_those_of_the_tutorials_search() {
    let cases = [
        ("4", [26, 8, 1]),
        ("4 --all", [60, 16, 2]),
        ("8", [876, 113, 1]),
        ("8 --all --by rows", [15_720, 2056, 92]),
        ("3", [18, 5, 0]),
        ("8 --limit 3", [3, 1, 0]),
        ("0", [0, 0, 1]),
    ];
    for (arguments, [tried, placed, solutions]) in cases {
        let end =
            json!({ "step": "end", "tried": tried, "placed": placed, "solutions": solutions });
        assert_eq!(steps(arguments, "").last(), Some(&end), "{arguments}");
    }
    assert_eq!(
        (
            steps("8 --limit 3", "").len(),
            steps("8 --limit 0", "").len()
        ),
        (4, 1)
    );
}

#[test]
fn each_step_follows_from_the_ones_before() {
    let board = "......\n......\n..x...\n......\n.....Q\n......\n";
    for (by, line) in [("columns", 1), ("rows", 0)] {
        let mut queens = Vec::<[i64; 2]>::new();
        let mut solutions = String::new();
        for step in steps(&format!("--board - --all --by {by}"), board) {
            let square = ["row", "column"].map(|name| step[name].as_i64().unwrap_or(0));
            let attacks = |queen: &[i64; 2]| {
                let [down, across] = [0, 1].map(|axis| (queen[axis] - square[axis]).abs());
                *queen != square && (down == 0 || across == 0 || down == across)
            };
            let standing = [&queens[..], &[[5, 6]]].concat();
            let mut open_lines = (1..=6).filter(|&open| open != [5, 6][line]);
            let next_line = open_lines.nth(queens.len()).unwrap_or(0);
            match step["step"].as_str().unwrap() {
                "place" => {
                    assert!(
                        square[line] == next_line && !standing.iter().any(attacks),
                        "{step}"
                    );
                    queens.push(square);
                }
                "reject" => match serde_json::from_value(step["by"].clone()).unwrap() {
                    Some(queen) => assert!(standing.contains(&queen) && attacks(&queen), "{step}"),
                    None => assert_eq!(square, [3, 3]),
                },
                "remove" => assert_eq!(queens.pop(), Some(square)),
                "solution" => {
                    solutions += &format!(
                        "{}\n",
                        step["queens"]
                            .to_string()
                            .trim_matches(['[', ']'])
                            .replace(',', " ")
                    )
                }
                _ => assert!(queens.is_empty()),
            }
        }
        assert!(
            !solutions.is_empty()
                && solutions
                    == User::new()
                        .queens(&format!("list --board - --by {by}"), board)
                        .ok()
        );
    }
}

#[test]
fn without_a_terminal_chess_gives_one_frame_after_another() {
    let frames = User::new().queens("trace 4 -f chess --limit 2", "").ok();
    assert_eq!(
        ["┌", "[♛]", ">♛<", "[!]", "\x1b"].map(|mark| frames.matches(mark).count()),
        [2, 1, 1, 1, 0]
    );
}

#[test]
fn an_animation_is_small_has_no_script_and_is_refused_when_too_long() {
    let user = User::new();
    let svg = user.queens("trace 8 -f svg", "").ok();
    assert!(
        svg.len() < 300_000 && !svg.contains("script"),
        "{} bytes",
        svg.len()
    );
    // Without their animation, the queens stand where the solution has them.
    for (column, row) in [0, 4, 7, 5, 2, 6, 1, 3].into_iter().enumerate() {
        assert!(svg.contains(&format!(
            r##"<use xlink:href="#queen" x="{column}" y="{row}">"##
        )));
    }
    user.queens("trace 30 -f svg", "").assert_refused("--limit");
    user.queens("trace 33", "").assert_refused("at most 32");
    assert_eq!(
        user.queens("trace 4 -f svg --delay 0.7", "").ok(),
        include_str!("../../docs/trace-4.svg")
    );
}

#[test]
fn attacks_shade_just_the_attacked_squares() {
    let user = User::new();
    let queen = "0 0 0 4 0 0 0 0";
    let chess = user.queens("check --attacks", queen).out;
    assert_eq!(
        ["▒─▒", "▒│▒", "▒╲▒", "▒╱▒"].map(|stroke| chess.matches(stroke).count()),
        [7, 7, 7, 6]
    );
    assert_eq!(
        user.queens("count --board -", &chess).ok(),
        user.queens("count --board -", queen).ok()
    );
    let svg = user.queens("check --attacks -f svg", queen).out;
    assert_eq!(
        svg.lines()
            .find(|line| line.contains("attacked"))
            .unwrap()
            .matches("h1v1")
            .count(),
        27
    );
    assert_eq!(svg, include_str!("../../docs/attacks-8.svg"));
    user.queens("check --attacks -f json", queen)
        .assert_refused("--attacks");
}

#[test]
fn no_step_is_taken_in_the_line_of_a_fixed_queen() {
    let user = User::new();
    let steps = user.queens("trace --board - --all", "....\n....\n....\n.Q..\n");
    let steps = steps.ok();
    assert!(
        steps.contains("Solution 1: 2 4 1 3") && steps.contains("Queens placed: 5."),
        "{steps}"
    );
    assert!(!steps.contains("column 2"), "{steps}");
}
