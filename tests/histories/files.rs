//! An archive's own folder, and the ordinary things that its keepers do to it.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

/// The catalogue's genres. Their last levels are their names in the model.
pub const GENRES: [&str; 5] = ["dance > jig", "dance > reel", "work > shanty", "work", "lullaby"];

/// A real song. Its number is what it is, whatever it is called and wherever it lies.
#[derive(Debug, Clone)]
pub struct Song {
    pub id: String,
    pub path: String,
    /// Counts the corrections to its notes.
    pub version: usize,
    pub genre: &'static str,
    pub access: &'static str,
    pub has_row: bool,
    pub has_file: bool,
    /// Whether its row has a comma too many.
    pub is_garbled: bool,
}

#[derive(Debug)]
pub struct Files {
    pub folder: PathBuf,
    pub songs: Vec<Song>,
    pub catalogue: &'static str,
    /// The scheme that its genres are in: genre itself, or one of the archive's own.
    pub scheme: &'static str,
    pub access_header: Option<&'static str>,
    pub informant_header: &'static str,
    pub has_genres: bool,
    pub has_file_names: bool,
    names_given: usize,
}

pub fn title(song: usize) -> String {
    format!("Title{song}x")
}

pub fn place(song: usize) -> String {
    format!("Place{song}x")
}

pub fn informant(song: usize) -> String {
    format!("Informant{song}x")
}

/// Notes that say which song they are, and which version.
fn notes(song: usize, version: usize) -> String {
    let digits = [song / 7, song % 7, version / 7, version % 7];
    digits.map(|digit| char::from(b"CDEFGAB"[digit])).iter().collect()
}

/// The song and version that a stored melody is.
pub fn read_notes(melody: &str) -> (usize, usize) {
    let digits: Vec<_> = melody.split(' ').take(4).map(|note| "CDEFGAB".find(&note[..1]).unwrap()).collect();
    (7 * digits[0] + digits[1], 7 * digits[2] + digits[3])
}

impl Files {
    pub fn new(folder: &Path, scheme: &'static str, random: &mut Rng) -> Self {
        let mut files = Self {
            folder: folder.to_owned(),
            songs: Vec::new(),
            catalogue: "catalogue.csv",
            scheme,
            access_header: Some("access"),
            informant_header: "informant",
            has_genres: true,
            has_file_names: true,
            names_given: 0,
        };
        for _ in 0..4 {
            files.add_song(random);
        }
        files
    }

    pub fn fresh_name(&mut self) -> String {
        self.names_given += 1;
        format!("n{}", self.names_given)
    }

    fn add_song(&mut self, random: &mut Rng) {
        let (id, path) = (self.fresh_name(), format!("f{}.abc", self.fresh_name()));
        let (genre, access) = (GENRES[random.usize(..GENRES.len())], ["", "", "sacred"][random.usize(..3)]);
        self.songs.push(Song {
            id,
            path,
            version: 0,
            genre,
            access,
            has_row: true,
            has_file: true,
            is_garbled: false,
        });
    }

    /// Makes one edit, and says what it was.
    pub fn edit(&mut self, random: &mut Rng) -> String {
        let [one, other] = [(); 2].map(|()| random.usize(..self.songs.len()));
        let name = self.fresh_name();
        let toggle = |value: &mut bool| *value = !*value;
        let song = &mut self.songs[one];
        let what = match random.u8(..18) {
            0 => (self.add_song(random), "add a song"),
            1 => (toggle(&mut song.has_row), "delete or restore the row"),
            2 => (toggle(&mut song.has_file), "delete or restore the file"),
            3 => (toggle(&mut song.is_garbled), "garble or mend the row"),
            4 => (song.path = format!("f{name}.abc"), "rename the file"),
            // Many files are then called alike.
            5 => (song.path = format!("{name}/01.abc"), "move the file"),
            6 => (song.version += 1, "correct the notes"),
            7 => (song.id = name, "change the id"),
            8 => (self.swap_ids(one, other), "swap ids"),
            9 => (song.genre = GENRES[random.usize(..GENRES.len())], "change the genre"),
            10..=12 => {
                (song.access = ["", "public", "sacred", "family only"][random.usize(..4)], "change access")
            }
            13 => (
                self.access_header = [Some("access"), Some("Access"), Some("acess"), None][random.usize(..4)],
                "head access",
            ),
            14 => (
                self.informant_header = ["informant", "informants", "sung by"][random.usize(..3)],
                "head informant",
            ),
            15 => (toggle(&mut self.has_genres), "drop or restore the genres"),
            16 => (toggle(&mut self.has_file_names), "drop or restore the file names"),
            _ => (
                self.catalogue = ["catalogue.csv", "list.csv", "songs 2.csv"][random.usize(..3)],
                "rename the catalogue",
            ),
        };
        format!("{} ({one}, {other})", what.1)
    }

    fn swap_ids(&mut self, one: usize, other: usize) {
        let id = self.songs[one].id.clone();
        self.songs[one].id = std::mem::replace(&mut self.songs[other].id, id);
    }

    pub fn table(&self) -> String {
        let line = |cells: [&str; 7]| {
            let is_there =
                [true, self.has_file_names, true, self.has_genres, true, true, self.access_header.is_some()];
            cells
                .into_iter()
                .zip(is_there)
                .filter(|(_, is_there)| *is_there)
                .map(|(cell, _)| cell)
                .collect::<Vec<_>>()
                .join(",")
        };
        let header = [
            "id",
            "file",
            "title",
            self.scheme,
            "place",
            self.informant_header,
            self.access_header.unwrap_or_default(),
        ];
        let mut lines = vec![line(header)];
        for (number, song) in self.songs.iter().enumerate().filter(|(_, song)| song.has_row) {
            let place = format!("Valley > {}", place(number));
            let row = line([
                &song.id,
                &song.path,
                &title(number),
                song.genre,
                &place,
                &informant(number),
                song.access,
            ]);
            lines.push(if song.is_garbled { row + ",stray" } else { row });
        }
        lines.join("\n")
    }

    /// Makes the folder hold just what it should.
    pub fn save(&self) {
        _ = fs::remove_dir_all(&self.folder);
        fs::create_dir_all(&self.folder).unwrap();
        fs::write(self.folder.join(self.catalogue), self.table()).unwrap();
        for (number, song) in self.songs.iter().enumerate().filter(|(_, song)| song.has_file) {
            let path = self.folder.join(&song.path);
            let notes = notes(number, song.version);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("X:1\nT:{}\nR:air\nM:4/4\nL:1/4\nK:C\n{notes}|\n", title(number)))
                .unwrap();
        }
    }
}
