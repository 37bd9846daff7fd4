//! The product's own formats: what is written is read back, by the strict and the lenient parsers alike.

use crate::common::{Dice, User, start_of_solution};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queens::{Base, Format, Listing, Order, Problem, Reader, Solver, Square, Style};

const READABLE: [Format; 6] = [
    Format::Matrix,
    Format::Line,
    Format::Grid,
    Format::Squares,
    Format::Json,
    Format::Chess,
];

#[test]
fn a_list_writes_what_one_board_at_a_time_does() {
    let many = Problem::new(12)
        .with_blocked([Square::new(0, 1)])
        .unwrap()
        .with_queens([Square::new(5, 6)])
        .unwrap();
    let wide = start_of_solution(64, 50, 1);
    for (problem, order) in [
        (Problem::new(12), Order::Columns),
        (many, Order::Rows),
        (wide, Order::Rows),
    ] {
        for format in READABLE {
            let solver = Solver::new().order(order);
            let mut style = Style::new(format);
            style.base = Base::Zero;
            style.colour = true;
            let one = |board| {
                let mut text = Vec::new();
                style
                    .write(&problem, &board, &mut text)
                    .map(|()| text)
                    .unwrap()
            };
            let expected = solver
                .solutions(&problem)
                .unwrap()
                .map(one)
                .collect::<Vec<_>>()
                .join(style.separator().as_bytes());
            let mut listed = Vec::new();
            solver
                .write_list(&problem, Listing::default(), style, &mut listed)
                .unwrap();
            assert!(listed == expected && !listed.is_empty(), "{format}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_is_read_back(side in prop_oneof![Just(1_u32), 4_u32..60, 700_u32..706], seed: u64, by_rows: bool, from_zero: bool) {
        let (order, base) = (if by_rows { Order::Rows } else { Order::Columns }, if from_zero { Base::Zero } else { Base::One });
        let problem = Problem::new(side).with_blocked((side > 6).then_some(Square::new(2, 5)))?;
        let board = Solver::new().order(order).random(&problem, seed)?.unwrap();
        for format in READABLE.into_iter().filter(|format| side < 100 || (side == 702 && seed % 4 == 0) || !matches!(format, Format::Matrix | Format::Grid | Format::Chess)) {
            let (mut style, mut text) = (Style::new(format), Vec::new());
            style.base = base;
            for _ in 0..2 {
                style.write(&problem, &board, &mut text)?;
                text.extend((format == Format::Grid).then_some(b'\n'));
            }
            let drawn = if matches!(format, Format::Grid | Format::Chess) { problem.clone() } else { Problem::new(side) };
            let boards: Result<Vec<_>, _> = Reader::new(&text[..]).base(Some(base)).order(order).collect();
            prop_assert_eq!(boards?, vec![drawn.with_queens(board.squares())?; 2], "{}", format);
        }
    }

    #[test]
    fn no_bytes_cause_a_panic(
        bytes in prop::collection::vec(any::<u8>(), 0..200),
        nearly in r#"([01]|[0-9]{1,9}|[.Qx*]{1,3}|[a-c][0-4]|[-, \n\r\t\[\]"{}|;:=_()]|N|NA|foo|\[1\] |│| |\n|\{"queens":|Chess board current state:\n){0,40}"#,
    ) {
        for text in [&bytes[..], nearly.as_bytes()] {
            let faults = Reader::new(text).map(|board| board.map(|board| board.fault().map(|fault| fault.to_string())));
            prop_assert!(faults.count() > 0, "every input gives a board or an error");
        }
    }
}

/// The strict parsers take one-byte symbols with one separator, and the lenient parser takes any others.
#[test]
fn the_strict_and_lenient_parsers_agree_on_random_grids() {
    let mut dice = Dice::new(7);
    for round in 0..2000 {
        let side = 2 + dice.below(6);
        let is_grid = round % 2 == 0;
        let cells: &[&str] = if is_grid {
            &[".", ".", ".", "Q", "x"]
        } else {
            &["0", "0", "0", "1"]
        };
        let mut text = String::new();
        for _ in 0..side + dice.below(8) / 6 * side {
            let width = side + dice.below(30) / 29;
            let row: Vec<&str> = (0..width).map(|_| dice.pick(cells)).collect();
            text += &(row.join(if is_grid { "" } else { " " })
                + if dice.below(20) == 0 { "\n\n" } else { "\n" });
        }
        let read = |text: &str| -> Vec<_> {
            queens::Reader::new(text.as_bytes())
                .problems(None)
                .map(Result::ok)
                .collect()
        };
        assert_eq!(
            read(&text),
            read(&text.replace('.', "·").replace(' ', "  ")),
            "{text}"
        );
    }
}

/// A space at the start of each line leaves it to the lenient parser.
#[test]
fn the_strict_and_lenient_parsers_agree_on_our_lists() {
    let read = |text: &str| -> Vec<_> {
        let boards = Reader::new(text.as_bytes());
        boards.map(Result::ok).collect()
    };
    for format in ["grid", "squares", "line", "matrix"] {
        let text = User::new().queens(&format!("list 11 -f {format}"), "").ok();
        for ending in ["", "\nQ..........\n...\n"] {
            let text = format!("{text}{ending}");
            let boards = read(&text);
            assert_eq!(boards.iter().flatten().count(), 2680);
            assert!(
                boards == read(&format!(" {}", text.replace('\n', "\n "))),
                "{format}"
            );
        }
    }
}

#[test]
fn a_line_longer_than_the_buffer_reads_as_a_short_one_does() {
    let board = queens::solve(400_000).unwrap().unwrap();
    let expected = Problem::new(400_000).with_queens(board.squares()).unwrap();
    for [open, between, close] in [
        ["", " ", "\n"],
        ["", ",", ""],
        ["[", ", ", "]"],
        ["[\n", ",\n", "\n]"],
        ["", ".0\t", ".0"],
    ] {
        let text = format!(
            "{open}{}{close}",
            Vec::from_iter(board.positions().map(|row| (row + 1).to_string())).join(between)
        );
        assert!(
            Reader::new(text.as_bytes()).problem(None).unwrap() == expected,
            "{between:?}"
        );
    }
}

#[test]
fn a_stated_format_is_never_guessed() {
    let count_queens = |format, text: &str| {
        let boards = Reader::new(text.as_bytes()).format(format).problems(None);
        boards
            .map(|board| Ok(board?.queens().len()))
            .collect::<Result<Vec<_>, queens::Error>>()
            .map_err(|error| error.to_string())
    };
    let rows = "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n";
    assert_eq!(count_queens(None, rows), Ok(vec![4]));
    assert_eq!(count_queens(Some(Format::Line), rows), Ok(vec![1; 4]));
    assert_eq!(
        count_queens(Some(Format::Matrix), &rows.repeat(2)),
        Ok(vec![4; 2])
    );
    for format in [Format::Matrix, Format::Grid, Format::Squares, Format::Json] {
        assert!(count_queens(Some(format), "2 4 1 3").is_err(), "{format}");
    }
    let user = User::new();
    user.queens("count --board -", "1 0 0 0\n0 1 0 0\n")
        .assert_refused("--from line");
    assert_eq!(
        user.queens("count --board - --from line", "1 0 0 0\n0 0 1 0\n")
            .ok(),
        "0\n1\n"
    );
    user.queens("count 8 --from line", "")
        .assert_refused("--board");
}

#[test]
fn check_continues_after_an_out_of_range_position_and_prints_ids() {
    let input = "{\"id\":\"=a\",\"n\":4,\"queens\":[2,4,1,5]}\n{\"n\":4,\"queens\":[2,4,1,3],\"seconds\":0.5}\n";
    let ran = User::new().queens("check -f json", input);
    let expected = [
        r#"{"id":"=a","n":4,"reason":"position 5 is outside the range 1 to 4","valid":false}"#,
        r#"{"n":4,"reason":null,"valid":true}"#,
    ];
    assert_eq!(
        (ran.status, Vec::from_iter(ran.out.lines())),
        (Some(1), expected.to_vec())
    );
}

#[test]
fn a_grid_longer_than_the_lookahead_is_parsed_or_rejected_by_the_strict_parser() {
    let row = ".".repeat(3000) + "\n";
    let parse = |text: String| {
        Reader::new(text.as_bytes())
            .problem(None)
            .map_err(|error| error.to_string())
    };
    assert_eq!(parse(row.repeat(3000) + "Done"), Ok(Problem::new(3000)));
    for (text, expected) in [
        (row.repeat(2999), "ends after 2999 rows"),
        (
            row.repeat(3001),
            "line 3001, column 1: the grid is not square",
        ),
        (
            row.repeat(2999) + &row.replacen("..", ".?", 1),
            "line 3000, column 2: unknown character '?'",
        ),
    ] {
        assert!(
            parse(text).is_err_and(|error| error.contains(expected)),
            "{expected}"
        );
    }
}
