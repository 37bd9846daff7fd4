//! Random boards in random notations. A file in one known notation must give every verdict. Any other may be
//! rejected, but only after correct verdicts.

use queens::{Error, Problem, Reader, Square};

use crate::common::{Dice, start_of_solution};

const SYMBOLS: [&str; 24] = [
    "Q", "q", ".", "-", "_", "0", "1", "O", "X", "#", "*", "@", "+", "~", "o", "W", "♛", "□", "■",
    "👑", "True", "False", "yes", "7",
];

/// What opens a row, separates its cells and closes it.
const ROWS: [[&str; 3]; 9] = [
    ["", "", ""],
    ["", " ", ""],
    ["  ", "  ", " "],
    ["", "\t", ""],
    ["", ";", ""],
    ["| ", " | ", " |"],
    ["│", "│", "│"],
    ["[", ", ", "]"],
    ["(", ")(", ")"],
];
const LISTS: [[&str; 3]; 6] = [
    ["", " ", ""],
    ["", ",", ","],
    ["{", ", ", "}"],
    ["Answer: ", " ", ""],
    ["", "\t", ""],
    ["x = [", " ", "];"],
];
const TITLES: [&str; 8] = [
    "",
    "Lösung #3",
    "=== Result 12 of 92 ===",
    "Saturday, January 2, 2027",
    "Started 02/01/2027 14:03:59 (UTC)",
    "* * * Board 2 * * *",
    "Решение номер 5:",
    "Total: 14,772,512 in 0.25 s",
];

/// The column of each row's queen. Half are solutions.
fn generate_columns(size: usize, dice: &mut Dice) -> Vec<usize> {
    let solution = start_of_solution(size as u32, size, dice.below(1000) as u64);
    let mut queens: Vec<usize> = solution
        .queens()
        .iter()
        .map(|queen| queen.row as usize)
        .collect();
    match dice.below(4) {
        0 => queens.swap(dice.below(size), dice.below(size)),
        1 => queens[dice.below(size)] = dice.below(size),
        _ => {}
    }
    queens
}

fn is_valid(queens: &[usize]) -> bool {
    let squares = (0..)
        .zip(queens)
        .map(|(row, &column)| Square::new(row, column as u32));
    Problem::new(queens.len() as u32)
        .with_queens(squares)
        .unwrap()
        .fault()
        .is_none()
}

type Renderer = Box<dyn Fn(&[usize]) -> String>;

fn join_parts(parts: impl Iterator<Item = impl ToString>, separator: &str) -> String {
    Vec::from_iter(parts.map(|part| part.to_string())).join(separator)
}

fn pick_grid_renderer(dice: &mut Dice) -> Renderer {
    let queen = dice.pick(&SYMBOLS);
    let free = std::iter::repeat_with(|| dice.pick(&SYMBOLS))
        .find(|&free| free != queen)
        .unwrap();
    let has_words = [queen, free]
        .iter()
        .any(|symbol| symbol.chars().count() > 1);
    let [open, separator, close] = dice.pick(&ROWS[usize::from(has_words)..]);
    let is_numbered = [" ", "\t", ";"].contains(&separator) && dice.below(3) == 0;
    let queen = match dice.below(10) {
        0 => format!("\x1b[1;32m{queen}\x1b[0m"),
        _ => queen.to_owned(),
    };
    Box::new(move |queens| {
        let size = queens.len();
        let mut text = String::new();
        if is_numbered {
            text += &format!("{separator}{}\n", join_parts(1..=size, separator));
        }
        for (row, &column) in queens.iter().enumerate() {
            if is_numbered {
                text += &format!("{}{separator}", row + 1);
            }
            let cells = (0..size).map(|other| if other == column { &*queen } else { free });
            text += &format!("{open}{}{close}\n", join_parts(cells, separator));
        }
        text
    })
}

fn pick_known_renderer(dice: &mut Dice) -> Renderer {
    match dice.below(5) {
        0 => {
            let [open, separator, close] = dice.pick(&LISTS);
            Box::new(move |queens| {
                format!(
                    "{open}{}{close}",
                    join_parts(queens.iter().map(|column| column + 1), separator)
                )
            })
        }
        1 => {
            let base = dice.below(2);
            let [open, separator, close] =
                dice.pick(&[["", " ", ""], ["[", ", ", "]"], ["", "\n", "\n"]]);
            Box::new(move |queens| {
                let pairs = (base..)
                    .zip(queens)
                    .map(|(row, column)| format!("({row},{})", column + base));
                format!("{open}{}{close}", join_parts(pairs, separator))
            })
        }
        _ => pick_grid_renderer(dice),
    }
}

fn pick_unknown_renderer(dice: &mut Dice) -> Renderer {
    let [open, separator, close] = dice.pick(&[
        ["", "-", ""],
        ["", "", ""],
        ["Board: ", "/", ""],
        ["<", "><", ">"],
        ["[[", "],[", "]]"],
    ]);
    Box::new(move |queens| {
        format!(
            "{open}{}{close}",
            join_parts(queens.iter().map(|column| column + 1), separator)
        )
    })
}

#[test]
fn no_notation_is_misread_and_no_known_one_is_rejected() {
    let mut dice = Dice::new(1);
    let mut rejected = 0;
    for _ in 0..6000 {
        let size = 4 + dice.below(6);
        let primary = pick_known_renderer(&mut dice);
        let other = (dice.below(4) == 0).then(|| {
            if dice.below(2) == 0 {
                pick_unknown_renderer(&mut dice)
            } else {
                pick_known_renderer(&mut dice)
            }
        });
        let mut text = String::new();
        let mut expected = Vec::new();
        for _ in 0..=dice.below(3) {
            let queens = generate_columns(size, &mut dice);
            let render = other
                .as_ref()
                .filter(|_| dice.below(2) == 0)
                .unwrap_or(&primary);
            text += &format!("{}\n{}\n", dice.pick(&TITLES), render(&queens));
            expected.push((size as u32, is_valid(&queens)));
        }
        text += dice.pick(&TITLES);
        let read: Vec<_> = Reader::new(text.as_bytes()).collect();
        let verdicts = read
            .iter()
            .flatten()
            .map(|board| (board.side(), board.fault().is_none()));
        let verdicts: Vec<_> = verdicts.collect();
        match read.last().unwrap() {
            Ok(_) => assert_eq!(verdicts, expected, "\n{text}"),
            Err(error) => {
                assert!(
                    other.is_some() && expected.starts_with(&verdicts),
                    "{error}\n{text}"
                );
                rejected += 1;
            }
        }
    }
    assert!(rejected > 100, "{rejected}");
}

/// A file of boards as cells, which are joined later: a row for each line of text.
fn generate_file(dice: &mut Dice) -> (Vec<Problem>, Vec<Vec<String>>, &'static str) {
    let size = 4 + dice.below(7);
    let free = dice.pick(&[".", "_", "-", "·", ""]);
    let form = dice.below(4);
    let separator = if free.is_empty() {
        dice.pick(&[",", ";", "\t"])
    } else {
        dice.pick(&[" ", ",", ", ", ";", "\t", " | "])
    };
    let mut boards = Vec::new();
    let mut rows = Vec::new();
    for _ in 0..=dice.below(3) {
        let board = start_of_solution(size as u32, size, dice.below(1000) as u64);
        let drawn = |queen: &str, free: &str| {
            let cell = |row, column| {
                if board.has_queen(Square::new(row, column)) {
                    queen
                } else {
                    free
                }
                .to_owned()
            };
            (0..size as u32)
                .map(|row| (0..size as u32).map(|column| cell(row, column)).collect())
                .chain([vec![]])
                .collect()
        };
        let listed =
            |text: &dyn Fn(&Square) -> String| vec![board.queens().iter().map(text).collect()];
        rows.extend::<Vec<Vec<String>>>(match form {
            0 => drawn("Q", free),
            1 => drawn("1", "0"),
            2 => listed(&|queen| (queen.row + 1).to_string()),
            _ => listed(&|queen| {
                format!(
                    "{}{}",
                    char::from(b'a' + queen.column as u8),
                    size as u32 - queen.row
                )
            }),
        });
        boards.push(board);
    }
    (boards, rows, separator)
}

fn parse_all(text: &str) -> Result<Vec<Problem>, Error> {
    Reader::new(text.as_bytes()).collect()
}

#[test]
fn surrounding_text_never_changes_a_board() {
    let mut dice = Dice::new(3);
    for _ in 0..3000 {
        let (boards, rows, separator) = generate_file(&mut dice);
        let is_dense = rows.iter().flatten().all(|cell| !cell.is_empty());
        let wrappers = [
            ("", ""),
            ("Board 7: ", ""),
            ("[", "]"),
            ("q = array([", "]);"),
            ("  ", " "),
            ("(", ") ok"),
        ];
        let (open, close) = if is_dense && rows.len() == boards.len() {
            dice.pick(&wrappers)
        } else {
            ("", "")
        };
        let size = format!("N = {}", boards[0].side());
        let around = [
            "",
            "```",
            "=====",
            "-------------",
            "# Queens",
            "Solution 3, time = 0.5 s",
            "Sheet1",
            "八皇后",
            &size,
        ];
        let mut lines: Vec<String> = (0..dice.below(3))
            .map(|_| dice.pick(&around).to_owned())
            .collect();
        lines.extend(rows.iter().map(|row| match row.len() {
            0 => dice.pick(&around[..8]).to_owned(),
            _ => format!("{open}{}{close}", row.join(separator)),
        }));
        lines.push(dice.pick(&["", "92", "Total: 92", "```"]).to_owned());
        let text = lines.join(dice.pick(&["\n", "\r\n", "\r"]));
        assert_eq!(
            parse_all(&text).map_err(|error| error.to_string()),
            Ok(boards),
            "{text:?}"
        );
    }
}

#[test]
fn one_more_word_or_one_blank_cell_keeps_every_board_and_its_size_or_is_rejected() {
    let mut dice = Dice::new(4);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let (boards, mut rows, separator) = generate_file(&mut dice);
        let row = dice.below(rows.len());
        let cells = &mut rows[row];
        let word = dice.pick(&["and", "first", "é", "NB"]);
        let at = dice.below(cells.len() + 1);
        // Between spaces a blank cell leaves no trace, and a name's square shows in no other name.
        // Nor does the last of a full list, as many programs end each number with a separator.
        let is_last_number = at + 1 == cells.len() && cells[at] == cells.len().to_string();
        let leaves_trace =
            !is_last_number && separator != " " && !cells.iter().any(|cell| cell.starts_with('a'));
        match (cells.get_mut(at), dice.below(3)) {
            (Some(cell), 0) if leaves_trace => cell.clear(),
            (Some(cell), 1) => *cell += &format!(" {word}"),
            _ => cells.insert(at, word.to_owned()),
        }
        let text = rows
            .iter()
            .map(|row| row.join(separator) + "\n")
            .collect::<String>();
        if let Ok(found) = parse_all(&text) {
            assert!(
                found
                    .iter()
                    .map(Problem::side)
                    .eq(boards.iter().map(Problem::side)),
                "{text:?}"
            );
            accepted += 1;
        }
    }
    assert!((2000..18_000).contains(&accepted), "{accepted}");
}
