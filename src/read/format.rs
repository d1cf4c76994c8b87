//! The formats that hold melodies, and the choice of a reader for each.

use std::path::Path;

use super::{Error, Options, Tune, abc, kern, limits, mei, midi, musicxml, text};

/// A file format that holds melodies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    /// A Standard MIDI File, bare or in a RIFF wrapper.
    Midi,
    /// MusicXML, plain or compressed.
    MusicXml,
    /// An ABC tune book.
    Abc,
    /// Humdrum with a `**kern` spine.
    Kern,
    /// Common notation in the Music Encoding Initiative's XML.
    Mei,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 5] = [Self::Midi, Self::MusicXml, Self::Abc, Self::Kern, Self::Mei];

    /// The format that a file's extension names, in any case.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "mid" | "midi" | "kar" | "rmi" | "smf" => Self::Midi,
            "xml" | "musicxml" | "mxl" => Self::MusicXml,
            "abc" => Self::Abc,
            "krn" | "kern" => Self::Kern,
            "mei" => Self::Mei,
            _ => return None,
        })
    }

    /// The name by which people know it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Midi => "MIDI",
            Self::MusicXml => "MusicXML",
            Self::Abc => "ABC",
            Self::Kern => "Humdrum kern",
            Self::Mei => "MEI",
        }
    }
}

/// The tunes of a file. The outer error loses the whole file, an inner one only its tune.
pub fn tunes(path: &Path, options: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    let read = || {
        let format = Format::of(path).ok_or_else(|| {
            Error::unsupported("this extension; melodies are .mid, .musicxml, .xml, .mxl, .abc, .krn or .mei")
        })?;
        tunes_from_bytes(&text::bytes(path, limits::MEGABYTES)?, format, options)
    };
    let tunes = read().map_err(|error| error.in_file(path))?;
    Ok(tunes.into_iter().map(|tune| tune.map_err(|error| error.in_file(path))).collect())
}

/// As [`tunes`], for a file already in memory.
pub fn tunes_from_bytes(
    bytes: &[u8],
    format: Format,
    options: &Options,
) -> Result<Vec<Result<Tune, Error>>, Error> {
    limits::check(bytes.len(), (limits::MEGABYTES << 20) as usize, "bytes in a file")?;
    if bytes.is_empty() {
        return Err(Error::malformed("the file is empty"));
    }
    let mut tunes = match format {
        Format::Abc => return abc::book(&text::decode(bytes), options),
        Format::Kern => kern::read(&text::decode(bytes), options)?,
        Format::Midi => midi::read(bytes, options)?,
        Format::MusicXml => musicxml::read(bytes, options)?,
        Format::Mei => mei::read(bytes, options)?,
    };
    if tunes.len() > 1 {
        for (number, tune) in (1_u32..).zip(&mut tunes) {
            if let Ok(tune) = tune {
                tune.number = Some(number.to_string());
            }
        }
    } else if let Some(Err(error)) = tunes.pop_if(|tune| tune.is_err()) {
        return Err(error);
    }
    Ok(tunes)
}
