//! A synthetic archive in the shape of the Cancionero Vasco, with findings planted in it.
//!
//! The places and the names of the genres are real. The songs, their numbers and everything that can be
//! found in them are made up, and are evidence of nothing. Start at [`write_archive`].

mod shape;
mod tune;

use std::path::{Path, PathBuf};
use std::{fs, io};

use fastrand::Rng;
use rayon::prelude::*;

use crate::music::Melody;
use crate::write;
use shape::{AVOIDED, BIASES, GENRES, Genre, MOTIFS, TERRITORIES, Territory, WORDS};

/// As many songs as the Cancionero has.
pub const USUAL_SONGS: u32 = 1902;
/// The name of the generated collection.
pub const COLLECTION: &str = "synthetic-demo";
/// The title of the generated archive.
pub const TITLE: &str = "A synthetic Basque songbook";

const UNLABELLED_SHARE: f64 = 0.18;
/// How many songs of a class get its motif.
const MOTIF_SHARE: f64 = 0.6;
const NOTICE: (&str, &str) =
    ("SYNTHETIC.txt", "folkgraph generated these songs. Nobody sang or collected them.\n");

/// What was planted, as rules.
pub fn planted() -> Vec<String> {
    let associations = BIASES.iter().map(|(genre, place, bias)| {
        format!("{genre} {} {place}", if *bias > 1.0 { "goes with" } else { "avoids" })
    });
    let motifs = MOTIFS.iter().map(|(class, motif)| format!("{class} favours {}", tune::intervals(motif)));
    associations
        .chain(motifs)
        .chain([format!("{} avoids {}", AVOIDED.0, tune::intervals(AVOIDED.1))])
        .collect()
}

/// Writes MIDI files and a catalogue into a folder, and returns the catalogue's path. The folder must be
/// new, empty, or one that this wrote before.
pub fn write_archive(folder: &Path, songs: u32, seed: u64) -> io::Result<PathBuf> {
    let is_foreign = |entry: io::Result<fs::DirEntry>| entry.is_ok_and(|entry| entry.file_name() != "store");
    if folder.read_dir().is_ok_and(|mut entries| entries.any(is_foreign)) && !folder.join(NOTICE.0).exists() {
        return Err(io::Error::other("it holds other files"));
    }
    fs::create_dir_all(folder.join("midi"))?;
    fs::write(folder.join(NOTICE.0), NOTICE.1)?;
    let mut seeds = Rng::with_seed(seed);
    let seeds: Vec<_> = (1..=songs).map(|number| (number, seeds.u64(..))).collect();
    let write_song = |(number, seed)| {
        let (row, melody) = song(number, &mut Rng::with_seed(seed));
        fs::write(folder.join(&row[0]), write::midi(&melody.ok_or(io::ErrorKind::InvalidData)?, &row[2]))?;
        Ok(row)
    };
    let rows = seeds.into_par_iter().map(write_song).collect::<io::Result<Vec<_>>>()?;

    let path = folder.join("catalogue.csv");
    let mut catalogue = csv::Writer::from_path(&path)?;
    catalogue.write_record(["file", "id", "title", "genre", "place", "latitude", "longitude", "rights"])?;
    rows.iter().try_for_each(|row| catalogue.write_record(row))?;
    catalogue.flush()?;
    Ok(path)
}

fn song(number: u32, random: &mut Rng) -> ([String; 8], Option<Melody>) {
    let genre: &Genre = weighted(random, &GENRES, |genre| genre.songs);
    let bias = |territory: &Territory| {
        BIASES.iter().find(|bias| (bias.0, bias.1) == (genre.name, territory.name)).map_or(1.0, |bias| bias.2)
    };
    let territory = weighted(random, &TERRITORIES, |territory| territory.songs * bias(territory));
    let town = weighted(random, territory.towns, |_| 1.0);
    // As in the real catalogue, a place may stop at any level.
    let depth = *weighted(random, &[1, 2, 3], |&depth| [0.1, 0.5, 0.4][depth - 1]);
    let levels = [territory.name, town.municipality, town.village];
    let place: Vec<_> = levels.into_iter().take(depth).filter(|name| !name.is_empty()).collect();

    let motifs = MOTIFS
        .iter()
        .filter(|(class, _)| [genre.name, territory.name].contains(class) && random.f64() < MOTIF_SHARE);
    let motifs: Vec<&[i32]> = motifs.map(|(_, motif)| *motif).collect();
    let melody =
        tune::compose(random, genre.character, &motifs, (genre.name == AVOIDED.0).then_some(AVOIDED.1));

    let id = format!("synthetic-{number:04}");
    let title = format!(
        "{} {} (synthetic {number})",
        WORDS[0][random.usize(..WORDS[0].len())],
        WORDS[1][random.usize(..WORDS[1].len())]
    );
    let label = if random.f64() < UNLABELLED_SHARE {
        String::new()
    } else {
        format!("{} > {}", genre.group, genre.name)
    };
    let degrees = |degrees: f64| if depth > 1 { degrees.to_string() } else { String::new() };
    let rights = "Synthetic; free for any use".into();
    (
        [
            format!("midi/{id}.mid"),
            id,
            title,
            label,
            place.join(" > "),
            degrees(town.latitude),
            degrees(town.longitude),
            rights,
        ],
        melody,
    )
}

/// One of some choices, of which there must be at least one.
fn weighted<'a, T>(random: &mut Rng, choices: &'a [T], weight: impl Fn(&T) -> f64) -> &'a T {
    let mut left = random.f64() * choices.iter().map(&weight).sum::<f64>();
    let is_chosen = |choice: &&T| {
        left -= weight(choice);
        left < 0.0
    };
    choices.iter().find(is_chosen).unwrap_or(&choices[0])
}
