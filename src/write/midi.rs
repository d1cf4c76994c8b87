//! A melody as a Standard MIDI File of one track.

use midly::{Format, Header, MetaMessage, MidiMessage, Timing, TrackEvent, TrackEventKind};

use crate::music::{Melody, Metre, Mode, Quarters};

/// The melody at 120 quarter notes a minute, with its bars as time signatures and its downbeats accented.
pub fn midi(melody: &Melody, title: &str) -> Vec<u8> {
    let resolution = resolution(melody);
    let mut events = vec![(Quarters::ZERO, TrackEventKind::Meta(MetaMessage::TrackName(title.as_bytes())))];
    events.push((Quarters::ZERO, TrackEventKind::Meta(MetaMessage::Tempo(500_000.into()))));
    events
        .extend(signatures(melody).into_iter().map(|(time, message)| (time, TrackEventKind::Meta(message))));
    for (note, position) in melody.notes().iter().zip(melody.metric_positions()) {
        let key = (note.pitch.midi() as u8).into();
        let vel = if position.is_some_and(|(_, time)| time == Quarters::ZERO) { 100 } else { 80 }.into();
        let sent = |message| TrackEventKind::Midi { channel: 0.into(), message };
        events.push((note.onset, sent(MidiMessage::NoteOn { key, vel })));
        events.push((note.end(), sent(MidiMessage::NoteOff { key, vel })));
    }
    events.sort_by_key(|(time, _)| *time);
    events.push((melody.end(), TrackEventKind::Meta(MetaMessage::EndOfTrack)));
    let mut now = 0;
    let delta = |(time, kind): (Quarters, _)| {
        let tick = (time.to_f64() * f64::from(resolution)).round() as u64;
        let delta = (tick - std::mem::replace(&mut now, tick)).min(0x0fff_ffff) as u32;
        TrackEvent { delta: delta.into(), kind }
    };
    let track: Vec<_> = events.into_iter().map(delta).collect();
    let header = Header::new(Format::SingleTrack, Timing::Metrical(resolution.into()));
    let mut bytes = Vec::new();
    // Writing to memory fails only for a track of gigabytes, which no melody is.
    midly::write_std(&header, [&track], &mut bytes).map(|()| bytes).unwrap_or_default()
}

/// Ticks to the quarter note: a multiple of the usual 480 that makes every time whole, if there is one.
fn resolution(melody: &Melody) -> u16 {
    let times = || melody.notes().iter().flat_map(|note| [note.onset, note.duration]);
    let fits = |ticks: &u16| times().all(|time| i64::from(*ticks) % time.denominator() == 0);
    (480..0x8000).step_by(480).find(fits).unwrap_or(30_240)
}

/// The changes of key and metre. MIDI has no bar lines, so a bar of odd length needs its own signature.
fn signatures(melody: &Melody) -> Vec<(Quarters, MetaMessage<'static>)> {
    let mut messages = Vec::new();
    let mut last = [None; 2];
    for (index, bar) in melody.bars().iter().enumerate() {
        let length = melody.bar_length(index);
        let is_last = index + 1 == melody.bars().len();
        let fits = |metre: &Metre| metre.bar_length() == length || is_last && metre.bar_length() > length;
        let own = || {
            let beats = u16::try_from(length.numerator()).ok()?;
            Some(Metre { beats, unit: u16::try_from(4 * length.denominator()).ok()? })
        };
        let metre = bar.metre.and_then(|metre| Some(metre).filter(fits).or_else(own)).and_then(|metre| {
            let power = metre.unit.is_power_of_two().then(|| metre.unit.ilog2() as u8)?;
            Some(MetaMessage::TimeSignature(metre.beats.try_into().ok()?, power, 24, 8))
        });
        let key = bar
            .key
            .map(|key| MetaMessage::KeySignature(key.fifths.clamp(-7, 7), key.mode == Some(Mode::Minor)));
        for (message, last) in [metre, key].into_iter().zip(&mut last) {
            if std::mem::replace(last, message) != message {
                messages.extend(message.map(|message| (bar.onset, message)));
            }
        }
    }
    messages
}
