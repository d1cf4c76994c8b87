//! The worker process: jobs on standard input, replies on standard output.
//!
//! Each message is a line with the length of its body and a JSON value, and then the body.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::sync::mpsc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::job::Job;
use crate::archive::{Archive, Error};
use crate::web::http::Reply;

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
    let (sender, jobs) = mpsc::channel::<(Job, Vec<u8>)>();
    std::thread::Builder::new().stack_size((STACK_MEGABYTES << 20) as usize).spawn(move || {
        let answer = |(job, body): (Job, Vec<u8>)| {
            let (reply, mut out) =
                (job.run(&archive, &body).unwrap_or_else(Reply::from), io::stdout().lock());
            out.write_all(&head(&reply, &reply.body)?)?;
            out.write_all(&reply.body).and_then(|()| out.flush())
        };
        _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| jobs.into_iter().try_for_each(answer)));
        std::process::exit(1);
    })?;
    // Reading on this thread notices the server's death even in the middle of a job.
    let (mut input, mut line) = (io::stdin().lock(), String::new());
    while input.read_line(&mut line)? > 0 {
        let (job, length) = parse_head(&std::mem::take(&mut line))?;
        let mut body = vec![0; length];
        input.read_exact(&mut body)?;
        _ = sender.send((job, body));
    }
    Ok(())
}
