//! One stretch of a tape as a WAV file, which every browser plays.

use std::io::{Seek, Write};
use std::path::Path;

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::music::contour::Span;
use crate::read::{self, audio};

/// Why an excerpt could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The tape cannot be read.
    #[error(transparent)]
    Read(#[from] read::Error),
    /// The excerpt cannot be written.
    #[error(transparent)]
    Write(#[from] hound::Error),
    /// The stretch is not on the tape, changes its channels or rate, or passes the 4 GB of a WAV file.
    #[error("the stretch cannot be one WAV file")]
    Unfit,
}

/// Why the decoding stops.
enum Stop {
    PastTheEnd,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// Writes a stretch in 16 bits, with the tape's own channels and rate, and with silence for some parts of it.
///
/// The tape is decoded from its start, as it was when it was cut. Seeking in a damaged or compressed file can land
/// in another song.
pub fn write(tape: &Path, span: Span, silenced: &[Span], out: impl Write + Seek) -> Result<(), Error> {
    const FULL_SCALE: f32 = (1 << 15) as f32;
    let (mut out, mut writer, mut clock) = (Some(out), None, 0.0);
    let decoded = audio::decode(tape, |block| {
        if clock >= span.end.0 {
            return Err(Stop::PastTheEnd);
        }
        let (wanted, start) = (block.within(span, clock), clock);
        clock += block.length().0;
        if wanted.is_empty() {
            return Ok(());
        }
        let (channels, sample_format) = (block.channels as u16, SampleFormat::Int);
        let spec = WavSpec { channels, sample_rate: block.rate, bits_per_sample: 16, sample_format };
        if let Some(out) = out.take() {
            writer = Some(WavWriter::new(out, spec)?);
        }
        let writer = writer
            .as_mut()
            .filter(|it| it.spec() == spec && it.len() < u32::MAX / 2 - (1 << 23))
            .ok_or(Error::Unfit)?;
        let silent: Vec<_> = silenced.iter().map(|&part| block.within(part, start)).collect();
        let mut samples = writer.get_i16_writer(wanted.len() as u32);
        for index in wanted {
            let is_silent = silent.iter().any(|part| part.contains(&index));
            samples.write_sample(if is_silent { 0 } else { (block.samples[index] * FULL_SCALE) as i16 });
        }
        Ok(samples.flush()?)
    });
    match decoded {
        Err(Stop::Failed(error)) => Err(error),
        Ok(_) | Err(Stop::PastTheEnd) => Ok(writer.ok_or(Error::Unfit)?.finalize()?),
    }
}
