//! The chunks and events of a Standard MIDI File.
//!
//! midly drops running status at a meta or SysEx event, as the standard says. Sequencers rely on it
//! staying, and a file means only one thing either way, so the bytes are read here.

use crate::music::{Key, Metre, Mode};
use crate::read::score::notation;
use crate::read::{Error, limits};

/// A key held down from one tick to another.
#[derive(Debug, Clone, Copy)]
pub struct Press {
    pub start: i64,
    pub end: i64,
    pub channel: u8,
    pub pitch: u8,
    pub velocity: u8,
}

/// What one track says about the music.
#[derive(Default)]
pub struct Track<'a> {
    /// In the order of their starts.
    pub presses: Vec<Press>,
    pub metres: Vec<(i64, Metre)>,
    pub keys: Vec<(i64, Key)>,
    /// Text events with their type, from 1 to 9.
    pub texts: Vec<(u8, &'a [u8])>,
    /// The first tempo, in microseconds to the quarter note.
    pub tempo: Option<i64>,
    pub end: i64,
}

pub struct File<'a> {
    /// Whether each track is a piece of its own (format 2).
    pub sequential: bool,
    pub ticks_per_quarter: i64,
    pub tracks: Vec<Track<'a>>,
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: i64) -> Result<&'a [u8], Error> {
        self.0.split_off(..count as usize).ok_or_else(|| Error::malformed("the MIDI data is cut short"))
    }

    fn number(&mut self, bytes: i64) -> Result<i64, Error> {
        Ok(self.take(bytes)?.iter().fold(0, |sum, &byte| sum << 8 | i64::from(byte)))
    }

    fn data(&mut self) -> Result<u8, Error> {
        match self.take(1)?[0] {
            byte @ ..0x80 => Ok(byte),
            _ => Err(Error::malformed("a MIDI message lacks a data byte")),
        }
    }

    fn variable(&mut self) -> Result<i64, Error> {
        let mut sum = 0;
        for _ in 0..4 {
            let byte = self.take(1)?[0];
            sum = sum << 7 | i64::from(byte & 0x7f);
            if byte < 0x80 {
                return Ok(sum);
            }
        }
        Err(Error::malformed("a MIDI time or length has more than four bytes"))
    }
}

/// Reads every track that the header promises. A RIFF or MacBinary wrapper before the header, unknown
/// chunks, and whatever follows the last track are passed over.
pub fn parse(bytes: &[u8]) -> Result<File<'_>, Error> {
    let start = memchr::memmem::find(&bytes[..bytes.len().min(4096)], b"MThd");
    let start = start.ok_or_else(|| Error::malformed("this is not a MIDI file: it has no MThd header"))?;
    let mut bytes = Bytes(&bytes[start + 4..]);
    let length = bytes.number(4)?;
    let mut header = Bytes(bytes.take(length)?);
    let format = header.number(2)?;
    let count = header.number(2)? as usize;
    let division = header.number(2)?;
    limits::check(count, limits::PARTS, "tracks")?;
    let mut tracks = Vec::new();
    while tracks.len() < count {
        let kind = bytes.take(4)?;
        let length = bytes.number(4)?;
        let chunk = bytes.take(length)?;
        if kind == b"MTrk" {
            tracks.push(track(Bytes(chunk))?);
        }
    }
    let ticks_per_quarter = match division {
        ..0x8000 => division,
        // SMPTE time counts frames a second and ticks a frame.
        _ => {
            let tempo = tracks.iter().find_map(|track| track.tempo).unwrap_or(500_000);
            (256 - (division >> 8)) * (division & 0xff) * tempo / 1_000_000
        }
    };
    if ticks_per_quarter == 0 {
        return Err(Error::malformed("the MIDI header gives a quarter note no ticks"));
    }
    Ok(File { sequential: format == 2, ticks_per_quarter, tracks })
}

fn track(mut bytes: Bytes<'_>) -> Result<Track<'_>, Error> {
    let mut track = Track::default();
    let mut held = Vec::new();
    let mut running = None;
    while !bytes.0.is_empty() {
        track.end += bytes.variable()?;
        limits::check((track.end >> 20) as usize, 1 << 16, "million ticks")?;
        let status = match bytes.0.first() {
            Some(0x80..) | None => bytes.take(1)?[0],
            Some(_) => running.ok_or_else(|| Error::malformed("a MIDI event has no status byte"))?,
        };
        if status < 0xf0 {
            running = Some(status);
        }
        match status {
            0x80..0xa0 => {
                let pitch = bytes.data()?;
                let velocity = bytes.data()?;
                track.key_event(&mut held, status & 0xf, pitch, if status < 0x90 { 0 } else { velocity })?;
            }
            0xa0..0xc0 | 0xe0..0xf0 | 0xf2 => _ = bytes.take(2)?,
            0xc0..0xe0 | 0xf1 | 0xf3 => _ = bytes.take(1)?,
            0xf0 | 0xf7 => _ = bytes.variable().and_then(|length| bytes.take(length))?,
            0xff => match (bytes.take(1)?[0], bytes.variable().and_then(|length| bytes.take(length))?) {
                // Padding may follow the end of a track; events there would be lost if we stopped.
                (0x2f, _) if bytes.0.len() < 4 || bytes.0.iter().all(|&byte| byte == 0) => break,
                (kind, data) => track.meta(kind, data),
            },
            _ => {}
        }
    }
    for index in held {
        let next = track.presses[index..]
            .iter()
            .map(|press| press.start)
            .find(|&start| start > track.presses[index].start);
        track.presses[index].end = next.unwrap_or(track.end);
    }
    Ok(track)
}

impl<'a> Track<'a> {
    /// A key goes down, or up if `velocity` is zero. A release belongs to the earliest press of its key.
    fn key_event(
        &mut self,
        held: &mut Vec<usize>,
        channel: u8,
        pitch: u8,
        velocity: u8,
    ) -> Result<(), Error> {
        let same =
            |&index: &usize| (self.presses[index].channel, self.presses[index].pitch) == (channel, pitch);
        // Drum notes often have no release, so a key struck a third time lets the first go.
        if (velocity == 0 || held.iter().filter(|index| same(index)).count() > 1)
            && let Some(position) = held.iter().position(same)
        {
            self.presses[held.remove(position)].end = self.end;
        }
        if velocity > 0 {
            held.push(self.presses.len());
            self.presses.push(Press { start: self.end, end: self.end, channel, pitch, velocity });
            limits::check(held.len(), limits::PARTS, "notes at once")?;
        }
        limits::check(self.presses.len(), limits::NOTES, "notes in a track")
    }

    fn meta(&mut self, kind: u8, data: &'a [u8]) {
        match (kind, data) {
            (1..=9, _) => self.texts.push((kind, data)),
            (0x51, _) => self.tempo = self.tempo.or(Bytes(data).number(3).ok()),
            (0x58, &[beats @ 1..=255, power @ 0..=7, ..]) => {
                self.metres.push((self.end, Metre { beats: beats.into(), unit: 1 << power }));
            }
            (0x59, &[fifths, minor, ..]) => {
                let mode = if minor == 1 { Mode::Minor } else { Mode::Major };
                self.keys.extend(notation::key((fifths as i8).into(), Some(mode)).map(|key| (self.end, key)));
            }
            _ => {}
        }
    }
}
