//! The imports of `src/` follow the table in docs/design.md: each goes to an earlier row or stays in its module, and none goes in a circle.

#![allow(clippy::unwrap_used)]

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// Such as `["dom", "css", "sheet"]`.
type ModulePath = Vec<String>;
type Imports = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

fn in_repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The code of each module, without its comments and unit tests. A test may use any floor, and so may `main.rs`.
fn sources() -> BTreeMap<ModulePath, String> {
    let root = in_repository("src");
    let skipped =
        Regex::new(r"(?m)^\s*//.*$|pub\(in [\w:]+\)|#\[cfg\(test\)\]\nmod tests \{(?s:.*)")
            .unwrap();
    let source = |file: &Path| {
        let relative = file.strip_prefix(&root).ok()?.with_extension("");
        let names = relative.iter().map(|name| name.to_string_lossy().into());
        let module: ModulePath = names.filter(|name| name != "mod").collect();
        let is_test = ["tests", "testing"].contains(&module.last()?.as_str());
        if module == ["main"] {
            return None;
        }
        let code =
            (file.extension()? == "rs" && !is_test).then(|| std::fs::read_to_string(file))?;
        Some((module, skipped.replace_all(&code.unwrap(), "").into()))
    };
    let files = walkdir::WalkDir::new(&root).into_iter().flatten();
    files.filter_map(|file| source(file.path())).collect()
}

/// `a::{b, c::d}` is `a::b` and `a::c::d`.
fn expand(tree: &str) -> Vec<String> {
    static INNERMOST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([\w:]*)\{([^{}]*)\}").unwrap());
    let mut flat = tree.to_owned();
    while flat.contains('{') {
        let spread = |group: &regex::Captures| {
            let items = group[2].split(',').map(str::trim);
            let paths = items.filter(|item| !item.is_empty());
            Vec::from_iter(paths.map(|item| format!("{}{item}", &group[1]))).join(",")
        };
        flat = INNERMOST.replace_all(&flat, spread).into();
    }
    let paths = flat
        .split(',')
        .filter_map(|path| path.split_whitespace().next());
    paths.map(str::to_owned).collect()
}

fn absolute(module: &[String], path: &str) -> ModulePath {
    let mut whole = module.to_vec();
    for name in path.split("::") {
        match name {
            "crate" => whole.clear(),
            "super" => drop(whole.pop()),
            "self" => {}
            name => whole.push(name.to_owned()),
        }
    }
    whole
}

/// For each module, the modules that define what it names.
fn imports(sources: &BTreeMap<ModulePath, String>) -> Imports {
    let declaration = Regex::new(r"(?m)^\s*(pub(?:\(\w+\))? )?use ([^;]+);").unwrap();
    let inline_path = Regex::new(r"[^\w:]([a-z_]+(?:::\w+)+)").unwrap();
    let (mut named, mut reexported) = (Vec::new(), BTreeMap::new());
    for (module, code) in sources {
        for found in declaration.captures_iter(code) {
            for path in expand(&found[2]).iter().map(|path| absolute(module, path)) {
                if found.get(1).is_some() {
                    reexported.insert([module, &path[path.len() - 1..]].concat(), path.clone());
                }
                named.push((module, path));
            }
        }
        let rest = declaration.replace_all(code, "");
        let paths = inline_path.captures_iter(&rest);
        named.extend(paths.map(|found| (module, absolute(module, &found[1]))));
    }

    let mut imports = Imports::new();
    for (module, mut path) in named {
        while !path.is_empty() && !sources.contains_key(&path) {
            match reexported.get(&path).filter(|original| **original != path) {
                Some(original) => path.clone_from(original),
                None => drop(path.pop()),
            }
        }
        if !path.is_empty() && path != *module {
            imports.entry(module.clone()).or_default().insert(path);
        }
    }
    imports
}

/// The modules in each row of the table. One such as `judge/table` stands apart from the rest of its folder.
fn floors() -> Vec<Vec<String>> {
    let design = std::fs::read_to_string(in_repository("docs/design.md")).unwrap();
    let table = design
        .split("\n\n")
        .find(|part| part.starts_with("| `src/`"));
    let modules_in = |row: &str| {
        let names = row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        Vec::from_iter(names.map(|name| name.trim_end_matches('/').to_owned()))
    };
    table.unwrap().lines().skip(2).map(modules_in).collect()
}

/// The row that a module is in, and the name under which it stands there.
fn place(module: &ModulePath, floors: &[Vec<String>]) -> Option<(usize, String)> {
    let mut names = (1..=module.len()).rev().map(|end| module[..end].join("/"));
    names.find_map(|name| Some((floors.iter().position(|row| row.contains(&name))?, name)))
}

/// The imports that go to a later row, or to another module of the same row.
fn against_the_order(imports: &Imports, floors: &[Vec<String>]) -> Vec<String> {
    let mut wrong = Vec::new();
    for (module, used) in imports {
        let (row, name) = place(module, floors).unwrap();
        for other in used {
            let (other_row, other_name) = place(other, floors).unwrap();
            if other_row >= row && other_name != name {
                wrong.push(format!("{} -> {}", module.join("/"), other.join("/")));
            }
        }
    }
    wrong
}

/// The imports that lie on a circle.
fn in_circles(imports: &Imports) -> Vec<String> {
    let leads_to = |start: &ModulePath, goal: &ModulePath| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(module) = pending.pop() {
            let next = imports.get(module).into_iter().flatten();
            pending.extend(next.filter(|&other| seen.insert(other)));
        }
        seen.contains(goal)
    };
    let of_module = |(module, used): (&ModulePath, &BTreeSet<ModulePath>)| {
        let circular = used.iter().filter(|other| leads_to(other, module));
        Vec::from_iter(circular.map(|other| format!("{} -> {}", module.join("/"), other.join("/"))))
    };
    imports.iter().flat_map(of_module).collect()
}

#[test]
fn the_design_page_lists_every_top_level_module() {
    let modules = sources().into_keys().map(|module| module[0].clone());
    let listed = floors()
        .concat()
        .into_iter()
        .filter(|name| !name.contains('/'));
    assert_eq!(BTreeSet::from_iter(modules), BTreeSet::from_iter(listed));
}

#[test]
fn no_import_goes_up_or_sideways_or_in_a_circle() {
    let imports = imports(&sources());
    let wrong = against_the_order(&imports, &floors());
    assert!(wrong.is_empty(), "{wrong:#?}");
    let circular = in_circles(&imports);
    assert!(circular.is_empty(), "{circular:#?}");
}

#[test]
fn what_stands_on_the_board_is_handed_its_data() {
    for (module, used) in imports(&sources()) {
        if ["story", "viewpoints", "proof", "drafts"].contains(&module[0].as_str()) {
            let reads = |other: &&ModulePath| ["store", "ingest"].contains(&other[0].as_str());
            assert_eq!(used.iter().find(reads), None, "{module:?}");
        }
    }
}

#[test]
fn only_the_command_line_prints() {
    let printing = Regex::new(r"std(out|err)\(\)|print(ln)?!|ProgressBar").unwrap();
    let sources = sources();
    let printers = sources.iter().filter(|(_, code)| printing.is_match(code));
    let layers: BTreeSet<_> = printers.map(|(module, _)| module[0].as_str()).collect();
    assert_eq!(layers, BTreeSet::from(["cli"]));
}

#[test]
fn a_wrong_import_is_found_however_it_is_written() {
    let files = [
        ("low", "use self::inner::Own;"),
        (
            "low/inner",
            "fn f() { super::g(); crate::high::Thing::new() }",
        ),
        ("low/other", "use crate::{low::inner, high::{self, Thing}};"),
        ("high", "pub use self::thing::Thing;"),
        ("high/thing", "use std::fmt;"),
    ];
    let sources =
        files.map(|(file, code)| (file.split('/').map(String::from).collect(), code.into()));
    let imports = imports(&sources.into());
    assert_eq!(
        against_the_order(&imports, &[vec!["low".into()], vec!["high".into()]]),
        [
            "low/inner -> high/thing",
            "low/other -> high",
            "low/other -> high/thing"
        ]
    );
    let siblings = [vec!["high".into(), "low".into()]];
    assert_eq!(against_the_order(&imports, &siblings).len(), 3);
    assert_eq!(
        in_circles(&imports),
        ["low -> low/inner", "low/inner -> low"]
    );
}
