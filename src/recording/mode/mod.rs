//! The mode of a performance, from its pitch contour.
//!
//! Make a [`Performance`] of each contour, let their estimated tonics [`agree`], and place them in a
//! [`Space`]. That serves ranking, the [`Ridge`] classifier and a map; a [`Row`] says how well.
//!
//! ```
//! use folkgraph::music::contour::{Cents, Contour, Frame};
//! use folkgraph::recording::mode::{Performance, Space};
//!
//! let perform = |pitches: [f32; 4]| {
//!     let frames = pitches.map(|pitch| [Frame::sure(Cents(100.0 * pitch)); 20]).concat();
//!     Performance::new(&Contour::at_rate(20, frames), None).expect("four seconds are enough")
//! };
//! // Major on C, minor on C, major on D.
//! let performances = [[67.0, 64.0, 62.0, 60.0], [67.0, 63.0, 62.0, 60.0], [69.0, 66.0, 64.0, 62.0]].map(perform);
//! assert!((performances[2].tonic().0 - 6200.0).abs() < 1.0);
//! assert_eq!(Space::of(&performances).nearest(0, 1)[0].0, 2);
//! ```

mod forest;
pub(super) mod histogram;
mod map;
mod profile;
mod ridge;
mod space;
mod table;
#[cfg(test)]
mod tests;
mod tonic;

pub use ridge::Ridge;
pub use space::Space;
pub use table::Row;
pub use tonic::agree;

use crate::music::contour::{Cents, Contour, Hertz};

/// The frames a second at which modes are studied.
pub const RATE: u8 = 20;

/// A contour with its tonic.
#[derive(Debug, Clone, PartialEq)]
pub struct Performance {
    contour: Contour,
    tonic: Cents,
    /// The candidates for an estimated tonic; none for a stated one.
    rivals: Vec<(Cents, f32)>,
}

/// The two pitch histograms of Han, Caro Repetto and Jeong, which span an octave on each side of the tonic.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bins {
    /// A bin for each semitone.
    Coarse = 25,
    /// Five bins for each semitone.
    Fine = 124,
}

impl Performance {
    /// A contour with its stated tonic, or else an estimated one. `None` with under two seconds of pitch.
    pub fn new(contour: &Contour, tonic: Option<Hertz>) -> Option<Self> {
        let contour = contour.resampled(RATE);
        if contour.voiced().count() < 2 * usize::from(RATE) {
            return None;
        }
        let mut rivals = if tonic.is_none() { tonic::candidates(&contour) } else { Vec::new() };
        rivals.iter_mut().for_each(|(rival, _)| *rival = tonic::tuned(&contour, *rival));
        let tonic = match tonic {
            Some(stated) => tonic::tuned(&contour, stated.into()),
            None => rivals.first()?.0,
        };
        Some(Self { contour, tonic, rivals })
    }

    /// The contour, at [`RATE`].
    pub fn contour(&self) -> &Contour {
        &self.contour
    }

    /// The tonic.
    pub fn tonic(&self) -> Cents {
        self.tonic
    }

    /// The commonest pitch, which the paper takes for the tonic.
    pub fn commonest_pitch(&self) -> Cents {
        tonic::commonest(&self.contour)
    }

    /// The share of the frames at each height around the tonic, from low to high.
    pub fn histogram(&self, bins: Bins) -> Vec<f32> {
        let (count, width) = (bins as usize, if bins == Bins::Coarse { 100.0 } else { 20.0 });
        let mut counts = vec![0.0; count];
        for pitch in self.contour.voiced() {
            let bin = ((pitch.0 - self.tonic.0) / width).round() + (count / 2) as f32;
            if (0.0..count as f32).contains(&bin) {
                counts[bin as usize] += 1.0;
            }
        }
        histogram::shares(counts)
    }

    fn profile(&self) -> Vec<f32> {
        profile::of(&self.contour, self.tonic)
    }
}
