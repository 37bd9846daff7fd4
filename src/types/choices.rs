//! The choices that users make by name.

use super::Square;
use super::names::named_enum;

named_enum! {
    /// An algorithm. Those that can do a job give the same count, list or first board.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Engine ("engine") {
        /// The fastest engine for the job.
        #[default]
        Auto = "auto",
        /// The tutorial's search on a matrix, on one thread: first, count and list.
        Textbook = "textbook",
        /// Bitmask backtracking, with the first columns split across the pool: first, count and list.
        Backtrack = "backtrack",
        /// Counts white and black squares apart, in vector lanes.
        Split = "split",
        /// Lists by backtracking in vector lanes.
        Lanes = "lanes",
        /// Finds the first board by the sums that the diagonals must meet.
        Triangles = "triangles",
        /// Branches on the line with the fewest free squares: for boards with many constraints.
        Fewest = "fewest",
        /// Builds one board by formula.
        Construct = "construct",
        /// Finds one board by random placement and swaps.
        Repair = "repair",
    }
}

named_enum! {
    /// Something that an engine may be able to do.
    #[non_exhaustive]
    pub enum Job ("job") {
        /// Find any one board.
        Solve = "solve",
        /// Find the first board.
        First = "first",
        /// Count the boards.
        Count = "count",
        /// List the boards in order.
        List = "list",
    }
}

named_enum! {
    /// A way of cutting a count into pieces, which checkpoints and shard records name.
    #[non_exhaustive]
    pub enum Scheme ("scheme") {
        /// By the rows and columns of the white queens, for the `split` engine.
        Split1 = "split-1",
        /// The same in larger units, which suit the `split` engine's bit planes.
        Split2 = "split-2",
        /// By the queens of the tightest columns, for the `backtrack` engine.
        Prefix1 = "prefix-1",
        /// The same in smaller pieces, for a very long count.
        Prefix2 = "prefix-2",
        /// By a few queens on the tightest lines, for the `fewest` engine.
Fewest1 = "fewest-1",
        /// By the queens of the first three columns, for the `textbook` engine.
        Textbook1 = "textbook-1",
    }
}

named_enum! {
    /// The instruction set that the vector engines use. All kernels give the same results.
    #[non_exhaustive]
    pub enum Kernel ("kernel") {
        /// 512-bit vectors, on x86-64 processors with VBMI2: Intel Ice Lake, AMD Zen 4 and later.
        Avx512 = "avx512",
        /// 256-bit vectors, on x86-64 processors since about 2013.
        Avx2 = "avx2",
        /// 128-bit vectors, on 64-bit Arm.
        Neon = "neon",
        /// Plain Rust, for any processor.
        Portable = "portable",
    }
}

named_enum! {
    /// The lines that a search fills one after another, which decides what "first" means.
    #[derive(Default)]
    pub enum Order ("order") {
        /// Columns from the left, each trying its rows from the top.
        #[default]
        Columns = "columns",
        /// Rows from the top, each trying its columns from the left.
        Rows = "rows",
    }
}

impl Order {
    /// The square at `position` along `line`.
    pub fn square(self, line: u32, position: u32) -> Square {
        match self {
            Self::Columns => Square::new(position, line),
            Self::Rows => Square::new(line, position),
        }
    }
}

named_enum! {
    /// A way of writing a board.
    #[non_exhaustive]
    pub enum Format ("format") {
        /// The tutorial's rows of 0 and 1, under its heading.
        Matrix = "matrix",
        /// One line of numbers: the row of each column's queen.
        Line = "line",
        /// Rows of `.`, `Q` and, for a blocked square, `x`.
        Grid = "grid",
        /// Chess names on one line, with a1 at the bottom left.
        Squares = "squares",
        /// One object on a line.
        Json = "json",
        /// A checkered board for the terminal.
        Chess = "chess",
        /// A picture.
        Svg = "svg",
    }
}

named_enum! {
    /// What the numbers of the `line` and `json` formats count from.
    #[derive(Default)]
    pub enum Base ("base") {
        /// From 0; a gap is `-`.
        Zero = "0",
        /// From 1; a gap is 0.
        #[default]
        One = "1",
    }
}

impl Base {
    /// The number of the first row or column.
    pub fn first(self) -> u32 {
        u32::from(self == Self::One)
    }
}
