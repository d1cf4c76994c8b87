//! The taggers together, and as bytes.

use super::counts::Counts;
use super::hmm::{Hmm, PHRASE_BARS};
use super::network::{Network, WIDTH};
use super::semi_markov::SemiMarkov;
use super::{Error, sections};
use crate::music::chart::{AnnotatedChart, Chart, Section, SectionClass};

/// To remake it: `folkgraph form train billboard --output src/form/billboard.model`.
const BUILT_IN: &[u8] = include_bytes!("billboard.model");
/// The number changes with the features, and with the shape of the networks or counts.
const SIGNATURE: &[u8] = b"folkgraph form model 1\n";

/// A way to tag a chart.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Repetition, length, position, order and harmony
    #[default]
    SemiMarkov,
    /// The study's first model: chord roots, with the section as hidden state
    RootHmm,
    /// The study's second model: the hidden state is the section with the bar of the phrase
    PhraseHmm,
    /// The baseline: everything is a verse
    AlwaysVerse,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::SemiMarkov, Self::RootHmm, Self::PhraseHmm, Self::AlwaysVerse];

    /// The name that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::SemiMarkov => "semi-markov",
            Self::RootHmm => "root-hmm",
            Self::PhraseHmm => "phrase-hmm",
            Self::AlwaysVerse => "always-verse",
        }
    }
}

/// What every [`Method`] has learnt from some charts.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    roots: Hmm,
    phrases: Hmm,
    semi_markov: SemiMarkov,
}

impl Model {
    /// The model trained on 587 McGill Billboard charts.
    pub fn built_in() -> Result<Self, Error> {
        Self::from_bytes(BUILT_IN)
    }

    /// Learns from those of some charts that have named sections.
    pub fn train(songs: &[&AnnotatedChart]) -> Result<Self, Error> {
        let songs: Vec<_> = songs.iter().copied().filter(|song| song.has_known_sections()).collect();
        if songs.is_empty() {
            return Err(Error::NoSections);
        }
        // By way of bytes, so that what is evaluated has the rounded weights that are kept.
        Self::from_bytes(&Self { semi_markov: SemiMarkov::train(&songs), ..Self::counted(&songs) }.to_bytes())
    }

    /// A model that serves every method but the default, and takes no time to train.
    pub(super) fn counted(songs: &[&AnnotatedChart]) -> Self {
        let [roots, phrases] = [1, PHRASE_BARS].map(|places| Hmm::train(songs, places));
        Self { roots, phrases, semi_markov: SemiMarkov::untrained() }
    }

    /// The sections of a chart, which cover all its lines in order.
    pub fn tag(&self, chart: &Chart, method: Method) -> Vec<Section> {
        match method {
            _ if chart.lines.is_empty() => Vec::new(),
            Method::SemiMarkov => self.semi_markov.tag(chart),
            Method::RootHmm => self.roots.tag(chart),
            Method::PhraseHmm => self.phrases.tag(chart),
            Method::AlwaysVerse => {
                sections([(0..chart.lines.len(), SectionClass::Verse as usize)].into_iter())
            }
        }
    }

    fn counts(&mut self) -> [&mut Counts; 6] {
        let Self { roots, phrases, semi_markov: SemiMarkov { order, lengths, .. } } = self;
        [
            &mut roots.transitions,
            &mut roots.emissions,
            &mut phrases.transitions,
            &mut phrases.emissions,
            order,
            lengths,
        ]
    }

    /// The model as a file holds it.
    pub fn to_bytes(mut self) -> Vec<u8> {
        let mut bytes = SIGNATURE.to_vec();
        for count in self.counts().iter().flat_map(|counts| &counts.cells) {
            bytes.extend(count.to_le_bytes());
        }
        for parameter in self.semi_markov.networks.iter_mut().flat_map(Network::parameters) {
            for row in parameter.weights().rows() {
                write_row(row, &mut bytes);
            }
        }
        bytes
    }

    /// The model that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut bytes = bytes.strip_prefix(SIGNATURE).ok_or(Error::NotAModel)?;
        let mut model = Self::counted(&[]);
        for count in model.counts().into_iter().flat_map(|counts| &mut counts.cells) {
            *count = u32::from_le_bytes(take(&mut bytes)?);
        }
        model.semi_markov.networks = vec![Network::zeros(); SemiMarkov::NETWORKS];
        for parameter in model.semi_markov.networks.iter_mut().flat_map(Network::parameters) {
            for row in parameter.weights_mut().rows_mut() {
                row.copy_from_slice(&read_row(&mut bytes)?);
            }
        }
        if !bytes.is_empty() {
            return Err(Error::NotAModel);
        }
        Ok(model)
    }
}

/// A row of weights is kept as a scale, and a signed byte for each.
fn write_row(row: &[f32], bytes: &mut Vec<u8>) {
    let scale = row.iter().map(|weight| weight.abs() / f32::from(i8::MAX)).fold(f32::MIN_POSITIVE, f32::max);
    bytes.extend(scale.to_le_bytes());
    bytes.extend(row.iter().map(|weight| ((weight / scale).round() as i8).cast_unsigned()));
}

fn read_row(bytes: &mut &[u8]) -> Result<[f32; WIDTH], Error> {
    let scale = f32::from_le_bytes(take(bytes)?);
    Ok(take(bytes)?.map(|weight| f32::from(weight.cast_signed()) * scale))
}

/// Takes some bytes off the front.
fn take<const COUNT: usize>(bytes: &mut &[u8]) -> Result<[u8; COUNT], Error> {
    let (first, rest) = bytes.split_first_chunk().ok_or(Error::NotAModel)?;
    *bytes = rest;
    Ok(*first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_model_is_read() {
        assert!(Model::built_in().unwrap().to_bytes() == BUILT_IN);
        assert_eq!(Model::from_bytes(&[BUILT_IN, &[0]].concat()).err(), Some(Error::NotAModel));
        for length in [0, 100, BUILT_IN.len() - 1] {
            assert_eq!(Model::from_bytes(&BUILT_IN[..length]).err(), Some(Error::NotAModel));
        }
    }

    #[test]
    fn every_method_covers_a_chart_however_odd() {
        let model = Model::built_in().unwrap();
        for text in ["0 | N |\n0 end".to_owned(), "5 | C | x3\n".repeat(40) + "9000 end"] {
            let chart = crate::read::billboard::parse(&text).unwrap().chart;
            for method in Method::ALL {
                let lines = model.tag(&chart, method).into_iter().flat_map(|section| section.lines);
                assert!(lines.eq(0..chart.lines.len()), "{method:?}");
            }
        }
    }
}
