//! Archives too large to learn from at once.
//!
//! The models take some 45 KB a song. So a large archive is worked through in parts of a fixed size, each with a
//! classifier of its own, and time grows in step with the songs while memory does not.

use rustc_hash::FxHashMap;

use super::{Classifier, Doubt, Error, Evaluation, Protocol, Reason, Suggestions};
use crate::labels::Scheme;

/// However rare a label is, this many of its songs are among those that are learnt from.
const EXAMPLES_OF_EACH: usize = 20;

impl<'a> Classifier<'a> {
    pub(super) fn is_large(&self) -> bool {
        self.songs.len() > self.most_songs
    }

    /// Every part has the same labelled songs, and some of those that have no label.
    pub(super) fn suggest_in_parts(
        &self,
        scheme: &Scheme,
        is_refused: &(dyn Fn(usize, usize) -> bool + Sync),
    ) -> Result<Vec<Suggestions>, Error> {
        let examples = self.examples(scheme);
        let mut all = Vec::new();
        for open in evenly(&self.shuffled(scheme, false), self.most_songs - examples.len()) {
            let songs = [&examples[..], open].concat();
            let (part, labels) = self.part(scheme, &songs)?;
            for mut found in part.suggest_except(&labels, &|song, class| is_refused(songs[song], class))? {
                found.labels.iter_mut().for_each(|offer| renumber(&mut offer.reasons, &songs));
                all.push(Suggestions { song: songs[found.song], ..found });
            }
        }
        all.sort_by_key(|found| found.song);
        Ok(all)
    }

    /// Each label is judged by the others of its part.
    pub(super) fn audit_in_parts(&self, scheme: &Scheme) -> Result<Vec<Doubt>, Error> {
        let mut all = Vec::new();
        for songs in evenly(&self.shuffled(scheme, true), self.most_songs) {
            let (part, labels) = self.part(scheme, songs)?;
            for mut doubt in part.audit(&labels)? {
                renumber(&mut doubt.reasons, songs);
                all.push(Doubt { song: songs[doubt.song], ..doubt });
            }
        }
        all.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(all)
    }

    /// Tests the songs that [suggestions](Self::suggest_in_parts) are learnt from.
    pub(super) fn evaluate_a_part(
        &self,
        scheme: &Scheme,
        protocol: Protocol<'_>,
    ) -> Result<Evaluation, Error> {
        let mut songs = self.examples(scheme);
        songs.extend(self.shuffled(scheme, false).into_iter().take(self.most_songs - songs.len()));
        songs.sort_unstable();
        let groups = protocol.groups.map(|groups| songs.iter().map(|&song| groups[song]).collect::<Vec<_>>());
        let (part, labels) = self.part(scheme, &songs)?;
        let mut evaluation = part.evaluate(&labels, Protocol { groups: groups.as_deref(), ..protocol })?;
        evaluation.predictions.iter_mut().for_each(|prediction| prediction.song = songs[prediction.song]);
        Ok(evaluation)
    }

    fn part(&self, scheme: &Scheme, songs: &[usize]) -> Result<(Self, Scheme), Error> {
        let evidence: Vec<_> = songs.iter().map(|&song| self.songs[song]).collect();
        let labels = scheme.relabelled(songs.iter().map(|&song| scheme.labels(song).to_vec()));
        Ok((Self::new(&evidence, self.settings.clone())?, labels))
    }

    /// The songs with evidence that have a label, or those that have none.
    fn shuffled(&self, scheme: &Scheme, labelled: bool) -> Vec<usize> {
        let is_wanted = |&song: &usize| self.usable[song] && scheme.labels(song).is_empty() != labelled;
        let mut songs: Vec<_> = (0..self.songs.len()).filter(is_wanted).collect();
        fastrand::Rng::with_seed(self.settings.seed).shuffle(&mut songs);
        songs
    }

    /// Labelled songs enough to fill half a part.
    fn examples(&self, scheme: &Scheme) -> Vec<usize> {
        let mut songs = self.shuffled(scheme, true);
        let mut seen = FxHashMap::<_, usize>::default();
        songs.sort_by_cached_key(|&song| {
            let count = seen.entry(scheme.labels(song)[0]).or_default();
            *count += 1;
            (*count).min(EXAMPLES_OF_EACH + 1)
        });
        songs.truncate(self.most_songs / 2);
        songs
    }
}

/// As few parts of at most `most` as there can be, of like sizes.
fn evenly(songs: &[usize], most: usize) -> impl Iterator<Item = &[usize]> {
    songs.chunks(songs.len().div_ceil(songs.len().div_ceil(most).max(1)).max(1))
}

fn renumber(reasons: &mut [Reason], songs: &[usize]) {
    for reason in reasons {
        if let Reason::Neighbour(song, _) = reason {
            *song = songs[*song];
        }
    }
}
