//! The classes of one scheme against those of another.

use serde::Serialize;

use super::tree::Hierarchy;
use super::{Link, Trail};
use crate::archive::{Archive, Condition, Error, Refusal};
use crate::graph::vocab::{fg, skos};
use crate::graph::{Graph, Numbering};
use crate::labels::{Background, Kind};
use crate::mine::Side;
use crate::stats::Table;
use crate::store::{Id, IdSet};

const MOST_ROWS: usize = 24;
const MOST_COLUMNS: usize = 16;

/// What a heat map is to show.
#[derive(Debug, Clone, Default)]
pub struct HeatMapAxes {
    /// The scheme of the rows; by default the first that is in use.
    pub rows: Option<String>,
    /// The scheme of the columns; by default place.
    pub columns: Option<String>,
    /// A class of either, to see the level below it.
    pub within: Vec<Condition>,
}

/// The largest classes of two schemes, and how they meet.
#[derive(Debug, Clone, Serialize)]
pub struct HeatMap {
    /// The schemes of the rows and of the columns.
    pub schemes: [Kind; 2],
    /// For each, the class that is seen from within.
    pub within: [Option<Trail>; 2],
    /// The classes of the rows.
    pub rows: Vec<Heading>,
    /// Those of the columns.
    pub columns: Vec<Heading>,
    /// For each row, its cells.
    pub cells: Vec<Vec<HeatCell>>,
}

/// The class of a row or column.
#[derive(Debug, Clone, Serialize)]
pub struct Heading {
    /// The class.
    pub link: Link,
    /// Whether there are others below it.
    pub has_level_below: bool,
}

/// Where two classes meet.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct HeatCell {
    /// The counts, as the miner takes them: of the songs whose labels settle both classes.
    pub table: Table,
    /// Whether an analysis found it to be beyond chance.
    pub has_rule: bool,
}

/// The schemes that are shown against each other unless others are asked for.
pub(super) fn usual_axes(in_use: &[Kind]) -> Option<[Kind; 2]> {
    let (&first, others) = in_use.split_first()?;
    Some([first, *others.iter().find(|&&kind| kind == Kind::PLACE).or(others.first())?])
}

impl Archive {
    /// Counts the songs of each large class of one scheme in each of another.
    pub fn heat_map(&self, axes: &HeatMapAxes) -> Result<HeatMap, Error> {
        self.read(|graph| {
            let usual = usual_axes(&graph.schemes_in_use()).unwrap_or([Kind::GENRE, Kind::PLACE]);
            let chosen = |name: &Option<String>, usual| {
                name.as_ref().map_or(Ok(usual), |name| graph.find_scheme(name))
            };
            let schemes = [chosen(&axes.rows, usual[0])?, chosen(&axes.columns, usual[1])?];
            if schemes[0] == schemes[1] {
                return Err(Refusal::SameSchemeTwice.into());
            }
            let classes = Condition::classes(graph, &axes.within)?;
            let within = schemes
                .map(|scheme| classes.iter().find(|(kind, _)| *kind == scheme).map(|&(_, class)| class));

            let songs = Numbering::new(graph.instances(fg::SONG).collect());
            let rows = Axis::of(Hierarchy { graph, kind: schemes[0] }, &songs, within[0], MOST_ROWS);
            let columns = Axis::of(Hierarchy { graph, kind: schemes[1] }, &songs, within[1], MOST_COLUMNS);
            Ok(HeatMap {
                schemes,
                within: within.map(|class| class.map(|class| Trail::of(graph, class))),
                cells: rows
                    .iter()
                    .map(|row| columns.iter().map(|column| row.meet(column)).collect())
                    .collect(),
                rows: rows.into_iter().map(|row| row.heading).collect(),
                columns: columns.into_iter().map(|column| column.heading).collect(),
            })
        })
    }
}

/// One row or column.
struct Axis {
    heading: Heading,
    side: Side,
    /// The findings about it that pass the correction.
    rules: IdSet,
}

impl Axis {
    fn of(hierarchy: Hierarchy<'_, '_>, songs: &Numbering, within: Option<Id>, room: usize) -> Vec<Self> {
        let graph = hierarchy.graph;
        let labelling = graph.labelling(songs, hierarchy.kind);
        let axis = |class| {
            let number = labelling.position(&graph.iri(class))?;
            Some(Self::new(graph, class, Side::of_class(&labelling.scheme, number, Background::Known)))
        };
        hierarchy.axis(within, room).into_iter().filter_map(axis).collect()
    }

    fn new(graph: &Graph<'_>, class: Id, side: Side) -> Self {
        let has_level_below = graph.having(skos::BROADER, class).next().is_some();
        let rules = graph.rules_about(class).filter(|&rule| !graph.flag(rule, fg::EXPLORATORY)).collect();
        Self { heading: Heading { link: Link::of(graph, class), has_level_below }, side, rules }
    }

    fn meet(&self, other: &Self) -> HeatCell {
        HeatCell {
            table: self.side.cross(&other.side),
            has_rule: self.rules.iter().any(|rule| other.rules.contains(rule)),
        }
    }
}
