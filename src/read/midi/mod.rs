//! Standard MIDI Files: each channel of each track is a part, barred by the time signatures.

mod pickup;
mod rhythm;
mod smf;

use rhythm::{Grid, STEPS, Written};
use smf::{Press, Track};

use super::lyrics::Verses;
use super::score::notation::bounded;
use super::score::{Head, Part, Score, check_bars};
use super::{Error, Options, Tune, limits, text};
use crate::music::{Key, Metre, Pitch, Quarters};

/// General MIDI's channel 10, counted from zero.
const DRUMS: u8 = 9;

/// The one tune of a file, or in format 2 one for each track.
pub fn read(bytes: &[u8], options: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    let file = smf::parse(bytes)?;
    let tune = |tracks| score(tracks, file.ticks_per_quarter)?.into_tune(options);
    Ok(match file.sequential && !file.tracks.is_empty() {
        true => file.tracks.chunks(1).map(tune).collect(),
        false => vec![tune(&file.tracks)],
    })
}

fn score(tracks: &[Track], ticks_per_quarter: i64) -> Result<Score, Error> {
    let several = tracks.iter().filter(|track| !track.presses.is_empty()).count() > 1;
    let by_channel = !several && tracks.iter().any(|track| channels(track).count() > 1);
    let mut score = Score { noun: if by_channel { "channel" } else { "track" }, ..Score::default() };
    let signatures = Signatures::of(tracks, ticks_per_quarter);
    for (index, track) in tracks.iter().enumerate() {
        let (name, mut verses) = texts(track, &mut score);
        // The first track's name is the piece's, unless it is one instrument among several.
        if index == 0 && (!several || track.presses.is_empty()) {
            score.offer_title(&name);
        }
        if track.presses.is_empty() || by_channel {
            score.stanzas.extend(std::mem::take(&mut verses).with_stanzas(&[]));
        }
        for channel in channels(track) {
            let presses: Vec<Press> =
                track.presses.iter().filter(|press| press.channel == channel).copied().collect();
            let grid = Grid::new(&presses, ticks_per_quarter);
            let own_name = Some(name.clone()).filter(|name| !name.is_empty() && !by_channel);
            let mut part = Part {
                number: 1 + if by_channel { channel.into() } else { index },
                names: own_name.into_iter().collect(),
                percussion: channel == DRUMS,
                verses: std::mem::take(&mut verses),
                ..Part::default()
            };
            if grid.is_loose {
                score.warn(format!(
                    "{} {} is not on a grid, so its rhythm is rounded",
                    score.noun, part.number
                ));
            }
            signatures.bar(&grid.write(&presses), &mut part)?;
            score.parts.push(part);
            check_bars(score.parts.iter())?;
            limits::check(score.parts.len(), limits::PARTS, "tracks and channels")?;
        }
    }
    Ok(score)
}

fn channels(track: &Track) -> impl Iterator<Item = u8> {
    let used = track.presses.iter().fold(0_u16, |used, press| used | 1 << press.channel);
    (0..16).filter(move |channel| used >> channel & 1 == 1)
}

/// Files a track's text events as headers, and returns its name and words.
fn texts(track: &Track, score: &mut Score) -> (String, Verses) {
    // Single syllables are too short to tell their encoding from, so all are decoded at once.
    let pieces =
        track.texts.iter().map(|(_, bytes)| bytes.split(|&byte| byte == 0).next().unwrap_or_default());
    let joined = pieces.collect::<Vec<_>>().join(&0);
    let mut name = String::new();
    let mut syllables = Vec::new();
    let mut karaoke = false;
    let decoded = text::decode(&joined);
    for ((kind, _), text) in track.texts.iter().zip(decoded.split('\0')) {
        // Karaoke files keep their words in text events, and start each line with a slash.
        karaoke |= *kind == 1 && text.starts_with(['/', '\\']);
        match (kind, text.split_at_checked(2)) {
            (1, Some(("@T", title))) => score.offer_title(title),
            (1, _) if text.starts_with('@') => {}
            (1, _) if karaoke => syllables.push(text),
            // abc2midi keeps the ABC header as text events.
            (1, Some((field, value))) if field.ends_with(':') => score.header(&field[..1], value),
            (1, _) => score.header("text", text),
            (2, _) => score.header("copyright", text),
            (3, _) if name.is_empty() => name = text.trim().to_owned(),
            (5, _) => syllables.push(text),
            _ => {}
        }
    }
    (name, words(&syllables))
}

/// Words end either at a space, or wherever no hyphen says otherwise.
fn words(syllables: &[&str]) -> Verses {
    let breaks = [' ', '/', '\\', '\r', '\n'];
    let spaced = syllables.iter().any(|syllable| syllable.starts_with(' ') || syllable.ends_with(' '));
    let mut verses = Verses::default();
    for (index, syllable) in syllables.iter().enumerate() {
        let next = syllables.get(index + 1).unwrap_or(&" ");
        let joins = spaced && !syllable.ends_with(breaks) && !next.starts_with(breaks);
        verses.push("1", syllable.trim_matches(breaks), joins);
    }
    verses
}

/// The changes of metre and key in all tracks, timed in steps.
struct Signatures {
    metres: Vec<(i64, Metre)>,
    keys: Vec<(i64, Key)>,
}

impl Signatures {
    fn of(tracks: &[Track], ticks_per_quarter: i64) -> Self {
        fn timed<T>(changes: impl Iterator<Item = (i64, T)>, grid: &Grid) -> Vec<(i64, T)> {
            let mut changes: Vec<_> = changes.map(|(tick, value)| (grid.onset(tick), value)).collect();
            changes.sort_by_key(|(time, _)| *time);
            changes
        }
        let grid = Grid::new(&[], ticks_per_quarter);
        let mut metres = timed(tracks.iter().flat_map(|track| track.metres.iter().copied()), &grid);
        // Exporters state the metre again in each track and at each repeat, which need not be at a bar line.
        metres.dedup_by_key(|(_, metre)| *metre);
        Self { metres, keys: timed(tracks.iter().flat_map(|track| track.keys.iter().copied()), &grid) }
    }

    /// Lays `notes` out in bars. Without a time signature the rhythm is free, and there is one bar.
    fn bar(&self, mut notes: &[Written], part: &mut Part) -> Result<(), Error> {
        let quarters = |steps| bounded(Quarters::new(steps, STEPS));
        let mut pickup = match *self.metres {
            [(0, metre)] => pickup::length(notes, bar_steps(metre)),
            _ => None,
        };
        let (mut start, end) = (0, notes.iter().map(|note| note.end).max().unwrap_or(0));
        while start < end {
            let changes = self.metres.partition_point(|(time, _)| *time <= start);
            let mut metre = self.metres[..changes].last().map(|(_, metre)| *metre);
            let change = self.metres.get(changes);
            let stop = metre.map_or(end, |metre| start + pickup.take().unwrap_or(bar_steps(metre)));
            let stop = change.map_or(stop, |(time, _)| stop.min(*time)).min(end);
            // Score editors give a pick-up a short time signature of its own.
            if let Some(&(time, next)) = change.filter(|_| start == 0)
                && time == stop
                && 2 * stop <= bar_steps(next)
            {
                metre = Some(next);
            }
            let (inside, rest) = notes.split_at(notes.partition_point(|note| note.start < stop));
            for note in inside {
                let Some(pitch) = Pitch::from_midi(note.press.pitch.into()) else { continue };
                part.push(Head::new(
                    quarters(note.start - start)?,
                    quarters(note.end - note.start)?,
                    pitch,
                    1,
                ))?;
            }
            let key = self.keys[..self.keys.partition_point(|(time, _)| *time <= start)]
                .last()
                .map(|(_, key)| *key);
            part.fill(quarters(stop - start)?, metre, key);
            part.close()?;
            (start, notes) = (stop, rest);
        }
        Ok(())
    }
}

fn bar_steps(metre: Metre) -> i64 {
    4 * STEPS * i64::from(metre.beats) / i64::from(metre.unit)
}
