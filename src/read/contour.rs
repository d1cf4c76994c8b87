//! Tables that go with a recording: pitch contours as CREPE writes them, and lists of time spans.
//!
//! ```
//! let contour = folkgraph::read::contour::parse("time,frequency,confidence\n0,440,0.9\n0.01,97,0.2\n")?;
//! assert_eq!((contour.frames().len(), contour.voiced().count()), (2, 1));
//! # Ok::<_, folkgraph::read::Error>(())
//! ```

use std::path::Path;

use super::{Error, text};
use crate::music::contour::{Contour, Frame, Hertz, Seconds, Span};

/// How the name of a contour file ends.
pub const SUFFIX: &str = ".f0.csv";

/// Whether the name is that of a contour file.
pub fn is_contour(path: &Path) -> bool {
    path.to_string_lossy().to_ascii_lowercase().ends_with(SUFFIX)
}

/// The contour in a file; see [`parse`].
pub fn read(path: &Path) -> Result<Contour, Error> {
    parse(&text::decode(&text::bytes(path, 256)?)).map_err(|error| error.in_file(path))
}

/// Rows of time, frequency and perhaps confidence, with or without a header.
///
/// A frame is unvoiced if its frequency is missing or not positive, its confidence is under
/// [`Frame::SURE`], or its row is left out.
pub fn parse(table: &str) -> Result<Contour, Error> {
    let mut timed: Vec<(f64, Frame)> = Vec::new();
    for_each_row(table, ["time", "freq", "conf"], |[time, frequency, confidence]| {
        let time = clock(time)?;
        if timed.last().is_some_and(|(last, _)| time <= *last) {
            return Err(Error::malformed(format!("the time {time} is not after the one before")));
        }
        let frequency = number(frequency)?.filter(|hertz| (8.0..=20_000.0).contains(hertz));
        let confidence = number(confidence)?.unwrap_or(frequency.map_or(0.0, |_| 1.0)) as f32;
        if !(0.0..=1.001).contains(&confidence) {
            return Err(Error::malformed(format!("the confidence {confidence} is not between 0 and 1")));
        }
        let pitch = frequency.filter(|_| confidence >= Frame::SURE).map(|hertz| Hertz(hertz as f32).into());
        timed.push((time, Frame { pitch, confidence }));
        Ok(())
    })?;
    on_even_steps(&timed)
}

fn on_even_steps(timed: &[(f64, Frame)]) -> Result<Contour, Error> {
    /// Finer contours are thinned to this step, which bounds the number of frames.
    const FINEST: f64 = 0.002;
    let mut steps: Vec<f64> = timed.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    if steps.is_empty() {
        return Err(Error::malformed("a contour needs at least two rows of time and frequency"));
    }
    // Times are rounded, so the mean of the ordinary steps is more exact than their median.
    let middle = steps.len() / 2;
    let median = *steps.select_nth_unstable_by(middle, f64::total_cmp).1;
    steps.retain(|&step| step < 1.5 * median);
    let step = (steps.iter().sum::<f64>() / steps.len() as f64).max(FINEST);

    let mut frames = Vec::with_capacity(timed.len());
    let mut last = f64::NEG_INFINITY;
    for &(time, frame) in timed {
        let filler = if time - last < 1.5 * step { frame } else { Frame::SILENT };
        frames.resize((time / step).round() as usize, filler);
        frames.push(frame);
        last = time;
    }
    Contour::new(Seconds(step), frames)
        .ok_or_else(|| Error::malformed(format!("the rows are {step} s apart; times must be in seconds")))
}

/// The rows of a `start,end` table or an Audacity label file in order of time, each with its third
/// column: the state or label, which may be empty.
pub fn read_spans(path: &Path) -> Result<Vec<(Span, String)>, Error> {
    let mut spans = Vec::new();
    for_each_row(
        &text::decode(&text::bytes(path, 16)?),
        ["start", "end", "state|song|label|title"],
        |[start, end, label]| {
            // Audacity puts the frequency range of a label on a line of its own.
            if start == "\\" {
                return Ok(());
            }
            let span = Span::new(clock(start)?, clock(end)?);
            if span.end <= span.start {
                return Err(Error::malformed(format!("the end {end} is not after the start {start}")));
            }
            spans.push((span, label.to_owned()));
            Ok(())
        },
    )
    .map_err(|error| error.in_file(path))?;
    spans.sort_by(|(a, _), (b, _)| a.start.0.total_cmp(&b.start.0));
    Ok(spans)
}

/// Calls `row` with three cells of each row: those whose headers begin with `names` (`|` parts
/// alternatives), or else the first three.
fn for_each_row(
    table: &str,
    names: [&str; 3],
    mut row: impl FnMut([&str; 3]) -> Result<(), Error>,
) -> Result<(), Error> {
    let first_line = table.trim_start().lines().next().unwrap_or_default();
    let delimiter = [b'\t', b';', b',', b' '].into_iter().find(|&byte| first_line.contains(char::from(byte)));
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter.unwrap_or(b','))
        .from_reader(table.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut columns = None;
    while reader.read_record(&mut record).map_err(Error::malformed)? {
        let line = record.position().map_or(1, |position| position.line() as usize);
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        if columns.is_none() && number(record[0].trim()).ok().flatten().is_none() {
            columns = Some(header_columns(&record, names).map_err(|error| error.at_line(line))?);
            continue;
        }
        let cells =
            columns.get_or_insert([0, 1, 2]).map(|column| record.get(column).unwrap_or_default().trim());
        row(cells).map_err(|error| error.at_line(line))?;
    }
    Ok(())
}

fn header_columns(header: &csv::StringRecord, names: [&str; 3]) -> Result<[usize; 3], Error> {
    let column = |name: &str| {
        header
            .iter()
            .position(|cell| name.split('|').any(|name| cell.trim().to_lowercase().starts_with(name)))
    };
    match names.map(column) {
        [Some(first), Some(second), third] => Ok([first, second, third.unwrap_or(usize::MAX)]),
        _ => Err(Error::malformed(format!("no columns begin with `{}` and `{}`", names[0], names[1]))),
    }
}

/// A number with a decimal point or comma; none for an empty cell or NaN.
fn number(cell: &str) -> Result<Option<f64>, Error> {
    if cell.is_empty() {
        return Ok(None);
    }
    let parsed = cell.parse::<f64>().or_else(|_| cell.replace(',', ".").parse());
    Ok(Some(parsed.map_err(|_| Error::malformed(format!("`{cell}` is not a number")))?)
        .filter(|x| !x.is_nan()))
}

/// A time as seconds, `minutes:seconds` or `hours:minutes:seconds`.
pub(crate) fn clock(cell: &str) -> Result<f64, Error> {
    let add = |total: f64, part: &str| Some(60.0 * total + number(part).ok()??);
    let time = cell.split(':').try_fold(0.0, add).filter(|time| (0.0..=Contour::LONGEST.0).contains(time));
    time.ok_or_else(|| {
        Error::malformed(format!("`{cell}` is not a time of up to 12 hours, such as 95.5 or 1:35.5"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_as_people_save_them_give_one_contour() {
        let pitches =
            |table| parse(table).unwrap().frames().iter().map(|frame| frame.pitch).collect::<Vec<_>>();
        let clean = pitches("time,frequency\n0,0\n0.1,220\n0.2,220\n0.3,220\n0.4,0\n0.5,440\n");
        assert_eq!(clean.iter().flatten().count(), 4);
        for table in [
            "0.1\t220\r\n0.2\t220\r\n0.3\t220\r\n0.5\t440\r\n",
            "Frequency (Hz);Time (s)\n;0\n220;0,1\n220;0,2\n220;0,3\nNaN;0,4\n440;0,5\n;\n",
            "time,frequency,confidence\n0,-9,1\n0.1,220,0.8\n0.2,220,1\n0.3,220,1\n0.4,97,0.79\n0.5,440,1",
        ] {
            assert_eq!(pitches(table), clean, "{table}");
        }
    }

    #[test]
    fn rounded_times_leave_no_holes() {
        let table: String = (0..5000).map(|i| format!("{:.3},220\n", f64::from(i) * 0.04644)).collect();
        let contour = parse(&table).unwrap();
        assert_eq!((contour.frames().len(), contour.voiced().count()), (5000, 5000));
    }

    #[test]
    fn faults_name_their_line() {
        for (table, message) in [
            ("time,frequency\n0,1\n0.1,high", "line 3: `high` is not a number"),
            ("0.2,1\n0.1,1", "line 2: the time 0.1 is not after"),
            ("0,1\n1e12,1", "line 2: `1e12` is not a time"),
            ("id,title\n1,2", "line 1: no columns"),
            ("0,220\n10,220", "the rows are 10 s apart"),
            ("", "a contour needs"),
        ] {
            let found = parse(table).unwrap_err().to_string();
            assert!(found.starts_with(message), "{found}");
        }
    }
}
