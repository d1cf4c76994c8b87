//! Cross-validation by artist.

use rustc_hash::FxHashMap;

use super::{CLASSES, Error, Method, Model};
use crate::music::chart::AnnotatedChart;
use crate::progress::Progress;
use crate::stats::folds::Folds;
use crate::stats::metrics::Confusion;
use crate::text::fold;

/// For each method, the seconds of each class that were tagged as each, by models that never saw the artist.
/// A chart that names no artist is a group of its own. Lines of no known class are not scored.
/// `progress` is told how many folds are done, and how many there are.
pub fn evaluate(
    songs: &[&AnnotatedChart],
    methods: &[Method],
    folds: usize,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<Confusion>, Error> {
    let songs: Vec<_> = songs.iter().copied().filter(|song| song.has_known_sections()).collect();
    let splits = Folds::grouped(&vec![0; songs.len()], &artists(&songs), folds, seed).splits();
    if splits.len() < 2 {
        return Err(Error::OneArtist);
    }
    progress.expect(splits.len());
    let mut confusions = vec![Confusion::new(CLASSES); methods.len()];
    for split in splits {
        let seen: Vec<_> = split.train.iter().map(|&song| songs[song]).collect();
        let model =
            if methods.contains(&Method::SemiMarkov) { Model::train(&seen)? } else { Model::counted(&seen) };
        for (&method, confusion) in methods.iter().zip(&mut confusions) {
            for &song in &split.test {
                score(&model, method, songs[song], confusion);
            }
        }
        progress.advance();
    }
    Ok(confusions)
}

/// For each song, the first by the same artist. "The Beatles" and "Beatles" are one.
fn artists(songs: &[&AnnotatedChart]) -> Vec<usize> {
    let mut first = FxHashMap::default();
    let group = |(index, song): (usize, &&AnnotatedChart)| match song.artist.as_deref().map(fold) {
        Some(name) => *first.entry(name.trim_start_matches("the ").to_owned()).or_insert(index),
        None => index,
    };
    songs.iter().enumerate().map(group).collect()
}

fn score(model: &Model, method: Method, song: &AnnotatedChart, confusion: &mut Confusion) {
    let classes = song.classes();
    for section in model.tag(&song.chart, method) {
        for (line, actual) in section.lines.filter_map(|line| Some((line, classes[line]?))) {
            confusion.add(actual as usize, section.class as usize, song.chart.lines[line].seconds());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_an_artist_share_a_fold() {
        let songs = [Some("The Band"), None, Some("band "), None]
            .map(|artist| AnnotatedChart { artist: artist.map(Into::into), ..Default::default() });
        assert_eq!(artists(&songs.each_ref()), [0, 1, 0, 3]);
    }
}
