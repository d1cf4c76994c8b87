//! A file for each song of a tape.

use std::fs::File;
use std::io::BufWriter;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::music::contour::Span;
use crate::read::{self, audio};

/// Why a tape could not be split.
#[derive(Debug, thiserror::Error)]
pub enum SplitError {
    /// The tape cannot be read.
    #[error(transparent)]
    Read(#[from] read::Error),
    /// A file would be overwritten.
    #[error("{} exists already; remove it or choose another folder", .0.display())]
    Exists(PathBuf),
    /// The tape changes its channels or rate within a song, or the song is too long for a WAV file.
    #[error("{} cannot be one WAV file: its format changes, or it passes 4 GB", .0.display())]
    Unfit(PathBuf),
    /// A file cannot be written.
    #[error("{}: {}", .0.display(), .1)]
    Write(PathBuf, hound::Error),
}

/// Writes each song into `folder` as `TAPE-01.wav` and so on, in 24 bits with the tape's own channels and rate,
/// and says how many files that made. No file is overwritten.
pub fn split(tape: &Path, songs: &[Span], folder: &Path) -> Result<usize, SplitError> {
    let (stem, digits) =
        (tape.file_stem().unwrap_or_default().to_string_lossy(), songs.len().to_string().len().max(2));
    let output = |(&span, number): (&Span, usize)| Output {
        span,
        path: folder.join(format!("{stem}-{number:0digits$}.wav")),
        writer: None,
    };
    let mut outputs: Vec<Output> = songs.iter().zip(1..).map(output).collect();
    if let Some(taken) = outputs.iter().find(|output| output.path.exists()) {
        return Err(SplitError::Exists(taken.path.clone()));
    }
    std::fs::create_dir_all(folder).map_err(|error| SplitError::Write(folder.to_owned(), error.into()))?;
    let mut clock = 0.0;
    audio::decode(tape, |block| {
        outputs.iter_mut().try_for_each(|output| output.take(block, clock))?;
        clock += block.length().0;
        Ok::<_, SplitError>(())
    })?;
    outputs.iter_mut().try_for_each(Output::close)?;
    Ok(outputs.iter().filter(|output| output.path.exists()).count())
}

/// A song's file, which is open only while the song plays.
struct Output {
    span: Span,
    path: PathBuf,
    writer: Option<WavWriter<BufWriter<File>>>,
}

impl Output {
    /// Writes the song's part of a block that starts at `clock`.
    fn take(&mut self, block: audio::Block<'_>, clock: f64) -> Result<(), SplitError> {
        const FULL_SCALE: f32 = (1 << 23) as f32;
        let Range { start, end } = block.within(self.span, clock);
        if start == end {
            return if self.span.end.0 < clock { self.close() } else { Ok(()) };
        }
        let failed = |error| SplitError::Write(self.path.clone(), error);
        let (channels, sample_format) = (block.channels as u16, SampleFormat::Int);
        let spec = WavSpec { channels, sample_rate: block.rate, bits_per_sample: 24, sample_format };
        let writer = match &mut self.writer {
            Some(writer) => writer,
            none => none.insert(WavWriter::create(&self.path, spec).map_err(failed)?),
        };
        if writer.spec() != spec || writer.len() > u32::MAX / 3 - (1 << 23) {
            return Err(SplitError::Unfit(self.path.clone()));
        }
        let whole = |sample: &f32| (sample * FULL_SCALE).clamp(-FULL_SCALE, FULL_SCALE - 1.0) as i32;
        block.samples[start..end]
            .iter()
            .try_for_each(|sample| writer.write_sample(whole(sample)))
            .map_err(failed)
    }

    fn close(&mut self) -> Result<(), SplitError> {
        self.writer
            .take()
            .map_or(Ok(()), WavWriter::finalize)
            .map_err(|error| SplitError::Write(self.path.clone(), error))
    }
}
