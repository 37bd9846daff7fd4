//! The tree that defines the prefix schemes. The engines prune their own trees, and may change how.

use super::PrefixTree;
use crate::board::OpenBoard;
use crate::types::limits;
use crate::util::Mask;

/// The free rows of each column.
type Domains = [u32; limits::COUNT.most as usize];

/// A queen extends a prefix if its square is free and it leaves a free square in every later column.
pub struct ForwardChecking {
    column_count: usize,
    /// Columns from `column_count` on have every row free.
    root: Domains,
    /// By column and row: the rows that a queen there removes from each later column.
    attacks: Vec<Domains>,
}

impl ForwardChecking {
    /// `open` must be within [`limits::COUNT`].
    pub fn new(open: &OpenBoard) -> Self {
        let column_count = open.size();
        let get_attacks = |square: usize| {
            let (column, row) = (square / column_count, square % column_count);
            let later_columns = column + 1..column_count;
            std::array::from_fn(|other| match later_columns.contains(&other) {
                true => open.attacked(column, row, other) as u32,
                false => 0,
            })
        };
        Self {
            column_count,
            root: std::array::from_fn(|column| {
                open.free.get(column).map_or(!0, |&rows| rows as u32)
            }),
            attacks: (0..column_count * column_count).map(get_attacks).collect(),
        }
    }

    #[inline(always)]
    fn place_queen(&self, domains: Domains, column: usize, row: usize) -> Domains {
        let attacks = &self.attacks[column * self.column_count + row];
        std::array::from_fn(|other| domains[other] & !attacks[other])
    }
}

impl PrefixTree for ForwardChecking {
    fn column_count(&self) -> usize {
        self.column_count
    }

    fn get_choices(&self, prefix: &[u8]) -> u128 {
        let queens = prefix.iter().enumerate();
        let domains = queens.fold(self.root, |domains, (column, &row)| {
            self.place_queen(domains, column, row.into())
        });
        let column = prefix.len();
        let is_consistent = |&row: &usize| !self.place_queen(domains, column, row).contains(&0);
        u128::of(domains[column].members().filter(is_consistent))
    }
}
