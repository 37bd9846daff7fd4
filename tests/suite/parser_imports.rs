//! The parser's files form no import cycle, and no notation imports another.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module path from `format::parse`, such as `lenient::notation::grid`. The root is the empty path.
type Module = Vec<String>;

/// Adds the code of each module under `path`, without comments.
fn collect_modules(path: &Path, module: Module, modules: &mut BTreeMap<Module, String>) {
    if path.is_file() {
        let text = std::fs::read_to_string(path).unwrap();
        let code = text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        modules.insert(module, code.collect());
        return;
    }
    for entry in std::fs::read_dir(path).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut child = module.clone();
        child.extend((name != "mod").then(|| name.to_owned()));
        collect_modules(&path, child, modules);
    }
}

/// Returns the modules that each module declares or names in a `use`.
fn build_import_graph() -> BTreeMap<Module, BTreeSet<Module>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/format/parse");
    let mut modules = BTreeMap::new();
    collect_modules(&root, Module::new(), &mut modules);
    let resolve = |importer: &Module, path: &str| {
        let (mut module, path) = match path.strip_prefix("crate::format::parse::") {
            Some(path) => (Module::new(), path),
            None if path.starts_with("super::") => (importer.clone(), path),
            None => return None,
        };
        assert!(
            !path.contains("super::{"),
            "{importer:?} must import each sibling separately"
        );
        for name in path.split("::") {
            match name {
                "super" => _ = module.pop(),
                _ => module.push(name.to_owned()),
            }
        }
        while !modules.contains_key(&module) {
            module.pop();
        }
        Some(module)
    };
    let list_imports = |(module, code): (&Module, &String)| {
        let paths = code
            .split("use ")
            .skip(1)
            .filter_map(|rest| rest.split(';').next());
        let children = modules
            .keys()
            .filter(|child| child.len() == module.len() + 1 && child.starts_with(module));
        let imports = paths
            .filter_map(|path| resolve(module, path))
            .chain(children.cloned());
        (module.clone(), imports.collect())
    };
    modules.iter().map(list_imports).collect()
}

#[test]
fn the_parser_has_no_import_cycle() {
    let mut graph = build_import_graph();
    assert!(graph.values().flatten().count() > 100);
    while let Some(leaf) = graph
        .keys()
        .find(|&module| {
            graph[module]
                .iter()
                .all(|import| !graph.contains_key(import))
        })
        .cloned()
    {
        graph.remove(&leaf);
    }
    assert!(
        graph.is_empty(),
        "these are in or above a cycle: {:?}",
        graph.keys()
    );
}

#[test]
fn no_notation_imports_another() {
    let is_notation = |module: &Module| module.len() == 3 && module[1] == "notation";
    let mut graph = build_import_graph();
    graph.retain(|module, _| is_notation(module));
    assert_eq!(graph.len(), 5);
    for (module, imports) in graph {
        assert!(!imports.iter().any(is_notation), "{module:?}");
    }
}
