//! The one port that all of a user's Mission Controls ask on: who has it, and getting it when they leave.

use host_shim::settings::Endpoint;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

/// In every answer's `server` header.
pub const SERVER_NAME: &str = "mc-rail";
/// Mission Control tries a request three times within about a second.
const RETRY: Duration = Duration::from_millis(100);
const MAX_HEAD_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Nobody,
    /// An `mc-rail` that has this secret.
    Ours,
    Stranger,
}

impl Holder {
    /// One who stays silent for `patience` is a stranger.
    pub fn of(endpoint: &Endpoint, patience: Duration) -> Holder {
        let began = Instant::now();
        match Holder::now(endpoint, patience) {
            // One of ours that is just leaving hangs up like a stranger.
            Holder::Stranger if began.elapsed() < patience => {
                thread::sleep(RETRY);
                Holder::now(endpoint, patience)
            }
            holder => holder,
        }
    }

    fn now(endpoint: &Endpoint, patience: Duration) -> Holder {
        // The secret goes only to what looks like one of us.
        match ask(endpoint, "", patience) {
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => Holder::Nobody,
            Ok(head)
                if head.contains(&format!("\r\nserver: {SERVER_NAME}\r\n"))
                    && ask(endpoint, &format!("{}/v1/models", endpoint.secret), patience)
                        .is_ok_and(|head| head.starts_with("HTTP/1.1 200")) =>
            {
                Holder::Ours
            }
            _ => Holder::Stranger,
        }
    }
}

pub fn held_by_a_stranger(endpoint: &Endpoint) -> String {
    format!(
        "Another program holds port {}, so Mission Control's summarizer reaches that and not mc-rail. End it, \
         or run `mc-rail setup mission-control` again to take another port.",
        endpoint.port
    )
}

fn ask(endpoint: &Endpoint, path: &str, patience: Duration) -> io::Result<String> {
    let mut stream = TcpStream::connect_timeout(&endpoint.address(), patience)?;
    stream.set_read_timeout(Some(patience))?;
    let request =
        format!("GET /{path} HTTP/1.1\r\nhost: {}\r\nconnection: close\r\n\r\n", endpoint.address());
    stream.write_all(request.as_bytes())?;
    let began = Instant::now();
    let (mut head, mut piece) = (Vec::new(), [0; MAX_HEAD_BYTES]);
    // One that keeps sending a little must not hold us either.
    while head.len() < MAX_HEAD_BYTES && began.elapsed() < patience {
        match stream.read(&mut piece)? {
            0 => break,
            length => head.extend(&piece[..length]),
        }
    }
    Ok(String::from_utf8_lossy(&head).into_owned())
}

/// Waits until the port is free, and takes it.
pub fn take(endpoint: &Endpoint) -> io::Result<TcpListener> {
    loop {
        match TcpListener::bind(endpoint.address()) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {}
            result => return result,
        }
        // A silent connection ends when its server does, so there is nothing to poll.
        let began = Instant::now();
        let _ = TcpStream::connect(endpoint.address()).and_then(|mut holder| holder.read(&mut [0]));
        thread::sleep(RETRY.saturating_sub(began.elapsed()));
    }
}
