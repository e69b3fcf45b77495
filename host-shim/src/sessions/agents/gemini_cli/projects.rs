//! A log of Gemini CLI names its directory only by a hash.

use crate::disk;
use crate::sessions::agents::kit::folders::name_of;
use crate::sessions::json::{Object, Raw, lossy, split};
use sha2::{Digest, Sha256};
use std::path::Path;

const MAX_FILE_MIB: u64 = 4;

/// Empty if nothing tells.
pub fn directory_of(header: &Object, log: &Path) -> String {
    let project = log.ancestors().find(|folder| name_of(folder) == "chats").and_then(Path::parent);
    let text_of = |file: &Path| Some(split::trim(&lossy(&disk::read(file, MAX_FILE_MIB).ok()?)).to_owned());
    if let Some(root) = project.and_then(|project| text_of(&project.join(".project_root"))) {
        return root;
    }
    let hash = header.get("projectHash").text();
    let has_hash = |directory: &str| {
        Sha256::digest(directory).iter().map(|byte| format!("{byte:02x}")).collect::<String>() == hash
    };
    let list = project
        .and_then(|project| text_of(&project.parent()?.with_file_name("projects.json")))
        .unwrap_or_default();
    let listed = Object::parse(&list).unwrap_or_default().get("projects").object();
    let is_it = |(directory, folder): &(&str, Raw)| {
        project.is_some_and(|project| folder.text() == name_of(project)) || has_hash(directory)
    };
    let found = listed.entries().find(is_it).map(|(directory, _)| directory.to_owned());
    // Older versions keep no list, so only a directory that we are in can be told.
    let here = std::env::current_dir().unwrap_or_default();
    let around =
        || here.ancestors().filter_map(Path::to_str).find(|folder| has_hash(folder)).map(str::to_owned);
    found.or_else(around).unwrap_or_default()
}
