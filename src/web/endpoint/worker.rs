//! The worker process: jobs on standard input, replies on standard output.
//!
//! Each message is a line with the length of its body and a JSON value, and then the body. A reply ends with a
//! line break.

use std::io::{self, BufRead, IoSlice, Read, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::job::Job;
use crate::web::http::Reply;
use folkgraph::archive::{Archive, Error};

/// The hidden subcommand by which the server starts its own program as a worker, followed by the megabytes
/// of memory that the worker may have.
pub const WORKER_COMMAND: &str = "sparql-worker";

/// Enough for a query with thousands of alternatives. One nested deeper ends the worker, and not the server.
const STACK_MEGABYTES: u64 = 32;

pub(super) fn head(value: &impl Serialize, body: &[u8]) -> io::Result<Vec<u8>> {
    Ok(format!("{} {}\n", body.len(), serde_json::to_string(value)?).into_bytes())
}

pub(super) fn parse_head<T: DeserializeOwned>(line: &str) -> io::Result<(T, usize)> {
    let (length, value) = line.split_once(' ').ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok((serde_json::from_str(value)?, length.parse().map_err(io::Error::other)?))
}

/// Does jobs until the server goes away.
pub fn work(store: &Path, megabytes: u64) -> Result<(), Error> {
    let archive = Archive::open(store)?;
    // Unlike a limit on address space, this leaves the store's memory map out of account.
    #[cfg(unix)]
    {
        let bytes = megabytes.saturating_add(2 * STACK_MEGABYTES).saturating_mul(1 << 20);
        rlimit::Resource::CORE.set(0, 0)?;
        rlimit::Resource::DATA
            .set(bytes.min(rlimit::Resource::DATA.get_hard()?), rlimit::Resource::DATA.get_hard()?)?;
    }
    #[cfg(unix)]
    std::thread::Builder::new().stack_size(1 << 16).spawn(end_with_server)?;
    let worker = std::thread::Builder::new().stack_size((STACK_MEGABYTES << 20) as usize);
    let outcome = worker.spawn(move || do_jobs(&archive))?.join();
    Ok(outcome.map_err(|_| io::Error::other("a job panicked"))??)
}

fn do_jobs(archive: &Archive) -> io::Result<()> {
    let (mut input, mut out, mut line) = (io::stdin().lock(), io::stdout().lock(), String::new());
    while input.read_line(&mut line)? > 0 {
        let (job, length): (Job, _) = parse_head(&std::mem::take(&mut line))?;
        let mut body = vec![0; length];
        input.read_exact(&mut body)?;
        let reply = job.run(archive, &body).unwrap_or_else(Reply::from);
        // Standard output passes on all up to the last line break at once, so the server is woken once.
        let head = head(&reply, &reply.body)?;
        let mut parts = [IoSlice::new(&head), IoSlice::new(&reply.body), IoSlice::new(b"\n")];
        let mut parts = &mut parts[..];
        while !parts.is_empty() {
            let written = out.write_vectored(parts)?;
            IoSlice::advance_slices(&mut parts, written);
        }
    }
    Ok(())
}

/// A server that is killed cannot end its workers, and one in the middle of a job would run on.
#[cfg(unix)]
fn end_with_server() {
    let server = std::os::unix::process::parent_id();
    while std::os::unix::process::parent_id() == server {
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    std::process::exit(1);
}
