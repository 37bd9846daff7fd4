//! The formats that write every square as a character: `matrix` and `grid`.

use std::io::{self, Write};

use crate::board::{Board, Problem};
use crate::format::HEADING;

pub fn write_matrix(board: &Board, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{HEADING} ")?;
    let mut text = ["0 ".repeat(board.side() as usize).as_bytes(), b"\n"].concat();
    for column in board.column_of_each_row() {
        text[2 * column] = b'1';
        out.write_all(&text)?;
        text[2 * column] = b'0';
    }
    Ok(())
}

pub fn write_grid(problem: &Problem, board: &Board, out: &mut impl Write) -> io::Result<()> {
    let board_size = board.side() as usize;
    let mut blocked = problem.blocked().iter().peekable();
    let mut text = vec![b'\n'; board_size + 1];
    for (row, column) in (0..).zip(board.column_of_each_row()) {
        text[..board_size].fill(b'.');
        while let Some(square) = blocked.next_if(|square| square.row == row) {
            text[..board_size]
                .iter_mut()
                .skip(square.column as usize)
                .take(1)
                .for_each(|cell| *cell = b'x');
        }
        text[column] = b'Q';
        out.write_all(&text)?;
    }
    Ok(())
}
