//! `folkgraph query`.

use std::io::{self, Read, Write};
use std::path::Path;

use folkgraph::archive::{self, Caveat, LentAnswer as Answer, SHIPPED, Shipped, cells, write_answer};
use folkgraph::read::text;
use oxigraph::io::RdfFormat;
use oxigraph::model::TermRef;
use oxigraph::sparql::results::QueryResultsFormat;

use super::context::assignment;
use super::output::{Cell, Format, row};
use super::{Context, Outcome};

/// A terminal shows this many rows of a built-in query.
const ROWS_FOR_READING: usize = 50;

/// Ask the graph a question in SPARQL, or run a built-in query; with no query, list the built-in ones
///
/// The common prefixes (fg, rdf, rdfs, owl, xsd, skos, dcterms, prov and others) need no declaration. The
/// default graph is the merged set of all graphs. --format json writes SPARQL's standard JSON.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph query distinctive-patterns
  folkgraph query songs-of-region place=Araba
  folkgraph query -e 'SELECT (COUNT(*) AS ?songs) { ?song a fg:Song }'
  folkgraph query my-question.rq --format json")]
pub(super) struct Query {
    /// A built-in query, a file, or - for standard input; then any parameters, as VARIABLE=VALUE
    #[arg(value_name = "QUERY")]
    arguments: Vec<String>,
    /// The text of the query
    #[arg(short = 'e', long, value_name = "TEXT")]
    expression: Option<String>,
    /// Fix a variable to a label, song, pattern, <IRI>, number or text
    #[arg(short, long, value_name = "VARIABLE=VALUE", value_parser = assignment)]
    param: Vec<(String, String)>,
    /// Print the query's text and do not run it
    #[arg(long)]
    show: bool,
}

/// The text of a file, or of standard input for `-`.
pub(super) fn read_sparql(path: &Path) -> Outcome<String> {
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = text::bytes(path, 256)?;
    }
    Ok(text::decode(&bytes).into_owned())
}

impl Query {
    pub(super) fn run(mut self, context: &Context) -> Outcome {
        let name =
            (self.expression.is_none() && !self.arguments.is_empty()).then(|| self.arguments.remove(0));
        let shipped = name.as_deref().filter(|name| !Path::new(name).is_file()).and_then(Shipped::named);
        let text = match (self.expression, shipped, name) {
            (Some(text), ..) => text,
            (_, Some(shipped), _) => shipped.text.to_owned(),
            (.., Some(name)) => read_query_file(&name)?,
            (.., None) => return list_shipped(context),
        };
        if self.show {
            return Ok(io::stdout().write_all(text.as_bytes())?);
        }
        // A bare value is for the first parameter of a built-in query.
        let first_parameter = shipped.and_then(|shipped| shipped.parameters().first().copied());
        for argument in self.arguments {
            self.param.push(match (assignment(&argument), first_parameter) {
                (Ok(parameter), _) => parameter,
                (Err(_), Some(variable)) => (variable.to_owned(), argument),
                (Err(hint), None) => return Err(format!("`{argument}` is no parameter; {hint}").into()),
            });
        }

        let query = archive::Query { text, parameters: self.param, ..Default::default() };
        let most_rows = if shipped.is_some() { ROWS_FOR_READING } else { usize::MAX };
        let archive = context.shown()?;
        let rows = archive.query_with(&query, |answer| print(context, answer, most_rows))?;
        match archive.caveat(&query)? {
            Some(Caveat::Withheld) => context.note_withheld_findings(),
            Some(Caveat::Stale) => {
                context.warn("songs or labels have changed since some findings were made; `folkgraph analyse` renews them");
            }
            Some(Caveat::Unanalysed) if rows == Some(0) => {
                context.note("Nothing has been analysed yet; run `folkgraph analyse`.");
            }
            _ => {}
        }
        Ok(())
    }
}

fn read_query_file(name: &str) -> Outcome<String> {
    if name == "-" || Path::new(name).exists() {
        return read_sparql(name.as_ref());
    }
    let ways = "`folkgraph query` lists those, and -e takes a query's text";
    Err(format!("`{name}` is neither a file nor a built-in query; {ways}").into())
}

fn list_shipped(context: &Context) -> Outcome {
    let describe = |query: &Shipped| row![query.name, query.parameters().join(" "), query.question()];
    context.table(&["name", "parameters", "question"])?.rows(SHIPPED.iter().map(describe))
}

/// Prints results, and returns their number if they were a table.
fn print(context: &Context, results: Answer<'_>, rows_for_reading: usize) -> Outcome<Option<usize>> {
    let out = || io::BufWriter::new(io::stdout().lock());
    match (results, context.format) {
        (results @ Answer::Graph(_), None | Some(Format::Table)) | (results, Some(Format::Json)) => {
            let is_json = context.format.is_some_and(|format| format == Format::Json);
            let graph_format =
                if is_json { RdfFormat::JsonLd { profile: Default::default() } } else { RdfFormat::Turtle };
            write_answer(results, QueryResultsFormat::Json, graph_format, out())?;
            writeln!(io::stdout())?;
        }
        (Answer::Boolean(answer), _) => writeln!(io::stdout(), "{answer}")?,
        (Answer::Graph(triples), _) => {
            let mut table = context.table(&["subject", "predicate", "object"])?;
            for triple in triples {
                let triple = triple?;
                let terms = [
                    triple.subject.as_ref().into(),
                    triple.predicate.as_ref().into(),
                    triple.object.as_ref(),
                ];
                table.push(terms.map(cells::exact).into())?;
            }
            table.finish()?;
        }
        (Answer::Solutions(solutions), _) => {
            let mut table = context
                .table(&solutions.variables().iter().map(|variable| variable.as_str()).collect::<Vec<_>>())?;
            let (cell, most) = if table.is_for_reading() {
                (cells::readable as fn(TermRef<'_>) -> Cell, rows_for_reading)
            } else {
                (cells::exact as _, usize::MAX)
            };
            let mut rows = 0;
            solutions.try_for_each(|row| {
                rows += 1;
                if rows <= most {
                    table.push(row.iter().map(|term| term.map_or(Cell::Empty, cell)).collect())?;
                }
                Outcome::Ok(())
            })?;
            table.finish()?;
            if rows > most {
                context.note(format!("Shown: {most} of {rows} rows. --format csv lists all."));
            }
            return Ok(Some(rows));
        }
    }
    Ok(None)
}
