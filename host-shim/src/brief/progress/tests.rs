use super::*;
use AgentState::*;
use EventKind::*;

const START_MS: i64 = 1_000_000;

fn event(kind: EventKind, text: &str) -> Event {
    let location = Location { source: PRIMARY.into(), part: 1, line: 1 };
    Event { text: text.into(), location, time_ms: START_MS, outcome: Outcome::Succeeded, ..Event::new(kind) }
}

fn call(kind: EventKind, tool_kind: ToolKind, title: &str) -> Event {
    Event { tool_kind, title: title.into(), call_id: "c1".into(), ..event(kind, "") }
}

fn shell(command: &str) -> Event {
    Event { command: command.into(), ..call(ToolStarted, ToolKind::Shell, "Tidy up") }
}

fn child(kind: EventKind) -> Event {
    Event { child: "g1".into(), ..event(kind, "") }
}

fn after(events: &[Event]) -> Progress {
    let mut progress = Progress::default();
    [event(UserText, "Fix the cart")].iter().chain(events).for_each(|event| progress.observe(event));
    progress
}

fn alive(doing: Doing) -> Process {
    Process::Alive { pid: None, doing }
}

/// At once and after an hour with nothing known of the process, then with one that is busy or gone.
fn states(events: &[Event]) -> [AgentState; 4] {
    let (progress, later) = (after(events), START_MS + 3_600_000);
    [
        (START_MS, Process::Unknown),
        (later, Process::Unknown),
        (later, alive(Doing::Busy)),
        (later, Process::Gone),
    ]
    .map(|(now, process)| progress.state_at(now, &process, false))
}

#[test]
fn the_state_joins_the_log_the_clock_and_the_process() {
    let done = event(TurnEnded, "Fixed.");
    let question = call(ToolStarted, ToolKind::Question, "Which table?");
    let unanswered = Event { kind: ToolFinished, outcome: Outcome::Running, ..question.clone() };
    let approval = call(ApprovalAsked, ToolKind::Other, "the plan");
    let ended = |outcome| Event { outcome, ..done.clone() };
    let at_work = [Working, Silent, Working, Gone];
    for (events, expected) in [
        (vec![shell("make")], at_work),
        (vec![done.clone()], [Done; 4]),
        (vec![event(TurnEnded, "There are two. Which one should I keep?")], [Asked; 4]),
        (vec![child(ChildStarted), ended(Outcome::Failed)], [Failed; 4]),
        (vec![shell("make"), ended(Outcome::Cancelled)], [Cancelled; 4]),
        (vec![question.clone()], [Blocked, Blocked, Blocked, Gone]),
        (vec![question.clone(), unanswered.clone()], at_work),
        (vec![question, unanswered, done.clone()], [Asked; 4]),
        (vec![approval.clone()], [Blocked, Blocked, Blocked, Gone]),
        (vec![approval, call(CallAllowed, ToolKind::Other, "")], at_work),
        (vec![child(ChildStarted), done.clone()], at_work),
        (vec![child(ChildStarted), done.clone(), child(ChildEnded)], [Done; 4]),
        (vec![done.clone(), event(SentBack, "The tests fail")], at_work),
    ] {
        assert_eq!(states(&events), expected, "{events:#?}");
    }
}

#[test]
fn tests_that_outlive_the_turn_keep_it_working_for_a_while() {
    let progress = after(&[event(TurnEnded, "The tests are running.")]);
    assert_eq!(progress.state_at(START_MS, &Process::Unknown, true), Working);
    assert_eq!(progress.state_at(START_MS + SILENCE_MS, &Process::Unknown, true), Done);
}

#[test]
fn an_idle_process_ends_an_open_turn_once_the_log_has_had_time() {
    let (progress, idle) = (after(&[]), alive(Doing::Idle));
    assert_eq!(progress.state_at(START_MS + 100, &idle, false), Working);
    assert_eq!(progress.state_at(START_MS + LAG_MS, &idle, false), Cancelled);
}

#[test]
fn an_approval_shows_the_command_and_not_what_the_agent_calls_it() {
    let (progress, process) =
        (after(&[shell("rm -r build")]), alive(Doing::Waiting("permission prompt".into())));
    assert_eq!(progress.state_at(START_MS, &process, false), Blocked);
    assert_eq!(progress.question_row(Blocked, &process).unwrap().text, "Needs approval: rm -r build");
}

#[test]
fn text_that_no_person_typed_is_no_goal() {
    assert_eq!(after(&[event(InjectedText, "Review the harbour module now")]).goal(), "Fix the cart");
}
