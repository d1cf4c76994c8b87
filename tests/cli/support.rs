//! A scratch folder to run folkgraph in, and small archives to put there.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

/// A row of CSV output, by column.
pub type Row = BTreeMap<String, String>;

/// A tune of one bar in ABC.
pub fn tune(title: &str, notes: &str) -> String {
    format!("X:1\nT:{title}\nM:4/4\nL:1/4\nK:C\n{notes}|\n")
}

/// A working folder, whose default store starts empty.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Moves a file or folder, and makes the folders above its new place.
    pub fn rename(&self, from: &str, to: &str) -> &Self {
        std::fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        std::fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }

    /// Unpacks one of the archives in `tests/stores`.
    pub fn unzip(&self, name: &str) {
        let file =
            std::fs::File::open(format!("{}/tests/stores/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        zip::ZipArchive::new(file).unwrap().extract(self.path("")).unwrap();
    }

    pub fn delete(&self, name: &str) -> &Self {
        std::fs::remove_file(self.path(name)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()).into_owned()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_folkgraph"));
        command
            .current_dir(self.0.path())
            .env_remove("FOLKGRAPH_STORE")
            .env("FOLKGRAPH_AUTHOR", "tester")
            .args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    fn expect(&self, arguments: &[&str], success: bool) -> (String, String) {
        let output = self.run(arguments);
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success() == success && !err.contains("panicked"), "{arguments:?}: {err}");
        (out, err)
    }

    /// The standard output of a command that must succeed.
    pub fn ok(&self, arguments: &[&str]) -> String {
        self.expect(arguments, true).0
    }

    /// The standard error of a command that must succeed.
    pub fn says(&self, arguments: &[&str]) -> String {
        self.expect(arguments, true).1
    }

    /// The standard error of a command that must fail.
    pub fn fails(&self, arguments: &[&str]) -> String {
        self.expect(arguments, false).1
    }

    /// The rows of a command's CSV output.
    pub fn rows(&self, arguments: &[&str]) -> Vec<Row> {
        csv::Reader::from_reader(self.ok(arguments).as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    /// One column of a command's CSV output.
    pub fn column(&self, arguments: &[&str], name: &str) -> Vec<String> {
        self.rows(arguments).into_iter().map(|mut row| row.remove(name).unwrap()).collect()
    }

    /// The values of `?x` in the solutions of a graph pattern, sorted.
    pub fn select(&self, pattern: &str) -> Vec<String> {
        let mut values = self.column(&["query", "-e", &format!("SELECT ?x {{ {pattern} }}")], "x");
        values.sort();
        values
    }

    /// Every triple, withheld ones too, but for the times of provenance.
    pub fn triples(&self, store: &str) -> Vec<String> {
        let export = self.ok(&["--store", store, "--private", "export", "--as", "nquads"]);
        let mut lines: Vec<_> =
            export.lines().filter(|line| !line.contains("/activity> <")).map(String::from).collect();
        lines.sort();
        lines
    }

    /// Some columns of the whole catalogue, withheld songs too, with a line for each song.
    pub fn songs(&self, columns: &[&str]) -> Vec<String> {
        let line = |row: Row| {
            columns.iter().map(|&it| row.get(it).map_or("", String::as_str)).collect::<Vec<_>>().join(",")
        };
        self.rows(&["export", "--private", "--as", "csv"]).into_iter().map(line).collect()
    }

    /// The lines with the word "secret" in all that the public can see of the graph and its history.
    pub fn leaks(&self) -> Vec<String> {
        let public = self.ok(&["export", "--as", "nquads"]) + &self.ok(&["history"]);
        public.lines().filter(|line| line.to_lowercase().contains("secret")).map(String::from).collect()
    }

    /// Fails if the public can see any secret, or if the store is not sound.
    #[track_caller]
    pub fn assert_safe(&self) {
        assert_eq!(self.leaks(), [""; 0]);
        self.ok(&["check"]);
    }

    /// The paths of a song's labels in a scheme, the broader ones too.
    pub fn labels(&self, song: &str, scheme: &str) -> Vec<String> {
        self.select(&format!("?song dcterms:identifier {song:?} ; fg:{scheme}/fg:path ?x"))
    }

    /// Imports a catalogue as the collection `songs`.
    pub fn import(&self, catalogue: &str) -> &Self {
        self.write("songs.csv", catalogue).ok(&["import", "songs.csv"]);
        self
    }

    /// Imports tunes, each given as its genre, its place and its notes in ABC, as songs `1`, `2` and so on.
    pub fn import_tunes<'a>(&self, tunes: impl IntoIterator<Item = (&'a str, &'a str, &'a str)>) -> &Self {
        let (mut book, mut catalogue) = (String::new(), String::from("file,id,genre,place\n"));
        for ((genre, place, notes), number) in tunes.into_iter().zip(1..) {
            book += &format!("X:{number}\nM:4/4\nL:1/4\nK:C\n{notes}\n\n");
            catalogue += &format!("book.abc#{number},{number},{genre},{place}\n");
        }
        self.write("book.abc", book).import(&catalogue)
    }
}
