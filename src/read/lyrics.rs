//! The words of a song: syllables under the notes, and stanzas printed beside them.

use rustc_hash::FxHashSet;

use super::limits;

/// Syllables gathered into the words of each verse.
#[derive(Debug, Default)]
pub struct Verses(Vec<Verse>);

#[derive(Debug)]
struct Verse {
    name: String,
    text: String,
    mid_word: bool,
}

impl Verses {
    /// Adds a syllable to a verse. `joins` says that the word goes on, as does a hyphen at either end.
    pub fn push(&mut self, verse: &str, syllable: &str, joins: bool) {
        let syllable = syllable.trim().trim_end_matches(['_', '/']);
        let letters = without_number(syllable).trim_matches(['-', '_', ' ']);
        if letters.is_empty() {
            return;
        }
        if self.0.len() < limits::PARTS && self.0.iter().all(|known| known.name != verse) {
            self.0.push(Verse { name: verse.to_owned(), text: String::new(), mid_word: true });
        }
        if let Some(verse) = self.0.iter_mut().find(|known| known.name == verse) {
            if !verse.mid_word && !syllable.starts_with('-') {
                verse.text.push(' ');
            }
            verse.text.extend(letters.chars().map(|c| if c.is_whitespace() || c == '‿' { ' ' } else { c }));
            verse.mid_word = joins || syllable.ends_with('-');
        }
    }

    /// As [`push`](Self::push), where each voice of a staff may have words of its own.
    pub fn push_in_voice(&mut self, voice: u16, verse: &str, syllable: &str, joins: bool) {
        match voice {
            1 => self.push(verse, syllable, joins),
            _ => self.push(&format!("{voice}.{verse}"), syllable, joins),
        }
    }

    /// If `joins`, the next syllable of a verse goes on with the last one's word.
    pub fn join_next(&mut self, verse: &str, joins: bool) {
        self.0.iter_mut().filter(|known| known.name == verse).for_each(|verse| verse.mid_word |= joins);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The set of words sung so far.
    fn vocabulary(&self) -> FxHashSet<&str> {
        self.0.iter().flat_map(|verse| words(&verse.text)).collect()
    }

    /// All the words, a verse or stanza line to a line. A verse that the stanzas print again stands once.
    pub fn with_stanzas(&self, stanzas: &[String]) -> Option<String> {
        let printed: FxHashSet<_> = match self.is_empty() {
            true => FxHashSet::default(),
            false => stanzas.iter().flat_map(|line| words(line)).collect(),
        };
        let sung = self.0.iter().map(|verse| &verse.text);
        let lines =
            sung.filter(|verse| printed.is_empty() || share_among(verse, &printed) < 0.7).chain(stanzas);
        let lines: Vec<_> = lines.map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

/// The words without their first letters, which are capitals at the start of a printed line.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
    words.filter_map(|word| word.get(word.chars().next()?.len_utf8()..)).filter(|rest| !rest.is_empty())
}

fn share_among(text: &str, known: &FxHashSet<&str>) -> f64 {
    let (found, all) =
        words(text).fold((0, 0), |(found, all), w| (found + i32::from(known.contains(w)), all + 1));
    f64::from(found) / f64::from(all.max(1))
}

/// A line without its verse number, such as `2.` or `3)`.
pub fn without_number(line: &str) -> &str {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(['.', ')']).filter(|_| rest.len() < line.len()).map_or(line, str::trim_start)
}

/// The lines of those `blocks` of page text that are plainly stanzas, in the order of their numbers.
///
/// Headings, catalogue codes and collectors' notes often name the genre or place, and must not pass for
/// words that were sung. So a block needs several lines, nearly all like verse, and also verse numbers,
/// four lines, or words in common with those `sung` under the notes.
pub fn stanzas(blocks: &[String], sung: &Verses) -> Vec<String> {
    let mut found = Vec::new();
    let sung = sung.vocabulary();
    for block in blocks {
        let lines = block.lines().map(str::trim).filter(|line| !line.is_empty());
        let lines: Vec<_> = lines.take_while(|line| !line.starts_with('*')).collect();
        let verse: Vec<_> = lines.iter().filter_map(|line| verse_line(line)).collect();
        if verse.len() < 2 || verse.len() * 4 < lines.len() * 3 {
            continue;
        }
        let number = lines.iter().find_map(|line| line.split_once('.')?.0.parse::<u32>().ok());

        if number.is_some() || verse.len() >= 4 || share_among(block, &sung) > 0.5 {
            found.push((number.unwrap_or(u32::MAX), verse));
        }
    }
    found.sort_by_key(|(number, _)| *number);
    found.into_iter().flat_map(|(_, lines)| lines).collect()
}

/// The words of a line that could be verse: short, and without dates, codes or initials.
fn verse_line(line: &str) -> Option<String> {
    let is_count =
        |word: &str| word.len() <= 5 && word.starts_with(['(', '[']) && word.contains(char::is_numeric);
    let is_initial = |word: &str| {
        let mut letters = word.trim_start_matches('(').chars();
        letters.next().is_some_and(char::is_uppercase) && letters.next() == Some('.') && !word.ends_with("..")
    };
    // A label such as "Var.:" introduces a variant.
    if line.ends_with(':')
        && line.contains('.')
        && line.split(' ').count() < 3
        && without_number(line) == line
    {
        return None;
    }
    let mut text = String::with_capacity(line.len());
    for word in without_number(line).split_whitespace().map(|word| word.trim_matches('*')) {
        if is_count(word) || matches!(word, "" | "|:" | ":|") {
            continue;
        }
        if word.bytes().any(|byte| byte.is_ascii_digit()) || word.contains('©') || is_initial(word) {
            return None;
        }
        text.push_str(word);
        text.push(' ');
    }
    text.pop();
    (text.chars().count() <= 70 && text.contains(char::is_alphabetic)).then_some(text)
}
