//! Any bytes as a settings file. Selecting a plugin must change that one key, or nothing.
#![no_main]

use host_shim::plugins::Loader;
use host_shim::{Folders, Overrides, Setup};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|before: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("settings.json");
    std::fs::write(&file, before).unwrap();
    let folders = Folders { home: folder.path().into(), project: folder.path().join("project") };
    let library = mc_rail_fuzz::summarizer();
    // With the option, no file that the input names is loaded.
    let overrides = Overrides { plugin: Some("summarizer".into()), ..Overrides::default() };
    let mut setup = Setup::new(folders, overrides, Loader::default().with_bundled(library));

    let selected = setup.select_plugin("summarizer", true);
    let after = std::fs::read(&file).unwrap();
    if selected.is_err() {
        return assert_eq!(after, before);
    }
    let text = str::from_utf8(before).unwrap().trim_start_matches('\u{FEFF}');
    let mut expected: Value = serde_json::from_str(text).unwrap();
    expected["agent"]["summarizer"]["plugin"] = "summarizer".into();
    assert_eq!(serde_json::from_slice::<Value>(&after).unwrap(), expected);
});
