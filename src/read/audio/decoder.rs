//! Symphonia's packets as an unbroken run of blocks.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_ADTS, FORMAT_ID_MP3};
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

use super::gaps::ByteTrail;
use super::{Block, Error, Summary, wav};
use crate::music::contour::Contour;

/// After this many faults in a row, the rest of a file is given up.
const MOST_FAULTS: usize = 10_000;

static SILENCE: [f32; 4096] = [0.0; 4096];

/// The sound track of a file, or of one link in a chained Ogg file.
struct Track {
    id: u32,
    codec: Box<dyn AudioDecoder>,
    /// The length of a tick of its timestamps, in seconds.
    tick: f64,
    /// The timestamp at which the next packet should begin.
    due: Option<i64>,
    /// The length that the header gives, in seconds.
    stated: f64,
}

impl Track {
    fn of(format: &dyn FormatReader) -> Result<Self, Error> {
        let unknown =
            || Error::unsupported("the codec is none of PCM, ADPCM, FLAC, ALAC, MP3, Vorbis and AAC-LC");
        let track = format.default_track(TrackType::Audio).ok_or_else(unknown)?;
        let parameters = track.codec_params.as_ref().and_then(|all| all.audio()).ok_or_else(unknown)?;
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &AudioDecoderOptions::default())
            .map_err(|_| unknown())?;
        let tick =
            track.time_base.map_or(0.0, |base| f64::from(base.numer.get()) / f64::from(base.denom.get()));
        let stated = track.duration.map_or(0.0, |ticks| ticks.get() as f64 * tick);
        Ok(Self { id: track.id, codec, tick, due: None, stated })
    }
}

pub(super) struct Decoder {
    format: Box<dyn FormatReader>,
    track: Track,
    trail: Option<ByteTrail>,
    /// The block last decoded, with its channels and rate.
    samples: Vec<f32>,
    channels: usize,
    rate: u32,
    /// Whether that block has yet to be handed out, and the frames of silence that go before it.
    waiting: bool,
    owed: usize,
    /// Where sound was lost and how much, in seconds.
    losses: Vec<(f64, f64)>,
    summary: Summary,
}

impl Decoder {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path)?;
        if file.metadata()?.len() == 0 {
            return Err(Error::malformed("the file is empty"));
        }
        let mut summary = Summary::default();
        let source: Box<dyn MediaSource> = match wav::mend(file)? {
            Some(mended) => {
                if mended.was_wrong {
                    summary
                        .warnings
                        .push("the header gives a wrong length; read to the end of the file".into());
                }
                Box::new(ReadOnlySource::new(mended.bytes))
            }
            None => Box::new(File::open(path)?),
        };
        let stream = MediaSourceStream::new(source, Default::default());
        let format = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(|fault| {
                Error::malformed(format!("damaged, or not a WAV, AIFF, FLAC, MP3, Ogg or AAC file ({fault})"))
            })?;
        let is_untimed = [FORMAT_ID_MP3, FORMAT_ID_ADTS].contains(&format.format_info().format);
        Ok(Self {
            track: Track::of(&*format)?,
            trail: is_untimed.then(|| File::open(path)).transpose()?.map(ByteTrail::new),
            format,
            samples: Vec::new(),
            channels: 1,
            rate: 1,
            waiting: false,
            owed: 0,
            losses: Vec::new(),
            summary,
        })
    }

    pub fn next_block(&mut self) -> Result<Option<Block<'_>>, Error> {
        if !self.waiting && !self.decode_next()? {
            return Ok(None);
        }
        let silent = self.owed.min(SILENCE.len() / self.channels);
        self.owed -= silent;
        self.waiting = silent > 0;
        let samples = if self.waiting { &SILENCE[..silent * self.channels] } else { &self.samples };
        Ok(Some(Block { samples, channels: self.channels, rate: self.rate }))
    }

    pub fn finish(mut self) -> Result<Summary, Error> {
        let heard = self.summary.duration.0;
        if heard == 0.0 {
            return Err(Error::malformed("the file holds no sound that can be decoded"));
        }
        if let Some((first, _)) = self.losses.first() {
            let lost: f64 = self.losses.iter().map(|(_, length)| length).sum();
            let warning = format!("damaged, first at {first:.2} s; {lost:.2} s in all are taken as silence");
            self.summary.warnings.push(warning);
        }
        // Without a header, the length of an untimed stream is only Symphonia's estimate.
        let is_exact = self.trail.is_none() || self.format.tracks().iter().any(|track| track.delay.is_some());
        if is_exact && self.track.stated > heard + 0.5 {
            let stated = self.track.stated;
            self.summary.warnings.push(format!("cut short: the sound ends at {heard:.1} s of {stated:.1} s"));
        }
        Ok(self.summary)
    }

    /// Decodes the next packet that can be decoded; false at the end of the file.
    fn decode_next(&mut self) -> Result<bool, Error> {
        let mut faults = 0;
        while faults < MOST_FAULTS {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => {}
                Ok(Some(packet)) => match self.decode(packet)? {
                    true => return Ok(true),
                    false => faults += 1,
                },
                Ok(None) => return Ok(false),
                Err(Fault::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(false),
                Err(Fault::IoError(error)) => return Err(error.into()),
                Err(Fault::ResetRequired) => self.track = Track::of(&*self.format)?,
                Err(_) => faults += 1,
            }
        }
        self.summary.warnings.push(format!("nothing after {:.1} s can be decoded", self.summary.duration.0));
        Ok(false)
    }

    /// Decodes one packet and moves the clock past it; false if it is damaged.
    fn decode(&mut self, mut packet: Packet) -> Result<bool, Error> {
        if self.trail.is_some() {
            // Symphonia trims away all that follows the stated length, which in joined files is the first one's.
            packet.trim_end = Duration::ZERO;
        }
        let Ok(sound) = self.track.codec.decode(&packet) else { return Ok(false) };
        (self.channels, self.rate) = (sound.spec().channels().count(), sound.spec().rate());
        if !(1..=64).contains(&self.channels) || !(2_000..=768_000).contains(&self.rate) {
            return Err(Error::unsupported(format!("{} channels at {} Hz", self.channels, self.rate)));
        }
        sound.copy_to_vec_interleaved(&mut self.samples);
        // One sample that is not a number, as a floating-point file may hold, would spoil every sum after it.
        self.samples.iter_mut().for_each(|sample| *sample = if sample.abs() < 1e6 { *sample } else { 0.0 });

        let length = sound.frames() as f64 / f64::from(self.rate);
        let lost = self.lost_before(&packet, length)?;
        if lost > 0.0 {
            self.losses.push((self.summary.duration.0, lost));
        }
        self.owed = (lost * f64::from(self.rate)).round() as usize;
        self.summary.duration.0 += lost + length;
        if self.summary.duration > Contour::LONGEST {
            return Err(Error::over_limit(format!(
                "a recording may last {} hours",
                Contour::LONGEST.0 / 3600.0
            )));
        }
        Ok(true)
    }

    /// The seconds missing before a packet that plays for `length`.
    fn lost_before(&mut self, packet: &Packet, length: f64) -> Result<f64, Error> {
        if let Some(trail) = &mut self.trail {
            return Ok(trail.lost_before(packet)? as f64 * length);
        }
        let start = packet.pts.get().saturating_add_unsigned(packet.trim_start.get());
        let due = self.track.due.replace(start.saturating_add_unsigned(packet.dur.get()));
        let gap = due.map_or(0.0, |due| start.saturating_sub(due) as f64 * self.track.tick);
        // Muxers round timestamps, and some count Vorbis's overlapping blocks differently.
        Ok(if gap > 0.02 { gap } else { 0.0 })
    }
}
