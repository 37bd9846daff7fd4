//! A wrong "no" gives a valid board that is not the first, so each step is held to a plain search:
//! it must keep every solution that the search finds.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use super::budget::{Family, Tight};
use super::classes::{self, Class};
use super::{alone, hunt};

use super::diagonals::{self, Diagonals};
use super::line_sets::LineSets;
use super::meet::{Capacity, Meeting};
use super::oracle::{Oracle, Overview};
use super::triangle::{Half, Spot};
use super::triangle_search::Numbered;
use super::triples::{Triple, Triples};
use crate::board::{OpenBoard, Problem};
use crate::engine::backtrack::Backtrack;
use crate::engine::fixtures::{finish, random_square, shuffled_solution, within};
use crate::search::{Cost, Effort};
use crate::simd::Backend;
use crate::types::Square;
use crate::util::{Mask, Random, Watch};

const ROOM: usize = 1 << 20;

fn has_solution(board: &OpenBoard) -> bool {
    Backtrack::new(board)
        .first(&[], &Watch::new())
        .unwrap()
        .is_some()
}

fn spots(board: &OpenBoard, rows: &[u32]) -> Vec<Spot> {
    board
        .columns
        .iter()
        .zip(rows)
        .map(|(&column, &row)| Spot {
            column: column as u8,
            row: row as u8,
        })
        .collect()
}

fn solutions(board: &OpenBoard) -> Vec<Vec<Spot>> {
    let mut found = Vec::new();
    let keep = |queens: &[u8]| {
        found.push(spots(board, &board.start(queens)));
        Continue(())
    };
    Backtrack::new(board)
        .visit(&[], &Watch::new(), keep)
        .unwrap();
    found
}

fn assert_solves(board: &OpenBoard, rows: &[u32]) {
    let mut rest = board.clone();
    for row in rows {
        let row = rest.rows.binary_search(row).expect("an open row");
        assert!(rest.free[0].has(row), "{rows:?} on {board:?}");
        rest = rest.after(row);
    }
    assert_eq!(rest.size(), 0);
}

/// Boards after nearly greedy starts that can be completed, and after one queen more: so they lie
/// on both sides of the edge. Loose boards, which the driver never asks about, are left out.
fn boards_near_the_edge(seed: u64, sides: std::ops::Range<usize>, count: usize) -> Vec<OpenBoard> {
    let mut random = Random::new(seed);
    let mut boards = Vec::new();
    while boards.len() < count {
        let side = (sides.start + random.below(sides.len())) as u32;
        let holes: Vec<Square> = (0..random.below(6).saturating_sub(3))
            .map(|_| random_square(&mut random, side))
            .collect();
        let mut board = OpenBoard::new(&Problem::new(side).with_blocked(holes).unwrap());
        while board.size() > side as usize / 3 {
            let choices = board.free[0].members().filter(|_| random.below(8) > 0);
            let mut children = choices.map(|row| board.after(row)).inspect(|child| {
                let is_telling =
                    classes::up_to(child, 60).is_some_and(|classes| !classes.is_empty());
                boards.extend(is_telling.then(|| child.clone()));
            });
            let Some(child) = children.find(has_solution) else {
                break;
            };
            board = child;
        }
    }
    boards
}

/// A few open lines, anywhere on a board of up to the largest side.
fn large_boards() -> Vec<OpenBoard> {
    let mut random = Random::new(9);
    let board = |side: u32| {
        let mut queens = shuffled_solution(&mut random, side);
        let fixed = queens.split_off(6 + random.below(8));
        let hole = queens.pop().filter(|_| random.below(2) == 0);
        OpenBoard::new(&Problem::from_parts(side, fixed, hole.into_iter().collect()).unwrap())
    };
    [63, 64, 65, 100, 127, 128]
        .repeat(20)
        .into_iter()
        .map(board)
        .collect()
}

fn class_of(solution: &[Spot]) -> Class {
    let lower = || solution.iter().filter(|spot| spot.row > spot.column);
    Class {
        columns: u128::of(lower().map(|spot| spot.column.into())),
        rows: u128::of(lower().map(|spot| spot.row.into())),
    }
}

/// Runs `check` on each class that has solutions, with those solutions.
fn for_each_solved_class(check: impl Fn(&OpenBoard, Class, &[Vec<Spot>])) {
    let mut checked = 0;
    for board in boards_near_the_edge(1, 8..21, 1500)
        .iter()
        .chain(&large_boards())
    {
        let mut solutions = solutions(board);
        solutions.sort_by_key(|solution| (class_of(solution).columns, class_of(solution).rows));
        for solutions in solutions.chunk_by(|a, b| class_of(a) == class_of(b)) {
            check(board, class_of(&solutions[0]), solutions);
            checked += 1;
        }
    }
    assert!(checked > 500, "only {checked} classes had solutions");
}

fn assert_keeps(class: &Tight, solutions: &[Vec<Spot>]) {
    let is_kept = |spot| {
        class
            .triangles
            .iter()
            .any(|triangle| triangle.spots.contains(spot))
    };
    assert!(solutions.iter().flatten().all(is_kept), "{class:?}");
}

fn triple_of(class: &Tight, solution: &[Spot]) -> Triple {
    let bit = |family: &Family, line: usize| family.lines.binary_search(&(line as i64)).unwrap();
    let falling = |half: usize| {
        let own = solution
            .iter()
            .filter(|spot| usize::from(spot.row > spot.column) == half);
        u128::of(own.map(|spot| bit(&class.falling[half], spot.falling(Half::BOTH[half]))))
    };
    Triple {
        rising: u128::of(
            solution
                .iter()
                .map(|spot| bit(&class.rising, spot.rising())),
        ),
        falling: [0, 1].map(falling),
    }
}

#[test]
fn the_classes_include_that_of_every_solution() {
    for_each_solved_class(|board, class, _| {
        assert!(classes::up_to(board, ROOM).unwrap().contains(&class))
    });
}

#[test]
fn the_excess_keeps_every_solution() {
    for_each_solved_class(|board, class, solutions| {
        let mut class = Tight::measure(class.triangles(board)).unwrap();
        for (half, family) in class.falling.iter().enumerate() {
            let is_on = |spot: &Spot, line| {
                usize::from(spot.row > spot.column) == half
                    && spot.falling(Half::BOTH[half]) as i64 == line
            };
            let all_use = |line| {
                solutions
                    .iter()
                    .all(|solution| solution.iter().any(|spot| is_on(spot, line)))
            };
            assert!(family.unavoidable().all(all_use));
        }
        class.prune_by_excess();
        assert_keeps(&class, solutions);
    });
}

#[test]
fn the_budget_keeps_every_solution() {
    for_each_solved_class(|board, class, solutions| {
        let mut once = Tight::measure(class.triangles(board)).unwrap();
        once.prune_by_budget();
        assert_keeps(&once, solutions);
        assert_keeps(&Tight::new(class.triangles(board)).unwrap(), solutions);
    });
}

#[test]
fn the_triples_include_that_of_every_solution_and_none_twice() {
    for_each_solved_class(|board, class, solutions| {
        let class = Tight::new(class.triangles(board)).unwrap();
        let Some(triples) = finish(Backend::Portable, 1, async |effort| {
            Triples::new(&class, ROOM, &effort).await
        }) else {
            return assert!(
                board.side > 64,
                "only the wide lines of a large board can lack room"
            );
        };
        let listed: Vec<Triple> = triples.in_lots(2).flatten().collect();
        let distinct: BTreeSet<Triple> = listed.iter().copied().collect();
        assert_eq!(distinct.len(), listed.len());
        assert!(
            solutions
                .iter()
                .all(|solution| distinct.contains(&triple_of(&class, solution)))
        );
    });
}

#[test]
fn a_meeting_on_one_solutions_triple_finds_a_board_whichever_triangle_is_first() {
    for_each_solved_class(|board, class, solutions| {
        let class = Tight::new(class.triangles(board)).unwrap();
        let triangles = [0, 1].map(|half| Numbered::new(&class, half));
        for (first, solution) in [0, 1].into_iter().zip(solutions.iter().cycle()) {
            let triple = std::iter::once(vec![triple_of(&class, solution)]);
            let meeting = Meeting::new(
                first,
                &triangles,
                triple,
                Capacity {
                    triples: 1,
                    requests: 1,
                },
            );
            let found = finish(Backend::available()[0], 1, async |effort| {
                meeting.run(&0.into(), &effort).await
            });
            let mut spots = found.unwrap();
            spots.sort_by_key(|spot| spot.column);
            assert!(solutions.contains(&spots));
        }
    });
}

#[test]
fn a_triangle_alone_lists_its_part_of_every_solution() {
    let listings = Cell::new(0);
    for_each_solved_class(|board, class, solutions| {
        let class = Tight::new(class.triangles(board)).unwrap();
        for half in 0..2 {
            let numbered = Numbered::new(&class, half);
            let list = async |effort| alone::list(&numbered, &effort).await;
            if let Some(mut listed) = finish(Backend::available()[0], 1, list) {
                listed
                    .iter_mut()
                    .for_each(|queens| queens.sort_by_key(|spot| spot.column));
                for solution in solutions {
                    let is_own = |spot: &&Spot| usize::from(spot.row > spot.column) == half;
                    assert!(listed.contains(&solution.iter().filter(is_own).copied().collect()));
                }
                listings.update(|listings| listings + 1);
            }
        }
    });
    assert!(listings.get() > 500, "{listings:?}");
}

#[test]
fn the_hunt_finds_a_solution_of_nearly_every_class_and_the_same_on_any_threads() {
    let classes = Cell::new(0);
    let found = Cell::new(0);
    for_each_solved_class(|board, class, solutions| {
        classes.update(|classes| classes + 1);
        if classes.get() % 8 == 0 {
            let class = Tight::new(class.triangles(board)).unwrap();
            // On so small a class, the hunt stands aside for the first 32 of these.
            let [one, two] = [1, 2].map(|threads| {
                within(Cost::millis(54), threads, async |effort| {
                    hunt::hunt(&class, &effort).await
                })
                .flatten()
            });
            assert_eq!(one, two);
            if let Some(mut spots) = one {
                spots.sort_by_key(|spot| spot.column);
                assert!(solutions.contains(&spots), "{class:?}");
                found.update(|found| found + 1);
            }
        }
    });
    assert!(
        10 * found.get() > classes.get(),
        "{found:?} of an eighth of {classes:?}"
    );
}

#[test]
fn line_sets_are_exactly_the_subsets_within_the_budget() {
    let mut random = Random::new(5);
    for _ in 0..400 {
        let offset = random.below(230);
        let lines: Vec<usize> = (offset..offset + 24)
            .filter(|_| random.below(2) == 0)
            .collect();
        let total = |set: u128, power: u32| {
            set.members()
                .map(|bit| (lines[bit] as i64).pow(power))
                .sum::<i64>()
        };
        let example = random.below(1 << lines.len()) as u128;
        let family = Family::new(lines.iter().copied(), example.size(), total(example, 1)).unwrap();
        let budget = random.below(300) as i64;

        let fitting = (0..1 << lines.len())
            .filter(|&set: &u128| set.size() == family.queens && total(set, 1) == family.sum);
        let expected: Vec<u128> = fitting
            .inspect(|&set| assert!(total(set, 2) >= family.floor()))
            .filter(|&set| total(set, 2) <= family.floor() + budget)
            .collect();
        let sets = finish(Backend::Portable, 1, async |effort| {
            LineSets::new(&family, budget, ROOM, &effort).await
        })
        .unwrap();
        let mut found = Vec::new();
        for &totals in sets.totals() {
            let odd = |set: u128| set.members().filter(|&bit| lines[bit] % 2 == 1).count() as i64;
            found.extend(sets.sets(totals).inspect(|&set| {
                assert_eq!((total(set, 2), odd(set)), (totals.squares(), totals.odd()))
            }));
        }
        found.sort_unstable();
        assert_eq!(found, expected);
    }
}

/// Returns the number of boards that could be completed.
fn assert_oracle_agrees(boards: &[OpenBoard], adjust: impl Fn(&mut Oracle)) -> usize {
    let backends = Backend::available();
    let mut solved = 0;
    for (board, &backend) in boards.iter().zip(backends.iter().cycle()) {
        let threads = 1 + board.size() % 2;
        let mut oracle = Oracle::new(threads);
        // The plain search would answer for most of these small boards.
        oracle.plain_cost_per_class = Cost(0);
        adjust(&mut oracle);
        let witness = finish(backend, threads, async |effort| {
            oracle.complete(board, &effort).await
        });
        assert_eq!(witness.is_some(), has_solution(board), "{board:?}");
        witness
            .inspect(|rows| assert_solves(board, rows))
            .inspect(|_| solved += 1);
    }
    solved
}

fn assert_oracle_agrees_near_the_edge(seed: u64, count: usize) {
    let boards = boards_near_the_edge(seed, 8..25, count);
    let solved = assert_oracle_agrees(&boards, |_| ());
    assert!(
        solved.min(boards.len() - solved) > count / 6,
        "{solved} of {} had solutions",
        boards.len()
    );
}

#[test]
fn the_oracle_agrees_with_plain_search_near_the_edge() {
    assert_oracle_agrees_near_the_edge(7, 800);
}

#[test]
#[ignore = "takes a quarter of a minute"]
fn at_length_the_oracle_agrees_with_plain_search_near_the_edge() {
    assert_oracle_agrees_near_the_edge(2, 6000);
}

#[test]
fn the_oracle_agrees_with_plain_search_up_to_the_largest_side() {
    assert!(assert_oracle_agrees(&large_boards(), |_| ()) > 30);
}

#[test]
fn the_oracle_stays_exact_when_it_runs_out_of_room() {
    let boards = boards_near_the_edge(3, 14..27, 700);
    let capacity = Capacity {
        triples: 2,
        requests: 1,
    };
    let cramped = Oracle {
        most_classes: 0,
        ..Oracle::new(1)
    };
    let mut hits = [0; 3];
    for board in &boards {
        let effort = Effort::new(Backend::Portable, 1, &Watch::new());
        hits[2] += usize::from(!matches!(
            cramped.survey(board, &effort),
            Overview::Classes(_)
        ));
        let classes = classes::up_to(board, ROOM).unwrap();
        for class in classes
            .iter()
            .filter_map(|class| Tight::new(class.triangles(board)))
        {
            let triples = |room| {
                finish(Backend::Portable, 1, async |effort| {
                    Triples::new(&class, room, &effort).await
                })
            };
            hits[0] += usize::from(
                triples(ROOM)
                    .unwrap()
                    .in_lots(2)
                    .flatten()
                    .nth(capacity.triples)
                    .is_some(),
            );
            hits[1] += usize::from(triples(20).is_none());
        }
    }
    assert!(hits.iter().all(|&hits| hits > 100), "{hits:?}");
    // The glance at each triangle would answer for most of these, before any bound is reached.
    assert_oracle_agrees(&boards, |oracle| {
        oracle.class.glance = Cost(0);
        oracle.class.capacity = capacity;
    });
    assert_oracle_agrees(&boards, |oracle| {
        oracle.class.glance = Cost(0);
        oracle.class.totals = 20;
    });
    assert_oracle_agrees(&boards, |oracle| oracle.most_classes = 0);
}

#[test]
fn a_search_with_more_varying_diagonals_than_bits_still_finds_each_solution() {
    let mut random = Random::new(8);
    let side = 64;
    let solutions: Vec<Vec<Square>> = (0..2)
        .map(|_| shuffled_solution(&mut random, side))
        .collect();
    let squares = (0..side * side).map(|square| Square::new(square / side, square % side));
    let blocked = squares.filter(|square| !solutions.iter().any(|queens| queens.contains(square)));
    let board = OpenBoard::new(&Problem::new(side).with_blocked(blocked).unwrap());
    let class = Tight::measure(classes::whole(&board)).unwrap();
    let numbered = Numbered::new(&class, 0);
    let own = |queens: &Vec<Square>| {
        let spots = || {
            queens.iter().map(|queen| Spot {
                column: queen.column as u8,
                row: queen.row as u8,
            })
        };
        diagonals::joined(
            u128::of(spots().map(|spot| class.rising.index_of(spot.rising() as i64))),
            u128::of(
                spots().map(|spot| class.falling[0].index_of(spot.falling(Half::Whole) as i64)),
            ),
        )
    };
    let wanted: Vec<Diagonals> = solutions.iter().map(own).collect();
    // With the empty set among them, every live diagonal varies.
    let sets = [&wanted[..], &[Diagonals::default()]].concat();
    assert!(class.rising.lines.len() + class.falling[0].lines.len() > 128);
    let mut search = numbered.exactly(sets.into_iter(), 1);
    let effort = Effort::new(Backend::available()[0], 1, &Watch::new());
    let mut found = Vec::new();
    while !search.is_exhausted() {
        found.extend(search.find(Cost(1), &effort, |solution| {
            Some(numbered.diagonals_of(solution.candidates))
        }));
    }
    assert!(wanted.iter().all(|set| found.contains(set)));
}

#[test]
fn the_oracle_stays_exact_when_it_hunts_first() {
    let boards = [
        boards_near_the_edge(6, 14..25, 60),
        large_boards().split_off(90),
    ]
    .concat();
    assert!(assert_oracle_agrees(&boards, |oracle| oracle.class.queens_to_hunt_first = 0) > 15);
}

#[test]
fn a_board_with_blocked_diagonals_is_solved_as_a_whole() {
    let mut random = Random::new(4);
    let board = |round: u32| {
        let side = 8 + round % 10;
        let last = 7 + round % 10;
        let [rising, falling] =
            [(); 2].map(|()| u64::of((0..2 * side as usize).filter(|_| random.below(7) == 0)));
        let squares = (0..side * side).map(|square| Square::new(square / side, square % side));
        let is_blocked = |&Square { row, column }: &Square| {
            rising.has((row + column) as usize) || falling.has((row + last - column) as usize)
        };
        OpenBoard::new(
            &Problem::new(side)
                .with_blocked(squares.filter(is_blocked))
                .unwrap(),
        )
    };
    let boards: Vec<OpenBoard> = (0..500).map(board).chain(large_boards()).collect();
    let solved = assert_oracle_agrees(&boards, |oracle| {
        oracle.most_classes = 0;
        oracle.whole_budget = |queens| 3 * queens.pow(2) as i64;
    });
    assert!(
        solved > 100 && boards.len() - solved > 100,
        "{solved} of {} had solutions",
        boards.len()
    );
}
