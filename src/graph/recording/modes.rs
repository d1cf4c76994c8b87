//! The contours of an archive as the analyses of mode take them.

use rayon::prelude::*;

use crate::graph::{Error, Graph, Songs};
use crate::labels::Kind;
use crate::recording::encoder::Recipe;
use crate::recording::mode::{self, Bins, Performance, Row, Space};
use crate::recording::texture::Texture;

/// The songs that have contours, placed for ranking and for a map. Songs are numbered as in [`Songs`].
pub struct Neighbourhood {
    songs: Vec<usize>,
    space: Space,
}

impl Neighbourhood {
    /// The songs most alike in mode, with their cosines; `None` for a song without a contour of solo melody.
    pub fn nearest(&self, song: usize, count: usize) -> Option<Vec<(usize, f32)>> {
        let nearest = self.space.nearest(self.songs.binary_search(&song).ok()?, count);
        Some(nearest.into_iter().map(|(at, cosine)| (self.songs[at], cosine)).collect())
    }

    /// Each song with its place in the unit square.
    pub fn map(&self) -> Vec<(usize, [f32; 2])> {
        self.songs.iter().copied().zip(self.space.map()).collect()
    }
}

impl Graph<'_> {
    /// The numbers of the songs with a contour of solo melody, ascending, and those contours with their tonics.
    pub fn performances(&self, songs: &Songs) -> (Vec<usize>, Vec<Performance>) {
        let stored = |(index, &song): (usize, _)| {
            let segment = self
                .segment(song)
                .filter(|segment| segment.texture.is_none_or(|texture| texture == Texture::Solo))?;
            Some((index, self.contour_text(song)?, segment.stated_tonic))
        };
        let stored: Vec<_> = songs.ids().iter().enumerate().filter_map(stored).collect();
        let perform = |(index, text, tonic): (usize, &str, _)| {
            Some((index, Performance::new(&text.parse().ok()?, tonic)?))
        };
        let (indices, mut performances): (Vec<_>, Vec<_>) =
            stored.into_par_iter().filter_map(perform).unzip();
        mode::agree(&mut performances);
        (indices, performances)
    }

    /// Each song's point in the [`Space`] of the archive's contours.
    pub fn recording_features(&self, songs: &Songs) -> Vec<Option<Vec<f32>>> {
        let (indices, performances) = self.performances(songs);
        let mut features = vec![None; songs.ids().len()];
        for (index, point) in indices.into_iter().zip(Space::of(&performances).points()) {
            features[index] = Some(point.clone());
        }
        features
    }

    /// The archive's contours, placed for ranking.
    pub fn similar_recordings(&self, songs: &Songs) -> Neighbourhood {
        let (songs, performances) = self.performances(songs);
        Neighbourhood { songs, space: Space::of(&performances).smoothed() }
    }

    /// The region of each of some songs: its place at the highest level at which their places differ.
    pub fn regions(&self, songs: &Songs, chosen: &[usize]) -> Vec<Option<usize>> {
        let places = self.labelling(songs, Kind::PLACE).scheme;
        let at_depth = |depth: usize| -> Vec<_> {
            let is_region = |class: &usize| places.ancestors(*class).len() == depth;
            chosen.iter().map(|&song| places.implied(song).iter().copied().find(is_region)).collect()
        };
        let differ =
            |regions: &Vec<Option<usize>>| regions.iter().flatten().min() != regions.iter().flatten().max();
        (1..=4).map(at_depth).find(differ).unwrap_or_default()
    }

    /// How well the histograms, the profile and each stored encoder keep the annotated modes apart. It is empty
    /// unless songs with contours have at least two modes.
    pub fn mode_table(&self, seed: u64) -> Result<Vec<(String, Row)>, Error> {
        let songs = self.songs();
        let (indices, performances) = self.performances(&songs);
        let modes = self.labelling(&songs, Kind::MODE).scheme;
        let mode = |(at, &song): (usize, _)| Some((at, *modes.labels(song).first()?));
        let (labelled, classes): (Vec<usize>, Vec<usize>) =
            indices.iter().enumerate().filter_map(mode).unzip();
        let mut table = Vec::new();
        let mut add = |name: String, points: &[Vec<f32>], ranked: &[Vec<f32>]| {
            let [points, ranked] =
                [points, ranked].map(|all| labelled.iter().map(|&at| &all[at][..]).collect::<Vec<_>>());
            table.extend(Row::measure(&points, &ranked, &classes, seed).map(|row| (name, row)));
        };
        for bins in [Bins::Coarse, Bins::Fine] {
            let histograms: Vec<_> =
                performances.iter().map(|performance| performance.histogram(bins)).collect();
            add(format!("histogram, {} bins", bins as usize), &histograms, &histograms);
        }
        for recipe in Recipe::ALL {
            let Some(encoder) = self.encoder(recipe)? else { continue };
            let embeddings = encoder.embed_all(&performances);
            add(format!("encoder, {}", recipe.name()), &embeddings, &embeddings);
        }
        let space = Space::of(&performances);
        add("profile".into(), space.points(), space.smoothed().points());
        Ok(table)
    }
}
