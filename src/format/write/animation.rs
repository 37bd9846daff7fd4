//! A traced search as one animated SVG picture.
//!
//! It has no script. Each animated element is drawn once, where the last step leaves it, with an
//! `animate` element that lists its earlier values. So a viewer that does not animate shows the last step.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use super::picture::{self, ATTACK, Picture, WIDTH};
use super::replay::Replay;
use super::svg;
use crate::board::Step;
use crate::types::{Error, Square, limits};

/// That is a file of about a megabyte.
const MAX_STEPS: usize = 5_000;

/// The last frame lasts for this many steps, before the animation restarts.
const FINAL_FRAME_STEPS: usize = 12;

/// The height of the two lines of text under the board.
const CAPTION_HEIGHT: u32 = 50;

const SAFE: &str = "#1a9641";
const REMOVED: &str = "#555";

#[derive(Debug)]
struct AnimationFrame {
    queens: Vec<Square>,
    /// The square under test, and the color of its mark.
    marked: Option<(Square, &'static str)>,
    attacker: Option<Square>,
    is_solution: bool,
    caption: [String; 2],
}

/// Gathers the steps of [`Solver::trace`](crate::Solver::trace) into an animated SVG picture.
#[derive(Debug)]
pub struct Animation {
    replay: Replay,
    frames: Vec<AnimationFrame>,
}

impl Animation {
    /// Before the first step.
    pub fn new(replay: Replay) -> Self {
        Self {
            replay,
            frames: Vec::new(),
        }
    }

    /// Adds the next step, unless the picture is full.
    ///
    /// # Errors
    ///
    /// [`Error::Full`] if it is full.
    pub fn add(&mut self, step: Step) -> Result<(), Error> {
        if self.frames.len() == MAX_STEPS {
            return Err(Error::Full {
                most: MAX_STEPS as u64,
                items: "steps in an animation",
            });
        }
        self.replay.follow(step);
        let (marked, attacker) = match step {
            Step::Place(square) => (Some((square, SAFE)), None),
            Step::Reject { square, by } => (Some((square, ATTACK)), by),
            Step::Remove(square) => (Some((square, REMOVED)), None),
            Step::Solution(_) => (None, None),
        };
        let queens = self.replay.queens.clone();
        let caption = [self.replay.sentence(step), self.replay.totals()];
        self.frames.push(AnimationFrame {
            queens,
            marked,
            attacker,
            is_solution: marked.is_none(),
            caption,
        });
        Ok(())
    }

    /// Writes the picture, in which each step lasts for `delay`.
    ///
    /// # Errors
    ///
    /// [`Error::Write`] if `out` fails, or [`Error::TooLarge`] for a board that can't be traced.
    pub fn write(&self, delay: Duration, out: &mut impl Write) -> Result<(), Error> {
        limits::TRACE.admit(self.replay.problem.side())?;
        self.draw(delay, out).map_err(Error::Write)
    }

    fn draw(&self, delay: Duration, out: &mut impl Write) -> io::Result<()> {
        let problem = &self.replay.problem;
        let board = Picture::given(&self.replay.problem);
        let board_size = problem.side();
        let margin = board.margin();
        let size = [WIDTH + 2 * margin, WIDTH + 2 * margin + CAPTION_HEIGHT];
        svg::write_prologue(size, 1, &format!("The search for {board_size} queens"), out)?;
        writeln!(out, r#"<g transform="translate({margin} {margin})">"#)?;
        board.draw(out)?;
        if !self.frames.is_empty() {
            let timeline = Timeline {
                frames: &self.frames,
                delay,
            };
            writeln!(
                out,
                r#"<svg width="{WIDTH}" height="{WIDTH}" viewBox="0 0 {board_size} {board_size}">"#
            )?;
            timeline.draw_queens(board_size, problem.queens(), out)?;
            timeline.draw_marks(board_size, out)?;
            writeln!(out, "</svg>")?;
            timeline.draw_captions(margin, out)?;
        }
        writeln!(out, "</g></svg>")
    }
}

struct Timeline<'a> {
    frames: &'a [AnimationFrame],
    delay: Duration,
}

/// An attribute with its last value, and the element that animates it.
type AnimatedAttribute = (String, String);

impl Timeline<'_> {
    fn draw_queens(
        &self,
        board_size: u32,
        fixed: &[Square],
        out: &mut impl Write,
    ) -> io::Result<()> {
        // An element is hidden by moving it off the board, with all that it attacks.
        let hidden_offset = 3 * board_size;
        let animate_position = |square: &dyn Fn(&AnimationFrame) -> Option<Square>| {
            [
                self.animate("x", |frame| {
                    square(frame).map_or(hidden_offset, |square| square.column)
                }),
                self.animate("y", |frame| {
                    square(frame).map_or(hidden_offset, |square| square.row)
                }),
            ]
        };
        writeln!(
            out,
            r#"<defs><path id="reach" d="{}"/></defs>"#,
            picture::format_attack_path(board_size)
        )?;
        let opacity = self.animate("opacity", |frame| {
            if frame.is_solution {
                0.0
            } else {
                picture::ATTACKED_OPACITY
            }
        });
        writeln!(out, r#"<g fill="{ATTACK}" {}>{}"#, opacity.0, opacity.1)?;
        for Square { row, column } in fixed {
            writeln!(
                out,
                r##"<use xlink:href="#reach" x="{column}" y="{row}"/>"##
            )?;
        }
        for line in 0..board_size as usize {
            write_element(
                "use",
                r##"xlink:href="#reach""##,
                &animate_position(&|frame| frame.queens.get(line).copied()),
                out,
            )?;
        }
        writeln!(out, "</g>")?;
        for line in 0..board_size as usize {
            let queen = |frame: &AnimationFrame| frame.queens.get(line).copied();
            write_element(
                "use",
                r##"xlink:href="#queen""##,
                &animate_position(&queen),
                out,
            )?;
        }
        Ok(())
    }

    fn draw_marks(&self, board_size: u32, out: &mut impl Write) -> io::Result<()> {
        // Some viewers can't animate a stroke to "none", so a mark is hidden off the board too.
        let hidden = Square::new(3 * board_size, 3 * board_size);
        let tested = |frame: &AnimationFrame| frame.marked.map_or(hidden, |(square, _)| square);
        let mark = [
            self.animate("x", |frame| format!("{}.06", tested(frame).column)),
            self.animate("y", |frame| format!("{}.06", tested(frame).row)),
            self.animate("stroke", |frame| {
                frame.marked.map_or(SAFE, |(_, color)| color)
            }),
        ];
        write_element(
            "rect",
            r#"width=".88" height=".88" rx=".08" fill="none" stroke-width=".09""#,
            &mark,
            out,
        )?;
        let attacker = |frame: &AnimationFrame| frame.attacker.unwrap_or(tested(frame));
        let line = [
            self.animate("x1", |frame| attacker(frame).column),
            self.animate("y1", |frame| attacker(frame).row),
            self.animate("x2", |frame| tested(frame).column),
            self.animate("y2", |frame| tested(frame).row),
        ];
        write_element(
            "line",
            &format!(r#"transform="translate(.5 .5)" stroke="{ATTACK}" stroke-width=".07""#),
            &line,
            out,
        )
    }

    /// The captions are one strip, which scrolls through a viewport.
    fn draw_captions(&self, margin: u32, out: &mut impl Write) -> io::Result<()> {
        let mut tops = (0..).step_by(CAPTION_HEIGHT as usize);
        let window = self.animate("viewBox", |_| {
            format!(
                "0 {} {WIDTH} {CAPTION_HEIGHT}",
                tops.next().unwrap_or(0_u32)
            )
        });
        writeln!(
            out,
            r#"<svg y="{}" width="{WIDTH}" height="{CAPTION_HEIGHT}" font-size="14" {}>{}"#,
            WIDTH + margin,
            window.0,
            window.1
        )?;
        for (
            top,
            AnimationFrame {
                caption: [sentence, totals],
                ..
            },
        ) in (0..).step_by(CAPTION_HEIGHT as usize).zip(self.frames)
        {
            writeln!(
                out,
                r#"<text y="{}">{sentence}</text><text y="{}">{totals}</text>"#,
                top + 16_u32,
                top + 38
            )?;
        }
        writeln!(out, "</svg>")
    }

    /// Lists only the steps at which the value changes.
    fn animate<T: Display + PartialEq>(
        &self,
        attribute: &str,
        value: impl FnMut(&AnimationFrame) -> T,
    ) -> AnimatedAttribute {
        let mut changes: Vec<(usize, T)> = self.frames.iter().map(value).enumerate().collect();
        changes.dedup_by(|later, earlier| later.1 == earlier.1);
        let steps = (self.frames.len() + FINAL_FRAME_STEPS) as f64;
        let last = &changes[changes.len() - 1].1;
        let time = |(step, _): &(usize, T)| format!("{:.5}", *step as f64 / steps).split_off(1);
        let list = |text: &dyn Fn(&(usize, T)) -> String| {
            changes.iter().map(text).collect::<Vec<_>>().join(";")
        };
        let animation = format!(
            r#"<animate attributeName="{attribute}" calcMode="discrete" dur="{:.3}s" repeatCount="indefinite" values="{}" keyTimes="{}"/>"#,
            steps * self.delay.as_secs_f64().max(0.001),
            list(&|(_, value)| value.to_string()),
            list(&time),
        );
        (
            format!(r#"{attribute}="{last}""#),
            if changes.len() > 1 {
                animation
            } else {
                String::new()
            },
        )
    }
}

fn write_element(
    name: &str,
    static_attributes: &str,
    animated: &[AnimatedAttribute],
    out: &mut impl Write,
) -> io::Result<()> {
    let (attributes, animations): (Vec<&str>, String) = animated
        .iter()
        .map(|(last, animation)| (&**last, &**animation))
        .unzip();
    writeln!(
        out,
        "<{name} {static_attributes} {}>{animations}</{name}>",
        attributes.join(" ")
    )
}
