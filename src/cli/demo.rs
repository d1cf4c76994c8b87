//! `folkgraph demo`.

use std::io::Write;
use std::path::PathBuf;

use folkgraph::demo;

use super::analyse::Analyse;
use super::context::{Mood, cannot_write};
use super::{Context, Outcome, import};

/// Generate a synthetic archive, import and analyse it, and show what was found
///
/// It is shaped like the Cancionero Vasco, with real places and genres, but a program made its melodies and
/// planted its findings. It gets a store of its own within its folder, unless --store names an empty one.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph demo
  folkgraph demo practice --songs 500 --files-only")]
pub(super) struct Demo {
    /// Where to put the songs and their store
    #[arg(default_value = "folkgraph-demo")]
    folder: PathBuf,
    /// How many songs to make
    #[arg(long, value_name = "N", default_value_t = demo::USUAL_SONGS, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    songs: u32,
    /// The seed of the generator
    #[arg(long, value_name = "N", default_value_t = 1912)]
    seed: u64,
    /// Only write the files
    #[arg(long)]
    files_only: bool,
}

impl Demo {
    pub(super) fn run(self, outer: &Context) -> Outcome {
        let store =
            if outer.is_store_named { outer.archive.path().to_owned() } else { self.folder.join("store") };
        let context = Context::new(store, true, outer.format, false);
        context.archive.admit_demo()?;
        let catalogue = demo::write_archive(&self.folder, self.songs, self.seed)
            .map_err(|error| cannot_write(&self.folder, error))?;
        context.note(format!(
            "Made {} synthetic songs as MIDI files, with {}.",
            self.songs,
            catalogue.display()
        ));
        if self.files_only {
            return Ok(());
        }
        let report = context.archive.import_demo(&catalogue, &context.progress("Reading"))?;
        import::show(&context, &report, Mood::Done, true)?;
        Analyse::default().run(&context)?;

        // As it was called, since under `cargo run` it is not on the path.
        let program = PathBuf::from(std::env::args_os().next().unwrap_or("folkgraph".into()));
        let [program, store] =
            [&program, context.archive.path()].map(|path| match path.display().to_string() {
                spaced if spaced.contains(' ') => format!("'{spaced}'"),
                plain => plain,
            });
        let next = [
            "serve",
            "query distinctive-patterns",
            "query songs-of-region place=Araba",
            "mine associations",
            "suggest genre",
        ];
        let next = next.map(|command| format!("  {program} --store {store} {command}")).join("\n");
        let planted = demo::planted().join("\n  ");
        let closing =
            format!("\nThe songs are synthetic. What was planted in them:\n  {planted}\n\nTry next:\n{next}");
        match outer.format {
            None => writeln!(std::io::stdout(), "{closing}")?,
            Some(_) => context.note(closing),
        }
        if context.status() == std::process::ExitCode::SUCCESS {
            Ok(())
        } else {
            Err("the demo did not run cleanly".into())
        }
    }
}
