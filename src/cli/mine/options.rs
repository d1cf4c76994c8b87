//! The options that set a search.

use clap::value_parser;
use folkgraph::archive::Mining;
use folkgraph::labels::Background;
use folkgraph::mine::{Language, Settings};
use folkgraph::music::Viewpoint;

use crate::cli::{Outcome, choices};

#[derive(clap::Args)]
pub(super) struct ByClass {
    /// The scheme whose classes are compared: genre, place, mode, family, collection, section (of a chart), one of the
    /// archive's own, or any public column
    #[arg(long, default_value = "genre")]
    pub(super) scheme: String,
    #[command(flatten)]
    pub(super) search: Search,
}

#[derive(clap::Args)]
pub(super) struct Search {
    /// What patterns are made of: one viewpoint, several linked by +, or a list to draw sets from
    /// [default: interval; chord for sections]
    #[arg(long, long_help = viewpoint_help())]
    viewpoint: Vec<String>,
    /// The fewest songs that must hold a pattern
    #[arg(long, value_name = "SONGS", default_value_t = Settings::default().min_support, value_parser = value_parser!(u32).range(1..))]
    min_support: u32,
    /// How many times commoner it must be on one side than on the other
    #[arg(long, value_name = "RATIO", default_value_t = Settings::default().min_lift, value_parser = within(1.0, 1e9))]
    min_lift: f64,
    /// The most components in a pattern [default: 32; 3 or 4 for a list of viewpoints]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    max_length: Option<u8>,
    /// Give up after this many candidate patterns
    #[arg(long, value_name = "N", default_value_t = Settings::default().budget)]
    budget: u64,
}

/// Which songs are compared, which findings count, and how many are written back.
#[derive(clap::Args, Default)]
pub(in crate::cli) struct Selection {
    /// Which songs a class is compared with
    #[arg(long, global = true, default_value = "known", value_parser = choices::background())]
    background: Background,
    /// The highest q-value to report; 1 lists everything [default: 0.05]
    #[arg(long, global = true, value_name = "Q", value_parser = within(f64::MIN_POSITIVE, 1.0))]
    alpha: Option<f64>,
    /// Write at most this many findings of an analysis for each class [default: 20]
    #[arg(long, global = true, value_name = "N")]
    keep: Option<usize>,
}

impl Selection {
    pub(in crate::cli) fn mining(&self) -> Mining {
        let usual = Mining::default();
        let alpha = self.alpha.unwrap_or(usual.settings.alpha);
        Mining {
            settings: Settings { background: self.background, alpha, ..usual.settings },
            keep: self.keep.unwrap_or(usual.keep),
            ..usual
        }
    }
}

fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.replace(',', ".").parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| {
            if most > 1.0 {
                format!("give a number of at least {least}")
            } else {
                "give a number above 0 and at most 1".into()
            }
        })
    }
}

fn viewpoint_help() -> String {
    let names = Viewpoint::ALL.map(Viewpoint::name).join(", ");
    format!(
        "What patterns are made of: {names}.\n\ninterval+duration links two, so that every component has both. \
         interval,contour,duration allows a component any set of the three.\n\n\
         [default: interval; chord for sections]"
    )
}

impl Search {
    pub(super) fn apply_to(&self, settings: &mut Settings) {
        settings.min_support = self.min_support;
        settings.min_lift = self.min_lift;
        settings.budget = self.budget;
        settings.max_length = self.max_length.map(usize::from);
    }

    pub(super) fn language(&self) -> Outcome<Option<Language>> {
        Ok((!self.viewpoint.is_empty()).then(|| self.viewpoint.join(",").parse()).transpose()?)
    }
}
