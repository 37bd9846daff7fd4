// The declarations that all shaders share. `batch.rs` has the host's side of each struct.
//
// Bit i of a column mask is column 2i or 2i + 1. A queen's bit, shifted left by its row's shifts, gives its
// two diagonals; one color has at most 32 of each direction.

// A row's index is in the low half of a word, and the mask of its free columns in the high half.
alias Row = u32;

struct ColumnSet { white_columns: u32, rank: u32, mirror_factor: u32 }
struct ListRange { start: u32, count: u32 }
// A word of the table that can be nonzero, and the rank of white's odd columns for each of its halves.
struct TableWord { index: u32, ranks: u32 }
struct Subtotal { low: atomic<u32>, high: atomic<u32>, has_overflow: atomic<u32> }
struct Results { placement_count: atomic<u32>, is_placement_buffer_full: atomic<u32>, subtotals: array<Subtotal> }

@group(0) @binding(1) var<storage> column_sets: array<ColumnSet>;
@group(0) @binding(2) var<storage> table_words: array<TableWord>;
@group(0) @binding(3) var<storage, read_write> list_ranges: array<ListRange>;
// The diagonals that each placement on the even columns attacks.
@group(0) @binding(4) var<storage, read_write> placements: array<vec2<u32>>;
@group(0) @binding(5) var<storage, read_write> stored_tables: array<u32>;
@group(0) @binding(6) var<storage, read_write> results: Results;

fn get_shifts(row: Row, column_parity: u32) -> vec2<u32> {
    let index = row & 0xffff;
    return vec2(index + column_parity, 31 + column_parity - index) / 2;
}

fn get_unblocked_columns(row: Row) -> u32 {
    return row >> 16;
}

fn get_unattacked_columns(columns: u32, diagonals: vec2<u32>, shifts: vec2<u32>) -> u32 {
    return columns & ~(diagonals.x >> shifts.x) & ~(diagonals.y >> shifts.y);
}

fn get_lowest_bit(mask: u32) -> u32 {
    return mask & (0u - mask);
}
