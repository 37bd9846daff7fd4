//! A colour that is too crowded for planes is searched, and looks its placements up in the other's counts.

use super::fill::Batch;
use super::lanes::{CellCounts, place_in_cell};
use crate::engine::split::colour::ColourBoard;
use crate::engine::split::join;
use crate::engine::split::key::Key;
use crate::scheme::split::RowSet;
use crate::simd::Bytes;
use crate::types::Error;

/// The boards of row sets that share a trunk.
pub fn count<B: Bytes>(
    simd: B,
    board: &ColourBoard,
    kin: &[(&RowSet, &mut CellCounts)],
    batch: Batch,
    memory: &mut join::JoinMemory,
) -> Result<u128, Error> {
    let per_set = Key::per_set(board.free.len() as u32);

    for (_, counts) in kin {
        let greatest = simd.enter(
            #[inline(always)]
            || counts.iter().copied().fold(0, u16::max),
        );
        batch.check(greatest, u16::MAX)?;
    }
    let mut first_set = 0;
    let mut boards = 0;
    for sets in join::batches(batch.sets, join::sets_at_a_time(per_set)) {
        let sizes = kin
            .iter()
            .map(|(rows, _)| rows.count_weighted_sets(sets) * per_set);
        let mut entries = Vec::new();

        // The search wants a table for each set, with the weights already in it.
        for ((rows, counts), table) in kin.iter().zip(memory.tables.carve(sizes)) {
            let lower = batch.cells.under(rows.rank);
            let cells = counts.len() / B::BYTES;
            simd.enter(
                #[inline(always)]
                || table.clear(),
            );
            for (nth, set) in sets[..table.size() / per_set].iter().enumerate() {
                let start = Key::start_of_set(nth, per_set);
                let place = place_in_cell::<B>(first_set + nth) % B::BYTES;
                for (weight, range) in rows
                    .column_factors(set)
                    .into_iter()
                    .zip([0..lower, lower..cells])
                {
                    let cells = counts[range.start * B::BYTES..].chunks_exact(B::BYTES);
                    for (&white, cell) in batch.cells.sets[range].iter().zip(cells) {
                        table.set(
                            start.with_odd_columns(white),
                            weight * u32::from(cell[place]),
                        );
                    }
                }
            }
            entries.extend((table.size() > 0).then_some((*rows, table)));
        }
        let search = &mut memory.search;
        boards += join::probe(simd, board, &entries, sets, |_, _| (), search, batch.watch)?;
        first_set += sets.len();
    }
    Ok(boards)
}
