//! No two files under `src/` import each other, unless one is the other's parent module.
//!
//! A file imports another when it names that module or one of its items, in a `use` or anywhere else. A name that
//! is re-exported belongs to the file that defines it. Code under `#[cfg(test)]` does not count.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::buffer::{Cursor, TokenBuffer};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMod, ItemUse, Macro, UseTree, Visibility};

/// The library and the binary declare different modules, so they can be read as one tree.
const ROOTS: [&str; 2] = ["lib.rs", "main.rs"];

/// More re-exports than this in a row go round in a circle, as `use walk::walk` does for another crate's `walk`.
const MOST_REEXPORTS: usize = 16;

/// The names in a path such as `super::time::Quarters`.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    /// The module whose file holds it: itself, unless it is written inline.
    owner: Segments,
    /// The path behind each name that a `use` brings in.
    imports: BTreeMap<String, Segments>,
    /// Every path that it mentions, as written.
    mentions: BTreeSet<Segments>,
}

/// The modules of a crate, each by its path from the root.
#[derive(Default)]
struct Tree {
    modules: BTreeMap<Segments, Module>,
    files: BTreeMap<Segments, String>,
}

impl Tree {
    /// Follows the `mod` declarations from the roots. `source` gives the text of a file, if there is one.
    fn read(source: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut reader = Reader { source, tree: Self::default(), current: Segments::new() };
        for root in ROOTS {
            reader.read_file(root);
        }
        reader.tree
    }

    /// The module that a path leads to from `start`, and whether it names that module itself and not an item in it.
    /// Other crates and local names lead to none.
    fn resolve(&self, start: &[String], path: &[String], reexports: usize) -> Option<(Segments, bool)> {
        if reexports > MOST_REEXPORTS {
            return None;
        }
        let mut module = start.to_vec();
        for (at, name) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(name)].concat();
            module = match name.as_str() {
                "crate" => Segments::new(),
                "self" => module,
                "super" => module.split_last()?.1.to_vec(),
                _ if self.modules.contains_key(&child) => child,
                _ => match self.modules[&module].imports.get(name) {
                    Some(imported) => match self.resolve(&module, imported, reexports + 1)? {
                        (named, true) => named,
                        item => return Some(item),
                    },
                    None => return (at > 0).then_some((module, false)),
                },
            };
        }
        Some((module, true))
    }

    /// For each file and each file that it imports, the paths by which it does so.
    fn imports(&self) -> BTreeMap<(&Segments, &Segments), BTreeSet<String>> {
        let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
        for (name, module) in &self.modules {
            for path in &module.mentions {
                if let Some((target, _)) = self.resolve(name, path, 0) {
                    let files = (&module.owner, &self.modules[&target].owner);
                    imports.entry(files).or_default().insert(path.join("::"));
                }
            }
        }
        imports
    }

    /// A line for each pair of files that breaks the rule.
    fn mutual_imports(&self) -> Vec<String> {
        let imports = self.imports();
        let mut lines = Vec::new();
        for (&(one, other), forth) in &imports {
            // A parent sorts before its children.
            let is_parent = other.split_last().is_some_and(|(_, parent)| parent == one);
            if one < other
                && !is_parent
                && let Some(back) = imports.get(&(other, one))
            {
                lines.push(format!("{} {forth:?} and {} {back:?}", self.files[one], self.files[other]));
            }
        }
        lines
    }
}

/// Fills a [`Tree`] from the syntax of its files.
struct Reader<'a> {
    source: &'a dyn Fn(&str) -> Option<String>,
    tree: Tree,
    /// The module that is being read.
    current: Segments,
}

impl Reader<'_> {
    fn module(&mut self) -> &mut Module {
        self.tree.modules.entry(self.current.clone()).or_default()
    }

    /// Reads a file as the current module, and tells whether there was one.
    fn read_file(&mut self, file: &str) -> bool {
        let Some(text) = (self.source)(file) else { return false };
        let syntax = syn::parse_file(&text).unwrap_or_else(|error| panic!("{file}: {error}"));
        self.tree.files.entry(self.current.clone()).or_insert_with(|| file.to_owned());
        self.module().owner = self.current.clone();
        self.visit_file(&syntax);
        true
    }

    fn add_use(&mut self, mut path: Segments, tree: &UseTree) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(path.clone(), tree);
                }
                return;
            }
            UseTree::Glob(_) => {
                self.module().mentions.insert(path);
                return;
            }
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        if let Some(name) = alias.or_else(|| path.last().cloned()) {
            self.module().imports.insert(name, path.clone());
        }
        self.module().mentions.insert(path);
    }

    /// A lone name is local, or was brought in by a `use` that has been counted.
    fn mention(&mut self, path: Segments) {
        if path.len() > 1 {
            self.module().mentions.insert(path);
        }
    }

    /// Finds the paths among the arguments of a macro, which have no syntax tree.
    fn scan_tokens(&mut self, mut cursor: Cursor<'_>) {
        while let Some((_, next)) = cursor.token_tree() {
            if let Some((inside, ..)) = cursor.any_group() {
                self.scan_tokens(inside);
            }
            let mut path = Segments::new();
            let mut segment = cursor.ident();
            cursor = next;
            while let Some((name, rest)) = segment {
                path.push(name.to_string());
                cursor = rest;
                segment = after_colon(rest).and_then(after_colon).and_then(Cursor::ident);
            }
            self.mention(path);
        }
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        if !attributes(item).iter().any(is_for_tests) {
            visit::visit_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        let owner = self.module().owner.clone();
        self.current.push(item.ident.to_string());
        if item.content.is_some() {
            self.module().owner = owner;
            visit::visit_item_mod(self, item);
        } else {
            let stem = self.current.join("/");
            let is_found = self.read_file(&format!("{stem}.rs")) || self.read_file(&format!("{stem}/mod.rs"));
            assert!(is_found, "the module {stem} has no file");
        }
        self.current.pop();
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(Segments::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mention(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.visit_path(&call.path);
        self.scan_tokens(TokenBuffer::new2(call.tokens.clone()).begin());
    }

    /// `pub(in crate::music)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}
}

fn after_colon(cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    cursor.punct().filter(|(sign, _)| sign.as_char() == ':').map(|(_, rest)| rest)
}

fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

fn is_for_tests(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|name| name == "test")
}

#[test]
fn no_two_files_import_each_other() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let tree = Tree::read(&|file| std::fs::read_to_string(folder.join(file)).ok());
    assert!(!tree.files.is_empty(), "{} holds no crate", folder.display());
    let pairs = tree.mutual_imports();
    assert!(
        pairs.is_empty(),
        "these files under src/ import each other; move what they share to a file of its own, or make one the \
         other's child:\n{}",
        pairs.join("\n")
    );
}

/// The pairs in a small crate where `b.rs` imports `a.rs`, which has the given text and a child that imports it.
fn pairs_with(a: &str) -> Vec<String> {
    let a = format!("mod child; pub struct A; {a}");
    let files = BTreeMap::from([
        ("lib.rs", "mod a; mod b; pub use b::{B, B as Alias}; pub use walk::walk;"),
        ("a.rs", a.as_str()),
        ("a/child.rs", "use super::A;"),
        ("b.rs", "use crate::a::A; pub struct B;"),
    ]);
    Tree::read(&|file| files.get(file).map(|&text| text.to_owned())).mutual_imports()
}

#[test]
fn an_import_counts_however_it_is_written() {
    assert_eq!(pairs_with("use crate::B;"), [r#"a.rs {"crate::B"} and b.rs {"crate::a::A"}"#]);
    for text in [
        "use super::b::{self};",
        "use crate::b::*;",
        "use self::super::Alias as Other;",
        "fn f(_: Vec<crate::B>) {}",
        "fn f() { vec![(super::B::new(), 1)]; }",
        "use crate as root; type T = root::B;",
        "mod inline { use super::super::B; }",
    ] {
        assert_eq!(pairs_with(text).len(), 1, "{text}");
    }
}

#[test]
fn children_tests_and_other_crates_do_not_count() {
    for text in [
        "use child::Part;",
        "#[cfg(test)] mod tests { use crate::B; }",
        "#[cfg(test)] mod tests;",
        "use folkgraph::B;",
        "use crate::walk;",
        "/// Like [`crate::B`].\nfn f(b: u8) -> u8 { b }",
    ] {
        assert_eq!(pairs_with(text), [""; 0], "{text}");
    }
}
