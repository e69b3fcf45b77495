//! Runs of events, told as a colleague would tell them.

use super::scene::*;
use plugin_api::{EntryKind, Event, EventKind, FileAction, FileTouch, Outcome, ToolKind};

#[test]
fn a_run_of_edits_is_one_entry() {
    let first = scene().edit("a.py").edit("a.py").write("new.py").edit("new.py").commit("1a2b3c4");
    let second = first.edit("packages/shop/src/a.ts").edit("packages/shop/src/b.ts").pass();
    let third = (1..=7).fold(second, |scene, n| scene.edit(&format!("src/m{n}.rs")));
    let moved = FileTouch { moved_to: "y.rs".into(), ..FileTouch::new(FileAction::Moved, "x.rs") };
    let wanted = [
        "Edited a.py; wrote new.py",
        "Committed 1a2b3c4: Fix it",
        "Tests pass (3) after editing a.ts and b.ts in packages/shop/src/",
        "Edited 7 files in src/ (m1.rs, m2.rs, m3.rs, m4.rs, m5.rs and 2 more); moved x.rs to y.rs; deleted old.rs",
    ];
    assert_eq!(
        third.touch(FileTouch::new(FileAction::Deleted, "old.rs"), "").touch(moved, "").texts(),
        wanted
    );
}

#[test]
fn a_test_result_is_repeated_only_after_a_change() {
    assert_eq!(
        scene().pass().pass().fail().pass().edit("a.py").pass().texts(),
        [
            "Tests pass (3)",
            "Tests fail: test_sum (1 of 3)",
            "Tests pass (3)",
            "Tests pass (3) after editing a.py"
        ]
    );
}

#[test]
fn a_build_error_stands_apart_from_the_edits_before_it() {
    let texts = scene().edit("a.rs").sh("cargo test", 101, "error[E0308]: mismatched types\n").texts();
    assert_eq!(texts, ["Edited a.rs", "Tests fail before they run: error[E0308]: mismatched types"]);
}

#[test]
fn going_round_in_circles_is_said_once() {
    let texts = (0..5).fold(scene(), |scene, _| scene.edit("a.py").fail()).texts();
    assert_eq!(texts[3], "Going round in circles: the tests have failed the same way 3 times in a row");
    assert_eq!(texts.len(), 6);
}

#[test]
fn a_build_is_told_of_only_while_it_stays_broken() {
    let error = "error[E0308]: mismatched types\n";
    assert_eq!(
        scene().sh("cargo build", 101, error).edit("a.rs").ok("cargo build", "").texts(),
        ["Edited a.rs"]
    );
    let built =
        scene().sh("cargo build", 101, error).ok("cargo build 2>&1 | tail", error).ok("cargo build", "");
    let lint = "[lint:a] a.go:3:1: unused x\n[lint:b] version 2\n[lint:a] ERROR task failed\n";
    let wanted = [
        "The build (cargo build) keeps failing: error[E0308]: mismatched types",
        "The build works again (cargo build)",
        "Lint (mise run lint) fails: a.go:3:1: unused x",
    ];
    assert_eq!(built.sh("mise run lint", 1, lint).texts(), wanted);
}

#[test]
fn a_test_call_with_no_result_is_no_pass() {
    let entries = scene().call("pytest").entries();
    assert_eq!((entries.len(), entries[0].kind), (1, EntryKind::TestsUnknown));
}

#[test]
fn a_refused_call_is_told_as_refused_and_never_as_run() {
    let refuse = |scene: Scene, call: Event, reason: &str| {
        let refusal = Event { kind: EventKind::CallRefused, text: reason.into(), ..call.clone() };
        scene.event(call.clone()).event(refusal).event(Event {
            kind: EventKind::ToolFinished,
            outcome: Outcome::Cancelled,
            ..call
        })
    };
    let call = |tool_kind| Event { tool_kind, call_id: "c".into(), ..Event::new(EventKind::ToolStarted) };
    let edit = refuse(scene(), Event { title: "a.py".into(), ..call(ToolKind::Files) }, "a.py is protected");
    let command = refuse(edit, Event { command: "pytest && rm a.py".into(), ..call(ToolKind::Shell) }, "");
    let entries =
        command.event(Event { outcome: Outcome::Cancelled, ..Event::new(EventKind::TurnEnded) }).entries();
    let texts = [
        "The edit of a.py was refused: a.py is protected",
        "Refused, and never run: pytest && rm a.py",
        "Turn cancelled",
    ];
    assert_eq!(
        Vec::from_iter(entries.iter().map(|entry| (entry.kind, &*entry.text))),
        texts.map(|text| (EntryKind::Cancelled, text))
    );
}

#[test]
fn a_reply_is_told_with_its_question() {
    for (reply, wanted) in [
        (
            "There are two ways. Which do you prefer?\n1. Cache\n2. Index",
            "Agent says: “There are two ways.” Asks: “Which do you prefer?”",
        ),
        ("Shall I delete the branch?", "Agent asks: “Shall I delete the branch?”"),
        ("", "Finished without a reply in words"),
    ] {
        assert_eq!(scene().reply(reply).texts(), [wanted]);
    }
    assert_eq!(scene().by("c1").reply("It is in a.py.").texts(), ["Subagent c1: Reports “It is in a.py.”"]);
}

#[test]
fn being_sent_back_is_told_with_what_came_of_it() {
    let sent_back = || scene().fail().reply("All tests pass.").text(EventKind::SentBack, "test_sum fails");
    for (scene, outcome) in [
        (sent_back().edit("a.py").pass().reply("All tests pass."), "made its claim true"),
        (sent_back().reply("One test still fails."), "no longer makes that claim"),
        (sent_back().reply("All tests pass."), "still claims what the log does not show"),
    ] {
        let texts = scene.texts();
        assert_eq!(texts[3], "A hook sent the agent back: test_sum fails");
        assert_eq!(*texts.last().unwrap(), format!("After being sent back, the agent {outcome}"));
    }
}

#[test]
fn entries_and_rows_hold_no_secret() {
    let secret = ["sk_live", "4eC39HqLyjWDarjtT1zdp7dc"].join("_");
    let scene = scene()
        .sh("cargo publish", 101, &format!("error: bad token {secret}\n"))
        .ok("git commit -m x", &format!("[main 1a2b3c4] Use {secret}\n"))
        .ok(&format!("pytest -k {secret}"), PASS)
        .reply(&format!("The key is {secret} for now."));
    let rows = scene.findings().rows.into_iter().map(|row| format!("{} {:?}", row.text, row.items));
    let texts: Vec<String> = scene.texts().into_iter().chain(rows).collect();
    assert!(
        texts.len() == 7
            && texts.iter().all(|text| text.contains("<redacted>") && !text.contains(&secret[10..])),
        "{texts:?}"
    );
}
