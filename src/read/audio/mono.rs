//! Any channels at any rate to one channel at [`RATE`].

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

use super::{Block, Error, RATE};

#[derive(Default)]
pub(super) struct Mono {
    mixed: Vec<f32>,
    /// The energy so far in the sum of two channels, less that in their difference, and in both together.
    agreement: f64,
    energy: f64,
    converter: Option<Converter>,
}

impl Mono {
    pub fn push(&mut self, block: Block<'_>, sink: &mut impl FnMut(&[f32])) -> Result<(), Error> {
        if self.converter.as_ref().map_or(RATE as u32, |converter| converter.rate) != block.rate {
            self.flush(sink)?;
            self.converter = (block.rate != RATE as u32).then(|| Converter::new(block.rate)).transpose()?;
        }
        self.mix(block);
        match &mut self.converter {
            Some(converter) => converter.push(&self.mixed, sink)?,
            None => sink(&self.mixed),
        }
        Ok(())
    }

    pub fn flush(&mut self, sink: &mut impl FnMut(&[f32])) -> Result<(), Error> {
        self.converter.take().map_or(Ok(()), |converter| converter.flush(sink))
    }

    fn mix(&mut self, Block { samples, channels, .. }: Block<'_>) {
        self.mixed.clear();
        if channels == 1 {
            return self.mixed.extend_from_slice(samples);
        }
        if channels > 2 {
            let means = samples.chunks_exact(channels).map(|all| all.iter().sum::<f32>() / channels as f32);
            return self.mixed.extend(means);
        }
        // A tape transferred with one channel wired the wrong way round would cancel itself out.
        let (pairs, _) = samples.as_chunks::<2>();
        for [left, right] in pairs.iter().step_by(7) {
            self.agreement += f64::from(2.0 * left * right);
            self.energy += f64::from(left * left + right * right);
        }
        let sign = if self.agreement < -0.7 * self.energy { -1.0 } else { 1.0 };
        self.mixed.extend(pairs.iter().map(|[left, right]| 0.5 * (left + sign * right)));
    }
}

/// A resampler whose output starts and ends where its input does.
struct Converter {
    rate: u32,
    resampler: Fft<f32>,
    input: Vec<f32>,
    output: Vec<f32>,
    taken: u64,
    made: u64,
}

impl Converter {
    fn new(rate: u32) -> Result<Self, Error> {
        let resampler = Fft::new(rate as usize, RATE, 500, 1, FixedSync::Both).map_err(Error::unsupported)?;
        let output = vec![0.0; resampler.output_frames_max()];
        Ok(Self { rate, resampler, input: Vec::new(), output, taken: 0, made: 0 })
    }

    fn push(&mut self, samples: &[f32], sink: &mut impl FnMut(&[f32])) -> Result<(), Error> {
        self.taken += samples.len() as u64;
        self.input.extend_from_slice(samples);
        self.convert(sink)
    }

    fn flush(mut self, sink: &mut impl FnMut(&[f32])) -> Result<(), Error> {
        self.input.resize(3 * self.resampler.input_frames_max(), 0.0);
        self.convert(sink)
    }

    fn convert(&mut self, sink: &mut impl FnMut(&[f32])) -> Result<(), Error> {
        let size = self.resampler.input_frames_next();
        let room = self.output.len();
        let first = self.resampler.output_delay() as u64;
        let last = first + self.taken * RATE as u64 / u64::from(self.rate);
        for chunk in self.input.chunks_exact(size) {
            let from = InterleavedSlice::new(chunk, 1, size).map_err(Error::unsupported)?;
            let mut to = InterleavedSlice::new_mut(&mut self.output, 1, room).map_err(Error::unsupported)?;
            let (_, count) =
                self.resampler.process_into_buffer(&from, &mut to, None).map_err(Error::unsupported)?;
            let index = |position: u64| position.saturating_sub(self.made).min(count as u64) as usize;
            sink(&self.output[index(first)..index(last)]);
            self.made += count as u64;
        }
        self.input.drain(..self.input.len() / size * size);
        Ok(())
    }
}
