// One workgroup enumerates one color's placements for one set of even columns, and for up to two row sets that
// differ only in their last row, the *tail*. `tally.wgsl` follows, and takes the leaves.
//
// The search is a pipeline in registers. Each thread holds one node for each level (0 is the tail), and
// `advance(level)` refills the level below once that has no candidates left. All threads run the same fixed
// schedule of steps, so the search has no stack and no subgroup operation.
//
// The host defines the constants that are not defined here, and the functions init_levels and run_round.

struct Tail {
    row: Row,
    column_set_count: u32,
    // The first pass stores this row set's counts in this table, plus the index of the column set.
    first_table: u32,
    table_half: u32,
    rank: u32,
    factor: u32,
}
struct RowGroup {
    // By level. The first entry is unused.
    rows: array<Row, 16>,
    tails: array<Tail, 2>,
    first_list: u32,
    first_column_set: u32,
    subtotal_index: u32,
}

@group(0) @binding(0) var<storage> row_groups: array<RowGroup>;

const TOP_LEVEL = LEVEL_COUNT - 1;

// One variable, as each is padded to 16 bytes, and the largest table leaves little more.
struct Counters { next_task: atomic<u32>, missing_count: atomic<u32>, sum_low: atomic<u32>, sum_high: atomic<u32> }
var<workgroup> counters: Counters;

var<private> leaves: vec2<u32>;
var<private> leaf_count: u32;
var<private> candidates: array<u32, LEVEL_COUNT>;
var<private> columns: array<u32, LEVEL_COUNT>;
var<private> diagonals: array<vec2<u32>, LEVEL_COUNT>;
var<private> shifts: array<vec2<u32>, LEVEL_COUNT>;
var<private> multipliers: array<vec2<u32>, LEVEL_COUNT>;
var<private> unblocked: array<u32, LEVEL_COUNT>;
var<private> second_tail_shifts: vec2<u32>;
// It is 0 if the second tail has no weight with this set of even columns.
var<private> second_tail_unblocked: u32;
var<private> first_placement: u32;
var<private> task_count: u32;
var<private> has_tasks: bool;

fn is_level_empty(level: u32) -> bool {
    return select(candidates[level], leaves.x | leaves.y, level == 0) == 0;
}

fn get_candidates(level: u32, free_columns: u32, level_diagonals: vec2<u32>) -> u32 {
    let allowed = free_columns & select(~0u, unblocked[level], HAS_BLOCKED_SQUARES);
    return get_unattacked_columns(allowed, level_diagonals, shifts[level]);
}

// Does nothing if `queen` is 0; each `select` should compile to a predicated instruction, where an `if` becomes a
// branch. `allowed` restricts the candidates of the level below.
fn place_queen(level: u32, queen: u32, parent_columns: u32, parent_diagonals: vec2<u32>, allowed: u32) {
    let is_placed = queen != 0;
    let child = level - 1;
    columns[child] = select(columns[child], parent_columns - queen, is_placed);
    let child_diagonals = parent_diagonals + queen * multipliers[level];
    if child > 0 {
        diagonals[child] = select(diagonals[child], child_diagonals, is_placed);
        let free = get_candidates(child, columns[child] & allowed, diagonals[child]);
        candidates[child] = select(candidates[child], free, is_placed);
        return;
    }
    leaves.x = select(leaves.x, get_candidates(0, columns[0] & allowed, child_diagonals), is_placed);
    if TAIL_COUNT == 2 {
        let free = get_unattacked_columns(columns[0] & allowed & second_tail_unblocked, child_diagonals, second_tail_shifts);
        leaves.y = select(leaves.y, free, is_placed);
    }
    leaf_count = select(leaf_count, leaf_count + countOneBits(leaves.x + leaves.y * 0x10000), is_placed);
}

// A task is a placement on the even columns, a column for the top level, and every PART_COUNT-th column of the next.
fn fetch_task() {
    if is_level_empty(TOP_LEVEL - 1) & has_tasks {
        let task = atomicAdd(&counters.next_task, 1u);
        has_tasks = task < task_count;
        if has_tasks {
            let placement = placements[first_placement + task / (ODD_COLUMN_COUNT * PART_COUNT)];
            let queen = 1u << (task / PART_COUNT % ODD_COLUMN_COUNT);
            let part = (0xffffffffu / ((1u << PART_COUNT) - 1)) << (task % PART_COUNT);
            let is_free = get_candidates(TOP_LEVEL, queen & ODD_COLUMNS, placement) != 0;
            place_queen(TOP_LEVEL, queen, ODD_COLUMNS, placement, select(0u, part, is_free));
        }
    }
}

fn advance(level: u32) {
    let queen = get_lowest_bit(select(0u, candidates[level], is_level_empty(level - 1)));
    candidates[level] -= queen;
    place_queen(level, queen, columns[level], diagonals[level], ~0u);
}

// `one` is 1, but unknown to the compiler, which would turn the multiplications into slower shifts.
fn init_level(level: u32, row: Row, one: u32) {
    shifts[level] = get_shifts(row, 1);
    multipliers[level] = vec2(one) << shifts[level];
    unblocked[level] = get_unblocked_columns(row);
}

fn init_search(group: u32, column_index: u32) {
    let list = list_ranges[row_groups[group].first_list + column_index];
    first_placement = list.start;
    task_count = list.count * ODD_COLUMN_COUNT * PART_COUNT;
    has_tasks = true;
    let tails = row_groups[group].tails;
    init_levels(group, min(tails[0].factor, 1u));
    init_level(0, tails[0].row, 1);
    second_tail_shifts = get_shifts(tails[1].row, 1);
    second_tail_unblocked = select(0u, get_unblocked_columns(tails[1].row), column_index < tails[1].column_set_count);
}
