//! Encodes a small solution as a list, by copying the text of its queens from a lookup table.

/// The text of one or two queens with their separators, then padding, and in the last byte the text's length.
type Entry = [u8; 8];

type ByPosition = [Entry; LookupEncoder::MAX_BOARD_SIZE];

fn pack_entry(text: &str) -> Entry {
    let mut entry = [text.len() as u8; _];
    entry[..text.len()].copy_from_slice(text.as_bytes());
    entry
}

fn build_entries(board_size: u32, text: impl Fn(u32) -> String) -> ByPosition {
    std::array::from_fn(|position| {
        if position < board_size as usize {
            pack_entry(&text(position as u32))
        } else {
            [0; _]
        }
    })
}

/// The remainder changes nothing; it lets the compiler drop the bounds check.
#[inline(always)]
fn get_entry<T>(table: &[T; LookupEncoder::MAX_BOARD_SIZE], position: u8) -> &T {
    &table[usize::from(position) % LookupEncoder::MAX_BOARD_SIZE]
}

pub enum LookupTable {
    ByLine(Vec<ByPosition>),
    /// Two numbers fit in one entry, which halves the copying.
    Pairs {
        pairs: Box<[ByPosition; LookupEncoder::MAX_BOARD_SIZE]>,
        singles: Box<ByPosition>,
    },
}

impl LookupTable {
    pub fn by_line(board_size: u32, text: impl Fn(u32, u32) -> String) -> Self {
        Self::ByLine(
            (0..board_size)
                .map(|line| build_entries(board_size, |position| text(line, position)))
                .collect(),
        )
    }

    pub fn of_pairs(board_size: u32, text: impl Fn(u32) -> String) -> Self {
        let mut pairs = Box::new([[[0; _]; _]; _]);
        for (first, entries) in (0..board_size).zip(pairs.iter_mut()) {
            *entries = build_entries(board_size, |second| text(first) + &text(second));
        }
        Self::Pairs {
            pairs,
            singles: Box::new(build_entries(board_size, text)),
        }
    }
}

pub struct LookupEncoder {
    start: String,
    table: LookupTable,
    /// Replaces the last separator.
    end: Entry,
}

impl LookupEncoder {
    /// Up to this board size a queen's text has at most five bytes, and a number's at most three.
    pub const MAX_BOARD_SIZE: usize = 64;

    pub fn new(start: String, table: LookupTable, end: &str) -> Self {
        Self {
            start,
            table,
            end: pack_entry(end),
        }
    }

    #[inline(always)]
    pub fn encode(&self, positions: &[u8], text: &mut Vec<u8>) {
        if !self.start.is_empty() {
            text.extend_from_slice(self.start.as_bytes());
        }
        // A typical solution gets a smaller buffer, as all of it must be zeroed.
        if positions.len() <= 24 {
            self.encode_within::<128, 136>(positions, text)
        } else {
            self.encode_within::<512, 520>(positions, text)
        }
    }

    /// `PADDED` is one entry more than `CAPACITY`.
    #[inline(always)]
    fn encode_within<const CAPACITY: usize, const PADDED: usize>(
        &self,
        positions: &[u8],
        text: &mut Vec<u8>,
    ) {
        let start = text.len();
        text.extend_from_slice(&[0; PADDED]);
        let buffer: &mut [u8; PADDED] = text.last_chunk_mut().expect("just added");
        let mut append = |length: usize, entry: &Entry| {
            buffer[length % CAPACITY..][..entry.len()].copy_from_slice(entry);
            length + usize::from(entry[7])
        };
        let length = match &self.table {
            LookupTable::ByLine(lines) => lines
                .iter()
                .zip(positions)
                .map(|(line, &position)| get_entry(line, position))
                .fold(0, &mut append),
            LookupTable::Pairs { pairs, singles } => {
                let (position_pairs, last) = positions.as_chunks();
                let length = position_pairs
                    .iter()
                    .map(|&[first, second]| get_entry(get_entry(pairs, first), second))
                    .fold(0, &mut append);
                last.first().map_or(length, |&position| {
                    append(length, get_entry(singles, position))
                })
            }
        };
        let length = append(length - 1, &self.end);
        text.truncate(start + length);
    }
}
