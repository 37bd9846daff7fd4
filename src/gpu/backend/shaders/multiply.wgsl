// The second pass adds the weighted dot product of its table and the stored ones to the subtotal.
// A 64-bit number is a vector with the low word first.

// The columns that this color leaves free are the complement of those that the first one does.
const INDEX_FLIP = ODD_COLUMNS;
const HALF_FLIP = u32((ODD_COLUMNS & (WORD_MASK + 1)) != 0);

// The sums of the low and of the high 16 bits of the products. A thread has at most 2,048 cells, and a weight is at
// most 16, so both fit 32 bits.
var<private> product_sums: vec2<u32>;

fn add_wide(left: vec2<u32>, right: vec2<u32>) -> vec2<u32> {
    return vec2(left.x + right.x, left.y + right.y + u32(left.x + right.x < left.x));
}

fn consume_word(group: u32, column_index: u32, index: u32, word: u32) {
    let column_rank = column_sets[row_groups[group].first_column_set + column_index].rank;
    for (var half = 0u; half < 2; half++) {
        // A second tail without weight has no leaves, and no stored table either.
        let count = get_half(word, half);
        if count == 0 { continue; }
        let tail = row_groups[group].tails[half % TAIL_COUNT];
        let stored_half = select(half ^ HALF_FLIP, tail.table_half, TAIL_COUNT == 2);
        let stored_word = stored_tables[(tail.first_table + column_index) * STORED_WORD_COUNT + index];
        let product = count * get_half(stored_word, stored_half);
        let rank = max(column_rank, get_half(table_words[index].ranks, stored_half));
        let weight = tail.factor * (u32(rank < tail.rank) + u32(rank <= tail.rank));
        product_sums += vec2(product & 0xffff, product >> 16) * weight;
    }
}

fn finish_thread(group: u32, column_index: u32) {
    let sums = product_sums * column_sets[row_groups[group].first_column_set + column_index].mirror_factor;
    let sum = add_wide(vec2(sums.x, 0), vec2(sums.y << 16, sums.y >> 16));
    atomicAdd(&counters.sum_high, add_wide(vec2(atomicAdd(&counters.sum_low, sum.x), 0), sum).y);
}

fn finish_workgroup(subtotal_index: u32) {
    let subtotal = &results.subtotals[subtotal_index];
    let sum = vec2(atomicLoad(&counters.sum_low), atomicLoad(&counters.sum_high));
    atomicAdd(&subtotal.high, add_wide(vec2(atomicAdd(&subtotal.low, sum.x), 0), sum).y);
}
