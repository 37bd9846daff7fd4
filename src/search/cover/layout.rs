//! The layout of a state: a lane for each line that is required or tracked, and a bit for each square.
//!
//! ```text
//!             group of 32 lanes
//!            line a   line b   ...
//! block 0    0110..   1100..        squares 0 to 15 of each line
//! block 1    1..001   1..000        later squares, if any line of the group has them; in the last
//!            ^                      block the top bit says that the line has no queen yet
//! ```
//!
//! A square shows in up to four lanes. Each line has a mask of all the places where its squares
//! show, so placing a queen clears four masks, and a lane's count of ones tells how tight it is.

use crate::search::Cost;
use crate::simd::MAX_LANES;
use crate::util::Mask;

/// The caller's number for a line. Small numbers keep the layout small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineId(u16);

impl LineId {
    pub fn new(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The bit that a line keeps until it has a queen.
const OPEN: u16 = 1 << 15;

/// A free square, and the lines that a queen on it would take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Candidate {
    pub column: u8,
    pub row: u8,
    /// A diagonal with no other square needs no line, and repeats the first.
    pub lines: [LineId; 4],
}

impl Candidate {
    fn distinct_lines(&self) -> impl Iterator<Item = LineId> + Clone + use<> {
        let [first, others @ ..] = self.lines;
        std::iter::once(first).chain(others.into_iter().filter(move |&line| line != first))
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Block(pub [u16; MAX_LANES]);

#[derive(Clone, Copy)]
pub(super) struct Group {
    pub first_block: usize,
    pub blocks: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Lane {
    pub line: LineId,
    pub first_slot: u32,
    pub squares: u8,
}

/// A square as a lane holds it.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub candidate: Candidate,
    /// Its tracked lines.
    pub tracked: u128,
    /// Their lanes. Only diagonals are tracked, so there are at most two.
    pub tracked_lanes: [u8; 2],
}

/// Stands in for a tracked lane.
pub(super) const UNTRACKED: u8 = u8::MAX;

pub struct Layout {
    /// Whether lines may be chosen by [pressure](super::pressure). It needs a layout that tracks none.
    pub(super) heeds_pressure: bool,
    pub(super) queens: usize,
    /// Those of the tracked lines come first, so that a tracked line's lane is its bit in a word.
    pub(super) groups: Vec<Group>,
    pub(super) tracked_groups: usize,
    pub(super) tracked: u128,
    pub(super) lanes: Vec<Lane>,
    /// For each group, the order in which its lanes win a tie for the tightest.
    pub(super) ranks: Vec<Block>,
    pub(super) lanes_by_rank: Vec<u16>,
    pub(super) slots: Vec<Slot>,
    pub(super) start: Vec<Block>,
    /// For each line, as many blocks as a state has.
    masks: Vec<Block>,
}

impl Layout {
    /// The most lanes, and the most squares on a line that has one.
    pub(super) const MAX_LINES: usize = 512;
    const MAX_SQUARES: usize = 128;

    /// The first `2 * queens` lines are the columns and rows, and are among the required.
    /// At most 128 lines are tracked, and none of those is required.
    pub fn new(
        candidates: &[Candidate],
        queens: usize,
        required: &[LineId],
        tracked: &[LineId],
    ) -> Self {
        let named = candidates
            .iter()
            .flat_map(|candidate| &candidate.lines)
            .chain(required)
            .chain(tracked);
        let lines = named.max().map_or(0, |&last| last.index() + 1);
        let mut squares = vec![0; lines];
        candidates
            .iter()
            .flat_map(Candidate::distinct_lines)
            .for_each(|line| squares[line.index()] += 1);

        // Long lines share groups, so that the other groups need fewer blocks.
        let mut required = required.to_vec();
        required.sort_by_key(|&line| squares[line.index()]);
        let mut groups = Vec::new();
        let mut lanes = Vec::new();
        let mut lane_of = vec![None; lines];
        let mut blocks = 0;
        let mut slots = 0;
        for members in tracked.chunks(MAX_LANES).chain(required.chunks(MAX_LANES)) {
            let longest = members
                .iter()
                .map(|&line| squares[line.index()])
                .max()
                .unwrap_or(0);
            assert!(longest <= Self::MAX_SQUARES && lanes.len() < Self::MAX_LINES);
            groups.push(Group {
                first_block: blocks,
                blocks: longest / 16 + 1,
            });
            blocks += longest / 16 + 1;
            for &line in members {
                lane_of[line.index()] = Some(lanes.len());
                lanes.push(Lane {
                    line,
                    first_slot: slots as u32,
                    squares: 0,
                });
                slots += squares[line.index()];
            }
            lanes.resize(groups.len() * MAX_LANES, Lane::default());
        }

        // Of the tie-breaks that were timed, this gives the smallest trees.
        let mut lanes_by_rank: Vec<u16> = (0..lanes.len() as u16).collect();
        lanes_by_rank.sort_by_key(|&lane| {
            let line = lanes[usize::from(lane)].line.index();
            let is_diagonal = line >= 2 * queens;
            (is_diagonal, squares[line])
        });
        let mut ranks = vec![Block::default(); groups.len()];
        for (rank, &lane) in (0..).zip(&lanes_by_rank) {
            ranks[usize::from(lane) / MAX_LANES].0[usize::from(lane) % MAX_LANES] = rank;
        }
        lanes_by_rank.resize(Self::MAX_LINES, 0);
        let mut layout = Self {
            heeds_pressure: false,
            ranks,
            lanes_by_rank,
            queens,
            groups,
            tracked_groups: tracked.len().div_ceil(MAX_LANES),
            tracked: u128::below(tracked.len()),
            lanes,
            slots: vec![Slot::default(); slots],
            start: vec![Block::default(); blocks],
            masks: vec![Block::default(); lines * blocks],
        };
        for &lane in lane_of.iter().flatten() {
            let last_block = layout.groups[lane / MAX_LANES].blocks - 1;
            layout.mark(lane, last_block, OPEN, &[layout.lanes[lane].line]);
        }
        for &candidate in candidates {
            let own_lanes = candidate
                .distinct_lines()
                .filter_map(|line| lane_of[line.index()]);
            let tracked = u128::of(own_lanes.clone().filter(|&lane| lane < tracked.len()));
            let mut lanes = tracked.members().map(|lane| lane as u8);
            let tracked_lanes = [(); 2].map(|()| lanes.next().unwrap_or(UNTRACKED));
            for lane in own_lanes {
                let square = usize::from(layout.lanes[lane].squares);
                layout.lanes[lane].squares += 1;
                layout.slots[layout.lanes[lane].first_slot as usize + square] = Slot {
                    candidate,
                    tracked,
                    tracked_lanes,
                };
                layout.mark(lane, square / 16, 1 << (square % 16), &candidate.lines);
            }
        }
        layout
    }

    /// Each square is entered under its four lines, and each line has a mask to clear. The prices here
    /// and for a state were fitted to timings on the AVX2 kernel.
    pub(super) fn cost(&self) -> Cost {
        Cost(6_000) + Cost(40) * self.slots.len() + Cost(6) * self.masks.len()
    }

    pub(super) fn cost_of_state(&self) -> Cost {
        Cost(if self.tracked == 0 { 42 } else { 100 }) + Cost(6) * self.start.len()
    }

    fn mark(&mut self, lane: usize, block: usize, bit: u16, cleared_by: &[LineId]) {
        let block = self.groups[lane / MAX_LANES].first_block + block;
        let lane = lane % MAX_LANES;
        self.start[block].0[lane] |= bit;
        for &line in cleared_by {
            self.masks[line.index() * self.start.len() + block].0[lane] |= bit;
        }
    }

    pub(super) fn lines(&self) -> usize {
        self.masks.len() / self.start.len()
    }

    #[inline(always)]
    pub(super) fn mask(&self, line: LineId) -> &[Block] {
        &self.masks[line.index() * self.start.len()..][..self.start.len()]
    }

    /// The free squares of a lane's line.
    #[inline(always)]
    pub(super) fn squares(&self, state: &[Block], lane: usize) -> u128 {
        let Group {
            first_block,
            blocks,
        } = self.groups[lane / MAX_LANES];
        let word = |block: usize| u128::from(state[first_block + block].0[lane % MAX_LANES]);
        // Nearly every line fits two blocks, and reading one too many is harmless.
        let mut squares = word(0) | word(usize::from(blocks > 1)) << 16;
        (2..blocks.min(Self::MAX_SQUARES / 16))
            .for_each(|block| squares |= word(block) << (16 * block));
        squares & u128::below(self.lanes[lane].squares.into())
    }
}
