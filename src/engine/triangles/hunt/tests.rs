use rustc_hash::FxHashSet;

use super::draw::likely_triples;

use super::lines::LineSet;
use super::*;
use crate::board::{OpenBoard, Problem};
use crate::engine::triangles::classes;
use crate::engine::triangles::triangle::Half;
use crate::simd::Backend;
use crate::util::Watch;

/// The only class that the first columns of a large first board leave.
fn class_after(side: u32, columns: usize) -> Tight {
    let table = include_str!("../../../../results/first-boards.tsv");
    let line = table
        .lines()
        .find(|line| line.starts_with(&format!("{side}\t")))
        .unwrap();
    let rows = line
        .rsplit('\t')
        .next()
        .unwrap()
        .split(' ')
        .map(|row| row.parse::<u32>().unwrap() - 1);
    let place = |board: OpenBoard, row| board.after(board.rows.binary_search(&row).unwrap());
    let board = rows
        .take(columns)
        .fold(OpenBoard::new(&Problem::new(side)), place);
    Tight::new(classes::up_to(&board, 1).unwrap()[0].triangles(&board)).unwrap()
}

#[test]
fn drawn_triples_differ_and_meet_all_the_sums() {
    for class in [class_after(102, 38), class_after(109, 42)] {
        let effort = Effort::new(Backend::Portable, 1, &Watch::new());
        let search = effort.search(async |effort| settled_beliefs(&class, &effort).await);
        let beliefs = search.finish().unwrap().unwrap();
        let triples = likely_triples(&class, &beliefs, 40, Random::new(1));
        assert_eq!(triples.iter().collect::<FxHashSet<_>>().len(), 40);
        for triple in triples {
            let taken = |values: &[i64], lines: LineSet, half| -> Vec<i64> {
                values
                    .iter()
                    .copied()
                    .filter(|&value| lines.has(falling_line(value as usize, half)))
                    .collect()
            };
            let rising = taken(&class.rising.lines, triple.rising, Half::Upper);
            let [upper, lower] = [0, 1]
                .map(|half| taken(&class.falling[half].lines, triple.falling, Half::BOTH[half]));
            for (lines, family) in [
                (&rising, &class.rising),
                (&upper, &class.falling[0]),
                (&lower, &class.falling[1]),
            ] {
                assert_eq!(
                    (lines.len(), lines.iter().sum()),
                    (family.queens, family.sum)
                );
            }
            let falling = [upper, lower].concat();
            let odd = |lines: &[i64]| lines.iter().filter(|&line| line % 2 == 1).count();
            assert_eq!(odd(&rising), odd(&falling));
            assert_eq!(
                rising
                    .iter()
                    .chain(&falling)
                    .map(|line| line * line)
                    .sum::<i64>(),
                class.sum_of_squares()
            );
        }
    }
}

#[test]
fn a_narrow_beam_completes_starts_of_over_sixty_queens() {
    for class in [class_after(102, 38), class_after(109, 42)] {
        let effort = Effort::new(Backend::Portable, 1, &Watch::new());
        let mut search = effort.search(async |effort| hunt(&class, &effort).await);
        let Ok(std::task::Poll::Ready(found)) = search.advance(Cost::millis(500)) else {
            panic!("no solution within the budget")
        };
        let mut triangles = class.triangles.clone();
        for queen in found.unwrap() {
            let half = triangles
                .iter()
                .find(|triangle| triangle.spots.contains(&queen))
                .expect("a free square")
                .half;
            triangles = triangles
                .each_ref()
                .map(|triangle| triangle.after(queen, half));
        }
        assert!(
            class.rising.queens > 60 && triangles.iter().all(|triangle| triangle.queens() == 0)
        );
    }
}
