//! Folders import only downward and never through the crate root, and the command line's files form no circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// From the bottom. Folders on one row don't know each other.
const LAYERS: [&[&str]; 7] = [
    &["util"],
    &["types"],
    &["board", "simd"],
    &["scheme", "search"],
    &["engine", "gpu", "format", "storage"],
    &["solver"],
    &["cli"],
];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        entries(path)
            .iter()
            .flat_map(|entry| files_under(entry))
            .collect()
    } else {
        vec![path.to_owned()]
    }
}

fn code_of(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    text.lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The first name of each path that follows `prefix`, also within braces.
fn names_after(prefix: &str, code: &str) -> Vec<String> {
    let name = |path: &str| {
        path.trim_start()
            .split(|sign: char| !sign.is_alphanumeric() && sign != '_')
            .next()
            .unwrap()
            .to_owned()
    };
    let names = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => list[..list.find(';').unwrap()]
            .split(',')
            .map(name)
            .collect(),
        None => vec![name(rest)],
    };
    code.split(prefix)
        .skip(1)
        .flat_map(names)
        .filter(|name| !name.is_empty())
        .collect()
}

/// What a file in `folder`, at `depth` modules below the root, imports that it may not.
fn faults(folder: &str, depth: usize, code: &str) -> Vec<String> {
    let row = |folder: &str| LAYERS.iter().position(|row| row.contains(&folder));
    let own = row(folder).unwrap_or_else(|| panic!("{folder} is in no layer"));
    // Within an inline `mod tests`, `super` is only the file itself.
    let outside_tests = code.split("mod tests {").next().unwrap();
    let mut names = [
        names_after("crate::", code),
        names_after(&"super::".repeat(depth), outside_tests),
    ]
    .concat();
    names.retain(|name| name != folder && row(name).is_none_or(|row| row >= own));
    names
}

#[test]
fn folders_import_only_downward() {
    for folder in entries(&source()).into_iter().filter(|path| path.is_dir()) {
        for file in files_under(&folder) {
            let depth = file.strip_prefix(source()).unwrap().components().count()
                - usize::from(file.ends_with("mod.rs"));
            let faults = faults(
                folder.file_name().unwrap().to_str().unwrap(),
                depth,
                &code_of(&file),
            );
            assert!(faults.is_empty(), "{} imports {faults:?}", file.display());
        }
    }
}

#[test]
fn an_import_that_goes_up_or_sideways_or_through_the_root_is_seen() {
    assert_eq!(
        faults("engine", 2, "use crate::{board::Board, solver::Solver};"),
        ["solver"]
    );
    assert_eq!(
        faults(
            "engine",
            2,
            "fn f() -> crate::Error { super::super::format::f() }"
        ),
        ["Error", "format"]
    );
    assert!(
        faults(
            "engine",
            2,
            "use crate::engine::split; use super::lanes; use crate::util::Mask;"
        )
        .is_empty()
    );
}

#[test]
fn the_files_of_the_command_line_form_no_circle() {
    for folder in [source().join("cli"), source().join("cli/bench")] {
        let files = entries(&folder)
            .into_iter()
            .filter(|path| !path.ends_with("mod.rs"));
        let imports = |path: PathBuf| {
            let code = code_of(&if path.is_dir() {
                path.join("mod.rs")
            } else {
                path.clone()
            });
            let names = names_after("super::", code.split("mod tests {").next().unwrap());
            (
                path.file_stem().unwrap().to_str().unwrap().to_owned(),
                BTreeSet::from_iter(names),
            )
        };
        // A name from `mod.rs` is no file's, so its importer is never taken away.
        let mut left: BTreeMap<_, _> = files.map(imports).collect();
        let mut done = BTreeSet::new();
        while let Some(file) = left
            .iter()
            .find(|(_, imports)| imports.is_subset(&done))
            .map(|(file, _)| file.clone())
        {
            left.remove(&file);
            done.insert(file);
        }
        assert!(
            left.is_empty(),
            "these import each other, or their parent: {left:?}"
        );
    }
}

#[test]
fn library_errors_name_no_option() {
    for file in files_under(&source().join("types")) {
        let code = code_of(&file);
        assert!(
            !code
                .split("--")
                .skip(1)
                .any(|rest| rest.starts_with(char::is_lowercase)),
            "{}",
            file.display()
        );
    }
}
