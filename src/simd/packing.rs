//! The shuffles that pack chosen lanes to the front.

/// Lane `i` holds bit `i`.
pub const OWN_BIT: [u16; 16] = [
    1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768,
];

/// A shuffle index that gives zero.
const BLANK: u8 = 0x80;

/// For each set of eight lanes to drop: blanks, then its shuffle. More blanks end the table. So a load that
/// starts within the blanks gives the shuffle moved up by some lanes.
#[repr(align(64))]
pub struct Packing(pub [u8; 256 * Packing::ENTRY + Packing::LEAD]);

pub static PACKING: Packing = {
    let mut bytes = [BLANK; _];
    let mut dropped = 0;
    while dropped < 256 {
        let mut lane = 0;
        let mut next = dropped * Packing::ENTRY + Packing::LEAD;
        while lane < 8 {
            if dropped >> lane & 1 == 0 {
                bytes[next] = 2 * lane;
                bytes[next + 1] = 2 * lane + 1;
                next += 2;
            }
            lane += 1;
        }
        dropped += 1;
    }
    Packing(bytes)
};

impl Packing {
    /// Bytes in an entry.
    pub const ENTRY: usize = 32;
    /// Blanks before each shuffle.
    pub const LEAD: usize = 16;

    #[inline(always)]
    pub fn shuffle(&self, dropped: u8) -> &[u8; 16] {
        let start = usize::from(dropped) * Self::ENTRY + Self::LEAD;
        self.0[start..]
            .first_chunk()
            .expect("every byte has an entry")
    }
}

/// For each set of four 64-bit words to keep, their 32-bit halves in order.
#[cfg(target_arch = "x86_64")]
#[repr(align(64))]
pub struct WordPacking(pub [[u32; 8]; 16]);

#[cfg(target_arch = "x86_64")]
pub static WORD_PACKING: WordPacking = {
    let mut orders = [[0; 8]; 16];
    let mut kept = 0;
    while kept < 16 {
        let mut half = 0;
        let mut next = 0;
        while half < 8 {
            if kept >> (half / 2) & 1 == 1 {
                orders[kept][next] = half;
                next += 1;
            }
            half += 1;
        }
        kept += 1;
    }
    WordPacking(orders)
};
