// The first pass stores the words of its table that can be nonzero.

const INDEX_FLIP = 0u;

fn consume_word(group: u32, column_index: u32, index: u32, word: u32) {
    stored_tables[(row_groups[group].tails[0].first_table + column_index) * STORED_WORD_COUNT + index] = word;
}

fn finish_thread(group: u32, column_index: u32) {}

fn finish_workgroup(subtotal_index: u32) {}
