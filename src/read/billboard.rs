//! McGill Billboard charts.
