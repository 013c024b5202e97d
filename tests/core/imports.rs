//! The folders of src/ form layers, and no circles.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each may use only those before it.
const LAYERS: [&str; 12] = [
    "host", "life", "formats", "engine", "timeline", "analysis", "render", "api", "document",
    "app", "cli", "python",
];

/// The code of each module, by its path such as `crate::life::tree`, without comments and unit
/// tests.
type Sources = BTreeMap<String, String>;

fn sources() -> Sources {
    let mut sources = Sources::new();
    for layer in LAYERS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("src")
            .join(layer);
        read_module(&folder, &format!("crate::{layer}"), &mut sources);
    }
    sources
}

fn read_module(folder: &Path, module: &str, sources: &mut Sources) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = format!("{module}::{name}");
        if path.is_dir() {
            // The lessons' listings are programs of their own, and the site is JavaScript.
            if name != "listings" && name != "site" {
                read_module(&path, &inner, sources);
            }
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<&str> = lines
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        let own = if name == "mod" { module } else { &inner };
        sources.insert(own.to_owned(), code.join("\n"));
    }
}

/// Writes `a::{b, c::{d, e}}` out as `a::b`, `a::c::d` and `a::c::e`.
fn expanded(tree: &str) -> Vec<String> {
    let Some(open) = tree.rfind('{') else {
        return vec![tree.trim_end_matches("::self").to_owned()];
    };
    let close = open + tree[open..].find('}').unwrap();
    let start = tree[..open].rfind([',', '{']).map_or(0, |at| at + 1);
    let items = tree[open + 1..close]
        .split(',')
        .filter(|item| !item.is_empty());
    let paths: Vec<String> = items
        .map(|item| format!("{}{item}", &tree[start..open]))
        .collect();
    let flatter = format!(
        "{}{}{}",
        &tree[..start],
        paths.join(","),
        &tree[close + 1..]
    );
    if flatter.contains('{') {
        expanded(&flatter)
    } else {
        flatter.split(',').flat_map(expanded).collect()
    }
}

/// A path as it is written inside a module, from the crate's root.
fn absolute(module: &str, path: &str) -> String {
    match path.strip_prefix("super::") {
        Some(rest) => absolute(module.rsplit_once("::").unwrap().0, rest),
        None if path.starts_with("crate::") => path.to_owned(),
        None => format!("{module}::{path}"),
    }
}

struct Uses {
    /// What it names in `use` lines and in its code.
    imports: Vec<String>,
    re_exports: Vec<String>,
}

fn uses_of(module: &str, code: &str) -> Uses {
    let mut uses = Uses {
        imports: Vec::new(),
        re_exports: Vec::new(),
    };
    for statement in code.split(';') {
        let mut lines = statement.lines().map(str::trim);
        let first_line = lines.find(|line| !line.is_empty() && !line.starts_with("#["));
        let is_re_export =
            first_line.is_some_and(|line| line.starts_with("pub") && line.contains(" use "));
        let is_import = first_line.is_some_and(|line| line.starts_with("use "));
        let paths: Vec<String> = if is_re_export || is_import {
            let (_, tree) = statement.split_once("use ").unwrap();
            expanded(&tree.split_whitespace().collect::<String>())
        } else {
            let words = statement.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
            words
                .filter(|word| word.contains("::"))
                .map(str::to_owned)
                .collect()
        };
        let list = if is_re_export {
            &mut uses.re_exports
        } else {
            &mut uses.imports
        };
        list.extend(paths.iter().map(|path| absolute(module, path)));
    }
    uses
}

/// For each module, the modules that define what it uses.
fn graph(sources: &Sources) -> BTreeMap<&str, BTreeSet<&str>> {
    let uses: BTreeMap<&str, Uses> = sources
        .iter()
        .map(|(module, code)| (&**module, uses_of(module, code)))
        .collect();
    let mut graph = BTreeMap::new();
    for (&module, own) in &uses {
        let used = own.imports.iter().filter_map(|path| definer(path, &uses));
        graph.insert(module, used.filter(|&used| used != module).collect());
    }
    graph
}

/// The module that defines what a path names, following re-exports.
fn definer<'a>(path: &str, uses: &BTreeMap<&'a str, Uses>) -> Option<&'a str> {
    let holds = |module: &str| path == module || path.starts_with(&format!("{module}::"));
    let (&module, own) = uses.iter().rfind(|(module, _)| holds(module))?;
    let name = path[module.len()..].split("::").nth(1);
    let re_export = own
        .re_exports
        .iter()
        .find(|target| target.rsplit("::").next() == name);
    match re_export {
        Some(target) if target != path => definer(target, uses),
        _ => Some(module),
    }
}

/// The modules that lie on a circle, or between two.
fn circles<'a>(
    mut graph: BTreeMap<&'a str, BTreeSet<&'a str>>,
) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    loop {
        let before = graph.clone();
        for used in graph.values_mut() {
            used.retain(|used| before.contains_key(used));
        }
        let is_used = |module: &str| before.values().any(|used| used.contains(module));
        graph.retain(|module, used| !used.is_empty() && is_used(module));
        if graph == before {
            return graph;
        }
    }
}

/// For each folder, the folders beside it that anything inside it uses.
fn folder_graph(sources: &Sources) -> BTreeMap<&str, BTreeSet<&str>> {
    let is_folder = |path: &str| {
        let inside = format!("{path}::");
        sources.keys().any(|module| module.starts_with(&inside))
    };
    let mut folders: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (module, used) in graph(sources) {
        for used in used {
            let mut pairs = ancestry(module).zip(ancestry(used));
            if let Some((ours, theirs)) = pairs.find(|(ours, theirs)| ours != theirs)
                && is_folder(ours)
                && is_folder(theirs)
            {
                folders.entry(ours).or_default().insert(theirs);
            }
        }
    }
    folders
}

/// For `a::b::c`: `a`, `a::b` and `a::b::c`.
fn ancestry(module: &str) -> impl Iterator<Item = &str> {
    let parents = module.match_indices("::").map(|(at, _)| &module[..at]);
    parents.chain([module])
}

#[test]
fn no_folders_import_each_other_in_a_circle() {
    assert_eq!(circles(folder_graph(&sources())), BTreeMap::new());
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let sources = [
        ("crate::a", "pub use b::{B, C};"),
        ("crate::a::b", ""),
        ("crate::a::b::c", "fn f() { super::super::d::g() }"),
        ("crate::a::d", ""),
        (
            "crate::a::d::f",
            "use std::fmt;\nuse crate::a::{e::{self, E}, B};",
        ),
        ("crate::a::e", ""),
    ];
    let sources = sources
        .map(|(module, code)| (module.to_owned(), code.to_owned()))
        .into();
    let found: Vec<&str> = circles(folder_graph(&sources)).into_keys().collect();
    assert_eq!(found, ["crate::a::b", "crate::a::d"]);
}

fn layer_of(module: &str) -> &str {
    module.split("::").nth(1).unwrap()
}

#[test]
fn every_import_points_down_the_layers() {
    let height = |module| LAYERS.iter().position(|&layer| layer == layer_of(module));
    let sources = sources();
    for (module, used) in graph(&sources) {
        for used in used {
            assert!(height(used) <= height(module), "{module} uses {used}");
        }
    }
}

#[test]
fn each_layer_keeps_to_its_own_libraries() {
    for (module, code) in sources() {
        let banned: &[&str] = match layer_of(&module) {
            "life" => &["std::fs", "wgpu", "winit", "egui"],
            "formats" => &["wgpu", "winit", "egui"],
            "engine" => &["crate::formats", "winit", "egui"],
            "app" => &["clap"],
            _ => &["winit", "egui"],
        };
        for word in banned {
            assert!(!code.contains(word), "{module} has {word}");
        }
    }
}

#[test]
fn only_the_host_module_keeps_time_and_starts_threads() {
    for (module, code) in sources() {
        // Python's calls borrow their arguments, and so run on scoped threads.
        let may = ["host", "python"].contains(&layer_of(&module));
        let does = ["std::time", "std::thread", "rayon::", "pollster::"]
            .iter()
            .any(|name| code.contains(name));
        assert!(may || !does, "{module}");
    }
}

fn names_a_flag(code: &str) -> bool {
    code.match_indices("--").any(|(at, _)| {
        let starts_word = !code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '-');
        starts_word && code[at + 2..].starts_with(char::is_alphabetic)
    })
}

#[test]
fn a_flag_is_found_wherever_it_stands_in_a_string() {
    for code in [
        r#""use --size""#,
        r#""--size is needed""#,
        r#""(`--size`)""#,
    ] {
        assert!(names_a_flag(code), "{code}");
    }
    assert!(!names_a_flag(r#""a--b ---c --""#));
}

#[test]
fn the_core_names_no_flag() {
    for (module, code) in sources() {
        let may = ["app", "cli"].contains(&layer_of(&module));
        assert!(may || !names_a_flag(&code), "{module}");
    }
}

#[test]
fn each_type_name_has_one_meaning() {
    let sources = sources();
    let mut definers: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    // A browser's half of a seam has the names of the desktop's.
    let is_for_browser = |module: &str| {
        ["::host::browser", "::shell::page", "::page_chooser"]
            .iter()
            .any(|part| module.contains(part))
    };
    for (module, code) in sources.iter().filter(|(module, _)| !is_for_browser(module)) {
        for line in code.lines().filter(|line| !line.starts_with(' ')) {
            let mut words = line.split([' ', '<', '(', ';', ':']);
            if words.any(|word| ["struct", "enum", "trait", "type"].contains(&word)) {
                let name = words.next().unwrap();
                definers.entry(name).or_default().push(module);
            }
        }
    }
    definers.retain(|_, modules| modules.len() > 1);
    assert_eq!(definers, BTreeMap::new());
}
