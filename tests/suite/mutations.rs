//! Properties that show that the parser ignores no token, in each notation.

use queens::{Error, Problem, Reader, Square};

use crate::common::{Dice, start_of_solution};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    Grid {
        queen: &'static str,
        free: &'static str,
    },
    List,
    Names,
    NamePerLine,
    Pairs {
        base: u32,
    },
    Map {
        stem: &'static str,
        base: u32,
    },
    Json,
}

/// What opens a board, opens a row, separates cells, closes a row, separates rows and closes a board.
type Punctuation = [&'static str; 6];

const TABLES: [Punctuation; 6] = [
    ["", "", " ", "", "\n", ""],
    ["", "", ",", "", "\n", ""],
    ["", "", ";", "", "\r\n", ""],
    ["", "", "\t", "", "\n", ""],
    ["", "", ", ", "", "\n", ""],
    ["", "| ", " | ", " |", "\n", ""],
];
const NESTED: [Punctuation; 5] = [
    ["[", "[", ", ", "]", ", ", "]"],
    ["board = array([", "[", " ", "]", "\n ", "])"],
    ["[", "", " ", "", "; ", "]"],
    ["", "(", ",", ")", "\n", ""],
    ["[\n", "[\"", "\", \"", "\"]", ",\n", "\n]"],
];
const MAPS: [Punctuation; 5] = [
    ["{", "", ": ", "", ", ", "}"],
    ["[", "", " = ", "", ",\n ", "]"],
    ["Solution: {", "'", "': ", "", ", ", "}"],
    ["", "", "=", "", " ", ""],
    ["", "", " -> ", "", "\n", ""],
];
const TITLES: [&str; 6] = [
    "",
    "",
    "Solution 3\n",
    "# Queens, saved 2027-01-02 14:03\n",
    "Board 7:\n",
    "=======================\n",
];

struct Style {
    notation: Notation,
    punctuation: Punctuation,
}

type Rows = Vec<Vec<String>>;

fn format_name(row: u32, column: u32, size: u32) -> String {
    format!("{}{}", char::from(b'a' + column as u8), size - row)
}

impl Style {
    fn pick(dice: &mut Dice) -> Self {
        let symbols = [
            ["Q", "."],
            ["1", "0"],
            ["♛", "·"],
            ["Q", "_"],
            ["X", "O"],
            ["True", "False"],
            ["@", "-"],
        ];
        let [queen, free] = dice.pick(&symbols);
        let base = dice.below(2) as u32;
        let stem = dice.pick(&["", "q_", "Q"]);
        let grid = Notation::Grid { queen, free };
        let notation = dice.pick(&[
            grid,
            grid,
            grid,
            Notation::List,
            Notation::List,
            Notation::Names,
            Notation::NamePerLine,
            Notation::Pairs { base },
            Notation::Map { stem, base },
            Notation::Json,
        ]);
        let punctuation = match notation {
            Notation::Map { .. } => dice.pick(&MAPS),
            Notation::Json => ["{\"queens\":[", "", ",", "", "", "]}"],
            Notation::NamePerLine => TABLES[0],
            Notation::Grid { .. } if free.chars().count() == 1 && dice.below(4) == 0 => {
                dice.pick(&[
                    ["", "", "", "", "\n", ""],
                    ["[", "\"", "", "\"", ", ", "]"],
                    ["", "[", "][", "]", "\n", ""],
                ])
            }
            _ if dice.below(3) == 0 => dice.pick(&NESTED),
            _ => dice.pick(&TABLES),
        };
        Self {
            notation,
            punctuation,
        }
    }

    fn to_rows(&self, board: &Problem) -> Rows {
        let size = board.side();
        let queens = board.queens().iter();
        let name = |queen: &Square| format_name(queen.row, queen.column, size);
        match self.notation {
            Notation::Grid { queen, free } => {
                let cell = |row, column| {
                    if board.has_queen(Square::new(row, column)) {
                        queen
                    } else {
                        free
                    }
                };
                (0..size)
                    .map(|row| {
                        (0..size)
                            .map(|column| cell(row, column).to_owned())
                            .collect()
                    })
                    .collect()
            }
            Notation::List | Notation::Json => {
                vec![queens.map(|queen| (queen.row + 1).to_string()).collect()]
            }
            Notation::Names => vec![queens.map(name).collect()],
            Notation::NamePerLine => queens.map(|queen| vec![name(queen)]).collect(),
            Notation::Pairs { base } => queens
                .map(|queen| {
                    vec![
                        (queen.row + base).to_string(),
                        (queen.column + base).to_string(),
                    ]
                })
                .collect(),
            Notation::Map { stem, base } => queens
                .map(|queen| {
                    vec![
                        format!("{stem}{}", queen.column + base),
                        (queen.row + base).to_string(),
                    ]
                })
                .collect(),
        }
    }

    fn render(&self, rows: &Rows) -> String {
        let [open, row_open, separator, row_close, row_separator, close] = self.punctuation;
        let rows = rows.iter().filter(|row| !row.is_empty());
        let join_cells = |row: &Vec<String>| match (self.notation, &row[..]) {
            // A second assignment mark would make the first token a label.
            (Notation::Map { .. }, [first, second, third]) if second.len() % 2 == 0 => {
                format!("{first} {second}{separator}{third}")
            }
            (Notation::Map { .. }, [first, second, third]) => {
                format!("{first}{separator}{second} {third}")
            }
            _ => row.join(separator),
        };
        let rows = rows.map(|row| format!("{row_open}{}{row_close}", join_cells(row)));
        format!(
            "{open}{}{close}\n",
            Vec::from_iter(rows).join(row_separator)
        )
    }

    /// A reference parser for mutated cells: the size and the queens, if the cells still are a board.
    fn interpret(&self, rows: &Rows) -> Option<(u32, Vec<Square>)> {
        let cells = rows.iter().flatten();
        match self.notation {
            Notation::Grid { queen, free } => {
                let mut queens = Vec::new();
                for (row, cells) in (0..).zip(rows) {
                    if cells.len() != rows.len()
                        || cells.iter().any(|cell| cell != queen && cell != free)
                    {
                        return None;
                    }
                    let columns = (0..).zip(cells).filter(|(_, cell)| *cell == queen);
                    queens.extend(columns.map(|(column, _)| Square::new(row, column)));
                }
                Some((rows.len() as u32, queens))
            }
            Notation::List | Notation::Json => {
                let positions: Vec<u32> =
                    cells.map(|cell| cell.parse().ok()).collect::<Option<_>>()?;
                let queens = (0..).zip(&positions).filter(|&(_, &row)| row > 0);
                Some((
                    positions.len() as u32,
                    queens
                        .map(|(column, row)| Square::new(row - 1, column))
                        .collect(),
                ))
            }
            Notation::Names | Notation::NamePerLine => {
                let parse = |cell: &String| {
                    Some((
                        cell[..1]
                            .parse::<char>()
                            .ok()
                            .filter(char::is_ascii_lowercase)? as u32
                            - 'a' as u32,
                        cell[1..].parse::<u32>().ok()?,
                    ))
                };
                let names: Vec<_> = cells
                    .map(|cell| cell.is_ascii().then(|| parse(cell))?)
                    .collect::<Option<_>>()?;
                let size = names
                    .iter()
                    .map(|&(column, rank)| rank.max(column + 1))
                    .max()?;
                Some((
                    size,
                    names
                        .iter()
                        .map(|&(column, rank)| Square::new(size - rank, column))
                        .collect(),
                ))
            }
            // A changed coordinate may change the base too.
            Notation::Pairs { .. } | Notation::Map { .. } => None,
        }
    }
}

fn generate_boards(dice: &mut Dice) -> Vec<Problem> {
    let size = 4 + dice.below(9);
    (0..=dice.below(3))
        .map(|_| start_of_solution(size as u32, size, dice.below(20) as u64))
        .collect()
}

fn parse_all(text: &str) -> Result<Vec<Problem>, Error> {
    Reader::new(text.as_bytes()).collect()
}

/// Changes, inserts or deletes one token. The first and the last are chosen more often.
fn mutate(rows: &mut Rows, size: u32, dice: &mut Dice) {
    let pick_index = |length: usize, dice: &mut Dice| {
        let any = dice.below(length);
        dice.pick(&[0, length - 1, any, any])
    };
    let other_row = &rows[dice.below(rows.len())];
    let token = match dice.below(6) {
        0 => dice.below(size as usize + 3).to_string(),
        1 => format_name(
            dice.below(size as usize) as u32,
            dice.below(size as usize) as u32,
            size,
        ),
        2 => dice.pick(&["x", "?", "é", "2.5", "-3"]).to_owned(),
        _ => other_row[dice.below(other_row.len())].clone(),
    };
    let row = pick_index(rows.len(), dice);
    let cells = &mut rows[row];
    match dice.below(3) {
        0 => cells.insert(pick_index(cells.len() + 1, dice), token),
        1 => _ = cells.remove(pick_index(cells.len(), dice)),
        _ => {
            let column = pick_index(cells.len(), dice);
            cells[column] = token;
        }
    }
}

/// Checks one mutated file, and tells whether it was accepted.
fn check_mutation(dice: &mut Dice) -> Result<bool, String> {
    let style = Style::pick(dice);
    let boards = generate_boards(dice);
    let mut tables = Vec::from_iter(boards.iter().map(|board| style.to_rows(board)));
    let titles = Vec::from_iter(boards.iter().map(|_| dice.pick(&TITLES)));
    let render = |tables: &[Rows]| -> String {
        let texts = tables.iter().zip(&titles);
        texts
            .map(|(rows, title)| format!("{title}{}\n", style.render(rows)))
            .collect()
    };
    let original = render(&tables);
    match parse_all(&original) {
        Ok(found) if found == boards => {}
        found => return Err(format!("{original}gave {}", summarize(&found))),
    }
    let index = dice.below(boards.len());
    mutate(&mut tables[index], boards[0].side(), dice);
    // A number alone on the first or last line is a board size or a total.
    let is_number = |row: Option<&Vec<String>>| matches!(row.map(Vec::as_slice), Some([cell]) if cell.parse::<u32>().is_ok());
    if style.notation == Notation::NamePerLine
        && (is_number(tables[index].first()) || is_number(tables[index].last()))
    {
        return Ok(false);
    }
    let text = render(&tables);
    let Some(mut found) = parse_all(&text).ok().filter(|_| text != original) else {
        return Ok(false);
    };
    let failure = format!("{text}gave {}", summarize(&Ok(found.clone())));
    if found.len() != boards.len() {
        return Err(failure);
    }
    let changed = std::mem::replace(&mut found[index], boards[index].clone());
    let expected = style
        .interpret(&tables[index])
        .map(|(size, queens)| Problem::new(size).with_queens(queens).ok());
    let is_correct = found == boards
        && changed != boards[index]
        && expected.is_none_or(|expected| expected == Some(changed));
    if is_correct { Ok(true) } else { Err(failure) }
}

/// Shows the shortest failures.
#[track_caller]
fn assert_no_failures(mut failures: Vec<String>) {
    let count = failures.len();
    failures.sort_by_key(String::len);
    failures.truncate(10);
    assert!(count == 0, "{count} failures:\n{}", failures.join("\n\n"));
}

fn summarize(result: &Result<Vec<Problem>, Error>) -> String {
    match result {
        Ok(boards) => format!(
            "sizes {:?}",
            Vec::from_iter(boards.iter().map(Problem::side))
        ),
        Err(error) => error.to_string(),
    }
}

fn check_mutations(seed: u64, round_count: usize) {
    let mut dice = Dice::new(seed);
    let results = Vec::from_iter((0..round_count).map(|_| check_mutation(&mut dice)));
    assert_no_failures(
        results
            .iter()
            .filter_map(|result| result.clone().err())
            .collect(),
    );
    let accepted_count = results.iter().filter(|&result| *result == Ok(true)).count();
    assert!(
        (round_count / 20..round_count / 2).contains(&accepted_count),
        "{accepted_count}"
    );
}

#[test]
fn a_mutated_token_gives_the_changed_board_or_an_error() {
    check_mutations(1, 10_000);
}

#[test]
#[ignore = "takes a quarter of a minute"]
fn at_length_a_mutated_token_gives_the_changed_board_or_an_error() {
    (2..12).for_each(|seed| check_mutations(seed, 10_000));
}

/// Adds a header, a footer and index columns, each at random.
fn add_margins(rows: &mut Rows, is_grid: bool, has_empty_cells: bool, dice: &mut Dice) {
    let (row_count, column_count) = (rows.len(), rows[0].len());
    let title_kind = dice.below(if is_grid { 4 } else { 2 });
    let format_title = |column: usize| match title_kind {
        0 => char::from(b'a' + column as u8).to_string(),
        1 => format!("col{}", column + 1),
        _ => (column + title_kind - 2).to_string(),
    };
    let mut titles = Vec::from_iter((0..column_count).map(format_title));
    let index_kind = dice.below(3);
    let format_index = |row: usize| [row, row + 1, row_count - row][index_kind].to_string();
    let [left, right] = dice.pick(&[
        [false, false],
        [true, false],
        [false, true],
        [is_grid, true],
    ]);
    for (index, row) in rows.iter_mut().enumerate() {
        row.splice(..0, left.then(|| format_index(index)));
        row.extend(right.then(|| format_index(index)));
    }
    if left && (has_empty_cells || !is_grid) {
        titles.insert(0, if has_empty_cells { "" } else { "index" }.to_owned());
    }
    if right && !is_grid {
        titles.push("id".to_owned());
    }
    // Only a header shows that the first number of a list is an index.
    if dice.below(2) == 0 || (row_count < 3 && (left || right)) {
        rows.insert(0, titles.clone());
    }
    if is_grid && dice.below(2) == 0 {
        rows.push(titles);
    }
}

#[test]
fn titles_headers_footers_and_index_columns_change_nothing() {
    let mut dice = Dice::new(2);
    let mut failures = Vec::new();
    for _ in 0..10_000 {
        let style = Style {
            punctuation: dice.pick(&TABLES),
            ..Style::pick(&mut dice)
        };
        let is_grid = matches!(style.notation, Notation::Grid { .. });
        if !is_grid && !matches!(style.notation, Notation::List | Notation::Pairs { .. }) {
            continue;
        }
        let boards = generate_boards(&mut dice);
        let margin_seed = dice.below(1 << 20) as u64;
        let mut text = String::new();
        for board in &boards {
            let mut rows = style.to_rows(board);
            add_margins(
                &mut rows,
                is_grid,
                style.punctuation[2] != " ",
                &mut Dice::new(margin_seed),
            );
            text += &format!("{}{}\n", dice.pick(&TITLES), style.render(&rows));
        }
        text += dice.pick(&["", "Total: 92\n", "92\n"]);
        let found = parse_all(&text);
        if found.as_ref().ok() != Some(&boards) {
            failures.push(format!("{text}gave {}", summarize(&found)));
        }
    }
    assert_no_failures(failures);
}
