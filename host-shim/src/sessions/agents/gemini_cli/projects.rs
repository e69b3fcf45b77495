//! A log of Gemini CLI names its directory only by a hash.

use crate::disk;
use crate::sessions::agents::kit::folders::name_of;
use crate::sessions::json::{Object, lossy, split};
use crate::sessions::process::recent::Recent;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::path::Path;

const MAX_FILE_MIB: u64 = 4;

/// Empty if nothing tells.
pub fn directory_of(header: &Object, log: &Path) -> String {
    let project = log.ancestors().find(|folder| name_of(folder) == "chats").and_then(Path::parent);
    if let Some(root) = project.and_then(|project| text_of(&project.join(".project_root"))) {
        return root;
    }
    let hash = header.get("projectHash").text();
    // Older versions keep no list, so only a directory that we are in can be told.
    let around = || {
        let here = std::env::current_dir().ok()?;
        here.ancestors().filter_map(Path::to_str).find(|folder| hash_of(folder) == hash).map(str::to_owned)
    };
    project.and_then(|project| listed(project, &hash)).or_else(around).unwrap_or_default()
}

/// The directory that the list of projects has for this folder of logs, or with this hash.
fn listed(project: &Path, hash: &str) -> Option<String> {
    static LIST: Recent<HashMap<String, String>> = Recent::new();
    let file = project.parent()?.with_file_name("projects.json");
    let by_name = LIST.get(&file, || {
        let text = text_of(&file).unwrap_or_default();
        let projects = Object::parse(&text).unwrap_or_default().get("projects").object();
        let names = projects.entries().flat_map(|(directory, folder)| {
            [folder.string(), hash_of(directory)].map(|name| (name, directory.to_owned()))
        });
        names.collect()
    });
    by_name.get(name_of(project)).or(by_name.get(hash)).cloned()
}

fn text_of(file: &Path) -> Option<String> {
    Some(split::trim(&lossy(&disk::read(file, MAX_FILE_MIB).ok()?)).to_owned())
}

fn hash_of(directory: &str) -> String {
    Sha256::digest(directory).iter().map(|byte| format!("{byte:02x}")).collect()
}
