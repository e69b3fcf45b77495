//! Sends one request and reads its event stream.

use super::Completion;
use super::certificates::named_authorities;
use super::failure::Failure;
use super::rejection::Rejection;
use super::wire::{HttpRequest, Next};
use futures_util::{StreamExt, TryStreamExt, stream};
use once_cell::sync::OnceCell;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderValue};
use reqwest::{Client, Response, redirect};
use serde_json::Value;
use sse_stream::SseByteStream;
use std::error::Error;
use std::pin::pin;
use std::time::Duration;
use std::{env, io};
use url::{Host, Url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_ERROR_BYTES: usize = 64 << 10;
/// Framing and reasoning make a stream many times longer than its text.
const MAX_STREAM_BYTES: usize = 8 << 20;

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

pub async fn exchange(request: HttpRequest, reply: &mut Completion) -> Result<(), Failure> {
    let response = send(&request).await?;
    if !response.status().is_success() {
        return Err(Failure::Rejected(rejection(response).await));
    }
    let decode = |event: &Value, reply: &mut Completion| match event {
        _ if !event["error"].is_null() || event["type"] == "error" || event["object"] == "error" => {
            Err(Failure::Rejected(Rejection::from_json(event)))
        }
        _ => (request.decode)(event, reply),
    };
    let mut body = Vec::new();
    let streamed = read_events(response, &mut body, reply, decode).await;
    // Older llama.cpp reports under a field name of its own, which an SSE parser must skip.
    if let Some(error) = body.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(b"error:")) {
        return Err(Failure::Rejected(Rejection::from_body(error)));
    }
    streamed?;
    let is_document = matches!(body.trim_ascii_start().first(), Some(b'{' | b'[' | b'<'));
    if let Ok(whole) = serde_json::from_slice(&body) {
        decode(&whole, reply)?;
        reply.complete |= !reply.text.is_empty();
    }
    match reply.complete {
        true => Ok(()),
        false if is_document => Err(Failure::NotAnApi),
        false => Err(Failure::Broken("ended its reply early".into())),
    }
}

/// Keeps the bytes in `body`, for servers that answer with something other than plain events.
async fn read_events(
    response: Response,
    body: &mut Vec<u8>,
    reply: &mut Completion,
    decode: impl Fn(&Value, &mut Completion) -> Result<Next, Failure>,
) -> Result<(), Failure> {
    let chunks = response.bytes_stream().map_err(io::Error::other).map(|chunk| {
        let chunk = chunk?;
        body.extend_from_slice(&chunk);
        if body.len() > MAX_STREAM_BYTES { Err(io::Error::other("over 8 MiB")) } else { Ok(chunk) }
    });
    // The last event counts even without its blank line.
    let mut events = pin!(SseByteStream::new(chunks.chain(stream::iter([Ok("\n\n".into())]))));
    while let Some(event) = events.next().await {
        let data = match event {
            Ok(event) => event.data.unwrap_or_default(),
            Err(_) if reply.complete => break,
            Err(error) => {
                return Err(Failure::Broken(format!("broke off its reply ({})", root_cause(&error))));
            }
        };
        match data.trim() {
            "" => {}
            "[DONE]" => {
                reply.complete = true;
                break;
            }
            data => {
                let event =
                    serde_json::from_str(data).map_err(|_| Failure::Broken("sent a garbled event".into()))?;
                if decode(&event, reply)? == Next::End {
                    break;
                }
            }
        }
    }
    Ok(())
}

async fn send(request: &HttpRequest) -> Result<Response, Failure> {
    let mut builder = client(&request.url)?
        .post(request.url.clone())
        .header(ACCEPT, "text/event-stream")
        .header(CONTENT_TYPE, "application/json")
        .headers(request.headers.clone());
    for (name, secret) in &request.secrets {
        let mut value = HeaderValue::from_str(secret).map_err(|_| {
            Failure::Local(
                "The provider's key holds a line break or control character. Copy it again.".into(),
            )
        })?;
        value.set_sensitive(true);
        builder = builder.header(*name, value);
    }
    builder.body(request.body.to_string()).send().await.map_err(|error| {
        let (origin, cause) = (request.url.origin().ascii_serialization(), root_cause(&error));
        if cause.contains("certificate") {
            Failure::Local(format!("{origin} is not trusted ({cause}). Add its authority to the system's certificates, or name it in SSL_CERT_FILE."))
        } else {
            Failure::Broken(format!("cannot be reached at {origin} ({cause}{})", proxy_hint(&request.url)))
        }
    })
}

/// A proxy that is down gives the same errors as a provider that is.
fn proxy_hint(url: &Url) -> String {
    let names = [url.scheme(), "all"].map(|scheme| format!("{scheme}_proxy"));
    let mut names = names.into_iter().flat_map(|name| [name.to_uppercase(), name]);
    let set =
        names.find(|name| !is_loopback(url) && env::var_os(name).is_some_and(|value| !value.is_empty()));
    set.map(|name| format!("; {name} is set")).unwrap_or_default()
}

async fn rejection(mut response: Response) -> Rejection {
    let mut body = Vec::new();
    while body.len() < MAX_ERROR_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    Rejection::from_response(response.status().as_u16(), response.headers(), &body)
}

/// Clients are built on first use, because loading the system's certificates takes a while.
fn client(url: &Url) -> Result<&'static Client, Failure> {
    static CLIENTS: [[OnceCell<Client>; 2]; 2] = [const { [const { OnceCell::new() }; 2] }; 2];
    let (is_local, is_plain) = (is_loopback(url), url.scheme() == "http");
    let builder = || {
        // It is an error only in that a provider is already installed.
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is far lighter to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let builder = Client::builder()
            .user_agent(concat!("mc-rail/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            // A kept connection would belong to one session's runtime, and wake it while idle.
            .pool_max_idle_per_host(0);
        if is_local { builder.no_proxy() } else { builder }
    };
    let unusable = |error: reqwest::Error| {
        Failure::Local(format!(
            "HTTPS cannot be set up ({}). Install the system's CA certificates.",
            root_cause(&error)
        ))
    };
    let without_roots = || builder().tls_certs_only([]).build().map_err(unusable);
    let with_roots = || match named_authorities()? {
        Some(authorities) => builder().tls_certs_only(authorities).build().map_err(unusable),
        None => builder().build().map_err(unusable),
    };
    CLIENTS[usize::from(is_local)][usize::from(is_plain)].get_or_try_init(|| {
        match (is_plain, is_local) {
            (true, true) => without_roots(),
            // The proxy may need them.
            (true, false) => with_roots().or_else(|_| without_roots()),
            (false, _) => with_roots(),
        }
    })
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
