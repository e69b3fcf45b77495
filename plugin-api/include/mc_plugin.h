// The contract between a host such as mc-rail and its plugins. SPDX-License-Identifier: MIT OR Apache-2.0
// Generated from plugin-api/src/abi. To regenerate: UPDATE_HEADER=1 cargo test -p plugin-api
//
// Threads. [host thread]: the one thread that calls all hooks, never two at once; a hook must not
// wait for disk or network. [any thread]: also callable from threads that the plugin starts.
//
// Pointers. Unless a comment says otherwise, a pointer is borrowed for the one call that passes it.
// Copy what you keep, and never free the other side's memory.
//
// Growth. Every struct here is frozen, McHost too. Later releases add blocks of hooks after McPlugin,
// and constants: ignore a kind that you do not know.

#ifndef MC_PLUGIN_H
#define MC_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

// Something open that no other kind covers.
#define MC_ROW_PROBLEM 0

// The person's last real request. The host makes this row.
#define MC_ROW_GOAL 1

// The agent's step or last words. The host makes this row.
#define MC_ROW_AGENT 2

// What the agent waits to be told. The host makes this row.
#define MC_ROW_QUESTION 3

// One test suite.
#define MC_ROW_TESTS 4

// A build, lint or type check that stands broken.
#define MC_ROW_CHECK 5

#define MC_ROW_CI 6

// A claim of the latest reply: failed if the log contradicts it, unknown if it does not support it.
#define MC_ROW_CLAIM 7

// The net changes to the project's files.
#define MC_ROW_CHANGES 8

#define MC_ROW_COMMIT 9

// A push, pull request or release.
#define MC_ROW_PUBLISHED 10

// What git says of the work tree. The host makes this row.
#define MC_ROW_GIT 11

#define MC_ROW_STATUS_INFO 0

#define MC_ROW_STATUS_OK 1

// The log does not show it.
#define MC_ROW_STATUS_UNKNOWN 2

// It was so, but something has changed since.
#define MC_ROW_STATUS_STALE 3

#define MC_ROW_STATUS_FAILED 4

// No test was run.
#define MC_STANDING_NONE 0

// Tests were run, but the log does not show their result.
#define MC_STANDING_UNKNOWN 1

#define MC_STANDING_PASSED 2

// Code changed after the last pass.
#define MC_STANDING_STALE 3

// A test that failed is now skipped, deleted or left out of the same command.
#define MC_STANDING_WEAKENED 4

// A failure stands.
#define MC_STANDING_FAILED 5

// A record that says nothing about the work. It only has a position.
#define MC_EVENT_OTHER 0

// A person's prompt, or a subagent's task, in `text`. For a subagent, `title` may be its short name.
#define MC_EVENT_USER_TEXT 1

// What the agent said along the way, in `text`.
#define MC_EVENT_ASSISTANT_TEXT 2

// A tool was called. It may never finish.
#define MC_EVENT_TOOL_STARTED 3

// A tool's result, which repeats the call's fields. After `MC_OUTCOME_RUNNING`, another result with
// the same `call_id` may follow and replaces this one.
#define MC_EVENT_TOOL_FINISHED 4

// A turn ended. `text` is the final reply on success, else the error.
#define MC_EVENT_TURN_ENDED 5

// `source` started the subagent `child`.
#define MC_EVENT_CHILD_STARTED 6

// `source` learned how the subagent `child` ended. `text` is its reply or error.
#define MC_EVENT_CHILD_ENDED 7

// The agent compacted its context.
#define MC_EVENT_COMPACTED 8

// A signal with no source: all that was already recorded has been sent, and what follows is live.
#define MC_EVENT_CAUGHT_UP 9

// A signal with no source: nothing more will come. Finish what is open, then report `settled`.
#define MC_EVENT_INPUT_ENDED 10

// A signal with no source: the whole session is sent again from its start, because a log was
// replaced or a replay was requested.
#define MC_EVENT_RESTART 11

// From here on `source` works in the directory `text`, such as a worktree, and on the branch `title`.
// Either is empty when the log does not say.
#define MC_EVENT_WORKPLACE 12

// The shell call `call_id`, which comes next, starts in the directory `text`. Without this event a
// call starts in its source's workplace.
#define MC_EVENT_CALL_DIRECTORY 13

// Text that no person typed, such as a teammate's message, and that sets the agent to work again.
#define MC_EVENT_INJECTED_TEXT 14

// A hook sent the agent back to work when it wanted to stop. `text` is the hook's reason.
#define MC_EVENT_SENT_BACK 15

// The agent waits until a person approves what `title` names: the call `call_id`, or a plan.
#define MC_EVENT_APPROVAL_ASKED 16

// What waited for approval under `call_id` may go ahead.
#define MC_EVENT_CALL_ALLOWED 17

// A person, a hook or a rule refused the call `call_id`, so it never ran. `text` is the reason. The
// call's `MC_EVENT_TOOL_FINISHED` follows.
#define MC_EVENT_CALL_REFUSED 18

// Turns were taken back. `text` is the first prompt that is gone, if the log shows it. Their changes to
// files may or may not have been undone.
#define MC_EVENT_REWOUND 19

// What the last result's edit did to the file `title`. `text` is hunks of a diff: lines that begin with
// `@@`, `-`, `+` or a space. An edit whose lines are not in the log, or are over 64 KiB, may have none.
#define MC_EVENT_LINES_CHANGED 20

// `source` is a fork, and remembers work of its parent's that is not sent.
#define MC_EVENT_INHERITED 21

// The event has no outcome, or the log does not show it.
#define MC_OUTCOME_UNKNOWN 0

#define MC_OUTCOME_SUCCEEDED 1

#define MC_OUTCOME_FAILED 2

// Interrupted, or not permitted to run.
#define MC_OUTCOME_CANCELLED 3

#define MC_OUTCOME_TIMED_OUT 4

// Still running; `text` is the output so far.
#define MC_OUTCOME_RUNNING 5

#define MC_TOOL_OTHER 0

// Runs the shell text in `command`.
#define MC_TOOL_SHELL 1

// Reads or changes files, which its result lists in `files`.
#define MC_TOOL_FILES 2

// Hands work to subagents.
#define MC_TOOL_DELEGATE 3

// Asks the user the question in `title`.
#define MC_TOOL_QUESTION 4

// Tells the user the message in `title`, and waits for no answer.
#define MC_TOOL_MESSAGE 5

#define MC_FILE_READ 0

#define MC_FILE_WRITTEN 1

#define MC_FILE_EDITED 2

#define MC_FILE_MOVED 3

#define MC_FILE_DELETED 4

// Changes only if compatibility is given up; a host refuses any other value.
#define MC_ABI_MAJOR 1

#define MC_OK 0

// From `observe` only: the event was not taken. Request a render once there is room, and the host
// offers it again.
#define MC_BUSY 1

// The instance is broken. The host calls nothing more on it but `destroy`.
#define MC_FAILED -1

// The user chose to start; remember it for this session.
#define MC_START_REMEMBER 0

// Work for as long as this instance lives, and leave the user's saved choice alone.
#define MC_START_ONCE 1

#define MC_STATE_STOPPED 0

// Enabled, between requests.
#define MC_STATE_WAITING 1

// A request is under way.
#define MC_STATE_RUNNING 2

// A passing fault; the next try is at `retry_at_ms`.
#define MC_STATE_RETRYING 3

// `error` says why. `start` tries again.
#define MC_STATE_PAUSED 4

// The saved state is not read yet.
#define MC_STATE_LOADING 5

#define MC_TESTS_NOT_RUN 0

#define MC_TESTS_PASSED 1

#define MC_TESTS_FAILED 2

// Tests ran, but the log does not show their result.
#define MC_TESTS_UNKNOWN 3

// Progress of no more specific kind.
#define MC_ENTRY_OUTCOME 0

#define MC_ENTRY_CHANGE 1

#define MC_ENTRY_TESTS_PASSED 2

#define MC_ENTRY_TESTS_FAILED 3

#define MC_ENTRY_TESTS_UNKNOWN 4

#define MC_ENTRY_COMMIT 5

// The agent's own words.
#define MC_ENTRY_REPLY 6

#define MC_ENTRY_FAILURE 7

// A claim that the log contradicts.
#define MC_ENTRY_WARNING 8

// The agent waits for an answer.
#define MC_ENTRY_QUESTION 9

// A push, pull request or release.
#define MC_ENTRY_PUBLISHED 10

// A build or lint that was reported broken works again.
#define MC_ENTRY_RECOVERED 11

// A person stopped a turn or refused a call. It is no error.
#define MC_ENTRY_CANCELLED 12

// Worth knowing, and neither good nor bad: a rewind, or a hook that sent the agent back.
#define MC_ENTRY_NOTE 13

// UTF-8 text with a length and no terminating NUL. `ptr` may be null when `len` is 0.
typedef struct McStr {
  const uint8_t *ptr;
  size_t len;
} McStr;

// The host's services. This table and its context stay valid for ever, even after `destroy`.
// Its functions only signal: they return at once and never call a hook.
typedef struct McHost {
  // `sizeof(McHost)`. It never changes: further services would come with a new block of hooks.
  uint32_t struct_size;
  // Pass this to each function below.
  void *context;
  // The view changed, or `observe` has room again. Not needed for a change made inside a hook.
  // [any thread]
  void (*request_render)(void *context);
  // Asks for `MC_EVENT_RESTART` and the whole session again. [any thread]
  void (*request_replay)(void *context);
  // The instance is broken, for this reason. The host shows it and retires the instance. [any thread]
  void (*report_failure)(void *context, struct McStr reason);
} McHost;

// The session that an instance observes, for its whole life.
typedef struct McSession {
  // Unique among all agents' sessions, and safe as a file name.
  struct McStr id;
  // `mission-control`, `claude-code`, `codex` or `pi`. More may be added.
  struct McStr agent;
  // The directory that the agent works in.
  struct McStr directory;
  // Mission Control's root folder.
  struct McStr home;
  // This plugin's own folder, which may not exist yet. Empty means: store nothing.
  struct McStr storage;
} McSession;

// The settings in effect. They hold no secret.
typedef struct McSettings {
  // A JSON object shaped like `settings.json`, with `agent.summarizer` and `providers`.
  struct McStr json;
  // A JSON object that maps each dotted key to the file or option that set it.
  struct McStr origins;
  // Why a settings file could not be read, in which case `json` lacks its values.
  struct McStr problem;
  // The agent's own selection; each is empty when unknown.
  struct McStr active_provider;
  struct McStr active_model;
  struct McStr active_reasoning;
} McSettings;

// Names one record of a session.
typedef struct McLocation {
  // `primary`, or a subagent's id.
  struct McStr source;
  // Which file of the source: 1, plus one for each compaction that replaced the file before it.
  uint32_t part;
  // Counts from 1.
  uint64_t line;
} McLocation;

// A file that a tool really touched. Paths are relative to the session's directory when inside it.
typedef struct McFile {
  // One of `MC_FILE_*`.
  uint32_t action;
  struct McStr path;
  // Empty unless the file was moved.
  struct McStr moved_to;
} McFile;

// One thing that happened, in the same form for every agent. Unused fields are zero or empty.
typedef struct McEvent {
  // One of `MC_EVENT_*`.
  uint32_t kind;
  // One of `MC_OUTCOME_*`.
  uint32_t outcome;
  struct McLocation location;
  // A hash that identifies the record wherever it moves. One record can give several events.
  uint64_t position;
  // Milliseconds since 1970; 0 when unknown.
  int64_t time_ms;
  // Untrusted: it may hold escapes and secrets. Where the agent or the host cut something out, at
  // either end or in the middle, stands the line `MC_TEXT_LEFT_OUT`.
  struct McStr text;
  // A short label: a call's stated intent or subject, or a subagent's name.
  struct McStr title;
  // One of `MC_TOOL_*`.
  uint32_t tool_kind;
  // The agent's own name for the tool.
  struct McStr tool;
  struct McStr call_id;
  struct McStr command;
  // 1 when the log gives `exit_code`, else 0.
  uint32_t has_exit_code;
  int32_t exit_code;
  // May be null when `file_count` is 0.
  const struct McFile *files;
  size_t file_count;
  // A subagent's id.
  struct McStr child;
} McEvent;

// All of a view but its entries. Zero or empty is a valid value for every field.
typedef struct McStatus {
  // One of `MC_STATE_*`.
  uint32_t state;
  // 1 when every call so far is fully dealt with. A host that prints entries waits for it.
  uint32_t settled;
  // Milliseconds since 1970.
  int64_t retry_at_ms;
  // The cause and the remedy, while paused or retrying.
  struct McStr error;
  // Something the user should know that is no error.
  struct McStr notice;
  // A few words on what writes the entries.
  struct McStr engine;
  uint64_t requests;
  uint64_t tokens;
  // The number of the newest entry.
  uint64_t entry_count;
  // The last test result: one of `MC_TESTS_*`.
  uint32_t tests;
  // 1 when files changed after that result.
  uint32_t changed_since_tests;
  // That result in words.
  struct McStr tests_text;
} McStatus;

typedef struct McEntry {
  // Counts from 1.
  uint64_t number;
  // One of `MC_ENTRY_*`.
  uint32_t kind;
  // Milliseconds since 1970; 0 when unknown.
  int64_t time_ms;
  // `primary` or a subagent's id. Empty means `primary`.
  struct McStr source;
  // Plain text. The host sanitizes, wraps and colours it.
  struct McStr text;
  // The records that the entry rests on, the deciding one first. May be null when the count is 0.
  const struct McLocation *evidence;
  size_t evidence_count;
} McEntry;

// One line of `mc-rail doctor`. Never put a secret in it.
typedef struct McDetail {
  struct McStr label;
  struct McStr value;
  // Where the value came from.
  struct McStr origin;
} McDetail;

// What the host wants to see, and where to send it. Valid only during the `render` call.
typedef struct McCanvas {
  // Pass this to each function below.
  void *context;
  // The number of the first entry wanted; 0 asks for the newest `max_entries`. If they are not in
  // memory, send none, fetch them in the background and request a render.
  uint64_t first_entry;
  uint64_t max_entries;
  // Call once. [host thread]
  void (*status)(void *context, const struct McStatus *status);
  // Call for at most `max_entries` entries, oldest first. [host thread]
  void (*entry)(void *context, const struct McEntry *entry);
  // Call up to 64 times. [host thread]
  void (*detail)(void *context, const struct McDetail *detail);
} McCanvas;

// The hooks that every plugin has. None may be null. They return `MC_OK` or `MC_FAILED`.
typedef struct McHooksV1 {
  // NUL-terminated and static. May be null. A plugin's name is that of its file.
  const char *version;
  // One line; NUL-terminated and static. May be null.
  const char *description;
  // Returns a new instance, which the plugin owns, or null on failure. Several may exist at once.
  // [host thread]
  void *(*create)(const struct McHost *host,
                  const struct McSession *session,
                  const struct McSettings *settings);
  // Cancels all work and frees the instance. The only hook that may wait, briefly, for a last
  // save. [host thread]
  void (*destroy)(void *instance);
  // Receives the whole session in order, whether started or not. May return `MC_BUSY`. [host thread]
  int32_t (*observe)(void *instance, const struct McEvent *event);
  // Starts, or retries after a pause. `mode` is one of `MC_START_*`. May be repeated. [host thread]
  int32_t (*start)(void *instance, uint32_t mode);
  // Cancels work under way and keeps the entries. May be repeated, or come first. [host thread]
  int32_t (*stop)(void *instance);
  // Describes the view by calling the canvas's functions. [host thread]
  int32_t (*render)(void *instance, const struct McCanvas *canvas);
} McHooksV1;

// Optional hooks. A table may end before this block.
typedef struct McHooksV2 {
  // The settings changed. May be null. [host thread]
  int32_t (*configure)(void *instance, const struct McSettings *settings);
} McHooksV2;

// The table that `mc_plugin_entry` returns. Further blocks follow it in a longer table such as
// `McPluginV3`, so old plugins load in new hosts and new plugins in old ones.
typedef struct McPlugin {
  // The size of the whole table: `sizeof(McPlugin)`, or `sizeof(McPluginV3)` inside that.
  uint32_t struct_size;
  // `MC_ABI_MAJOR`.
  uint32_t abi_major;
  // Null in C. A Rust plugin points to a static `RustLayout`, which the host checks.
  const void *rust_layout;
  struct McHooksV1 v1;
  struct McHooksV2 v2;
} McPlugin;

// All of a brief but its rows.
typedef struct McStanding {
  // 1 when the brief covers every event so far. Else request a render once it does.
  uint32_t settled;
  // Where the tests stand, all suites together: one of `MC_STANDING_*`.
  uint32_t tests;
  // 1 while a test run has not ended.
  uint32_t tests_running;
  // When the last test run with a result ended, in milliseconds since 1970; 0 when unknown.
  int64_t tested_at_ms;
} McStanding;

// One row of the brief. All its texts are plain; the host sanitizes, redacts and bounds them.
typedef struct McRow {
  // One of `MC_ROW_*`.
  uint32_t kind;
  // One of `MC_ROW_STATUS_*`.
  uint32_t status;
  // Milliseconds since 1970; 0 when unknown.
  int64_t time_ms;
  // One line, with what matters most first.
  struct McStr text;
  // The same in a few words that can follow "done, but", such as "2 tests fail". May be empty.
  struct McStr short_text;
  // What `text` sums up, such as each file or commit. May be null when the count is 0.
  const struct McStr *items;
  size_t item_count;
  // The records that the row rests on, the deciding one first. May be null when the count is 0.
  const struct McLocation *evidence;
  size_t evidence_count;
} McRow;

// Where to send a brief. Valid only during the `brief` call.
typedef struct McBriefCanvas {
  // Pass this to each function below.
  void *context;
  // Call once. [host thread]
  void (*standing)(void *context, const struct McStanding *standing);
  // Call up to 64 times. The host puts the worst rows first, and else keeps their order. [host thread]
  void (*row)(void *context, const struct McRow *row);
} McBriefCanvas;

// Optional hooks for the brief. A table may end before this block.
typedef struct McHooksV3 {
  // Like `create`, for an instance that is never started and has no storage. It gets `render` only if
  // `brief` sends nothing. A host may hold hundreds, so it should start no thread, and work inside
  // `observe`. If this is null, the host calls `create` and then `stop`. [host thread]
  void *(*create_for_brief)(const struct McHost *host,
                            const struct McSession *session,
                            const struct McSettings *settings);
  // Says where the session stands, whether started or not, by calling the canvas's functions. Calling
  // none of them is the same as a null hook. [host thread]
  int32_t (*brief)(void *instance, const struct McBriefCanvas *canvas);
} McHooksV3;

// A table with the brief's hooks. `mc_plugin_entry` returns the address of its `base`.
typedef struct McPluginV3 {
  struct McPlugin base;
  struct McHooksV3 v3;
} McPluginV3;

#endif  /* MC_PLUGIN_H */

// The line that stands wherever an event's text was cut.
#define MC_TEXT_LEFT_OUT "[… output left out …]"

#ifdef __cplusplus
extern "C"
#endif
// The one symbol that a plugin exports. The table must live as long as the library. [host thread]
const McPlugin *mc_plugin_entry(void);
