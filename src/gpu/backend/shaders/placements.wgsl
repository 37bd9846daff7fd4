// One workgroup enumerates one list: all placements of some rows on one set of even columns.
// It counts them, reserves a range of `placements`, and enumerates them again to write them.
//
// The host defines WORKGROUP_SIZE.

struct ListGroup {
    rows: array<Row, 16>,
    row_count: u32,
    // XOR with white's even columns gives this color's.
    column_flip: u32,
    first_column_set: u32,
    column_set_count: u32,
    first_list: u32,
}

@group(0) @binding(0) var<storage> list_groups: array<ListGroup>;

// The threads divide the placements of this many rows among themselves.
const PREFIX_DEPTH = 3u;

var<workgroup> cursor: atomic<u32>;
var<workgroup> has_capacity: bool;

fn get_free_columns(row: Row, columns: u32, diagonals: vec2<u32>) -> u32 {
    return get_unattacked_columns(columns & get_unblocked_columns(row), diagonals, get_shifts(row, 0));
}

// A depth-first search from `root_depth`. Its stack is the placed columns, four bits each.
fn search_subtree(group: u32, root_depth: u32, root_columns: u32, root_diagonals: vec2<u32>, is_writing: bool) {
    var columns = root_columns;
    var diagonals = root_diagonals;
    var depth = root_depth;
    var stack = vec2(0u);
    var untried = ~0u;
    loop {
        var row = list_groups[group].rows[depth];
        if columns == 0 {
            let index = atomicAdd(&cursor, 1u);
            if is_writing { placements[index] = diagonals; }
        }
        var queen = get_lowest_bit(get_free_columns(row, columns & untried, diagonals));
        if queen != 0 {
            stack = vec2((stack.x << 4) | firstTrailingBit(queen), (stack.y << 4) | (stack.x >> 28));
            untried = ~0u;
            depth++;
        } else {
            if depth == root_depth { return; }
            queen = 1u << (stack.x & 15);
            stack = vec2((stack.x >> 4) | (stack.y << 28), stack.y >> 4);
            untried = 0u - 2 * queen;
            depth--;
            row = list_groups[group].rows[depth];
        }
        columns ^= queen;
        diagonals ^= vec2(queen) << get_shifts(row, 0);
    }
}

fn enumerate_placements(group: u32, even_columns: u32, thread: u32, is_writing: bool) {
    let row_count = list_groups[group].row_count;
    let prefix_depth = min(PREFIX_DEPTH, row_count);
    var prefix_count = 1u;
    for (var depth = 0u; depth < prefix_depth; depth++) { prefix_count *= row_count - depth; }

    // The digits of `prefix`, in a mixed radix, select among the remaining columns.
    for (var prefix = thread; prefix < prefix_count; prefix += WORKGROUP_SIZE) {
        var columns = even_columns;
        var diagonals = vec2(0u);
        var digits = prefix;
        var is_valid = true;
        for (var depth = 0u; depth < prefix_depth; depth++) {
            var remaining = columns;
            for (var skipped = digits % (row_count - depth); skipped > 0; skipped--) { remaining &= remaining - 1; }
            digits /= row_count - depth;
            let queen = get_lowest_bit(remaining);
            let row = list_groups[group].rows[depth];
            is_valid &= get_free_columns(row, queen, diagonals) != 0;
            columns ^= queen;
            diagonals |= vec2(queen) << get_shifts(row, 0);
        }
        if is_valid { search_subtree(group, prefix_depth, columns, diagonals, is_writing); }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = id.y;
    if id.x >= list_groups[group].column_set_count { return; }
    let even_columns = column_sets[list_groups[group].first_column_set + id.x].white_columns ^ list_groups[group].column_flip;

    if thread == 0 { atomicStore(&cursor, 0u); }
    workgroupBarrier();
    enumerate_placements(group, even_columns, thread, false);
    workgroupBarrier();
    if thread == 0 {
        let count = atomicLoad(&cursor);
        let start = atomicAdd(&results.placement_count, count);
        has_capacity = start <= arrayLength(&placements) && count <= arrayLength(&placements) - start;
        if !has_capacity { atomicStore(&results.is_placement_buffer_full, 1u); }
        list_ranges[list_groups[group].first_list + id.x] = ListRange(start, select(0u, count, has_capacity));
        atomicStore(&cursor, start);
    }
    if workgroupUniformLoad(&has_capacity) { enumerate_placements(group, even_columns, thread, true); }
}
