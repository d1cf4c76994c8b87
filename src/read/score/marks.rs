//! The signs that steer a player through the bars.

/// Where to go back to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    DaCapo,
    DalSegno,
}

/// The signs on one bar.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Marks {
    /// `|:` stands before it.
    pub repeat_start: bool,
    /// A later `:|` that has no `|:` comes back no further than here.
    pub section_start: bool,
    /// With `:|` after it, how often the passage is played in all; otherwise zero.
    pub repeat_times: u32,
    /// If an ending starts here, a bit for each pass that takes it, the lowest for the first.
    pub ending: u32,
    /// The bracket of an ending stops with it.
    pub ending_stop: bool,
    pub segno: bool,
    /// A coda sign stands before it: the first is the place to leave, the last the coda itself.
    pub coda: bool,
    /// After a jump, the player leaves for the coda at its end.
    pub to_coda: bool,
    /// After a jump, the piece stops at its end.
    pub fine: bool,
    pub jump: Option<Jump>,
}

impl Marks {
    /// Starts an ending for the passes in a list such as `1,3`, `1.-3.` or `2.`.
    pub fn set_ending(&mut self, list: &str) {
        for item in list.split([',', '+', '&']) {
            let numbers = item.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse::<u32>().ok());
            let mut previous = None;
            for number in numbers.filter(|number| (1..=u32::BITS).contains(number)) {
                let from = previous.filter(|_| item.contains(['-', '–'])).unwrap_or(number);
                (from..=number).for_each(|pass| self.ending |= 1 << (pass - 1));
                previous = Some(number);
            }
        }
    }

    /// Obeys `words` if they are a direction such as "D.C. al Fine", and says whether they were.
    pub fn direct(&mut self, words: &str) -> bool {
        let letters = words.chars().filter(|c| c.is_alphabetic()).take(24);
        let letters: String = letters.map(|c| c.to_ascii_lowercase()).collect();
        let is = |names: [&str; 2]| {
            let mut rests = names.iter().filter_map(|name| letters.strip_prefix(name));
            rests.any(|rest| ["al", "senza"].iter().any(|word| rest.starts_with(word)) || rest.is_empty())
        };
        // "D/C" is a chord.
        match letters.as_str() {
            _ if words.contains('/') => return false,
            "fine" | "fin" => self.fine = true,
            "tocoda" | "alcoda" | "allacoda" | "dacoda" => self.to_coda = true,
            "coda" => self.coda = true,
            "segno" => self.segno = true,
            _ if is(["dc", "dacapo"]) => self.jump = Some(Jump::DaCapo),
            _ if is(["ds", "dalsegno"]) => self.jump = Some(Jump::DalSegno),
            _ => return false,
        }
        true
    }

    /// Removes and returns the signs that take effect at the end of a bar.
    pub fn take_closing(&mut self) -> Self {
        let Self { repeat_start, section_start, ending, segno, coda, .. } = *self;
        let opening = Self { repeat_start, section_start, ending, segno, coda, ..Self::default() };
        let Self { repeat_times, ending_stop, to_coda, fine, jump, .. } = std::mem::replace(self, opening);
        Self { repeat_times, ending_stop, to_coda, fine, jump, ..Self::default() }
    }

    /// Adds the signs of `other`.
    pub fn merge(&mut self, other: Self) {
        self.repeat_start |= other.repeat_start;
        self.section_start |= other.section_start;
        self.repeat_times = self.repeat_times.max(other.repeat_times);
        self.ending |= other.ending;
        self.ending_stop |= other.ending_stop;
        self.segno |= other.segno;
        self.coda |= other.coda;
        self.to_coda |= other.to_coda;
        self.fine |= other.fine;
        self.jump = self.jump.or(other.jump);
    }
}
