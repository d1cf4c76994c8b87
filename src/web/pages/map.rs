//! A map of the places whose songs have coordinates. A script adds coasts and borders behind the points.

use maud::{Markup, html};

use super::Page;
use super::layout::songs;
use crate::archive::vocab::{fg, geo};
use crate::labels::Kind;
use crate::store::Id;

const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 440.0;
/// A place lies at the middle one of this many of its songs.
const SAMPLE: usize = 9;
const MOST_POINTS: usize = 2000;
const NAMED_POINTS: usize = 14;

struct Point {
    place: Id,
    songs: usize,
    latitude: f64,
    longitude: f64,
}

impl Page<'_, '_> {
    fn point(&self, place: Id) -> Option<Point> {
        let graph = self.graph;
        let position =
            |thing| Some((graph.parsed::<f64>(thing, geo::LAT)?, graph.parsed::<f64>(thing, geo::LONG)?));
        let own_songs = || graph.having(fg::ANNOTATED_PLACE, place);
        let mut positions: Vec<_> = position(place)
            .map_or_else(|| own_songs().take(SAMPLE).filter_map(position).collect(), |given| vec![given]);
        positions.retain(|(latitude, longitude)| latitude.abs() <= 90.0 && longitude.abs() <= 180.0);
        positions.sort_by(|a, b| a.0.total_cmp(&b.0));
        let &(latitude, longitude) = positions.get(positions.len() / 2)?;
        Some(Point { place, songs: own_songs().count(), latitude, longitude }).filter(|point| point.songs > 0)
    }

    /// The map of one place and those within it, or of all.
    pub(super) fn map(&self, within: Option<Id>) -> Markup {
        if self.graph.pairs(geo::LAT).next().is_none() {
            return html! {};
        }
        let places = within.map_or_else(
            || self.used_classes(Kind::Place).collect(),
            |place| self.graph.descendants([place]),
        );
        let mut points: Vec<_> = places.into_iter().filter_map(|place| self.point(place)).collect();
        points.sort_by_key(|point| std::cmp::Reverse(point.songs));
        points.truncate(MOST_POINTS);
        let Some(most_songs) = points.first().filter(|_| points.len() > 1).map(|point| point.songs as f64)
        else {
            return html! {};
        };

        let extent = |degrees: fn(&Point) -> f64| {
            let (low, high) = points
                .iter()
                .map(degrees)
                .fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
            (low.midpoint(high), (high - low).max(0.3) * 1.25)
        };
        let ((middle_latitude, tall), (middle_longitude, wide)) =
            (extent(|point| point.latitude), extent(|point| point.longitude));
        let squeeze = middle_latitude.to_radians().cos().max(0.2);
        let y_scale = (HEIGHT / tall).min(WIDTH / (wide * squeeze));
        let x_scale = y_scale * squeeze;
        let (left, top) =
            (WIDTH / 2.0 - middle_longitude * x_scale, HEIGHT / 2.0 + middle_latitude * y_scale);
        let mut named = Vec::<(f64, f64)>::new();
        html! {
            svg.map viewBox=(format!("0 0 {WIDTH} {HEIGHT}")) role="group" aria-label="Where the songs were collected"
                data-atlas=(self.to("static/vendor/world-atlas/countries-50m.json")) {
                path.land transform=(format!("matrix({x_scale} 0 0 {} {left} {top})", -y_scale)) {}
                @for point in &points {
                    @let (x, y) = (left + point.longitude * x_scale, top - point.latitude * y_scale);
                    @let radius = 2.5 + 13.0 * (point.songs as f64 / most_songs).sqrt();
                    @let name = self.graph.name(point.place);
                    a href=(self.href(point.place)) tabindex="-1" {
                        circle cx=(format!("{x:.1}")) cy=(format!("{y:.1}")) r=(format!("{radius:.1}")) { title { (name) ": " (songs(point.songs)) } }
                        @if named.len() < NAMED_POINTS && named.iter().all(|other| (other.0 - x).abs() > 110.0 || (other.1 - y).abs() > 22.0) {
                            @let () = named.push((x, y));
                            text x=(format!("{:.1}", x + radius + 3.0)) y=(format!("{:.1}", y + 4.0)) { (name.rsplit(" > ").next().unwrap_or(name)) }
                        }
                    }
                }
            }
            (self.script("vendor/topojson-client/topojson-client.min.js"))
            (self.script("map.js"))
        }
    }
}
