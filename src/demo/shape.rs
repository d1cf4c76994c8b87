//! The genres and places of the demo, and what is planted in it.

use super::tune::Character::{self, Dancing, Flowing, Slow};

pub(super) struct Genre {
    pub(super) group: &'static str,
    pub(super) name: &'static str,
    /// Its share, as a number of songs.
    pub(super) songs: f64,
    pub(super) character: Character,
}

const fn genre(group: &'static str, name: &'static str, songs: f64, character: Character) -> Genre {
    Genre { group, name, songs, character }
}

pub(super) const GENRES: [Genre; 14] = [
    genre("Dance", "danza", 495.0, Dancing),
    genre("Dance", "pasacalles", 30.0, Dancing),
    genre("Life cycle", "amorosa", 247.0, Flowing),
    genre("Life cycle", "cuneras", 98.0, Slow),
    genre("Life cycle", "infantiles", 70.0, Dancing),
    genre("Life cycle", "epitalamios", 6.0, Flowing),
    genre("Life cycle", "elegías", 8.0, Slow),
    genre("Church and calendar", "religiosa", 209.0, Slow),
    genre("Church and calendar", "cuestación", 55.0, Flowing),
    genre("Work and company", "artaxuriketak", 60.0, Flowing),
    genre("Work and company", "báquicas", 45.0, Dancing),
    genre("Work and company", "festivas", 70.0, Dancing),
    genre("Stories", "narrativas", 88.0, Flowing),
    genre("Stories", "satíricas", 80.0, Flowing),
];

pub(super) struct Territory {
    pub(super) name: &'static str,
    /// Its share, as a number of songs.
    pub(super) songs: f64,
    pub(super) towns: &'static [Town],
}

pub(super) struct Town {
    pub(super) municipality: &'static str,
    pub(super) village: &'static str,
    pub(super) latitude: f64,
    pub(super) longitude: f64,
}

const fn town(municipality: &'static str, village: &'static str, latitude: f64, longitude: f64) -> Town {
    Town { municipality, village, latitude, longitude }
}

pub(super) const TERRITORIES: [Territory; 7] = [
    Territory {
        name: "Nafarroa",
        songs: 780.0,
        towns: &[
            town("Baztan", "Lekaroz", 43.14, -1.54),
            town("Baztan", "Elizondo", 43.15, -1.52),
            town("Baztan", "Amaiur", 43.20, -1.48),
            town("Lesaka", "", 43.25, -1.70),
            town("Leitza", "", 43.08, -1.91),
            town("Ultzama", "Larraintzar", 42.98, -1.69),
            town("Otsagabia", "", 42.91, -1.09),
        ],
    },
    Territory {
        name: "Gipuzkoa",
        songs: 300.0,
        towns: &[
            town("Oñati", "Arantzazu", 42.98, -2.40),
            town("Tolosa", "", 43.14, -2.07),
            town("Oiartzun", "Ergoien", 43.28, -1.83),
            town("Azpeitia", "Urrestilla", 43.16, -2.24),
        ],
    },
    Territory {
        name: "Lapurdi",
        songs: 300.0,
        towns: &[
            town("Sara", "", 43.31, -1.58),
            town("Ainhoa", "Dantxaria", 43.29, -1.50),
            town("Uztaritze", "Arruntza", 43.43, -1.48),
        ],
    },
    Territory {
        name: "Bizkaia",
        songs: 180.0,
        towns: &[
            town("Lekeitio", "", 43.36, -2.50),
            town("Zeanuri", "Undurraga", 43.08, -2.74),
            town("Bermeo", "", 43.42, -2.72),
        ],
    },
    Territory {
        name: "Nafarroa Beherea",
        songs: 130.0,
        towns: &[town("Baigorri", "Urdoze", 43.21, -1.34), town("Donapaleu", "", 43.33, -1.03)],
    },
    Territory {
        name: "Zuberoa",
        songs: 140.0,
        towns: &[town("Atharratze", "Sorholüze", 43.12, -0.86), town("Maule", "", 43.22, -0.89)],
    },
    Territory {
        name: "Araba",
        songs: 22.0,
        towns: &[town("Guardia", "", 42.55, -2.58), town("Aramaio", "Ibarra", 43.05, -2.57)],
    },
];

/// How much likelier than usual a genre's song is to come from a territory.
pub(super) const BIASES: [(&str, &str, f64); 3] =
    [("danza", "Araba", 12.0), ("artaxuriketak", "Nafarroa", 12.0), ("religiosa", "Lapurdi", 0.05)];

/// The figures that classes favour, as steps of the scale from C.
pub(super) const MOTIFS: [(&str, &[i32]); 3] =
    [("cuneras", &[4, 2, 3, 1, 2]), ("religiosa", &[0, 1, 1, 3, 2]), ("Zuberoa", &[5, 4, 4, 6, 4])];

/// A class, and the figure that its songs never have.
pub(super) const AVOIDED: (&str, &[i32]) = ("amorosa", &[0, 1, 4]);

/// Words for titles: where or when, and what.
pub(super) const WORDS: [&[&str]; 2] = [
    &["Mendiko", "Itsasoko", "Goizeko", "Gaueko", "Udako", "Neguko", "Basoko", "Herriko", "Etxeko", "Zeruko"],
    &["txoria", "izarra", "lorea", "iturria", "haizea", "ilargia", "kanpaia", "bidea", "sagarra", "errota"],
];
