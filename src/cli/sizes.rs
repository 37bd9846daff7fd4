//! N as people type it: one side, or a range of them.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;
use queens::limits::{self, Limit};

/// More than any list of sizes, with the space that people put round it.
const MAX_TYPED_BYTES: u64 = 1 << 16;

#[derive(Clone)]
pub enum Sizes {
    One(u64),
    Range(RangeInclusive<u64>),
}

impl FromStr for Sizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((least, most)) = text.split_once("..") else {
            return parse_side(text).map(Self::One);
        };
        match (
            parse_side(least)?,
            parse_side(most.strip_prefix('=').unwrap_or(most))?,
        ) {
            (least, most) if least <= most => Ok(Self::Range(least..=most)),
            _ => Err("write the two ends in rising order, as in 12..18".to_owned()),
        }
    }
}

impl Sizes {
    pub fn within(&self, limit: Limit) -> Result<RangeInclusive<u32>, queens::Error> {
        let (least, most) = match self {
            Self::One(n) => (*n, *n),
            Self::Range(range) => (*range.start(), *range.end()),
        };
        limit.admit(most).map(|most| least as u32..=most)
    }

    pub fn only(&self) -> Result<u64> {
        let Self::One(n) = *self else {
            bail!("N must be one number here; only count and first take a range")
        };
        Ok(n)
    }
}

fn parse_side(text: &str) -> Result<u64, String> {
    let text =
        text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
    let digits = text.strip_prefix('+').unwrap_or(text);
    let is_whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().map_err(|_| match text.parse::<f64>() {
        _ if is_whole => format!(
            "N is too large: no command takes more than {}",
            limits::SOLVE.most
        ),
        Ok(number) if number < 0.0 => "N can't be negative".to_owned(),
        _ => "N must be a whole number, written in digits".to_owned(),
    })
}

/// The first line that is not blank, without waiting for the input to end, as the tutorial's program
/// reads it. Also tells whether more has come with it.
pub fn one_from_standard_input() -> Result<(u64, bool)> {
    let mut input = standard_input();
    let line = first_line(&mut input)?;
    Ok((
        parse(line.trim())?.only()?,
        !input.buffer().trim_ascii().is_empty(),
    ))
}

/// All that is there; at a terminal, one line.
pub fn all_from_standard_input() -> Result<Vec<Sizes>> {
    let mut input = standard_input();
    let mut rest = Vec::new();
    let line = first_line(&mut input)?;
    if !io::stdin().is_terminal() {
        input
            .read_to_end(&mut rest)
            .context("can't read N from standard input")?;
    }
    ensure!(
        input.get_ref().limit() > 0,
        "standard input has too many sizes"
    );
    let text = line + &String::from_utf8_lossy(&rest);
    let words = text.split(|sign: char| sign.is_whitespace() || ",;\u{1a}".contains(sign));
    let sizes = words
        .filter(|word| !word.is_empty())
        .map(parse)
        .collect::<Result<Vec<_>>>()?;
    ensure!(!sizes.is_empty(), NO_N);
    Ok(sizes)
}

const NO_N: &str = "no N was given, and standard input has none; try `queens 8` or `queens --help`";

fn standard_input() -> BufReader<io::Take<Box<dyn Read>>> {
    let input: Box<dyn Read> = if io::stdin().is_terminal() {
        let _ = write!(io::stderr(), "How many queens? N = ");
        // The decoder would wait for three bytes, and a person may type only two.
        Box::new(io::stdin())
    } else {
        Box::new(DecodeReaderBytes::new(io::stdin()))
    };
    BufReader::new(input.take(MAX_TYPED_BYTES))
}

fn first_line(input: &mut impl BufRead) -> Result<String> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        ensure!(
            input
                .read_until(b'\n', &mut line)
                .context("can't read N from standard input")?
                > 0,
            NO_N
        );
    }
    Ok(String::from_utf8_lossy(&line).into_owned())
}

fn parse(text: &str) -> Result<Sizes> {
    let shown: String = text.chars().take(40).collect();
    text.parse()
        .map_err(|cause| anyhow!("standard input has {shown:?}: {cause}"))
}
