//! Encodes the millions of small solutions of a list, with tables precomputed for one style.

use super::chess::Canvas;
use super::lookup::{LookupEncoder, LookupTable};
use super::{Style, lists};
use crate::board::{Board, Problem};
use crate::types::{Format, Order};

pub struct Pen {
    style: Style,
    problem: Problem,
    order: Order,
    kind: EncoderKind,
}

enum EncoderKind {
    Lookup(LookupEncoder),
    Chess(Canvas),
    Plain,
}

impl Pen {
    pub const MAX_SIDE: u32 = LookupEncoder::MAX_BOARD_SIZE as u32;

    pub fn new(style: Style, problem: &Problem, order: Order) -> Self {
        let board_size = problem.side();
        let numbers = |separator: char| {
            LookupTable::of_pairs(board_size, |position| {
                format!("{}{separator}", position + style.base.first())
            })
        };
        let kind = match style.format {
            _ if board_size == 0 => EncoderKind::Plain,
            Format::Line => {
                EncoderKind::Lookup(LookupEncoder::new(String::new(), numbers(' '), "\n"))
            }
            Format::Json => EncoderKind::Lookup(LookupEncoder::new(
                lists::format_json_prefix(board_size, order, style.base) + "[",
                numbers(','),
                "]}\n",
            )),
            Format::Squares => {
                let name =
                    |line, position| order.square(line, position).chess_name(board_size) + " ";
                EncoderKind::Lookup(LookupEncoder::new(
                    String::new(),
                    LookupTable::by_line(board_size, name),
                    "\n",
                ))
            }
            Format::Chess => {
                EncoderKind::Chess(Canvas::for_solutions(problem, board_size, style.colour))
            }
            _ => EncoderKind::Plain,
        };
        Self {
            style,
            problem: problem.clone(),
            order,
            kind,
        }
    }

    /// Returns a function that appends the separator and the solution with given positions to a buffer.
    pub fn writer(&self) -> impl FnMut(&[u8], &mut Vec<u8>) {
        let mut board = Board::new(self.order, vec![0; self.problem.side() as usize]);
        #[inline(always)]
        move |positions, text| match &self.kind {
            EncoderKind::Lookup(encoder) => encoder.encode(positions, text),
            _ => self.encode_board(positions, &mut board, text),
        }
    }

    fn encode_board(&self, positions: &[u8], board: &mut Board, text: &mut Vec<u8>) {
        board
            .stored_mut()
            .iter_mut()
            .zip(positions)
            .for_each(|(to, &from)| *to = from.into());
        text.extend_from_slice(self.style.separator().as_bytes());
        match &self.kind {
            EncoderKind::Chess(canvas) => canvas.write_solution(&self.problem, board, text),
            _ => self.style.put(&self.problem, board, text),
        }
        .expect("a write to a vector never fails");
    }
}
