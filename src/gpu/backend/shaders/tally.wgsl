// Each leaf adds 1 to a 16-bit cell of `table`. `store.wgsl` or `multiply.wgsl` follows, and defines what the pass
// does with the table: `consume_word` gets each word that can be nonzero, and `finish_thread` and `finish_workgroup`
// run after it, with a barrier between them.

var<workgroup> table: array<atomic<u32>, TABLE_LENGTH>;

// The table is indexed by the columns that a leaf leaves free. The top column needs no bit, as the number of
// columns is known. With one tail, the next column selects the half of a word; with two, the tail does.
fn tally_leaf(tail: u32) {
    let queen = get_lowest_bit(leaves[tail]);
    leaves[tail] -= queen;
    let free_columns = columns[0] - queen;
    let half = select(u32((free_columns & (WORD_MASK + 1)) != 0), tail, TAIL_COUNT == 2);
    if queen != 0 { atomicAdd(&table[free_columns & WORD_MASK], select(1u, 0x10000u, half == 1)); }
}

fn tally_leaves() {
    tally_leaf(0);
    if TAIL_COUNT == 2 { tally_leaf(1); }
}

fn get_half(word: u32, half: u32) -> u32 {
    return (word >> (16 * half)) & 0xffff;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = id.y;
    let column_index = id.x;
    // The first tail has at least as many column sets as the second.
    if column_index >= row_groups[group].tails[0].column_set_count { return; }

    for (var index = thread; index < TABLE_LENGTH; index += WORKGROUP_SIZE) { atomicStore(&table[index], 0u); }
    if thread == 0 {
        atomicStore(&counters.next_task, 0u);
        atomicStore(&counters.missing_count, 0u);
        atomicStore(&counters.sum_low, 0u);
        atomicStore(&counters.sum_high, 0u);
    }
    init_search(group, column_index);
    workgroupBarrier();
    while run_round() {}
    workgroupBarrier();

    // The cells sum to the number of leaves, unless one wrapped around or is above the limit.
    for (var index = thread; index < STORED_WORD_COUNT; index += WORKGROUP_SIZE) {
        let word = atomicLoad(&table[(table_words[index].index ^ INDEX_FLIP) & WORD_MASK]);
        leaf_count -= min(get_half(word, 0), MAX_CELL_COUNT) + min(get_half(word, 1), MAX_CELL_COUNT);
        consume_word(group, column_index, index, word);
    }
    atomicAdd(&counters.missing_count, leaf_count);
    finish_thread(group, column_index);
    workgroupBarrier();

    if thread == 0 {
        let subtotal_index = row_groups[group].subtotal_index;
        if atomicLoad(&counters.missing_count) != 0 { atomicStore(&results.subtotals[subtotal_index].has_overflow, 1u); }
        finish_workgroup(subtotal_index);
    }
}
