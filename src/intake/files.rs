//! Telling the kinds of file apart, and finding those in a folder and the one that a catalogue means.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use crate::read::{Error, Format, audio, billboard, catalogue, contour, text};
use crate::text::fold;

/// The name of every chart that the Billboard project published.
const USUAL_CHART_NAME: &str = "salami_chords.txt";
/// A text file of another name must show a line of chords within this many bytes.
const OPENING: u64 = 4096;

/// What replaces a recording's extension in the name of its table of boundaries.
pub(super) const BOUNDARIES: [&str; 2] = ["songs.csv", "songs.txt"];

/// Whether a file holds songs.
pub fn is_music(path: &Path) -> bool {
    Format::of(path).is_some() || is_recording(path) || is_chart(path)
}

/// Whether a file is a recording, or belongs to one.
pub(super) fn is_recording(path: &Path) -> bool {
    audio::is_audio(path) || contour::is_contour(path) || is_boundaries(path)
}

pub(super) fn is_boundaries(path: &Path) -> bool {
    BOUNDARIES
        .iter()
        .any(|ending| path.to_string_lossy().strip_suffix(ending).is_some_and(|rest| rest.ends_with('.')))
}

/// Whether a file is a chart. Catalogues and contours can end in `.txt` too.
pub(super) fn is_chart(path: &Path) -> bool {
    let opens_as_chart = || {
        let mut opening = Vec::new();
        std::fs::File::open(path).and_then(|file| file.take(OPENING).read_to_end(&mut opening)).is_ok()
            && billboard::is_chart(&text::decode(&opening))
    };
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
        && (path.ends_with(USUAL_CHART_NAME) || opens_as_chart())
}

/// Whether a file that the user named is a catalogue.
pub(super) fn is_catalogue(path: &Path) -> bool {
    let is_text = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
    (catalogue::is_table(path) || is_text) && !path.is_dir() && !is_music(path)
}

pub(super) fn is_plain_catalogue_name(stem: &str) -> bool {
    matches!(fold(stem).as_str(), "catalogue" | "catalog" | "metadata" | "index")
}

/// The tables at the top of a folder that may be catalogues.
pub fn catalogues_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| catalogue::is_table(path) && is_catalogue(path))
}

/// What a collection is called unless someone says otherwise: after its catalogue, or after the folder of a
/// file or of a catalogue that is just called "catalogue".
pub fn usual_collection(path: &Path, folder: &Path) -> String {
    let stem = stem(path);
    if is_catalogue(path) && !is_plain_catalogue_name(&stem) {
        return stem;
    }
    folder.file_name().map_or("songs".into(), |name| name.to_string_lossy().nfc().collect())
}

/// The one path of a file, however it was named. A file that is missing has that of its folder.
pub fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(path.with_file_name(".").canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).or_else(|| std::path::absolute(path).ok()).unwrap_or_default()
}

/// Writes a path as text, even one that is not Unicode.
pub fn lossy<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

/// A file's name without its extension, of which a contour has two.
pub(super) fn stem(path: &Path) -> String {
    let stem: String = path.file_stem().unwrap_or_default().to_string_lossy().nfc().collect();
    stem.strip_suffix(".f0").map(str::to_owned).unwrap_or(stem)
}

/// Every file below a folder, in order of name, without the hidden ones that systems and editors leave.
pub(super) fn walk(folder: &Path) -> impl Iterator<Item = Result<PathBuf, Error>> {
    let is_litter = |name: &str| name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX";
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    entries
        .filter_entry(move |entry| entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy()))
        .filter_map(move |entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                Some(Err(Error::from(std::io::Error::from(error)).in_file(&path)))
            }
        })
}

/// Finds files by names as people type them: in another case, with other accents or slashes, or with no
/// extension.
#[derive(Default)]
pub(super) struct Finder {
    /// For each folder, its entries by folded name and, for music, by folded stem too.
    folders: FxHashMap<PathBuf, FxHashMap<String, Vec<PathBuf>>>,
}

impl Finder {
    pub(super) fn find(&mut self, folder: &Path, written: &str) -> Result<PathBuf, Error> {
        let exact = folder.join(written);
        if exact.is_file() {
            return Ok(exact);
        }
        let written = written.replace('\\', "/");
        let mut path = folder.to_owned();
        let mut parts = Path::new(&written).components().peekable();
        while let Some(part) = parts.next() {
            let is_last = parts.peek().is_none();
            let is_right_kind = |path: &&PathBuf| if is_last { path.is_file() } else { path.is_dir() };
            let Component::Normal(name) = part else {
                path.push(part);
                continue;
            };
            if is_right_kind(&&path.join(name)) {
                path.push(name);
                continue;
            }
            let name = name.to_string_lossy();
            let matches = self.entries(&path).get(&fold(&name)).into_iter().flatten().filter(is_right_kind);
            let mut matches: Vec<_> = matches.collect();
            if matches.iter().any(|path| stem(path) == name) {
                matches.retain(|path| stem(path) == name);
            }
            path = match matches[..] {
                [only] => only.clone(),
                [] => return Err(Error::malformed(format!("the file {} is missing", exact.display()))),
                [one, other, ..] => {
                    let (one, other) = (one.display(), other.display());
                    return Err(Error::malformed(format!(
                        "`{written}` could be {one} or {other}; write it in full"
                    )));
                }
            };
        }
        Ok(path)
    }

    fn entries(&mut self, folder: &Path) -> &FxHashMap<String, Vec<PathBuf>> {
        self.folders.entry(folder.to_owned()).or_insert_with(|| {
            let mut entries = FxHashMap::<_, Vec<_>>::default();
            for name in
                folder.join(".").read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name())
            {
                let path = folder.join(&name);
                if is_music(&path) {
                    entries.entry(fold(&stem(&path))).or_default().push(path.clone());
                }
                entries.entry(fold(&name.to_string_lossy())).or_default().push(path);
            }
            entries
        })
    }
}
