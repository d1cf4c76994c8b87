//! Bars in playing order to one line of notes.

use super::notation::after;
use super::{Head, Part};
use crate::music::{Bar, ChordSymbol, Melody, Mode, Note, Pitch, Quarters};
use crate::read::{Error, limits};

/// Plays the bars of `part` in `order`, in one `voice` or in all.
pub fn play(
    part: &Part,
    voice: Option<u16>,
    order: &[usize],
    major_is_stated: bool,
) -> Result<(Melody, Vec<ChordSymbol>), Error> {
    let measures = || order.iter().map(|&index| &part.measures[index]);
    let count: usize = measures().map(|measure| measure.heads.len() + measure.chords.len()).sum();
    limits::check(count, limits::NOTES, "notes after unfolding repeats")?;
    let mut heads = Vec::with_capacity(count);
    let mut bars = Vec::with_capacity(order.len());
    let mut chords = Vec::with_capacity(part.chords.len());
    let mut now = Quarters::ZERO;
    for measure in measures() {
        bars.push(Bar { onset: now, metre: measure.metre, key: measure.key });
        for head in &part.heads[measure.heads.clone()] {
            if voice.is_none_or(|voice| voice == head.voice) {
                heads.push(Head { onset: after(now, head.onset)?, ..*head });
            }
        }
        for chord in &part.chords[measure.chords.clone()] {
            chords.push(ChordSymbol { onset: after(now, chord.onset)?, text: chord.text.clone() });
        }
        now = after(now, measure.length)?;
    }
    heads.sort_by_key(|head| head.onset);
    chords.sort_by_key(|chord| chord.onset);
    if heads.iter().any(|head| head.tied) {
        join_ties(&mut heads)?;
    }
    let notes = top_line(&heads)?;
    let last = *notes.last().ok_or_else(|| Error::malformed("there are no notes to play"))?;
    if !major_is_stated {
        doubt_major(&mut bars, last.pitch);
    }
    let melody = Melody::new(notes, bars, now.max(last.end()));
    Ok((melody.ok_or_else(|| Error::unsupported("note lengths this finely divided"))?, chords))
}

/// Joins each tied note to the one of its pitch that starts where it ends. A tie to nothing is ignored.
fn join_ties(heads: &mut Vec<Head>) -> Result<(), Error> {
    let step = |pitch: Pitch| pitch.spelling().map(|(letter, _, octave)| (letter, octave));
    let mut open = Vec::<(usize, Quarters)>::new();
    let mut kept = 0;
    for next in 0..heads.len() {
        let head = heads[next];
        open.retain(|&(_, end)| end >= head.onset);
        let fits = |&(index, end): &(usize, Quarters), any_voice: bool| {
            let from = &heads[index];
            let same = from.pitch.midi() == head.pitch.midi()
                || (head.unmarked && step(from.pitch) == step(head.pitch));
            end == head.onset && same && (from.voice == head.voice || (any_voice && head.ends_tie))
        };
        let tie = [false, true].into_iter().find_map(|any| open.iter().position(|tie| fits(tie, any)));
        let index = if let Some(tie) = tie {
            let (index, _) = open.swap_remove(tie);
            heads[index].duration = after(heads[index].duration, head.duration)?;
            heads[index].ends_phrase |= head.ends_phrase;
            index
        } else {
            heads[kept] = head;
            kept += 1;
            kept - 1
        };
        if head.tied {
            open.push((index, after(head.onset, head.duration)?));
            limits::check(open.len(), limits::PARTS, "ties at once")?;
        }
    }
    heads.truncate(kept);
    Ok(())
}

/// The highest note at each onset, unless one at least as high is still sounding. A higher note cuts
/// the sounding one short.
fn top_line(heads: &[Head]) -> Result<Vec<Note>, Error> {
    let mut notes: Vec<Note> = Vec::with_capacity(heads.len());
    let mut free_from = Quarters::ZERO;
    let mut voice = 0;
    for together in heads.chunk_by(|a, b| a.onset == b.onset) {
        // In a unison the upper voice gives the rhythm.
        let Some(top) = together.iter().min_by_key(|head| (-head.pitch.midi(), head.voice)) else { continue };
        if let Some(sounding) = notes.last_mut().filter(|_| top.onset < free_from) {
            if (-top.pitch.midi(), top.voice) >= (-sounding.pitch.midi(), voice) {
                continue;
            }
            sounding.duration = top.onset - sounding.onset;
        }
        (free_from, voice) = (after(top.onset, top.duration)?, top.voice);
        let ends_phrase = together.iter().any(|head| head.ends_phrase);
        notes.push(Note { onset: top.onset, duration: top.duration, pitch: top.pitch, ends_phrase });
    }
    Ok(notes)
}

/// Keeps a "major" that may be a mere default only where the tune bears it out by ending on the tonic.
fn doubt_major(bars: &mut [Bar], last: Pitch) {
    for key in bars.iter_mut().filter_map(|bar| bar.key.as_mut()) {
        if key.mode == Some(Mode::Major) && key.tonic() != Some(last.midi() % 12) {
            key.mode = None;
        }
    }
}
