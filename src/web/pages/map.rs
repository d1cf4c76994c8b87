//! A map of the places whose songs have coordinates. A script adds coasts and borders behind the points.

use folkgraph::archive::browse::PlacePoint;
use maud::{Markup, html};

use super::Page;
use super::layout::songs;

const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 440.0;
const NAMED_POINTS: usize = 14;

impl Page<'_> {
    /// Nothing, unless there are several places. Those with most songs come first.
    pub(super) fn map(&self, points: &[PlacePoint]) -> Markup {
        let Some(most_songs) = points.first().filter(|_| points.len() > 1).map(|point| point.songs as f64)
        else {
            return html! {};
        };

        let extent = |degrees: fn(&PlacePoint) -> f64| {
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
                @for point in points {
                    @let (x, y) = (left + point.longitude * x_scale, top - point.latitude * y_scale);
                    @let radius = 2.5 + 13.0 * (point.songs as f64 / most_songs).sqrt();
                    a href=(self.href(&point.link)) tabindex="-1" {
                        circle cx=(format!("{x:.1}")) cy=(format!("{y:.1}")) r=(format!("{radius:.1}")) { title { (point.link.full_name) ": " (songs(point.songs)) } }
                        @if named.len() < NAMED_POINTS && named.iter().all(|other| (other.0 - x).abs() > 110.0 || (other.1 - y).abs() > 22.0) {
                            @let () = named.push((x, y));
                            text x=(format!("{:.1}", x + radius + 3.0)) y=(format!("{:.1}", y + 4.0)) { (point.link.name) }
                        }
                    }
                }
            }
            (self.script("vendor/topojson-client/topojson-client.min.js"))
            (self.script("map.js"))
        }
    }
}
