//! A table, for the terminal or in Markdown. Users name the rivals, so its cells always stay text.

pub struct TextTable {
    pub title: String,
    pub captions: Vec<String>,
    /// The first is the headings. The second column holds names, and the others figures.
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

const NAME: usize = 1;

impl TextTable {
    pub fn for_terminal(&self) -> String {
        let width = |column: usize| {
            self.rows
                .iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.rows[0].len()).map(width).collect();
        let padded = |(column, cell): (usize, &String)| match column {
            NAME => format!("{cell:<0$}", widths[column]),
            _ => format!("{cell:>0$}", widths[column]),
        };
        let line = |row: &Vec<String>| {
            row.iter()
                .enumerate()
                .map(padded)
                .collect::<Vec<_>>()
                .join("  ")
        };
        let lines = self
            .captions
            .iter()
            .cloned()
            .chain(self.rows.iter().map(line));
        lines.map(|line| plain(line.trim_end()) + "\n").collect()
    }

    pub fn markdown(&self) -> String {
        let line = |row: &Vec<String>| {
            format!(
                "| {} |\n",
                row.iter()
                    .map(|cell| markdown_text(cell))
                    .collect::<Vec<_>>()
                    .join(" | ")
            )
        };
        let paragraphs = |texts: &[String]| {
            texts
                .iter()
                .map(|text| format!("\n{}\n", markdown_text(text)))
                .collect::<String>()
        };
        let rule = format!("|--:|:--|{}\n", "--:|".repeat(self.rows[0].len() - 2));
        let body: String = self.rows[1..].iter().map(line).collect();
        format!(
            "# {}\n{}\n{}{rule}{body}{}",
            self.title,
            paragraphs(&self.captions),
            line(&self.rows[0]),
            paragraphs(&self.notes)
        )
    }
}

/// A saved run may come from anywhere, and must not steer the terminal.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub fn ratio(ratio: f64) -> String {
    format!("{ratio:.*}", if ratio < 10.0 { 2 } else { 1 })
}

fn markdown_text(text: &str) -> String {
    let escaped = |character: char| match character {
        '<' | '>' | '&' => format!("&#{};", u32::from(character)),
        '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '~' | '$' | '@' => format!("\\{character}"),
        _ => character.to_string(),
    };
    plain(text).chars().map(escaped).collect()
}
