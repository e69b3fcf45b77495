//! How the program treats its terminal.

use crate::support::*;
use mc_rail_tests::artifacts;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use rustix::process::Signal;
use serde_json::json;
use vt100::Color;

#[test]
fn the_layout_follows_the_window_down_to_any_size_and_back() {
    let (sandbox, log) = asked();
    commits(&log, 1..=30);
    let terminal = summarizing(&sandbox);
    terminal.wait_in("Summary", "Step 30.");
    let before = terminal.press("x").wait_for("┃x");
    terminal.resize(40, 24);
    terminal.wait_until("the rail alone", |screen| screen.starts_with(" Activity [Summary]"));
    terminal.wait_in("Summary", "a000030");
    terminal.resize(20, 10);
    terminal.wait_for("┏ Prompt ━━━━━━━━━━┓");
    terminal.resize(12, 4);
    terminal.wait_for("Enlarge");
    terminal.resize(100, 30);
    terminal.wait_until("the first screen", |screen| screen == before);
}

#[test]
fn every_dialog_and_pane_survives_the_smallest_window() {
    let (sandbox, log) = asked();
    commits(&log, 1..=3);
    auto_start(&sandbox);
    let terminal = Terminal::sized(&sandbox, &[], 20, 10);
    let moves = [key::UP, key::PAGE_UP, key::HOME, key::DOWN, key::PAGE_DOWN, key::END, key::RIGHT].concat();
    for (command, title) in [("/help", "Help"), ("/sessions", "Sessions"), ("/plugins", "Plugins")] {
        terminal.submit(command).wait_focus(title);
        terminal.press(&moves).press(key::ESC).wait_focus("Prompt");
    }
    for tab in [key::ALT_1, key::ALT_2] {
        terminal.press(tab).press(&format!("{}{moves}", key::TAB).repeat(4));
    }
    terminal.quit();
}

#[test]
fn wide_and_combining_characters_keep_the_borders_straight() {
    let (sandbox, log) = asked();
    let words = "割引の計算を直してください cafe\u{301} 🎉 ";
    log.user(&words.repeat(5)).write("価格/e\u{301}te\u{301}.py").commit("39e420b", words.repeat(3).trim());
    auto_start(&sandbox);
    let terminal = Terminal::sized(&sandbox, &[], 81, 24);
    terminal.press(key::ALT_1).wait_in("Session files", "価格/\n  e\u{301}te\u{301}.py W");
    terminal.press(key::ALT_2).press(words).wait_draft(words.trim());
    let pane = terminal.wait_in("Summary", "39e420b");
    assert!(pane.replace(['\n', ' '], "").contains(&words.repeat(3).replace(' ', "")), "{pane}");
    let screen = terminal.screen();
    for (row, column) in (2..14).flat_map(|row| [0, 40, 41, 80].map(|column| (row, column))) {
        assert_eq!(
            screen.cell(row, column).unwrap().contents(),
            "│",
            "{row}, {column}:\n{}",
            terminal.text()
        );
    }
}

#[test]
fn escapes_in_a_log_reach_no_pane() {
    let (sandbox, log) = asked();
    let evil = |text| format!("{text}\x1b]0;owned\x07\x1b[2J\u{202e}\u{9b}!");
    log.user(&evil("Mend the cart now")).write(&evil("file")).bash(&evil("make"), 2, &evil("broken"));
    log.child("one", "g1", &evil("task")).reply(&evil("done"));
    log.reply(&evil("Finished"));
    auto_start(&sandbox);
    let terminal = Terminal::sized(&sandbox, &[], 120, 40);
    terminal.press(key::ALT_1).wait_in("Session files", "file! W");
    terminal.wait_for("Goal: Mend the cart now!");
    terminal.press(key::ALT_2).wait_in("Summary", "Finished");
    terminal.paste(&evil("pasted")).wait_draft("pasted!");
    terminal.press(key::CTRL_C).submit("/sessions").wait_focus("Sessions");
    let output = String::from_utf8_lossy(&terminal.output()).into_owned();
    assert!(!output.contains("\x1b]") && !output.contains(['\u{7}', '\u{202e}', '\u{9b}']));
}

#[test]
fn colours_suit_light_and_dark_backgrounds_and_no_color_removes_them() {
    let (red, green, magenta, cyan) = (Color::Idx(1), Color::Idx(2), Color::Idx(5), Color::Idx(6));
    for (no_color, palette) in
        [("", &[Color::Default, red, green, magenta, cyan][..]), ("1", &[Color::Default])]
    {
        let (mut sandbox, log) = asked();
        sandbox.set_env("NO_COLOR", no_color);
        log.edit("cart.py").tests_fail("test_total").reply("All tests pass.");
        log.user("go on").edit("cart.py").tests_pass(3).reply("Mended.");
        let terminal = summarizing(&sandbox);
        terminal.wait_in("Summary", "Mended.");
        terminal.wait_for("✓ done");
        let cells = cells(&terminal);
        assert!(
            cells.iter().all(|cell| cell.bgcolor() == Color::Default && palette.contains(&cell.fgcolor()))
        );
        assert!(palette.iter().all(|colour| cells.iter().any(|cell| cell.fgcolor() == *colour)));
    }
}

#[test]
fn the_terminal_is_restored_after_each_way_of_leaving() {
    let ways: [fn(&Terminal); 6] = [
        |terminal| _ = terminal.submit("/quit"),
        |terminal| _ = terminal.press(key::CTRL_C),
        |terminal| _ = terminal.press("\x04"),
        |terminal| terminal.signal(Signal::TERM),
        |terminal| terminal.signal(Signal::INT),
        |terminal| terminal.signal(Signal::HUP),
    ];
    for leave in ways {
        let (sandbox, _log) = asked();
        let mut terminal = open(&sandbox);
        assert!(!terminal.is_restored());
        leave(&terminal);
        assert_eq!(terminal.wait_exit(), 0);
        assert!(terminal.is_restored());
    }
}

/// The standard library panics when it cannot start a thread, here for lack of room for its stack.
#[cfg(target_os = "linux")]
#[test]
fn the_terminal_is_restored_before_a_panic_is_reported() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    const STACK: u64 = 512 << 20;
    let (mut sandbox, log) = asked();
    sandbox.set_env("RUST_MIN_STACK", STACK.to_string());
    sandbox.set_env("MALLOC_ARENA_MAX", "1");
    let mut terminal = open(&sandbox);
    settle(&log, &terminal, 3);
    let status = std::fs::read_to_string(format!("/proc/{}/status", terminal.pid())).unwrap();
    let kilobytes: u64 =
        status.split("VmSize:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
    let limit = Some((kilobytes << 10) + STACK / 2);
    prlimit(Pid::from_raw(terminal.pid() as i32), Resource::As, Rlimit { current: limit, maximum: limit })
        .unwrap();

    terminal.submit("/plugins check any.so");
    assert_eq!(terminal.wait_exit(), 101);
    assert!(terminal.is_restored() && terminal.text().contains("panicked at"), "{}", terminal.text());
}

#[test]
fn without_a_terminal_it_names_the_commands_for_scripts() {
    let (mut sandbox, _log) = asked();
    let advice = "The screen needs a terminal. For pipes and scripts, use `mc-rail summarize`";
    assert!(sandbox.run(&[]).failure().contains(advice));
    sandbox.set_env("TERM", "dumb");
    let mut terminal = Terminal::program(&sandbox, &artifacts::binary(), &[], 160, 10);
    assert_eq!(terminal.wait_exit(), 1);
    assert!(terminal.text().contains(advice));
}

/// Other systems' terminals hold too little for this.
#[cfg(target_os = "linux")]
#[test]
fn input_that_piled_up_is_read_to_its_end_without_another_key() {
    let (sandbox, _log) = asked();
    let terminal = open(&sandbox);
    // More than two reads take, and less than a terminal holds.
    let pointer_moves = "\x1b[<35;10;5M".repeat(300);
    terminal.signal(Signal::STOP);
    terminal.press(&pointer_moves).press("last").resize(90, 30);
    terminal.signal(Signal::CONT);
    terminal.wait_draft("last");
    terminal.wait_for(&format!("┏ Prompt {}┓", "━".repeat(80)));
}

#[test]
fn nothing_is_drawn_while_nothing_shown_changes() {
    let (sandbox, log) = asked();
    let terminal = open(&sandbox);
    terminal.wait_for("Summary · Stopped");
    settle(&log, &terminal, 3);
    terminal.press("x").wait_draft("x");
    let frames = terminal.frames();

    let pointer_moves: String = (1..50).map(|column| format!("\x1b[<35;{column};5M")).collect();
    for _ in 0..50 {
        terminal.press(&pointer_moves);
        log.record("provider_stream_trace", json!({}));
        sandbox.write("mc/sessions/unrelated.tmp", "x");
    }
    log.say("Something new.");
    terminal.wait_for("“Something new.”");
    // One for the transcript, and perhaps one more once the plugin has vouched for the brief.
    assert!((1..=2).contains(&(terminal.frames() - frames)));
}

#[test]
fn damaged_lines_are_counted_on_screen_and_the_rest_is_shown() {
    let (sandbox, log) = asked();
    log.raw("{\"event_type\": \"tool_ca\n").reply("Still readable.");
    let screen = open(&sandbox).wait_for("damaged");
    assert!(screen.contains("Still readable."), "{screen}");
}

#[test]
fn a_missing_log_is_refused_before_the_terminal_is_taken() {
    let sandbox = Sandbox::default();
    let mut terminal = Terminal::program(&sandbox, &artifacts::binary(), &["nowhere"], 160, 10);
    assert_eq!(terminal.wait_exit(), 1);
    assert!(terminal.text().contains("no session or log named nowhere") && terminal.frames() == 0);
}
