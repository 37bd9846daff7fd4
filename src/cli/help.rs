//! The examples that end each command's help, and the man page.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

pub const QUEENS: &str = "\
Exit status:
  0 an answer, \"no solution\" included; 1 an invalid board or a wrong answer;
  2 bad arguments, bad input or a failed write; 130, 143 stopped by a signal

Examples:
  queens 8
  queens first 64 -f line
  queens count 18
  queens list 8 --unique | queens check";

pub const SOLVE: &str = "\
Examples:
  echo 8 | queens solve
  queens solve 1000000 > board.txt
  queens solve 12 --seed 7 -f chess
  echo 0 0 0 0 0 3 0 0 | queens solve --board - -f grid";

pub const FIRST: &str = "\
Examples:
  queens first 62 -f line
  queens first 4..30
  queens first 4 --by rows
  queens first 20 --engine textbook -f squares";

pub const COUNT: &str = "\
Examples:
  queens count 18
  queens count 1..18
  queens count 12 --unique -f json
  echo 1 0 0 0 0 0 0 0 | queens count --board -
  queens count 24 --device gpu
  queens count 26 --estimate
  queens count 100 --estimate --seconds 20
  queens count 19 --shard 0/16 > shard-0.json";

pub const LIST: &str = "\
Examples:
  queens list 6
  queens list 22 --limit 3 -f json
  queens list 8 --unique -f svg > unique.svg";

pub const SAMPLE: &str = "\
Examples:
  queens sample 8 -f chess
  queens sample 50 --count 1000 --seed 7
  echo b4 | queens sample 12 --board - --count 5
  queens sample --board sparse.txt --approximate";

pub const TRACE: &str = "\
Examples:
  queens trace 4
  queens trace 6 -f chess --delay 0.1
  queens trace 8 -f svg > search.svg
  queens trace 8 --all -f json | tail -1";

pub const CHECK: &str = "\
Examples:
  queens list 8 | queens check
  echo 1 3 0 2 | queens check --base 0
  echo 0 0 0 4 0 0 0 0 | queens check --attacks
  echo 1 2 3 4 | queens check -f svg > attacks.svg";

pub const BENCH: &str = "\
Examples:
  queens bench
  queens bench --sizes 16..19 --engines split --threads 1,2 --output results
  queens bench --sizes 20..22 --engines split --devices cpu,gpu
  queens bench --job first --sizes 20..40
  queens bench --sizes 12..16 -j 1 --against 'mine=./my-counter {#}'
  queens bench --job solve --against 'mine=python3 solve.py'
  queens bench --compare laptop/bench.json desktop/bench.json --output .";

pub const MERGE: &str = "\
Examples:
  queens merge shard-*.json
  queens merge shard-*.json --unique -f json
  queens merge shard-*.json --audit 20";

pub const DEVICES: &str = "\
Each line has an adapter's index, name, driver and type, separated by tabs.

Examples:
  queens devices
  queens count 24 --device gpu:0";

pub const COMPLETIONS: &str = "\
Examples:
  queens completions bash > ~/.local/share/bash-completion/completions/queens
  queens completions fish > ~/.config/fish/completions/queens.fish";

pub const MAN: &str = "\
Examples:
  queens man | man -l -";

/// clap takes `{n}` in help for a line break, so the help has `{#}` until it has been laid out.
pub fn restored(text: &[u8]) -> String {
    String::from_utf8_lossy(text).replace("{#}", "{n}")
}

pub fn show(text: &clap::Error) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(restored(text.render().ansi().to_string().as_bytes()).as_bytes())
        .and_then(|()| out.flush())
}

/// One page, with a part for each command.
pub fn man_page(cli: Command) -> io::Result<Vec<u8>> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let mut page = Vec::new();
    let top = Man::new(cli.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_description_section(&mut page)?;
    write_examples(&cli, &mut page)?;
    for command in cli
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
    {
        let man = Man::new(command.clone());
        let mut part = Vec::new();
        man.render_synopsis_section(&mut part)?;
        man.render_description_section(&mut part)?;
        man.render_options_section(&mut part)?;
        let part = String::from_utf8_lossy(&part).replace(".SH ", ".SS ");
        write!(
            page,
            ".SH \"QUEENS {}\"\n{part}",
            command.get_name().to_uppercase()
        )?;
        write_examples(command, &mut page)?;
    }
    Ok(page)
}

fn write_examples(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let examples = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    writeln!(
        page,
        ".PP\n.nf\n{}\n.fi",
        examples.replace('-', "\\-").replace('\'', "\\(aq")
    )
}
