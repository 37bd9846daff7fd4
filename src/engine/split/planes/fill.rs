//! Fills the counts of one colour, for row sets that have the same rows on even columns.

use std::ops::Range;
use std::sync::OnceLock;

use super::groups::{Grouper, HeadGroup};
use super::lanes::CellCounts;
use super::layers::Layers;
use super::lists::Lists;
use super::piles::Piles;
use super::seeds::Seeds;
use super::shape::{Cells, Shape};
use super::squares::Squares;
use super::tails::{SquarePlanes, Tails};
use crate::engine::split::colour::{Colour, ColourBoard};
use crate::scheme::split::ColumnSet;
use crate::scheme::split::RowSet;
use crate::scheme::split::list_subsets_of_size;
use crate::simd::Bytes;
use crate::types::Error;
use crate::util::{Mask, Watch};

/// A colour with fewer rows on odd columns has no tail.
pub const SHORTEST_TAIL: usize = 2;

/// What the planes need to know of one colour.
pub struct Filler {
    squares: Squares,
    open_columns: u16,
    /// The sets of open odd columns, by size.
    by_size: Vec<Vec<u16>>,
    /// By the number of rows on odd columns, and then by the length of the tail.
    shapes: Vec<[OnceLock<Shape>; 2]>,
}

/// The stages that a placement goes through, in their order.
#[derive(Default)]
pub struct Stages {
    seeds: Seeds,
    lists: Lists,
    piles: Piles,
    layers: Box<Layers>,
    planes: Box<SquarePlanes>,
}

/// The sets of even columns that are counted together, and how their counts are laid out.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub sets: &'a [ColumnSet],
    pub cells: &'a Cells,
    /// A count that reaches this may be too low.
    pub full: u16,
    pub watch: &'a Watch,
}

impl Batch<'_> {
    /// Fails if a sum may have stopped at the `top` of its type.
    #[inline(always)]
    pub fn check(&self, sum: u16, top: u16) -> Result<(), Error> {
        if sum >= top.min(self.full) {
            return Err(Error::Overflow);
        }
        Ok(())
    }
}

impl Filler {
    pub fn new(board: &ColourBoard) -> Self {
        let open = board.open_columns.odd;
        Self {
            squares: Squares::new(board),
            open_columns: open,
            by_size: (0..=open.size())
                .map(|size| list_subsets_of_size(open, size).collect())
                .collect(),
            shapes: (0..=open.size()).map(|_| Default::default()).collect(),
        }
    }

    pub fn fill<B: Bytes>(
        &self,
        simd: B,
        board: &ColourBoard,
        batch: Batch,
        row_sets: &mut [(&RowSet, &mut CellCounts)],
        grouper: &mut Grouper,
        stages: &mut Stages,
    ) -> Result<(), Error> {
        let own = board.own_rows(row_sets[0].0.white);
        let [on_even, central, outer] = board.rows_by_kind().map(|rows| {
            rows.iter()
                .filter(|&&row| own.contains(row))
                .map(|&row| row as u8)
                .collect::<Vec<_>>()
        });
        // A third row in the tail pays only if it lets more row sets share their heads.
        let tail_length = SHORTEST_TAIL + usize::from(outer.len() > SHORTEST_TAIL);
        let shape = self.shape(board, central.len() + outer.len(), tail_length, batch.cells);

        let with_weight = row_sets
            .iter()
            .map(|(rows, _)| rows.count_weighted_sets(batch.sets))
            .fold(0, usize::max);
        let sets: Vec<u16> = batch.sets[..with_weight]
            .iter()
            .map(|set| board.own_even_columns(set.white))
            .collect();
        simd.enter(
            #[inline(always)]
            || stages.seeds.make(&self.squares, &on_even, &sets),
        );
        for mut group in grouper.groups(board, &self.by_size[tail_length], row_sets) {
            // Cleared only now, the counts are still in the cache when they are used.
            for member in &mut group.members {
                member.counts.fill(0);
            }
            // The lists of all seeds at once may not fit the memory.
            let mut portion = stages.seeds.most();
            let mut done = 0;
            while done < stages.seeds.most() {
                if self.make_lists(simd, &group.head_rows, done..done + portion, stages) {
                    self.count_heads(simd, &mut group, shape, batch, stages)?;
                    done += portion;
                } else {
                    portion = portion.div_ceil(4);
                }
            }
        }
        Ok(())
    }

    fn shape(&self, board: &ColourBoard, rows: usize, tail_length: usize, cells: &Cells) -> &Shape {
        let white_of = |own: u16| match board.colour {
            Colour::White => own,
            Colour::Black => self.open_columns ^ own,
        };
        self.shapes[rows][tail_length - SHORTEST_TAIL].get_or_init(|| {
            let heads = &self.by_size[rows - tail_length];
            Shape::new(heads, &self.by_size[tail_length], cells, white_of)
        })
    }

    /// Makes the lists for all but the last of `rows`, and tells whether they fit the memory.
    fn make_lists<B: Bytes>(
        &self,
        simd: B,
        rows: &[u8],
        portion: Range<usize>,
        Stages {
            seeds,
            lists,
            piles,
            ..
        }: &mut Stages,
    ) -> bool {
        let may_shrink = portion.len() > 1;
        let rows = &rows[..rows.len().saturating_sub(1)];
        simd.enter(
            #[inline(always)]
            || {
                piles.sow(simd, seeds, portion);
                lists.clear(self.open_columns);
                lists.keep::<B>(0, piles);
                for (&row, sets) in rows.iter().zip(&self.by_size[1..]) {
                    for &columns in sets {
                        if may_shrink && lists.are_too_large::<B>() {
                            return false;
                        }
                        lists.pile_up(simd, &self.squares, row, columns, piles);
                        lists.keep::<B>(columns, piles);
                    }
                }
                !(may_shrink && lists.are_too_large::<B>())
            },
        )
    }

    /// Makes the heads on each set of odd columns in turn, and counts their tails at once.
    fn count_heads<B: Bytes>(
        &self,
        simd: B,
        group: &mut HeadGroup,
        shape: &Shape,
        batch: Batch,
        Stages {
            lists,
            piles,
            layers,
            planes,
            ..
        }: &mut Stages,
    ) -> Result<(), Error> {
        let squares = &self.squares;
        let counts = group.members.iter().map(|member| member.counts.len());
        let cells_with_weight = counts.fold(0, usize::max) / B::BYTES;
        for (&taken, tail_cells) in self.by_size[group.head_rows.len()].iter().zip(&shape.0) {
            batch.watch.check()?;
            if usize::from(tail_cells[0].cell) >= cells_with_weight {
                continue;
            }
            // With no row, the heads are the seeds, which the piles still hold.
            if let Some(&row) = group.head_rows.last() {
                simd.enter(
                    #[inline(always)]
                    || lists.pile_up(simd, squares, row, taken, piles),
                );
            }
            let mut depth = 0;
            while depth < piles.occupied().len() {
                depth = simd.enter(
                    #[inline(always)]
                    || layers.make(simd, piles, depth, squares.bits),
                );
                let tails = Tails {
                    squares,
                    layers,
                    columns: self.open_columns ^ taken,
                    tail_cells,
                    group,
                };
                batch.check(tails.count(simd, planes).into(), u8::MAX.into())?;
            }
        }
        Ok(())
    }
}
