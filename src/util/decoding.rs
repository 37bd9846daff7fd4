//! Bytes as text.

use std::io::Read;

pub(crate) type Decoded<R> = encoding_rs_io::DecodeReaderBytes<R, Vec<u8>>;

/// The text as UTF-8, without a byte-order mark.
pub(crate) fn decoded<R: Read>(input: R) -> Decoded<R> {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input)
}
