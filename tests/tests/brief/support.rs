use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use serde_json::Value;

pub fn asked() -> (Sandbox, Log) {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    log.user("Fix the cart total");
    (sandbox, log)
}

#[track_caller]
pub fn brief(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    let [brief] =
        sandbox.run(&[&["brief", "--format", "json"], arguments].concat()).json().try_into().unwrap();
    brief
}

/// `STATUS: TEXT` for each row of this kind.
pub fn rows(brief: &Value, kind: &str) -> Vec<String> {
    let rows = brief["rows"].as_array().unwrap().iter().filter(|row| row["kind"] == kind);
    rows.map(|row| format!("{}: {}", row["status"].as_str().unwrap(), row["text"].as_str().unwrap()))
        .collect()
}
