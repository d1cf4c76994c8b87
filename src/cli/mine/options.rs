//! The options that set a search.

use clap::value_parser;

use crate::cli::Outcome;
use crate::labels::{Background, Kind};
use crate::mine::{Language, Settings};
use crate::music::Viewpoint;

#[derive(clap::Args)]
pub(super) struct ByClass {
    /// The scheme whose classes are compared: genre, place, mode, family, collection, or section (of a chart)
    #[arg(long, default_value = "genre", value_parser = scheme)]
    pub(super) scheme: Kind,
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

/// Which songs are compared, and which findings count.
#[derive(clap::Args, Default)]
pub(in crate::cli) struct Selection {
    /// Which songs a class is compared with
    #[arg(long, global = true, value_enum, default_value_t)]
    background: Background,
    /// The highest q-value to report; 1 lists everything [default: 0.05]
    #[arg(long, global = true, value_name = "Q", value_parser = within(f64::MIN_POSITIVE, 1.0))]
    alpha: Option<f64>,
}

/// How much is written back.
#[derive(clap::Args)]
pub(in crate::cli) struct Keep {
    /// Write at most this many findings of an analysis for each class
    #[arg(long, global = true, value_name = "N", default_value_t = Self::default().keep)]
    pub(in crate::cli) keep: usize,
}

impl Default for Keep {
    fn default() -> Self {
        Self { keep: 20 }
    }
}

impl Selection {
    pub(in crate::cli) fn settings(&self) -> Settings {
        let usual = Settings::default();
        Settings { background: self.background, alpha: self.alpha.unwrap_or(usual.alpha), ..usual }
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

fn scheme(text: &str) -> Result<Kind, &'static str> {
    let section = ["section", "sections"].iter().any(|name| name.eq_ignore_ascii_case(text));
    Kind::named(text)
        .or(section.then_some(Kind::Section))
        .ok_or("use genre, place, mode, family, collection or section")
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
    pub(super) fn apply(&self, scheme: Option<Kind>, settings: &mut Settings) -> Outcome<Language> {
        let Self { min_support, min_lift, budget, .. } = *self;
        *settings = Settings {
            min_support,
            min_lift,
            budget,
            max_length: self.max_length.map(usize::from),
            ..settings.clone()
        };
        Ok(match (&self.viewpoint[..], scheme) {
            ([], Some(Kind::Section)) => Viewpoint::Chord.into(),
            ([], _) => Language::default(),
            (named, _) => named.join(",").parse()?,
        })
    }
}
