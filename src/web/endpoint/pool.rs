//! The worker processes, seen from the server. A worker that is dropped in the middle of a job is killed,
//! whether the deadline passed or the client hung up.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;
use std::time::Duration;

use axum::http::StatusCode;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::Semaphore;

use super::job::Job;
use super::worker::{WORKER_COMMAND, head, parse_head};
use crate::web::Settings;
use crate::web::http::{Outcome, Refusal, Reply};
use folkgraph::archive::Archive;

pub(in crate::web) struct Pool {
    program: PathBuf,
    store: PathBuf,
    timeout: Duration,
    megabytes: u64,
    places: Semaphore,
    idle: Mutex<Vec<Worker>>,
}

struct Worker {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Pool {
    pub(in crate::web) fn new(store: &Path, settings: &Settings) -> io::Result<Self> {
        Ok(Self {
            program: std::env::current_exe()?,
            store: store.to_owned(),
            timeout: settings.timeout,
            megabytes: settings.megabytes,
            places: Semaphore::new(settings.workers),
            idle: Mutex::default(),
        })
    }

    pub(super) async fn run(&self, archive: &Archive, job: &Job, body: &[u8]) -> Outcome {
        let seconds = self.timeout.as_secs_f64();
        let unavailable = |message: String| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message);
        let deadline = tokio::time::Instant::now() + self.timeout;
        let place = tokio::time::timeout_at(deadline, self.places.acquire()).await;
        let _place = place.map_err(|_| unavailable("the server is busy; try again shortly".into()))?;
        let mut worker = match self.take_idle() {
            Some(worker) => worker,
            None => {
                archive.forget_dead_readers()?;
                self.spawn()?
            }
        };
        match tokio::time::timeout_at(deadline, worker.ask(job, body)).await {
            Ok(Ok(reply)) => {
                if let Ok(mut idle) = self.idle.lock() {
                    idle.push(worker);
                }
                Ok(reply)
            }
            Ok(Err(_)) => Err(Refusal::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                format!(
                    "stopped: it needs over {} MB of memory or is nested too deeply; narrow it or add a LIMIT",
                    self.megabytes
                ),
            )),
            Err(_) => Err(unavailable(format!(
                "stopped: it passed the time limit of {seconds} s; narrow it or add a LIMIT"
            ))),
        }
    }

    fn take_idle(&self) -> Option<Worker> {
        let mut idle = self.idle.lock().ok()?;
        std::iter::from_fn(|| idle.pop())
            .find_map(|mut worker| matches!(worker.process.try_wait(), Ok(None)).then_some(worker))
    }

    fn spawn(&self) -> io::Result<Worker> {
        let mut command = Command::new(&self.program);
        command.arg("--store").arg(&self.store).arg(WORKER_COMMAND).arg(self.megabytes.to_string());
        // The allocator would otherwise reserve a gigabyte at a time, and a thread's stack counts too.
        command
            .env("MIMALLOC_ARENA_RESERVE", "32MiB")
            .env("RAYON_NUM_THREADS", "2")
            .env_remove("FOLKGRAPH_TOKEN");
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        // A large answer would otherwise take a switch of process for every 64 KB. Refusal only costs speed.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&output, 1 << 20);
        Ok(Worker { process, input, output: BufReader::with_capacity(1 << 16, output) })
    }
}

impl Worker {
    async fn ask(&mut self, job: &Job, body: &[u8]) -> io::Result<Reply> {
        self.input.write_all(&[&head(job, body)?, body].concat()).await?;
        let mut line = String::new();
        self.output.read_line(&mut line).await?;
        let (reply, length): (Reply, _) = parse_head(&line)?;
        let mut body = Vec::with_capacity(length + 1);
        while body.len() <= length {
            if self.output.read_buf(&mut body).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        body.truncate(length);
        Ok(Reply { body: body.into(), ..reply })
    }
}
