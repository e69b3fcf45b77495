//! Snapshots of the main screens. `INSTA_UPDATE=always` rewrites them.

use insta::assert_snapshot;
use jiff::Timestamp;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};

/// A finished turn, whose entries were saved before the screen opened.
fn finished(columns: u16, rows: u16) -> (Sandbox, Terminal) {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "5f2c9a1e");
    log.user("The discount is wrong at checkout. Fix it, and the web prices too.");
    log.say("I will reproduce it first.").read("shop/cart.py", "x").tests_fail("test_discount");
    log.child("one", "g1", "Show two decimals").edit("web/price.js").reply("Prices have two decimals.");
    log.edit("shop/cart.py").tests_pass(3).commit("39e420b", "Apply the discount as a percentage");
    log.reply("The discount is a percentage now.");
    sandbox.run(&["summarize"]).ok();
    let terminal = Terminal::sized(&sandbox, &[], columns, rows);
    terminal.wait_until("all of the session", |screen| {
        screen.contains("Summary · Stopped") && screen.contains("✓ done")
    });
    (sandbox, terminal)
}

#[test]
fn both_tabs_at_each_width() {
    for (columns, rows) in [(40, 24), (80, 24), (140, 32)] {
        let (_sandbox, terminal) = finished(columns, rows);
        assert_snapshot!(format!("activity_{columns}"), terminal.text());
        assert_snapshot!(format!("summary_{columns}"), terminal.press(key::ALT_2).wait_for("Agent says"));
    }
}

#[test]
fn evidence() {
    let (_sandbox, terminal) = finished(80, 24);
    assert_snapshot!(terminal.press(key::ALT_2).click("10:00 Tests pass").wait_for("Evidence"));
}

#[test]
fn help() {
    let (_sandbox, terminal) = finished(80, 24);
    assert_snapshot!(terminal.submit("/help").wait_focus("Help"));
}

#[test]
fn session_picker() {
    let sandbox = crate::sessions::three();
    let terminal = Terminal::sized(&sandbox, &[], 80, 24);
    terminal.submit("/sessions --all");
    terminal.wait_for("Enter opens");
    assert_snapshot!(terminal.pane("Sessions"));
}

#[test]
fn waiting_for_a_session() {
    let sandbox = Sandbox::default();
    let terminal = Terminal::sized(&sandbox, &[], 80, 24);
    assert_snapshot!(terminal.wait_until("the end of loading", |screen| screen.contains("Stopped")
        && screen.contains("no turn yet")));
}

#[test]
fn the_demo_plays_live_and_stores_nothing() {
    let mut sandbox = Sandbox::default();
    // The demo is stamped with the present time. In this zone it is noon, so no date shows.
    sandbox.set_env("TZ", format!("NOON{}", Timestamp::now().as_second() / 3600 % 24 - 12));
    sandbox.set_env("TMPDIR", sandbox.bin.clone());
    let terminal = Terminal::sized(&sandbox, &["demo"], 80, 24);
    let screen = terminal
        .wait_until("the end", |screen| screen.contains("The reply says") && screen.contains(" ended "));
    insta::with_settings!({filters => [(r"\d\d:\d\d", "HH:MM")]}, { assert_snapshot!("demo", screen) });

    terminal.submit("Hello").wait_for("Read-only: this is a recording.");
    terminal.press(key::CTRL_C);
    terminal.quit();
    for folder in [sandbox.home.join("sessions"), sandbox.bin.clone(), sandbox.project.clone()] {
        assert_eq!(folder.read_dir().unwrap().count(), 0, "{folder:?}");
    }
}
