//! The cover search against a plain filter of all the solutions.

use std::collections::BTreeSet;

use super::*;
use crate::board::Problem;
use crate::engine::fixtures::{random_square, shuffled_solution};
use crate::engine::textbook;
use crate::search::cover::{Candidate, Cover, Layout, LineId, Wanted};
use crate::simd::Backend;
use crate::types::Square;
use crate::util::{Mask, Random, Watch};

const SIDE: usize = 10;
const FIRST_DIAGONAL: usize = 2 * SIDE;

fn candidate(column: usize, row: usize) -> Candidate {
    let lines = [
        column,
        SIDE + row,
        FIRST_DIAGONAL + row + column,
        FIRST_DIAGONAL + 3 * SIDE + row - column,
    ];
    Candidate {
        column: column as u8,
        row: row as u8,
        lines: lines.map(LineId::new),
    }
}

fn diagonals(rows: &[u32]) -> u128 {
    let candidates = rows
        .iter()
        .enumerate()
        .map(|(column, &row)| candidate(column, row as usize));
    u128::of(
        candidates
            .flat_map(|candidate| [candidate.lines[2], candidate.lines[3]])
            .map(|line| line.index() - FIRST_DIAGONAL),
    )
}

fn all_found(mut search: Cover, backend: Backend) -> Vec<Vec<u32>> {
    let mut found = Vec::new();
    while !search.is_exhausted() {
        let keep = |solution: Solution, boards: &mut Vec<Vec<u32>>| {
            let mut rows = vec![0; SIDE];
            solution
                .candidates
                .iter()
                .for_each(|candidate| rows[usize::from(candidate.column)] = candidate.row.into());
            boards.push(rows);
            // Ends slices early, so that tasks are split and resumed often.
            Then::GoOn(Cost(30_000))
        };
        found.extend(
            search
                .advance(Cost(1), &Effort::new(backend, 1, &Watch::new()), keep)
                .concat(),
        );
    }
    found.sort();
    found
}

#[test]
fn it_finds_once_each_solution_that_a_wanted_word_allows() {
    let boards = textbook::solutions(&Problem::new(SIDE as u32));
    let candidates: Vec<Candidate> = (0..SIDE * SIDE)
        .map(|square| candidate(square / SIDE, square % SIDE))
        .collect();
    let required: Vec<LineId> = (0..FIRST_DIAGONAL).map(LineId::new).collect();
    let mut random = Random::new(4);
    for round in 0..60 {
        // Lines that no square has push the real ones into each group of lanes in turn.
        let real = 4 * SIDE;
        let unused = [0, 30, 88][round % 3];
        let tracked: Vec<LineId> = (real..real + unused)
            .chain(0..real)
            .map(|line| LineId::new(FIRST_DIAGONAL + line))
            .collect();
        let exact = if round % 2 == 0 {
            u128::below(real)
        } else {
            u128::of((0..real).filter(|_| random.below(2) == 0))
        };
        let words: BTreeSet<u128> = (0..[1, 7, 100, 3000][round % 4])
            .map(|_| {
                diagonals(&boards[random.below(boards.len())])
                    | u128::of([random.below(real), random.below(real)]) & !exact
            })
            .collect();
        let is_wanted = |rows: &&Vec<u32>| {
            let used = diagonals(rows);
            words.iter().any(|word| word & (exact | used) == used)
        };
        let expected: Vec<Vec<u32>> = boards.iter().filter(is_wanted).cloned().collect();
        for backend in Backend::available() {
            // Copies make a list long enough to be shared between depths.
            let words = words.iter().flat_map(|word| [word << unused; 3]).collect();
            let layout = Layout::new(&candidates, SIDE, &required, &tracked);
            assert_eq!(
                all_found(
                    Cover::new(
                        layout,
                        Wanted {
                            words,
                            exact: exact << unused
                        }
                    ),
                    backend
                ),
                expected
            );
        }
    }
}

#[test]
fn a_square_alone_on_a_diagonal_is_tried_once() {
    let problem = Problem::new(SIDE as u32);
    let search = cover_of(&OpenBoard::new(&problem), 0);
    assert_eq!(
        all_found(search, Backend::Portable),
        textbook::solutions(&problem)
    );
}

#[test]
fn choosing_by_pressure_keeps_every_solution_of_choosing_by_count() {
    let mut random = Random::new(2);
    let watch = Watch::new();
    let mut solutions = 0;
    let mut work = [0; 2];
    for (side, backend) in [42, 46, 50]
        .into_iter()
        .zip(Backend::available().into_iter().cycle())
    {
        let mut free: BTreeSet<Square> = shuffled_solution(&mut random, side).into_iter().collect();
        while free.len() < 300 {
            free.insert(random_square(&mut random, side));
        }
        let squares = (0..side * side).map(|square| Square::new(square / side, square % side));
        let problem = Problem::new(side)
            .with_blocked(squares.filter(|square| !free.contains(square)))
            .unwrap();
        let open = OpenBoard::new(&problem);
        let effort = Effort::new(backend, 2, &watch);
        let [by_pressure, by_count] = [0, 1].map(|way| {
            let mut cover = cover_of(&open, 0);
            cover.heed_pressure(way == 0);
            let before = effort.spent();
            let mut found = Vec::new();
            while !cover.is_exhausted() {
                let keep = |solution: Solution, boards: &mut Vec<Vec<u8>>| {
                    boards.push(queens_of(&solution));
                    Then::GoOn(Cost(0))
                };
                found.extend(cover.advance(Cost::ENDLESS, &effort, keep).concat());
            }
            work[way] += effort.spent().less(before).0;
            found.sort();
            found
        });
        assert_eq!(by_pressure, by_count);
        solutions += by_count.len();
    }
    assert!(
        solutions > 3 && work[0] != work[1],
        "{solutions} solutions, work {work:?}"
    );
}
