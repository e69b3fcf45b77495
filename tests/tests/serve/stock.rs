//! Stands in for Mission Control 0.104's summarizer: its requests, its limits and its summary log.

use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::{Running, Sandbox};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::TcpStream;

const RECENT: usize = 12;

/// A home whose Mission Control had these settings, and is now connected.
pub fn connected(settings: &Value) -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.global_settings(settings);
    sandbox.run(&["setup", "mission-control", "--yes"]).ok();
    sandbox
}

pub fn by_rules() -> Sandbox {
    connected(&json!({"agent": {"summarizer": {"engine": "rules"}}}))
}

pub fn serve(sandbox: &Sandbox) -> Running {
    let mut command = sandbox.command(&["serve"]);
    command.current_dir("/");
    let server = Running::start(command);
    server.wait_for("Serving");
    server
}

pub fn settings(sandbox: &Sandbox) -> Value {
    serde_json::from_slice(&fs::read(sandbox.home.join("settings.json")).unwrap()).unwrap()
}

/// The address, and the path with the secret.
pub fn endpoint(sandbox: &Sandbox) -> (String, String) {
    let url = settings(sandbox)["providers"]["custom"]["mc-rail"]["base_url"].take();
    let (address, path) = url.as_str().unwrap().strip_prefix("http://").unwrap().split_once('/').unwrap();
    (address.into(), format!("/{path}"))
}

/// The status, and the body.
pub fn send(address: &str, method_and_path: &str, body: &[u8]) -> io::Result<(u16, String)> {
    let mut stream = TcpStream::connect(address)?;
    write!(
        stream,
        "{method_and_path} HTTP/1.1\r\nhost: {address}\r\ncontent-length: {}\r\n\r\n",
        body.len()
    )?;
    stream.write_all(body)?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    let (head, body) = answer.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok((head[9..12].parse().unwrap(), body.into()))
}

pub fn request(recent: &[String], activity: &str) -> Vec<u8> {
    let content = format!("The latest entries:\n{}\n\nWhat is new:\n{activity}", json!(recent));
    let messages = json!([{"role": "system", "content": "Summarize."}, {"role": "user", "content": content}]);
    json!({"model": "summarizer", "stream": true, "messages": messages}).to_string().into()
}

pub struct Pane<'a> {
    sandbox: &'a Sandbox,
    id: String,
    pub entries: Vec<String>,
    requests: u64,
}

impl<'a> Pane<'a> {
    pub fn started(sandbox: &'a Sandbox, log: &Log) -> Self {
        let pane = Pane { sandbox, id: log.id.clone(), entries: Vec::new(), requests: 0 };
        pane.press(true);
        pane
    }

    /// Start or Stop.
    pub fn press(&self, enabled: bool) {
        let payload = json!({"enabled": enabled, "cursors": json!({"subagent": self.requests}), "children": [],
            "entries": self.entries[self.entries.len().saturating_sub(200)..]});
        let path = self.sandbox.summary_log(&self.id);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let record = format!("{}\n", json!({"event_type": "summary_checkpoint", "payload": payload}));
        File::options().create(true).append(true).open(path).unwrap().write_all(record.as_bytes()).unwrap();
    }

    /// An answer that the pane does not get to keep.
    pub fn peek(&self, activity: &str) -> io::Result<Vec<String>> {
        let ((address, path), recent) = (endpoint(self.sandbox), self.entries.len().saturating_sub(RECENT));
        let body = request(&self.entries[recent..], activity);
        let (status, stream) = send(&address, &format!("POST {path}/chat/completions"), &body)?;
        assert!(status == 200 && stream.ends_with("data: [DONE]\n\n"), "{status} {stream}");
        let chunks = stream.lines().filter_map(|line| line.strip_prefix("data: ")?.parse::<Value>().ok());
        let text: String = chunks
            .filter_map(|chunk| chunk["choices"][0]["delta"]["content"].as_str().map(String::from))
            .collect();
        let entries: Vec<String> = serde_json::from_str(&text).unwrap();
        assert!(entries.len() <= 6 && text.len() <= 16 << 10, "{entries:#?}");
        assert!(entries.iter().all(|entry| (1..=600).contains(&entry.chars().count())), "{entries:#?}");
        Ok(entries)
    }

    /// Returns what the pane gains.
    pub fn ask_about(&mut self, activity: &str) -> Vec<String> {
        let (before, recent) = (self.entries.len(), self.entries.len().saturating_sub(RECENT));
        for entry in self.peek(activity).unwrap() {
            if !self.entries[recent..].contains(&entry) {
                self.entries.push(entry);
            }
        }
        self.requests += 1;
        self.press(true);
        self.entries[before..].to_vec()
    }

    pub fn activity(&self) -> String {
        format!("Primary {} tool_result: {{}}\n", self.id)
    }

    pub fn ask(&mut self) -> Vec<String> {
        self.ask_about(&self.activity())
    }
}

/// The first word of each line, which tells its kind.
pub fn symbols(lines: &[String]) -> String {
    lines.iter().filter_map(|line| line.split(' ').next()).collect::<Vec<_>>().join(" ")
}
