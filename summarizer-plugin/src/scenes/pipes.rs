//! Real runners' output, whole and through real pipes.

use super::scene::*;
use std::fs;
use std::path::Path;
use std::process::Command;

struct Sample {
    command: String,
    output: String,
    code: i32,
    entry: String,
}

fn samples() -> Vec<Sample> {
    let paths = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../tests/fixtures/runners")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files =
        paths.filter(|path| path.extension().unwrap() == "txt").map(|path| fs::read_to_string(path).unwrap());
    let parse = |sample: &str| {
        let (run, ending) = sample.trim_end().rsplit_once("\n= ").unwrap();
        let (command, output) = run.split_once('\n').unwrap_or((run, ""));
        let (code, entry) = ending.split_once(' ').unwrap();
        Sample {
            command: command.into(),
            output: format!("{output}\n"),
            code: code.parse().unwrap(),
            entry: entry.into(),
        }
    };
    let samples: Vec<_> =
        files.flat_map(|file| file[2..].split("\n\n$ ").map(parse).collect::<Vec<_>>()).collect();
    assert!(samples.len() > 80);
    samples
}

/// Each sample with what is said when its command ends in `tail`, which a real shell applies.
fn behind(tail: &str) -> Vec<(Sample, String)> {
    let said = |sample: Sample| {
        let script = format!("(printf %s \"$0\"; exit {}) {tail}", sample.code);
        let run = Command::new("bash").args(["-c", &script, &sample.output]).output().unwrap();
        let command = format!("{} 2>&1 {tail}", sample.command);
        let entries =
            scene().sh(&command, run.status.code().unwrap(), &String::from_utf8_lossy(&run.stdout)).entries();
        (
            sample,
            Vec::from_iter(entries.iter().map(|entry| format!("{}: {}", entry.kind.name(), entry.text)))
                .join(" / "),
        )
    };
    samples().into_iter().map(said).collect()
}

#[test]
fn each_sample_gives_its_entry() {
    let samples = samples();
    let cases: Vec<_> = samples.iter().map(|it| (&*it.command, it.code, &*it.output, &*it.entry)).collect();
    assert_commands(&cases);
}

#[test]
fn a_hidden_exit_status_changes_no_verdict() {
    for tail in ["|| true", "| tail -n 200", "| tee /dev/null", "; echo \"exit: $?\""] {
        let is_wrong = |(sample, said): &(Sample, String)| {
            let is_shown = !sample.output.trim().is_empty() || tail.contains("$?");
            said.starts_with("tests_passed") != (sample.entry.starts_with("Tests pass") && is_shown)
                || said.starts_with("tests_failed") != sample.entry.starts_with("Tests fail")
        };
        assert_none(
            behind(tail)
                .into_iter()
                .filter(is_wrong)
                .map(|(it, said)| format!("{} {tail}: {said}, not {}", it.command, it.entry)),
        );
    }
}

#[test]
fn no_filter_turns_a_failure_into_a_pass_or_a_pass_into_a_failure() {
    let filters = [
        "| tail -1",
        "| tail -2",
        "| tail -4",
        "| head -1",
        "| head -4",
        "| head -9",
        "| wc -l",
        "| grep -c FAIL",
        "> /dev/null; true",
        "| grep -i pass",
        "| grep ok",
        "| grep -i fail",
        "| grep FAIL",
        "| grep -iE 'fail|error'",
        "| grep -v -i fail",
        "| sed -n 2,5p",
        "| head -3 | grep -iE 'fail|error'",
        "| tail -1 | grep -iE 'fail|error'",
        "| grep -m1 -iE 'fail|ok|pass'",
        "| grep -E '✕|✗|^fail'",
        "| grep -v '^ok'",
        "| grep -iE 'passed|ok' | tail -1",
        "| sort | tail -2",
        "| grep -E '^(ok|PASS|OK)'",
    ];
    for tail in filters {
        let is_wrong = |(sample, said): &(Sample, String)| match sample.entry.starts_with("Tests fail") {
            true => said.contains("tests_passed"),
            false => said.contains("tests_failed"),
        };
        assert_none(
            behind(tail)
                .into_iter()
                .filter(is_wrong)
                .map(|(it, said)| format!("{} {tail}: {said}, not {}", it.command, it.entry)),
        );
    }
}
