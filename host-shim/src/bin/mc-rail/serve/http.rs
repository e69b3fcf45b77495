//! Enough of OpenAI's Chat Completions for Mission Control's summarizer.

use super::owner::Owners;
use super::port::SERVER_NAME;
use super::request::{self, Request, Unfit};
use super::workers::Workers;
use host_shim::Folders;
use host_shim::settings::Endpoint;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Response, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;
use std::{io, net};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

const MAX_CONNECTIONS: usize = 200;
/// For a request's head, and again for its body.
const READ_PATIENCE: Duration = Duration::from_secs(30);
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
const JSON: &str = "application/json";

/// Mission Control shows a refusal behind our address and cuts it at 300 characters, so these are short.
/// It asks again by itself only after a 503.
struct Refusal(StatusCode, &'static str);

const WRONG_SECRET: Refusal = Refusal(
    StatusCode::UNAUTHORIZED,
    "The address lacks the secret from your settings. Run `mc-rail doctor`, and restart Mission Control.",
);
const UNKNOWN_PATH: Refusal = Refusal(
    StatusCode::NOT_FOUND,
    "mc-rail answers only POST /chat/completions. Run `mc-rail setup mission-control` again.",
);
const TOO_LARGE: Refusal =
    Refusal(StatusCode::PAYLOAD_TOO_LARGE, "The request is larger than 1 MiB, which no summarizer's is.");
const MALFORMED: Refusal = Refusal(
    StatusCode::BAD_REQUEST,
    "This is not a request of Mission Control 0.104's summarizer, and mc-rail answers no other.",
);
const NO_MODEL: Refusal = Refusal(
    StatusCode::BAD_REQUEST,
    "mc-rail only fills the Summary pane. Choose another model with /model.",
);
const UNKNOWN_SESSION: Refusal = Refusal(
    StatusCode::NOT_FOUND,
    "mc-rail finds no log of this session. Give it the same MC_HOME as Mission Control.",
);
const TOO_MANY: Refusal = Refusal(
    StatusCode::SERVICE_UNAVAILABLE,
    "mc-rail serves as many sessions as it can. Stop one's summary.",
);

struct Server {
    folders: Folders,
    /// As it was at the start.
    endpoint: Endpoint,
    owners: Owners,
    workers: Workers,
}

/// Serves for ever.
pub fn serve(
    listener: net::TcpListener,
    folders: Folders,
    endpoint: Endpoint,
    workers: Workers,
) -> io::Result<()> {
    let server = Arc::new(Server { folders, endpoint, owners: Owners::default(), workers });
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (listener, room) = (TcpListener::from_std(listener)?, Arc::new(Semaphore::new(MAX_CONNECTIONS)));
        while let Ok(place) = room.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // Such as for want of file descriptors, which passes.
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            };
            let server = server.clone();
            tokio::spawn(async move {
                let mut http = http1::Builder::new();
                http.timer(TokioTimer::new()).header_read_timeout(READ_PATIENCE).keep_alive(false);
                let service = service_fn(|request| respond(server.clone(), request));
                let _ = http.serve_connection(TokioIo::new(stream), service).await;
                drop(place);
            });
        }
        Ok(())
    })
}

async fn respond(
    server: Arc<Server>,
    request: hyper::Request<Incoming>,
) -> hyper::http::Result<Response<Full<Bytes>>> {
    let (status, kind, body) = match answer(server, request).await {
        Ok((kind, body)) => (StatusCode::OK, kind, body),
        Err(Refusal(status, message)) => (status, JSON, json!({"error": {"message": message}}).to_string()),
    };
    let response = Response::builder().status(status).header(header::SERVER, SERVER_NAME);
    response.header(header::CONTENT_TYPE, kind).body(body.into())
}

/// The content's type, and the content.
async fn answer(
    server: Arc<Server>,
    request: hyper::Request<Incoming>,
) -> Result<(&'static str, String), Refusal> {
    let (head, body) = request.into_parts();
    let (secret, path) = head.uri.path().trim_start_matches('/').split_once('/').unwrap_or_default();
    // Before any refusal: a client that is cut off while it sends never sees the reason.
    let body = read(body).await;
    // The settings may have got a new secret since, or be halfway through an edit.
    let endpoint = Endpoint::read(&server.folders).unwrap_or_else(|_| Some(server.endpoint.clone()));
    if !endpoint.is_some_and(|endpoint| endpoint.admits(secret)) {
        return Err(WRONG_SECRET);
    }
    match (head.method, path) {
        (Method::POST, "v1/chat/completions") => {}
        (Method::GET, "v1/models") => {
            return Ok((JSON, json!({"data": [{"id": Endpoint::MODEL}]}).to_string()));
        }
        _ => return Err(UNKNOWN_PATH),
    }
    let request = Request::parse(&body?)
        .map_err(|unfit| if unfit == Unfit::Malformed { MALFORMED } else { NO_MODEL })?;
    let lines = tokio::task::spawn_blocking(move || server.lines(request)).await.map_err(|_| MALFORMED)??;
    let chunk = |delta, ending: Option<&str>| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": ending}]});
    let (content, end) =
        (chunk(json!({"content": json!(lines).to_string()}), None), chunk(json!({}), Some("stop")));
    Ok(("text/event-stream", format!("data: {content}\n\ndata: {end}\n\ndata: [DONE]\n\n")))
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > request::MAX_BYTES as u64 {
        // Taken and dropped for a moment, so that a sender who is not waiting for an answer gets it too.
        let mut body = body;
        let drain = async move { while let Some(Ok(_)) = body.frame().await {} };
        let _ = tokio::time::timeout(Duration::from_millis(500), drain).await;
        return Err(TOO_LARGE);
    }
    match tokio::time::timeout(READ_PATIENCE, Limited::new(body, request::MAX_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(TOO_LARGE),
        _ => Err(MALFORMED),
    }
}

impl Server {
    fn lines(&self, Request { source, shown }: Request) -> Result<Vec<String>, Refusal> {
        let Some(source) = source else { return Ok(Vec::new()) };
        let session = self.owners.find(&self.folders, &source).ok_or(UNKNOWN_SESSION)?;
        self.workers.ask(&session, shown).ok_or(TOO_MANY)
    }
}
