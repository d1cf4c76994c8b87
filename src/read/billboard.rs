//! Chord charts in the format of the McGill Billboard project (Burgoyne, Wild and Fujinaga, 2011).
//!
//! A line has a time in seconds, perhaps the letter and name of a new section, and bars of chords. It lasts
//! until the next line. Comments set the title, artist, metre and tonic; the last two can change on the way.
//!
//! ```
//! let text = "# tonic: G\n0.5\tA, verse, | G:maj | E:min . . D:7 | x2, (voice)\n8.5\tend\n";
//! let song = folkgraph::read::billboard::parse(text)?;
//! assert_eq!(song.chart.progression([0..1]).to_string(), "I vi V I vi V");
//! assert_eq!(song.sections[0].class.name(), "verse");
//! # Ok::<_, folkgraph::read::Error>(())
//! ```

use std::path::Path;
use std::time::Duration;

use super::{Error, text};
use crate::music::Metre;
use crate::music::chart::{AnnotatedChart, ChordBar, Line, Section, SectionClass};
use crate::music::chord::{Chord, split_note};

const MEGABYTES: u64 = 1;
/// The longest Billboard chart has 71 lines of chords.
const MOST_LINES: usize = 1_000;
/// The most chords in a chart as played, held ones included.
const MOST_CHORDS: usize = 100_000;
const LATEST: Duration = Duration::from_secs(24 * 60 * 60);

/// The text of a chart's file.
pub fn load(path: &Path) -> Result<String, Error> {
    Ok(text::decode(&text::bytes(path, MEGABYTES)?).into_owned())
}

/// Reads a file, whatever its name.
pub fn read(path: &Path) -> Result<AnnotatedChart, Error> {
    parse(&load(path)?).map_err(|error| error.in_file(path))
}

/// Whether a text has a line of a time and bars, as a chart does and a catalogue or a contour does not.
pub fn is_chart(text: &str) -> bool {
    let has_bars = |(time, rest): (&str, &str)| {
        let opening = split_bars(rest).and_then(|(_, bars, _)| bars.split_whitespace().next());
        time.parse::<f64>().is_ok() && !rest.contains('\t') && opening.is_some_and(|word| word.contains(':'))
    };
    text::lines(text).filter_map(split_time).any(has_bars)
}

/// A chart's text without its title, artist, section names and instruments.
pub fn bare(text: &str) -> String {
    let keep = |line: &str| {
        if let Some(comment) = line.trim().strip_prefix('#') {
            let (name, value) = header(comment)?;
            return matches!(&*name, "tonic" | "metre" | "meter").then(|| format!("# {name}: {value}\n"));
        }
        let (time, rest) = split_time(line)?;
        Some(match split_bars(rest) {
            Some((_, bars, after)) => format!("{time}\t|{bars}| x{}\n", passes(after)).replace(" x1\n", "\n"),
            None => format!("{time}\tsilence\n"),
        })
    };
    text::lines(text).filter_map(keep).collect()
}

/// Reads the text of a chart.
pub fn parse(text: &str) -> Result<AnnotatedChart, Error> {
    let mut reader = Reader::default();
    for (line, number) in text::lines(text).zip(1..) {
        reader.take(line.trim(), number).map_err(|error| error.at_line(number))?;
    }
    reader.finish()
}

#[derive(Default)]
struct Reader {
    song: AnnotatedChart,
    metre: Option<Metre>,
    tonic: Option<u8>,
    /// The lines for which no tonic is stated.
    keyless: Vec<usize>,
    now: Duration,
    /// The number of the line of chords that has not yet ended.
    open: Option<usize>,
    chords_played: usize,
}

impl Reader {
    fn take(&mut self, line: &str, number: usize) -> Result<(), Error> {
        if let Some(comment) = line.strip_prefix('#') {
            return header(comment).map_or(Ok(()), |(name, value)| self.set(&name, value));
        }
        let Some((time, rest)) = split_time(line) else { return Ok(()) };
        self.advance(time)?;
        match split_bars(rest) {
            Some((before, bars, after)) => {
                self.open = Some(number);
                self.add_line(bars, passes(after))?;
                self.add_to_section(before);
                Ok(())
            }
            None if rest.contains('|') => Err(Error::malformed("a bar needs a bar line, |, on each side")),
            None => Ok(()),
        }
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let stated = Some(value.to_owned()).filter(|value| !value.is_empty());
        match name {
            "title" => self.song.title = stated,
            "artist" => self.song.artist = stated,
            "metre" | "meter" => self.metre = Some(metre(value)?),
            "tonic" if matches!(value, "" | "?") => self.tonic = None,
            "tonic" => {
                let unknown = || Error::malformed(format!("`{value}` is not a tonic, such as C or F#"));
                self.tonic = Some(split_note(value).ok_or_else(unknown)?.0);
            }
            _ => {}
        }
        Ok(())
    }

    fn advance(&mut self, written: &str) -> Result<(), Error> {
        let time = written.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let time = time.filter(|&time| time <= LATEST).ok_or_else(|| {
            let start: String = written.chars().take(40).collect();
            Error::malformed(format!("a line of a chart starts with its time in seconds, not `{start}`"))
        })?;
        if time < self.now {
            return Err(Error::malformed(format!(
                "the time {written} is earlier than that of the line before"
            )));
        }
        self.now = time;
        if let (Some(_), Some(line)) = (self.open.take(), self.song.chart.lines.last_mut()) {
            line.time.end = time;
        }
        Ok(())
    }

    fn add_line(&mut self, bars: &str, passes: usize) -> Result<(), Error> {
        let usual = self.metre.unwrap_or(Metre { beats: 4, unit: 4 });
        let lines = &mut self.song.chart.lines;
        let mut held = lines.last().and_then(|line| *line.bars.last()?.chords.last()?);
        let bars: Vec<_> =
            bars.split('|').map(|text| bar(text, usual, &mut held)).collect::<Result<_, _>>()?;
        if passes == 0 {
            return Err(Error::malformed("a line cannot be played x0 times"));
        }
        let chords = bars.iter().map(|bar| bar.chords.len()).sum::<usize>().saturating_mul(passes);
        self.chords_played = self.chords_played.saturating_add(chords);
        if self.chords_played > MOST_CHORDS || lines.len() == MOST_LINES {
            return Err(Error::over_limit(format!(
                "a chart may have {MOST_LINES} lines of chords, and {MOST_CHORDS} chords as played"
            )));
        }
        self.keyless.extend(self.tonic.is_none().then_some(lines.len()));
        lines.push(Line { time: self.now..self.now, tonic: self.tonic.unwrap_or(0), bars, passes });
        Ok(())
    }

    /// A name starts a section. So does a bare letter, under the name before.
    fn add_to_section(&mut self, heading: &str) {
        let is_letter = |word: &str| matches!(word.trim_end_matches('\'').as_bytes(), [b'A'..=b'Z']);
        let mut words = heading.split(',').map(str::trim).filter(|word| !word.is_empty()).peekable();
        let end = self.song.chart.lines.len();
        let sections = &mut self.song.sections;
        if words.peek().is_none() {
            if let Some(section) = sections.last_mut() {
                section.lines.end = end;
            }
        } else if let Some(name) =
            words.find(|word| !is_letter(word)).map(str::to_owned).or_else(|| sections.last()?.name.clone())
        {
            sections.push(Section {
                lines: end - 1..end,
                class: SectionClass::of_name(&name),
                name: Some(name),
            });
        }
    }

    fn finish(mut self) -> Result<AnnotatedChart, Error> {
        let lines = &mut self.song.chart.lines;
        if let Some(number) = self.open {
            let message = "these chords have no end; a last line such as `183.2 end` must follow";
            return Err(Error::malformed(message).at_line(number));
        }
        if lines.is_empty() {
            return Err(Error::malformed("no line has chords, as `0.5 | C:maj | G:7 |` does"));
        }
        let mut uses = [0; 12];
        let bars = self.keyless.iter().flat_map(|&line| lines[line].played());
        bars.filter_map(|bar| bar.chords[0]).for_each(|chord| uses[usize::from(chord.root)] += 1);
        let commonest = (0..12).max_by_key(|&root| uses[usize::from(root)]).unwrap_or(0);
        self.keyless.iter().for_each(|&line| lines[line].tonic = commonest);
        Ok(self.song)
    }
}

fn header(comment: &str) -> Option<(String, &str)> {
    comment.split_once(':').map(|(name, value)| (name.trim().to_lowercase(), value.trim()))
}

fn split_time(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    (!line.is_empty()).then(|| line.split_once(char::is_whitespace).unwrap_or((line, "")))
}

/// What stands before the first bar line, between it and the last, and after that.
fn split_bars(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('|')?;
    rest.rsplit_once('|').map(|(bars, after)| (before, bars, after))
}

fn passes(after_bars: &str) -> usize {
    let digits = after_bars
        .trim_start()
        .strip_prefix('x')
        .and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
    digits.filter(|digits| !digits.is_empty()).map_or(1, |digits| digits.parse().unwrap_or(usize::MAX))
}

fn metre(text: &str) -> Result<Metre, Error> {
    let number = |text: &str| text.trim().parse().ok().filter(|&number| number > 0);
    (text
        .split_once('/')
        .and_then(|(beats, unit)| Some(Metre { beats: number(beats)?, unit: number(unit)? })))
    .ok_or_else(|| Error::malformed(format!("`{text}` is not a metre, such as 4/4")))
}

/// A bar such as `(3/4) C:maj . G:7`, in which a dot holds the chord before.
fn bar(text: &str, usual: Metre, held: &mut Option<Chord>) -> Result<ChordBar, Error> {
    let own_metre = text.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let (metre, text) =
        own_metre.map_or(Ok((usual, text)), |(own, rest)| metre(own).map(|own| (own, rest)))?;
    let chord = |word| {
        *held = match word {
            "." => *held,
            "N" | "X" | "*" | "&pause" => None,
            _ => Some(Chord::from_harte(word).map_err(Error::malformed)?),
        };
        Ok(*held)
    };
    let chords: Vec<_> = text.split_whitespace().map(chord).collect::<Result<_, Error>>()?;
    if chords.is_empty() {
        return Err(Error::malformed("a bar is empty; write N where there is no chord"));
    }
    Ok(ChordBar { metre, chords })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHART: &str = "# title: Air\r\n# metre: 4/4\r\n# tonic: C\r\n\r\n0.0\tsilence\r\n\
        5e-1\tA, fade in, | N | C:maj . . G:7/3 | x2, (flute\r\n8.5\t| (2/4) F:maj | ->, flute)\r\n10\tZ, noise\r\n\
        # tonic: D\r\n# metre: 6/8\r\n12\tB, pre-verse, | D:maj | B:min |\r\n16\tB', | A:sus4 |\r\n18\tend\r\n";

    #[test]
    fn follows_repeats_silence_and_changes_of_key_and_metre() {
        let AnnotatedChart { title, chart, sections, .. } = parse(CHART).unwrap();
        assert_eq!(title.as_deref(), Some("Air"));
        assert_eq!(chart.progression([0..2, 2..4]).to_string(), "I V N I V IV N I vi Vsus");
        assert_eq!(chart.lines.iter().map(Line::seconds).collect::<Vec<_>>(), [8.0, 1.5, 4.0, 2.0]);
        assert_eq!(chart.lines.iter().map(|line| line.bars[0].metre.beats).collect::<Vec<_>>(), [4, 2, 6, 6]);
        let sections: Vec<_> = sections.into_iter().map(|one| (one.lines, one.class.name())).collect();
        assert_eq!(sections, [(0..2, "intro"), (2..3, "other"), (3..4, "other")]);
    }

    #[test]
    fn the_bare_text_is_the_same_chart_and_nothing_more() {
        let chart = parse(CHART).unwrap().chart;
        assert_eq!(parse(&bare(CHART)).unwrap(), AnnotatedChart { chart, ..Default::default() });
        assert!(is_chart(CHART) && !is_chart("id\tgenre\n1\tjig | reel | air\n"));
    }

    #[test]
    fn a_missing_tonic_is_the_commonest_root() {
        assert_eq!(parse("0 | A:7 | D:maj | D:maj |\n6 end").unwrap().chart.lines[0].tonic, 2);
    }

    #[test]
    fn a_fault_is_reported_with_its_line() {
        for (line, cause) in [
            ("2\t| H:maj |", "`H:maj` is not a chord"),
            ("2\t| C:maj", "on each side"),
            ("2\t| C:maj | |", "a bar is empty"),
            ("0\tsilence", "earlier than"),
            ("nan\t| C:maj |", "its time in seconds"),
            ("# metre: 4/0", "not a metre"),
            ("2\t| C:maj | x99999999999999999999999", "too large"),
            ("2\t| C:maj |", "no end"),
        ] {
            let message = parse(&format!("1\t| C:maj |\n{line}\n")).unwrap_err().to_string();
            assert!(message.starts_with("line 2: ") && message.contains(cause), "{message}");
        }
    }
}
