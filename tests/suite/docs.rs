//! Runs the `console` examples of the README and the docs, and compares what they print. The exit
//! status must be the one that goes with the output shown.

use std::path::Path;

use crate::common::User;

#[test]
fn examples_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for page in pages
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([root.join("README.md")])
    {
        let user = User::new();
        let text = std::fs::read_to_string(&page).unwrap();
        let blocks = text
            .split("```console")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let ran = user.run(&format!("exec 2>&1; {command}"));
            let says = |start: &str| shown.lines().any(|line| line.starts_with(start));
            let status = if says("error:") {
                2
            } else {
                i32::from(says("invalid:"))
            };
            let lines = |text: &str| {
                text.trim_end()
                    .lines()
                    .map(|line| line.trim_end().to_owned())
                    .collect::<Vec<_>>()
            };
            assert_eq!(
                (ran.status, lines(&ran.out)),
                (Some(status), lines(shown)),
                "{command} in {}",
                page.display()
            );
            examples += 1;
        }
    }
    assert!(examples > 10);
}
