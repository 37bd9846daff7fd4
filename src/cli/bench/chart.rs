//! A chart of times, on a logarithmic scale.

use queens::svg_head;

use super::table::plain;

/// The plot's edges.
const LEFT: f64 = 76.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 86.0;
const BOTTOM: f64 = 440.0;

const LEGEND_LEFT: f64 = RIGHT + 30.0;
const LEGEND_PITCH: f64 = 24.0;

/// Okabe and Ito's colours, which most colour-blind readers can tell apart. Further series get hues of their own.
const COLOURS: [&str; 7] = [
    "#0072b2", "#d55e00", "#009e73", "#e69f00", "#56b4e9", "#cc79a7", "#333333",
];

const MARKERS: [&str; 3] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-4-4h8v8h-8z",
    "m0-5 5 9h-10z",
];

pub struct Chart {
    pub title: String,
    /// One or two lines.
    pub captions: Vec<String>,
    /// Lines under the plot.
    pub notes: Vec<String>,
    pub x_name: &'static str,
    pub scale: Scale,
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: String,
    pub points: Vec<Point>,
    pub colour: usize,
    pub is_dashed: bool,
    /// Whether its one time holds for every x.
    pub is_level: bool,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub x: u32,
    pub seconds: f64,
    /// The quickest run and the slowest, if there were several.
    pub range: Option<(f64, f64)>,
}

/// Of the x axis.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Linear,
    Logarithmic,
}

impl Scale {
    pub fn for_sizes(mut sizes: impl Iterator<Item = u32>) -> Self {
        if sizes.any(|n| n > queens::limits::FIRST.most) {
            Self::Logarithmic
        } else {
            Self::Linear
        }
    }

    fn of(self, x: u32) -> f64 {
        if self == Self::Linear {
            x.into()
        } else {
            f64::from(x.max(1)).ln()
        }
    }
}

struct Axes {
    scale: Scale,
    /// The values that have points, ascending.
    ticks: Vec<u32>,
    /// Powers of ten, in seconds.
    decades: (i32, i32),
}

impl Axes {
    fn new(chart: &Chart) -> Self {
        let sloping = chart.series.iter().filter(|series| !series.is_level);
        let mut ticks: Vec<u32> = sloping
            .flat_map(|series| &series.points)
            .map(|point| point.x)
            .collect();
        ticks.sort_unstable();
        ticks.dedup();
        let points = || chart.series.iter().flat_map(|series| &series.points);
        let ends = |point: &Point| point.range.map_or([point.seconds; 2], <[f64; 2]>::from);
        let decades = || {
            points()
                .flat_map(ends)
                .map(|seconds| seconds.log10().floor().clamp(-6.0, 9.0) as i32)
        };
        Self {
            scale: chart.scale,
            ticks,
            decades: (
                decades().min().unwrap_or(0),
                decades().max().unwrap_or(0) + 1,
            ),
        }
    }

    fn x(&self, x: u32) -> f64 {
        const INSET: f64 = 30.0;
        let [least, most] =
            [self.ticks.first(), self.ticks.last()].map(|end| self.scale.of(*end.unwrap_or(&x)));
        let share = if most > least {
            (self.scale.of(x) - least) / (most - least)
        } else {
            0.5
        };
        LEFT + INSET + (RIGHT - LEFT - 2.0 * INSET) * share
    }

    fn y(&self, seconds: f64) -> f64 {
        let (least, most) = self.decades;
        BOTTOM - (BOTTOM - TOP) * (seconds.log10() - f64::from(least)) / f64::from(most - least)
    }

    fn draw(&self, x_name: &str) -> String {
        let mut svg = String::new();
        for decade in self.decades.0..=self.decades.1 {
            let seconds = 10_f64.powi(decade);
            let label = if decade < 0 {
                format!("{:.*} ms", (-3 - decade).max(0) as usize, 1e3 * seconds)
            } else {
                format!("{seconds} s")
            };
            let y = self.y(seconds);
            svg += &format!("<path d=\"M{LEFT} {y:.1}H{RIGHT}\" stroke=\"#ddd\"/>");
            svg += &text(LEFT - 8.0, y + 4.0, r#"text-anchor="end""#, &label);
        }
        let mut free_from = 0.0;
        for &tick in &self.ticks {
            let x = self.x(tick);
            let label = tick.to_string();
            let half_width = 4.0 * label.len() as f64 + 3.0;
            if x - half_width >= free_from {
                svg += &text(x, BOTTOM + 20.0, r#"text-anchor="middle""#, &label);
                free_from = x + half_width;
            }
        }
        svg + &text(
            LEFT.midpoint(RIGHT),
            BOTTOM + 42.0,
            r#"text-anchor="middle""#,
            x_name,
        )
    }
}

impl Chart {
    pub fn svg(&self) -> String {
        let axes = Axes::new(self);
        let width_of = |text: &String| 7.5 * text.chars().count() as f64;
        let legends = self
            .series
            .iter()
            .map(|series| LEGEND_LEFT + 56.0 + width_of(&series.name));
        let width = legends
            .chain(
                self.captions
                    .iter()
                    .chain(&self.notes)
                    .map(|caption| LEFT + width_of(caption)),
            )
            .fold(LEGEND_LEFT, f64::max);
        let height = (BOTTOM + 56.0 + 17.0 * self.notes.len() as f64)
            .max(TOP + LEGEND_PITCH * (self.series.len() + 1) as f64);
        let title = format!("{} (log scale, lower is better)", self.title);
        let size = [width, height].map(|length| length.ceil() as u32);
        let mut svg = svg_head(size, 1, &title) + "<g font-size=\"13\">\n";
        svg += &text(LEFT, 30.0, r#"font-size="17" font-weight="bold""#, &title);
        for (line, caption) in self.captions.iter().enumerate() {
            svg += &text(LEFT, 51.0 + 17.0 * line as f64, r##"fill="#555""##, caption);
        }
        for (line, note) in self.notes.iter().enumerate() {
            svg += &text(
                LEFT,
                BOTTOM + 63.0 + 17.0 * line as f64,
                r##"fill="#555""##,
                note,
            );
        }
        svg += &axes.draw(self.x_name);
        for (index, series) in self.series.iter().enumerate() {
            svg += &series.draw(&axes, TOP + 8.0 + LEGEND_PITCH * index as f64);
        }
        svg + "</g></svg>\n"
    }
}

impl Series {
    fn draw(&self, axes: &Axes, legend: f64) -> String {
        let colour = colour(self.colour);
        let marker = MARKERS[self.colour % MARKERS.len()];
        let dashes = if self.is_dashed { "6 4" } else { "none" };
        let mut points: Vec<(f64, f64)> = match self.is_level {
            true => self
                .points
                .iter()
                .flat_map(|point| [(LEFT, point.seconds), (RIGHT, point.seconds)])
                .collect(),
            false => self
                .points
                .iter()
                .map(|point| (axes.x(point.x), point.seconds))
                .collect(),
        };
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let places: Vec<_> = points
            .iter()
            .map(|&(x, seconds)| format!("{x:.1} {:.1}", axes.y(seconds)))
            .collect();
        let line = if places.is_empty() {
            String::new()
        } else {
            format!("M{}", places.join("L"))
        };
        let marks: String = places
            .iter()
            .map(|place| format!("M{place}{marker}"))
            .collect();
        format!(
            "<path d=\"M{LEGEND_LEFT} {legend}h32{line}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\" \
             stroke-dasharray=\"{dashes}\"/>\n<path d=\"M{} {legend}{marker}{marks}\" fill=\"{colour}\"/>\n",
            LEGEND_LEFT + 16.0
        ) + &self.bars(axes, &colour)
            + &text(LEGEND_LEFT + 40.0, legend + 4.0, "", &self.name)
    }

    /// From the quickest run of each point to the slowest.
    fn bars(&self, axes: &Axes, colour: &str) -> String {
        let bar = |point: &Point| {
            let (quickest, slowest) = point.range?;
            let x = if self.is_level { LEFT } else { axes.x(point.x) };
            Some(format!(
                "M{:.1} {:.1}h12m-6 0V{:.1}m-6 0h12",
                x - 6.0,
                axes.y(quickest),
                axes.y(slowest)
            ))
        };
        let bars: String = self.points.iter().filter_map(bar).collect();
        if bars.is_empty() {
            return bars;
        }
        format!("<path class=\"spread\" d=\"{bars}\" fill=\"none\" stroke=\"{colour}\"/>\n")
    }
}

fn colour(series: usize) -> String {
    /// Hues that are this many degrees apart never repeat.
    const GOLDEN_ANGLE: f64 = 137.508;
    let hue = (series as f64 * GOLDEN_ANGLE) % 360.0;
    COLOURS
        .get(series)
        .map_or_else(|| format!("hsl({hue:.0},70%,35%)"), ToString::to_string)
}

fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    let words = plain(words)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "");
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{words}</text>\n")
}
