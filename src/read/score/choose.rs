//! Which part of a score holds the tune.

use std::collections::BTreeSet;

use super::Part;
use crate::read::Error;

/// Words by which arrangers name the part with the tune.
const TUNE_NAMES: [&str; 14] = [
    "melody",
    "melodie",
    "melodia",
    "melodía",
    "mélodie",
    "tune",
    "vocal",
    "vocals",
    "voice",
    "voz",
    "canto",
    "soprano",
    "ahotsa",
    "мелодія",
];

type Test<'t> = &'t dyn Fn(&Part) -> bool;

/// A part, perhaps one voice in it, and why.
pub struct Choice {
    pub part: usize,
    pub voice: Option<u16>,
    pub reason: String,
}

/// The part that the user `wanted`, or else the likeliest. `noun` is the format's word for a part.
pub fn choose(parts: &[Part], noun: &str, wanted: Option<&str>) -> Result<Choice, Error> {
    let sounding: Vec<_> = (0..parts.len()).filter(|&index| !parts[index].heads.is_empty()).collect();
    if sounding.is_empty() {
        return Err(Error::malformed("there are no pitched notes"));
    }
    let (part, voice, why) = match wanted {
        None => likeliest(parts, sounding).map(|(part, why)| (part, None, why))?,
        Some(wanted) => {
            let (part, voice) = find(parts, &sounding, wanted.trim()).ok_or_else(|| {
                let known: Vec<_> = sounding.iter().map(|&index| inventory(&parts[index], noun)).collect();
                Error::malformed(format!("there is no voice `{wanted}`, only {}", known.join("; ")))
            })?;
            (part, voice, "as asked")
        }
    };
    let name = describe(&parts[part], noun);
    let voices = voices(&parts[part]).len();
    let reason = match voice {
        Some(voice) => format!("voice {voice} of {name}, {why}"),
        None if voices > 1 => format!("the top line of {voices} voices in {name}, {why}"),
        None if chord_notes(&parts[part]) > 0 => format!("the top line of the chords in {name}, {why}"),
        None => format!("{name}, {why}"),
    };
    Ok(Choice { part, voice, reason })
}

fn find(parts: &[Part], sounding: &[usize], wanted: &str) -> Option<(usize, Option<u16>)> {
    let by = |test: Test| sounding.iter().copied().find(|&index| test(&parts[index]));
    let named = |name: &str| {
        by(&|part| part.names.iter().any(|known| known.to_lowercase() == name.to_lowercase()))
            .or_else(|| by(&|part| name.parse() == Ok(part.number)))
    };
    let voice_in = |part: usize, voice: &str| {
        let voice = voice.parse().ok().filter(|voice| voices(&parts[part]).contains(voice))?;
        Some((part, Some(voice)))
    };
    match *sounding {
        [only] if voices(&parts[only]).len() > 1 => voice_in(only, wanted),
        _ => None,
    }
    .or_else(|| Some((named(wanted)?, None)))
    .or_else(|| wanted.rsplit_once('.').and_then(|(part, voice)| voice_in(named(part)?, voice)))
}

/// Narrows the candidates by one sign of a tune after another, and takes the highest that remains.
fn likeliest(parts: &[Part], mut candidates: Vec<usize>) -> Result<(usize, &'static str), Error> {
    if let [only] = *candidates {
        return Ok((only, "the only one with notes"));
    }
    let pitched = candidates.iter().map(|&index| &parts[index]).filter(|part| !is_drum(part));
    let most = pitched.clone().map(|part| part.heads.len() - chord_notes(part)).max().unwrap_or(0);
    let highest = pitched.map(height).fold(0.0, f64::max);
    let signs: [(Test, _); 5] = [
        (&|part| !is_drum(part), "the only one that is not percussion"),
        (&named_as_tune, "named as the tune"),
        (&|part| !part.verses.is_empty(), "the one with the words"),
        (&|part| part.heads.len() * 4 >= most, "since the others have few notes"),
        // A bass line is one note at a time too, but lies far below.
        (
            &|part| chord_notes(part) * 3 < part.heads.len() && height(part) > highest - 10.0,
            "since the others are chords or lie far below",
        ),
    ];
    for (sign, why) in signs {
        if candidates.iter().any(|&index| sign(&parts[index])) {
            candidates.retain(|&index| sign(&parts[index]));
        }
        if let [only] = *candidates {
            return Ok((only, why));
        }
    }
    let top = candidates.into_iter().rev().max_by(|&a, &b| height(&parts[a]).total_cmp(&height(&parts[b])));
    top.map(|top| (top, "the highest")).ok_or_else(|| Error::malformed("there are no pitched notes"))
}

/// Transcribers write a drum on an ordinary staff, all on one line.
fn is_drum(part: &Part) -> bool {
    part.percussion
        || (part.heads.len() > 2 && part.heads.iter().all(|head| head.pitch == part.heads[0].pitch))
}

fn named_as_tune(part: &Part) -> bool {
    let mut words = part.names.iter().flat_map(|name| name.split(|c: char| !c.is_alphabetic()));
    words.any(|word| TUNE_NAMES.contains(&word.to_lowercase().as_str()))
}

/// The mean pitch.
fn height(part: &Part) -> f64 {
    part.heads.iter().map(|head| f64::from(head.pitch.midi())).sum::<f64>() / part.heads.len() as f64
}

/// How many notes are struck together with the one before.
fn chord_notes(part: &Part) -> usize {
    let pairs = part.measures.iter().flat_map(|measure| part.heads[measure.heads.clone()].windows(2));
    pairs.filter(|pair| pair[0].onset == pair[1].onset && pair[0].voice == pair[1].voice).count()
}

fn voices(part: &Part) -> BTreeSet<u16> {
    part.heads.chunk_by(|a, b| a.voice == b.voice).map(|run| run[0].voice).collect()
}

fn describe(part: &Part, noun: &str) -> String {
    match part.names.iter().find(|name| !name.is_empty() && **name != part.number.to_string()) {
        Some(name) => format!("{noun} {} ({name})", part.number),
        None => format!("{noun} {}", part.number),
    }
}

fn inventory(part: &Part, noun: &str) -> String {
    let voices: Vec<_> = voices(part).iter().map(|voice| format!("{}.{voice}", part.number)).collect();
    match voices.len() {
        1 => describe(part, noun),
        _ => format!("{} with voices {}", describe(part, noun), voices.join(", ")),
    }
}
