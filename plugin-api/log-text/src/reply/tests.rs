use super::Reply;

#[track_caller]
fn assert_gists(cases: &[(&str, &str)]) {
    for (reply, gist) in cases {
        assert_eq!(Reply::parse(reply).gist(), *gist);
    }
}

#[test]
fn the_gist_is_the_informative_part() {
    assert_gists(&[
        ("Done!\n\nThe parser now accepts hours.", "The parser now accepts hours."),
        (
            "Perfect! Here's a summary of the changes:\n\n## Parser\n\n- Accepts `2h`\n  - also `2H`\n- Rejects **negative** values",
            "Accepts 2h; Rejects negative values",
        ),
        ("I added a flag. Try it with:\n```sh\na\nb\n```\nLet me know how it goes.", "I added a flag."),
        ("The default is now:\n```\nlimit = 5\n```", "The default is now: ‘limit = 5’"),
        ("Exported it from pkg/__init__.py as a Vec<T>.", "Exported it from pkg/__init__.py as a Vec<T>."),
        ("The old page said:\n\n> It is slow.\n\nIt is quick now.", "It is quick now."),
        ("割引を修正しました。", "割引を修正しました。"),
    ]);
}

#[test]
fn a_short_reply_is_itself() {
    for reply in ["Done!", "Yes.", "Not possible."] {
        assert_eq!(
            (Reply::parse(reply).gist(), Reply::parse(reply).opening(99)),
            (reply.into(), reply.into())
        );
    }
    assert_gists(&[("No. The cache is shared.", "No. The cache is shared.")]);
}

#[test]
fn a_menu_and_the_state_before_are_no_outcome() {
    assert_gists(&[
        ("There are two ways. Which do you prefer?\n1. Cache\n2. Index", "There are two ways."),
        ("The index is built.\n\nIf you like, I can:\n- add a cache\n- write docs", "The index is built."),
        ("**Before**: it hung. Nobody saw why.\n\n**After**: it times out.", "After: it times out."),
        ("### Before\n- it hung\n\n### After\n- it times out", "it times out"),
    ]);
    assert_eq!(Reply::parse("Which one?\n1. Cache\n2. Index").question().unwrap(), "Which one?");
    assert_eq!(Reply::parse("Why? It was the cache. It is fixed. It is quick.").question(), None);
}

#[test]
fn a_closing_caveat_is_kept_in_any_language() {
    let filler = |word: &str| format!("{}.", [word; 22].join(" "));
    for (body, caveat) in [
        (filler("the row"), "I could not run it against the real database."),
        (filler("Zeilen"), "Ich konnte nicht testen, weil Docker fehlt."),
        (filler("rivitys"), "En voinut ajaa testejä."),
    ] {
        let gist = Reply::parse(&format!("{body} {body}\n\n{caveat}")).gist();
        assert!(gist.ends_with(&format!("… {caveat}")), "{gist}");
    }
}

#[test]
fn an_answer_in_json_is_read_as_prose() {
    assert_gists(&[
        (
            r#"{"findings":[{"title":"Close the file","line":3}],"overall_correctness":"patch is incorrect","overall_explanation":"A handle leaks."}"#,
            "Patch is incorrect; 1 finding: Close the file. A handle leaks.",
        ),
        ("```json\n{\"verdict\":\"approve\",\"risks\":[]}\n```", "Verdict: approve; no risks."),
        (r#"{"is_safe":true,"score":3}"#, "Is safe: true; score: 3."),
    ]);
}

#[test]
fn a_secret_in_markup_is_redacted() {
    let gist =
        Reply::parse("**Password:** Fake91xValue, `API_KEY`: `Fake92yValue` and **token**: *Fake93zValue*")
            .gist();
    assert!(!gist.contains("Fake") && gist.matches("<redacted>").count() == 3, "{gist}");
}
