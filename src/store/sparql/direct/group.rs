//! Steps that belong together, and when SPARQL's algebra lets them move.
//!
//! The algebra works each pattern out by itself and then joins the results. Nested loops give a pattern the
//! bindings of those before it. The two agree unless the pattern is *sensitive* to one of those variables: it
//! filters on it, or binds it only optionally, without being sure to bind it first.

mod formula;

use super::lookup::Lookup;
use super::path::Path;
use super::probe::Probe;
use super::row::{Slots, slots};
pub(super) use formula::Formula;

/// One of the nested loops, which extends or tests the row of the one before.
pub(super) enum Step<'a> {
    Triple(Probe),
    Path(Path),
    Table(Lookup),
    /// Each group in turn.
    Union(Vec<Group<'a>>),
    Optional(Group<'a>),
    Bind(usize, Formula<'a>),
    /// A filter, which may run as soon as these slots are sure to be bound.
    Test(Slots, Formula<'a>),
}

/// What a pattern does with variables.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    /// Bound in every solution.
    pub(super) certain: Slots,
    /// Bound in some.
    pub(super) possible: Slots,
    /// Those that must not be bound beforehand.
    pub(super) sensitive: Slots,
}

impl Scope {
    pub(super) fn of(step: &Step<'_>) -> Self {
        let plain = |certain, possible| Self { certain, possible, sensitive: 0 };
        match step {
            Step::Triple(probe) => plain(probe.variables(), probe.variables()),
            Step::Path(path) => plain(path.variables(), path.variables()),
            Step::Table(lookup) => plain(lookup.certain, slots(lookup.columns.iter().copied())),
            Step::Union(groups) => {
                let either = |a: Self, b: Self| Self { certain: a.certain & b.certain, ..a.and(b) };
                groups.iter().map(|group| group.scope).reduce(either).unwrap_or_default()
            }
            Step::Optional(group) => Self { certain: 0, sensitive: group.scope.mentioned(), ..group.scope },
            Step::Bind(slot, formula) => {
                Self { certain: 0, possible: 1 << slot, sensitive: 1 << slot | formula.variables() }
            }
            Step::Test(_, formula) => Self { sensitive: formula.variables(), ..Self::default() },
        }
    }

    pub(super) fn mentioned(self) -> Slots {
        self.possible | self.sensitive
    }

    /// Whether it always binds a slot, and means the same if that is bound beforehand.
    pub(super) fn joins_on(self, slot: usize) -> bool {
        (self.certain & !self.sensitive) >> slot & 1 == 1
    }

    /// Whether the bindings of `earlier` can be passed into this.
    pub(super) fn can_follow(self, earlier: Self) -> bool {
        self.sensitive & earlier.possible == 0
    }

    fn and(self, other: Self) -> Self {
        Self {
            certain: self.certain | other.certain,
            possible: self.possible | other.possible,
            sensitive: self.sensitive | other.sensitive,
        }
    }
}

/// A graph pattern.
#[derive(Default)]
pub(super) struct Group<'a> {
    /// What is joined, in any order. [Planning](super::plan) moves these to the front of `steps`.
    pub(super) parts: Vec<Step<'a>>,
    /// What follows, in this order.
    pub(super) steps: Vec<Step<'a>>,
    pub(super) scope: Scope,
    /// The slots that the parts bind.
    early: Slots,
}

impl<'a> Group<'a> {
    pub(super) fn of(part: Step<'a>) -> Self {
        let scope = Scope::of(&part);
        Self { parts: vec![part], steps: Vec::new(), scope, early: scope.possible }
    }

    /// Adds a step at the end.
    pub(super) fn then(mut self, step: Step<'a>) -> Self {
        let scope = Scope::of(&step);
        self.scope = self.scope.and(Scope { sensitive: scope.sensitive & !self.scope.certain, ..scope });
        self.steps.push(step);
        self
    }

    pub(super) fn filter(self, formula: Formula<'a>) -> Self {
        let needed = formula.variables() & self.scope.possible;
        self.then(Step::Test(needed, formula))
    }

    /// Joins a group that [can follow](Scope::can_follow) this one.
    pub(super) fn join(mut self, other: Self) -> Self {
        // Parts that meet only through a later step would make a cross product before it.
        let meet_early = self.scope.possible & other.scope.possible & !(self.early & other.early) == 0;
        if !meet_early || !self.scope.can_follow(other.scope) {
            return self.then(Step::Union(vec![other]));
        }
        self.parts.extend(other.parts);
        self.steps.extend(other.steps);
        Self { scope: self.scope.and(other.scope), early: self.early | other.early, ..self }
    }
}
