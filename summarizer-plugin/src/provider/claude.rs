//! A Claude subscription, through one run of `claude -p` that can only read its prompt and answer.

use super::failure::Failure;
use super::rejection::Rejection;
use super::wire::{self, Inquiry};
use super::{Completion, Level};
use log_text::excerpt;
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;
use std::path::Path;
use std::process::{Output, Stdio};
use std::{env, io};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

const MAX_OUTPUT_BYTES: u64 = 1 << 20;

/// Whether a variable could make it bill an API or cloud account, or pass over the subscription's login. Whole
/// families are named, because releases keep adding members.
fn bills_elsewhere(name: &str) -> bool {
    let has = |rest: &str, parts: &[&str]| parts.iter().any(|part| rest.contains(part));
    match (name.strip_prefix("ANTHROPIC_"), name.strip_prefix("CLAUDE_CODE_")) {
        (Some(rest), _) => has(rest, &["KEY", "TOKEN", "PROFILE", "FEDERATION", "ORGANIZATION", "WORKSPACE"]),
        (_, Some(rest)) => {
            rest.starts_with("USE_")
                || rest == "SIMPLE"
                || has(rest, &["API_KEY", "GATEWAY", "HOST_AUTH", "HOST_CREDS", "BY_HOST"])
        }
        _ => false,
    }
}

pub async fn exchange(inquiry: &Inquiry<'_>, reply: &mut Completion) -> Result<(), Failure> {
    let program = &inquiry.login.program;
    let output = run(program, inquiry).await.map_err(|error| {
        Failure::Local(format!(
            "{} could not be run: {error}. Check that `claude -p` works.",
            program.display()
        ))
    })?;
    let mut values = output.stdout.split(|&byte| byte == b'\n').chain([&output.stdout[..]]).rev();
    let Some(result) = values.find_map(|text| {
        serde_json::from_slice::<Value>(text).ok().filter(|json| json["is_error"].is_boolean())
    }) else {
        let said = if output.stderr.is_empty() { &output.stdout } else { &output.stderr };
        let said = excerpt(&String::from_utf8_lossy(said), 200);
        return Err(Failure::Local(format!(
            "`claude` gave no result ({}): {said} Update Claude Code, and check that `claude -p` works.",
            output.status
        )));
    };
    wire::read_anthropic_usage(&result["usage"], reply);
    let text = result["result"].as_str().unwrap_or_default();
    wire::anthropic_stop(&result["stop_reason"])?;
    // `subtype` says "success" even for a failed request.
    if result["is_error"] == true {
        let mut rejection = Rejection::from_text(text);
        rejection.status = result["api_error_status"].as_u64().and_then(|status| status.try_into().ok());
        if text.contains("/login") {
            rejection.codes.push("authentication_error".into());
        }
        return Err(Failure::Rejected(rejection));
    }
    reply.complete = true;
    reply.push(text)
}

async fn run(program: &Path, inquiry: &Inquiry<'_>) -> io::Result<Output> {
    let folder = tempfile::Builder::new().prefix("mc-rail-").tempdir()?;
    let (prompt_file, empty) = (folder.path().join("prompt"), folder.path().join("empty"));
    std::fs::write(&prompt_file, &inquiry.prompt.system)?;
    std::fs::create_dir(&empty)?;

    let mut command = Command::new(program);
    command
        .args(["-p", "--model", inquiry.model, "--output-format", "json", "--system-prompt-file"])
        .arg(prompt_file);
    command.args(["--tools", "", "--setting-sources", "", "--strict-mcp-config", "--disable-slash-commands"]);
    command.args(["--max-turns", "1", "--permission-mode", "dontAsk", "--no-session-persistence"]);
    match inquiry.thinking.effort {
        Some(Level::Off) => _ = command.env("MAX_THINKING_TOKENS", "0"),
        Some(level) => _ = command.args(["--effort", level.wire_name()]),
        None => {}
    }
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(bills_elsewhere)) {
        command.env_remove(name);
    }
    // Without this, an `@path` in the log would upload that file even with no tools.
    command.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
    command.env("CLAUDE_CODE_MAX_RETRIES", "0").env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    command.current_dir(empty).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());

    let mut child = command.process_group(0).kill_on_drop(true).spawn()?;
    let group = Group(child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)));
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let write = async {
        if let Some(mut stdin) = stdin {
            // A program that quits without reading explains itself in its output.
            let _ = stdin.write_all(inquiry.prompt.user.as_bytes()).await;
        }
    };
    let wait = async {
        let status = child.wait().await;
        // Anything that it left running would hold the pipes open.
        drop(group);
        status
    };
    let ((), status, stdout, stderr) = tokio::join!(write, wait, read(stdout), read(stderr));
    Ok(Output { status: status?, stdout: stdout?, stderr: stderr? })
}

async fn read(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).await?;
    }
    Ok(bytes)
}

/// Kills a process group on drop.
struct Group(Option<Pid>);

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(leader) = self.0 {
            // It fails only if the group is already gone.
            let _ = kill_process_group(leader, Signal::KILL);
        }
    }
}
