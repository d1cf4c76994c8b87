//! Whether a recording is one melodic line, which is all that a pitch contour can describe.
//!
//! Han, Caro Repetto and Jeong leave out choirs and percussion with a sound event detector. This needs no
//! model: in the loud frames of a solo, one period explains nearly all of the sound.

use super::pitch::Track;
use super::vector::quantile;

/// What sounds in a recording.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub enum Texture {
    /// One voice or instrument, or several in close unison.
    Solo,
    /// Several pitches at once: a choir, a band or an accompaniment.
    Ensemble,
    /// Mostly sound without pitch: percussion, applause or noise.
    Unpitched,
}

impl Texture {
    /// The texture of a track; none for a contour that came without sound.
    pub fn of(track: &Track) -> Option<Self> {
        let loud = quantile(track.levels.iter().copied(), 0.9) - 12.0;
        let frames = (0..track.levels.len()).filter(|&index| track.levels[index] > loud);
        let voiced = frames.clone().filter(|&index| track.contour.frames()[index].pitch.is_some()).count();
        let periodicity = quantile(frames.clone().map(|index| track.periodicities[index]), 0.5);
        match frames.count() {
            0 => None,
            count if 2 * voiced < count => Some(Self::Unpitched),
            _ if periodicity < 0.89 => Some(Self::Ensemble),
            _ => Some(Self::Solo),
        }
    }

    /// Every texture.
    pub const ALL: [Self; 3] = [Self::Solo, Self::Ensemble, Self::Unpitched];

    /// The lower-case name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solo => "solo",
            Self::Ensemble => "ensemble",
            Self::Unpitched => "unpitched",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::synthetic::{heard, noise, sound, sung};

    #[test]
    fn tells_a_voice_from_a_chord_and_a_drum() {
        let voice =
            |pitch| sound(&sung(&[(pitch, 1.0), (0.0, 1.0), (pitch + 2.0, 1.0)], 30.0), &[1.0, 0.6, 0.3]);
        let parts = [57.0, 60.0, 64.0, 67.3].map(voice);
        let choir: Vec<f32> = (0..parts[0].len()).map(|i| parts.iter().map(|part| part[i]).sum()).collect();
        let drum: Vec<f32> =
            noise(3.0, 0.8).iter().zip(0..).map(|(x, i)| x * 0.999_f32.powi(i % 4000)).collect();
        let textures = [&parts[0], &choir, &drum].map(|samples| Texture::of(&heard(samples)));
        assert_eq!(textures, [Texture::Solo, Texture::Ensemble, Texture::Unpitched].map(Some));
        assert_eq!(Texture::of(&sung(&[(60.0, 1.0)], 0.0).into()), None);
    }
}
