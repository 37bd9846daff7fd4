//! The scheme `textbook-1`: a unit's index, written in base N, gives the rows of the leading columns.

const LEADING_COLUMN_COUNT: usize = 3;

#[derive(Clone, Copy)]
pub struct TextbookUnits {
    pub board_size: usize,
}

impl TextbookUnits {
    pub fn count(self) -> u64 {
        (self.board_size as u64).pow(self.get_depth())
    }

    /// Returns the row of each leading column's queen. The queens may attack each other.
    pub fn list_rows(self, unit: u64) -> impl Iterator<Item = usize> {
        let radix = self.board_size;
        (0..self.get_depth()).map(move |column| unit as usize / radix.pow(column) % radix)
    }

    fn get_depth(self) -> u32 {
        self.board_size.min(LEADING_COLUMN_COUNT) as u32
    }
}
