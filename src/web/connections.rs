//! Connections, of which there are only so many, and none of which may stall.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_io_timeout::TimeoutStream;

use super::http::{FilePart, Outcome, Refusal, Reply};

/// Further clients wait until one of these is done. With a file each, they fit the usual 1,024 descriptors.
const MOST_CONNECTIONS: usize = 400;
/// However soon queries are stopped, a client gets this long.
const LEAST_PATIENCE: Duration = Duration::from_secs(2);
/// How much of a file is read at once.
const PIECE: u64 = 128 << 10;

/// Serves for ever. A client is dropped if it takes longer than `patience` to send its headers, or to take more of
/// its answer.
pub(super) async fn serve(listener: TcpListener, router: Router, patience: Duration) -> io::Result<()> {
    let (places, patience) = (Arc::new(Semaphore::new(MOST_CONNECTIONS)), patience.max(LEAST_PATIENCE));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience);
    loop {
        let place = Arc::clone(&places).acquire_owned().await.map_err(io::Error::other)?;
        let Ok((stream, _)) = listener.accept().await else {
            // The client has gone again, or the process is out of descriptors until others do.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(patience));
        let connection =
            http.serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            _ = connection.await;
            drop(place);
        });
    }
}

/// The memory that answers take while slow clients read them, in megabytes.
pub(super) struct Backlog(Arc<Semaphore>);

/// An answer that gives its share of the backlog back once it is sent.
struct Counted(Bytes, #[expect(dead_code, reason = "it is held only to be dropped")] OwnedSemaphorePermit);

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Backlog {
    /// Room for two of the largest answers that a query may give.
    pub(super) fn new(megabytes: u64) -> Self {
        Self(Arc::new(Semaphore::new(2 * megabytes.min(1 << 24) as usize)))
    }

    /// Lets a reply through if there is room for it. One under a megabyte needs none.
    pub(super) fn admit(&self, reply: Reply) -> Outcome {
        let megabytes = (reply.body.len() >> 20) as u32;
        if megabytes == 0 {
            return Ok(reply);
        }
        let share = Arc::clone(&self.0).try_acquire_many_owned(megabytes).map_err(|_| {
            Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "too many large answers are on their way; try again soon",
            )
        })?;
        Ok(Reply { body: Bytes::from_owner(Counted(reply.body, share)), ..reply })
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let header = |(name, value): (String, String)| {
            Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
        };
        let headers: HeaderMap = self.headers.into_iter().filter_map(header).collect();
        let body = self.file.map_or_else(|| self.body.into(), streamed);
        (StatusCode::from_u16(self.status).unwrap_or_default(), headers, body).into_response()
    }
}

/// A part of a file as a body, read as fast as the client takes it.
fn streamed(FilePart { file, range }: FilePart) -> Body {
    let piece = move |start: u64| {
        let file = Arc::clone(&file);
        let read = move || {
            let mut bytes = vec![0; PIECE.min(range.end - start) as usize];
            let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        async { tokio::task::spawn_blocking(read).await? }
    };
    let starts = futures_util::stream::iter((range.start..range.end).step_by(PIECE as usize));
    Body::from_stream(futures_util::StreamExt::then(starts, piece))
}
