//! The order in which bars are played: repeats, endings and jumps, for every format.
//!
//! The conventions are the usual ones. A `:|` without a `|:` goes back to the end of the last repeated
//! passage. After a jump, repeats are not taken again and the last ending is played. Repeats do not nest.

use std::ops::Range;

use super::{Jump, Marks, Part};
use crate::read::{Error, limits};

/// The indexes of a part's bars in playing order.
pub fn playing_order(part: &Part) -> Result<Vec<usize>, Error> {
    let marks: Vec<_> = part.measures.iter().map(|measure| measure.marks).collect();
    if part.sections.is_empty() {
        return unfold(&marks);
    }
    let mut order = Vec::new();
    for section in &part.sections {
        let bars = unfold(marks.get(section.clone()).unwrap_or_default())?;
        extend(&mut order, bars.into_iter().map(|bar| section.start + bar))?;
    }
    Ok(order)
}

fn extend(order: &mut Vec<usize>, bars: impl IntoIterator<Item = usize>) -> Result<(), Error> {
    order.extend(bars);
    limits::check(order.len(), limits::BARS, "bars after unfolding repeats")
}

fn unfold(marks: &[Marks]) -> Result<Vec<usize>, Error> {
    let mut repeated = Vec::new();
    let mut straight = Vec::new();
    let mut start = 0;
    while start < marks.len() {
        let passage = Passage::at(marks, start);
        extend(&mut repeated, start..passage.body.start)?;
        for pass in 0..passage.passes {
            extend(&mut repeated, passage.body.clone().chain(passage.ending(pass)))?;
        }
        straight.extend((start..passage.body.end).chain(passage.closing_ending(marks)));
        start = passage.endings.last().map_or(passage.body.end, |(_, bars)| bars.end);
    }
    if marks.iter().any(|bar| bar.jump.is_some()) { jump(marks, &repeated, &straight) } else { Ok(repeated) }
}

/// Bars that are played `passes` times, each time followed by that pass's ending.
struct Passage {
    body: Range<usize>,
    endings: Vec<(u32, Range<usize>)>,
    passes: u32,
}

impl Passage {
    /// The next passage at or after `from`. Any bars before its body are played once.
    fn at(marks: &[Marks], from: usize) -> Self {
        let mut start = from;
        for (index, bar) in marks.iter().enumerate().skip(from) {
            if bar.repeat_start || (bar.section_start && bar.ending == 0 && !marks[start].repeat_start) {
                start = index;
            }
            if bar.ending != 0 {
                return Self::with_endings(marks, start..index);
            }
            if bar.repeat_times > 0 {
                return Self { body: start..index + 1, endings: Vec::new(), passes: bar.repeat_times };
            }
        }
        Self { body: start..marks.len(), endings: Vec::new(), passes: 1 }
    }

    fn with_endings(marks: &[Marks], body: Range<usize>) -> Self {
        let mut endings = Vec::<(u32, Range<usize>)>::new();
        let mut taken = 0;
        let mut at = body.end;
        // An ending for passes that are all provided for belongs to the next passage.
        while let Some(bar) = marks.get(at).filter(|bar| bar.ending & !taken != 0) {
            let end = ending_end(marks, at, taken | bar.ending, endings.first().map(|(_, bars)| bars.len()));
            endings.push((bar.ending & !taken, at..end));
            (taken, at) = (taken | bar.ending, end);
        }
        let highest = u32::BITS - taken.leading_zeros();
        let passes = match endings.len() {
            1 if marks[at - 1].repeat_times > 0 => marks[at - 1].repeat_times.max(highest + 1),
            1 => return Self { body: body.start..at, endings: Vec::new(), passes: 1 },
            _ => highest,
        };
        Self { body, endings, passes: passes.min(limits::BARS as u32) }
    }

    fn ending(&self, pass: u32) -> Range<usize> {
        let bit = 1_u32.checked_shl(pass).unwrap_or(0);
        let named = self.endings.iter().find(|(passes, _)| passes & bit != 0);
        let leads_back = self.endings.first().filter(|_| pass + 1 < self.passes);
        named.or(leads_back).map_or(0..0, |(_, bars)| bars.clone())
    }

    /// The ending that is played after a jump: the last, unless another holds the way out.
    fn closing_ending(&self, marks: &[Marks]) -> Range<usize> {
        let mut endings = self.endings.iter().rev().map(|(_, bars)| bars.clone());
        endings
            .find(|bars| marks[bars.clone()].iter().any(|bar| bar.fine || bar.to_coda))
            .unwrap_or_else(|| self.ending(self.passes - 1))
    }
}

/// Where the ending that starts at `start` stops. Brackets are often drawn shorter than their ending, or
/// left open, so repeat signs count for more, and an open last ending is as long as the first.
fn ending_end(marks: &[Marks], start: usize, taken: u32, first_length: Option<usize>) -> usize {
    let mut closed = None;
    for (index, bar) in marks.iter().enumerate().skip(start) {
        if index > start && bar.ending & !taken != 0 && (closed.is_none() || first_length.is_none()) {
            return index;
        }
        if index > start && (bar.repeat_start || bar.ending != 0) {
            break;
        }
        let next = marks.get(index + 1);
        if bar.repeat_times > 0 {
            let leads_on = next.is_some_and(|next| next.ending & !taken != 0);
            if leads_on || first_length.is_none_or(|length| closed.is_none() && index <= start + length) {
                return index + 1;
            }
            break;
        }
        if bar.ending_stop || next.is_none_or(|next| next.section_start || next.repeat_start) {
            closed.get_or_insert(index + 1);
        }
    }
    let room = 1 + marks[start + 1..].iter().take_while(|bar| bar.ending == 0).count();
    closed.unwrap_or(start + first_length.unwrap_or(1).min(room))
}

/// Follows `repeated`, and from each jump follows `straight` until Fine, the coda or the jump again.
fn jump(marks: &[Marks], repeated: &[usize], straight: &[usize]) -> Result<Vec<usize>, Error> {
    let mut last_pass = vec![0; marks.len()];
    repeated.iter().enumerate().for_each(|(position, &bar)| last_pass[bar] = position);
    let mut order = Vec::new();
    let mut position = 0;
    let mut segno = None;
    while let Some(&bar) = repeated.get(position) {
        extend(&mut order, [bar])?;
        position += 1;
        let target = marks[bar].jump.and_then(|jump| if jump == Jump::DaCapo { Some(0) } else { segno });
        segno = if marks[bar].segno && target.is_none() { Some(bar) } else { segno };
        let Some(target) = target.filter(|_| last_pass[bar] == position - 1) else { continue };
        let coda = (bar + 1..marks.len()).find(|&later| marks[later].coda).unwrap_or(bar + 1);
        let mut resume = bar + 1;
        for &again in straight[straight.partition_point(|&b| b < target)..].iter().take_while(|&&b| b <= bar)
        {
            if marks[again].coda && again > target && coda < marks.len() {
                resume = coda;
                break;
            }
            extend(&mut order, [again])?;
            if marks[again].fine {
                return Ok(order);
            }
            if marks[again].to_coda && coda < marks.len() {
                resume = coda;
                break;
            }
        }
        let in_first_ending = straight.binary_search(&bar).is_err();
        position += repeated[position..]
            .iter()
            .take_while(|&&later| later < resume && (in_first_ending || resume > bar + 1))
            .count();
    }
    Ok(order)
}
