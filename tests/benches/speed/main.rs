//! `cargo bench -p mc-rail-tests [-- PART…]` prints the table in docs/performance.md. Needs Linux, `jq`,
//! `cc` and 1.2 GB in the temporary folder.

mod board;
mod every_turn;
mod hooks;
mod large_log;
mod live;
mod measure;
mod recordings;
mod scale;

use measure::Row;

type Part = fn() -> Vec<Row>;

const PARTS: &[(&str, Part)] = &[
    ("large-log", large_log::run),
    ("every-turn", every_turn::run),
    ("latency", live::latency),
    ("idle", live::idle),
    ("hooks", hooks::run),
    ("subagents", live::subagents),
    ("many-subagents", scale::subagents),
    ("many-sessions", scale::sessions),
    ("board", board::all),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, hanging] = arguments.as_slice()
        && flag == hooks::CHILD_FLAG
    {
        hooks::child(hanging);
    }
    // `cargo test --all-targets` runs this too, unoptimized and without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let wanted: Vec<&str> =
        arguments.iter().map(String::as_str).filter(|name| !name.starts_with('-')).collect();
    let names: Vec<&str> = PARTS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(name)) {
        eprintln!("There is no part named {unknown}. Name any of: {}.", names.join(", "));
        std::process::exit(2);
    }
    mc_rail_tests::artifacts::binary();
    println!("| Work | mc-rail | Beside it | Target | Met |\n|---|---|---|---|---|");
    for (_, part) in PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(name)) {
        for Row { work, result, peer, target, met } in part() {
            println!("| {work} | {result} | {peer} | {target} | {} |", if met { "yes" } else { "**no**" });
        }
    }
}
