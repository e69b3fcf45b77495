//! Makes `mc-rail` the provider of Mission Control's summarizer, and keeps the user's own choice aside.

use super::change::{Change, Connection, expect};
use crate::serve::port::{self, Holder};
use anyhow::{Context, ensure};
use host_shim::Folders;
use host_shim::settings::{Draft, Endpoint, OWN_KEYS};
use serde_json::{Value, json};
use std::net::TcpListener;
use std::time::Duration;

const DEFINITION: [&str; 3] = ["providers", "custom", Endpoint::PROVIDER];
/// The summarizer's keys that we take over, with our values.
const TAKEN: [(&str, &str); 2] = [("provider", Endpoint::PROVIDER), ("model", Endpoint::MODEL)];
/// Below the ports that systems hand to outgoing connections.
const PORTS: std::ops::Range<u16> = 20_000..32_768;
const HOLDER_PATIENCE: Duration = Duration::from_secs(2);

fn in_use(key: &str) -> [&str; 3] {
    ["agent", "summarizer", key]
}

fn kept(key: &str) -> [&str; 3] {
    [OWN_KEYS, "summarizer", key]
}

fn open(folders: &Folders) -> anyhow::Result<Draft> {
    Ok(Draft::of_mission_control(&folders.home.join("settings.json"))?)
}

fn names_us(draft: &Draft) -> bool {
    draft.get(&in_use("provider")) == Endpoint::PROVIDER
}

pub fn is_connected(folders: &Folders) -> anyhow::Result<bool> {
    Ok(names_us(&open(folders)?) && Endpoint::read(folders)?.is_some())
}

pub fn connect(folders: &Folders) -> anyhow::Result<Change> {
    let mut draft = open(folders)?;
    for keys in [&DEFINITION[..2], &DEFINITION, &[OWN_KEYS], &[OWN_KEYS, "summarizer"]] {
        expect(&draft, keys, Value::is_object, "an object")?;
    }
    let definition = draft.get(&DEFINITION);
    let earlier = Endpoint::of_provider(&definition);
    ensure!(
        definition.is_null() || earlier.is_some() || definition["label"] == Endpoint::PROVIDER,
        "{} has a provider of your own named {}. Give it another name first.",
        draft.path().display(),
        Endpoint::PROVIDER
    );
    let is_usable = |endpoint: &Endpoint| Holder::of(endpoint, HOLDER_PATIENCE) != Holder::Stranger;
    let endpoint = earlier.clone().filter(is_usable).map_or_else(new_endpoint, Ok)?;

    let was_connected = names_us(&draft);
    for (key, ours) in TAKEN {
        match draft.get(&in_use(key)) {
            Value::Null if !was_connected => draft.remove(&kept(key)),
            theirs if theirs.is_null() || was_connected && theirs == ours => {}
            theirs => draft.set(&kept(key), &theirs),
        }
        draft.set(&in_use(key), &json!(ours));
    }
    let values = json!({"label": Endpoint::PROVIDER, "base_url": endpoint.base_url(), "use_responses_endpoint": false});
    for (key, value) in values.as_object().into_iter().flatten() {
        draft.set(&[&DEFINITION[..], &[key]].concat(), value);
    }

    let writer = match (draft.get(&in_use("engine")).as_str(), draft.get(&kept("provider")).as_str()) {
        (Some("rules"), _) => "Entries are written by rules, which need no key and spend nothing.".into(),
        (_, provider) => format!(
            "Entries are written with {}. Set agent.summarizer.engine to \"rules\" to spend nothing.",
            provider
                .map_or("the agent's own model if it has credentials, else by rules".into(), |provider| {
                    format!("your provider {provider}, which is kept under {OWN_KEYS}.summarizer")
                })
        ),
    };
    let usage = format!(
        "Mission Control's summarizer will ask mc-rail, on this machine's port {}. Start it as `mc-rail magi-code`, or \
         keep `mc-rail serve` running: with plain `magi-code` alone the agent works, and its Summary pane gets an error.",
        endpoint.port
    );
    let remarks = [usage, writer].into_iter().chain(project_problem(folders)).collect();
    Ok(Change {
        draft,
        remarks,
        secrets: earlier.into_iter().chain([endpoint]).map(|it| it.secret).collect(),
    })
}

pub fn disconnect(folders: &Folders) -> anyhow::Result<Change> {
    let mut draft = open(folders)?;
    let (definition, was_connected) = (draft.get(&DEFINITION), names_us(&draft));
    let endpoint = Endpoint::of_provider(&definition);
    if endpoint.is_some() || definition["label"] == Endpoint::PROVIDER {
        draft.remove(&DEFINITION);
    }
    for (key, ours) in TAKEN {
        match draft.get(&kept(key)) {
            // What the user has chosen since then stays.
            _ if !was_connected || draft.get(&in_use(key)) != ours => {}
            Value::Null => draft.remove(&in_use(key)),
            theirs => draft.set(&in_use(key), &theirs),
        }
        draft.remove(&kept(key));
    }
    Ok(Change { draft, remarks: Vec::new(), secrets: Vec::from_iter(endpoint.map(|it| it.secret)) })
}

pub fn connection(folders: &Folders) -> Connection {
    let names_us = open(folders).is_ok_and(|draft| names_us(&draft));
    let broken = |problem| Connection { state: "connected, but not working".into(), problem: Some(problem) };
    let endpoint = match Endpoint::read(folders) {
        _ if !names_us => return Connection::is("not connected"),
        Ok(Some(endpoint)) => endpoint,
        Ok(None) => {
            return broken(format!(
                "{} is missing. Run `mc-rail setup mission-control` again.",
                DEFINITION.join(".")
            ));
        }
        Err(problem) => return broken(problem.to_string()),
    };
    let state = match Holder::of(&endpoint, HOLDER_PATIENCE) {
        Holder::Stranger => return broken(port::held_by_a_stranger(&endpoint)),
        Holder::Ours => format!("connected, and served on {}", endpoint.address()),
        Holder::Nobody => {
            format!("connected; nothing serves {} until `mc-rail magi-code` runs", endpoint.address())
        }
    };
    Connection { state, problem: project_problem(folders) }
}

/// How this project's settings keep Mission Control from asking us. It obeys them without any approval.
pub fn project_problem(folders: &Folders) -> Option<String> {
    let folder = folders.project.join(".magi-code").canonicalize().ok();
    let file = folder
        .filter(|folder| folders.home.canonicalize().ok().as_ref() != Some(folder))?
        .join("settings.json");
    let project = Draft::open(&file).ok()?.get(&[]);
    let (key, effect) = if project["providers"]["custom"].get(Endpoint::PROVIDER).is_some() {
        (DEFINITION.join("."), "can send this project's sessions elsewhere")
    } else {
        project["agent"]["summarizer"].get("provider").filter(|provider| *provider != Endpoint::PROVIDER)?;
        (
            in_use("provider").join("."),
            "uses its own summarizer here, for which the file must name a model too",
        )
    };
    Some(format!(
        "{} sets {key}, so Mission Control {effect}. Remove that key to get mc-rail's entries.",
        file.display()
    ))
}

fn new_endpoint() -> anyhow::Result<Endpoint> {
    let random =
        || getrandom::u64().map_err(|error| anyhow::anyhow!("The system gives no random numbers: {error}"));
    let secret = format!("{:016x}{:016x}", random()?, random()?);
    let ports = PORTS.cycle().skip(random()? as usize % PORTS.len()).take(PORTS.len());
    let mut endpoints = ports.map(|port| Endpoint { port, secret: secret.clone() });
    let free = endpoints.find(|endpoint| TcpListener::bind(endpoint.address()).is_ok());
    free.context("Nothing can listen on 127.0.0.1. Bring the loopback interface up.")
}
