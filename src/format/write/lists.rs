//! The formats that list the queens: `line`, `squares` and `json`.

use std::io::{self, Write};

use crate::board::Board;
use crate::types::{Base, FileName, Order, Square};

pub fn write_line(board: &Board, base: Base, out: &mut impl Write) -> io::Result<()> {
    write_positions(board, base, b' ', out)?;
    out.write_all(b"\n")
}

pub fn write_json(board: &Board, base: Base, out: &mut impl Write) -> io::Result<()> {
    write!(
        out,
        "{}[",
        format_json_prefix(board.side(), board.order(), base)
    )?;
    write_positions(board, base, b',', out)?;
    out.write_all(b"]}\n")
}

pub fn format_json_prefix(board_size: u32, order: Order, base: Base) -> String {
    let base = if base == Base::Zero {
        r#""base":0,"#
    } else {
        ""
    };
    format!(r#"{{"n":{board_size},"by":"{order}",{base}"queens":"#)
}

pub fn write_squares(board: &Board, out: &mut impl Write) -> io::Result<()> {
    let mut letters = [0; _];
    let mut digits = itoa::Buffer::new();
    let name = |Square { row, column }, block: &mut TextBlock| {
        block.push(FileName(column).letters(&mut letters));
        block.push(digits.format(board.side() - row).as_bytes());
    };
    write_separated(board.squares(), b' ', name, out)?;
    out.write_all(b"\n")
}

fn write_positions(
    board: &Board,
    base: Base,
    separator: u8,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    let number = |position: u32, block: &mut TextBlock| {
        block.push(digits.format(position + base.first()).as_bytes())
    };
    write_separated(board.positions(), separator, number, out)
}

/// Buffers the text in a block, as one write for each queen would cost more than formatting it.
#[inline]
fn write_separated<T>(
    queens: impl Iterator<Item = T>,
    separator: u8,
    mut encode: impl FnMut(T, &mut TextBlock),
    out: &mut impl Write,
) -> io::Result<()> {
    /// Seven letters, ten digits and a separator.
    const MAX_ITEM_BYTES: usize = 18;
    let mut block = TextBlock {
        bytes: [0; _],
        length: 0,
    };
    for queen in queens {
        if block.length + MAX_ITEM_BYTES > block.bytes.len() {
            out.write_all(&block.bytes[..std::mem::take(&mut block.length)])?;
        }
        encode(queen, &mut block);
        block.push(&[separator]);
    }
    out.write_all(&block.bytes[..block.length.saturating_sub(1)])
}

struct TextBlock {
    bytes: [u8; 1 << 10],
    length: usize,
}

impl TextBlock {
    #[inline]
    fn push(&mut self, text: &[u8]) {
        self.bytes[self.length..][..text.len()].copy_from_slice(text);
        self.length += text.len();
    }
}
