//! A board for any N by formula, after Hoffman, Loessi and Moore (1969): two staircases of knight's
//! moves. An odd board is the even board inside it with a queen in the corner.

pub fn has_board(side: u32) -> bool {
    !matches!(side, 2 | 3)
}

/// The row of the queen in `column`.
#[inline]
pub fn position(side: u32, column: u32) -> u32 {
    let even_side = side & !1;
    let half = even_side / 2;
    if column == even_side {
        column
    } else if even_side % 6 != 2 {
        if column < half {
            2 * column + 1
        } else {
            2 * (column - half)
        }
    } else {
        // The plain staircases would share a diagonal, so these start midway and wrap round.
        let staircase = |step: u32| {
            let row = 2 * step + half - 1;
            if row < even_side {
                row
            } else {
                row - even_side
            }
        };
        let last = even_side - 1;
        if column < half {
            staircase(column)
        } else {
            last - staircase(last - column)
        }
    }
}
