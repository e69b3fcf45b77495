//! Reads credentials, afresh each time. They are never written or refreshed: a refresh token works
//! once, so using it here would log the agent out.

use super::{Fault, Route};
use log_text::remember;
use rustix::fs::{Mode, OFlags};
use serde_json::Value;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

const ANTHROPIC_VARIABLE: &str = "ANTHROPIC_API_KEY";
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Environment variables. A blank one counts as unset.
#[derive(Clone, Default)]
pub struct Environment(HashMap<String, String>);

impl Environment {
    pub fn current() -> Self {
        Self::new(
            std::env::vars_os()
                .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?))),
        )
    }

    pub fn new(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        Environment(variables.into_iter().collect())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).and_then(|value| non_blank(value))
    }
}

#[derive(Clone)]
pub struct Credentials {
    file: PathBuf,
    pub environment: Environment,
}

/// What one request authenticates with. It has no `Debug`, so that it cannot be printed.
#[derive(Default)]
pub struct Login {
    /// Where it was found, fit to show.
    pub source: String,
    pub key: Option<String>,
    pub account: Option<String>,
    /// The program that holds the login, for the route that runs one.
    pub program: PathBuf,
    pub expired: bool,
}

impl Credentials {
    pub fn new(home: &Path, environment: Environment) -> Self {
        Credentials { file: home.join("auth.json"), environment }
    }

    /// Tells `redact` of every credential in reach, used or not: the agent may print any of them.
    pub fn remember_all<'a>(&self, variables: impl Iterator<Item = &'a str>) {
        let names = variables.chain([ANTHROPIC_VARIABLE, "MC_API_KEY"]);
        names.filter_map(|name| self.environment.get(name)).for_each(remember);
        // An unreadable file is reported by the route that needs it.
        let _ = self.records();
    }

    /// A login that can be used now.
    pub(super) fn login(&self, route: &Route) -> Result<Login, Fault> {
        let reason = match self.find(route) {
            Ok(login) if !login.expired => return Ok(login),
            Ok(_) => "The openai-codex login has expired. Send magi-code a prompt, which renews it, or log in again.".into(),
            Err(reason) => reason,
        };
        Err(Fault::Lasting { reason, until_login: route.uses_auth_file() })
    }

    /// The route's login, even an expired one, or a sentence on why there is none.
    pub fn find(&self, route: &Route) -> Result<Login, String> {
        match route {
            Route::Custom(custom) => match &custom.key_variable {
                Some(name) => self.variable(name).ok_or_else(|| {
                    format!("{name} is not set. Put the provider's key in it and run this program again.")
                }),
                None => Ok(Login { source: "none needed".into(), ..Login::default() }),
            },
            Route::Anthropic(_) => match self.variable(ANTHROPIC_VARIABLE) {
                Some(login) => Ok(login),
                None => self.stored("anthropic", "key")?.ok_or_else(|| {
                    format!("There is no key for anthropic. Set {ANTHROPIC_VARIABLE}, or log in with magi-code.")
                }),
            },
            Route::Codex(_) => self.stored("openai-codex", "access")?.ok_or_else(|| {
                "There is no login for openai-codex. Log in with magi-code, or set agent.summarizer.provider.".into()
            }),
            Route::ClaudeProgram => {
                let program = self.program("claude").ok_or("There is no `claude` on the PATH. Install Claude Code and log in.")?;
                Ok(Login { source: format!("the login of {}", program.display()), program, ..Login::default() })
            }
        }
    }

    fn variable(&self, name: &str) -> Option<Login> {
        let key = self.environment.get(name)?.to_owned();
        Some(Login { source: format!("${name}"), key: Some(key), ..Login::default() })
    }

    fn stored(&self, provider: &str, field: &str) -> Result<Option<Login>, String> {
        let record = &self.records()?[provider];
        let text = |field: &str| record[field].as_str().and_then(non_blank).map(str::to_owned);
        Ok(text(field).map(|key| Login {
            source: self.file.display().to_string(),
            key: Some(key),
            account: text("accountId"),
            expired: record["expires"]
                .as_i64()
                .is_some_and(|second| second <= jiff::Timestamp::now().as_second()),
            ..Login::default()
        }))
    }

    /// Relative folders are skipped, or a cloned repository could supply the program.
    fn program(&self, name: &str) -> Option<PathBuf> {
        let folders =
            std::env::split_paths(self.environment.get("PATH")?).filter(|folder| folder.is_absolute());
        folders.map(|folder| folder.join(name)).find(|path| {
            path.metadata()
                .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
        })
    }

    fn records(&self) -> Result<Value, String> {
        let records =
            read_private(&self.file).map_err(|problem| format!("{} {problem}.", self.file.display()))?;
        for (name, record) in records.as_object().into_iter().flatten() {
            let secrets = ["key", "access", "refresh", "accountId"].map(|key| &record[key]);
            secrets
                .into_iter()
                .chain((name == "api_key").then_some(record))
                .filter_map(Value::as_str)
                .for_each(remember);
        }
        Ok(records)
    }
}

/// A missing file is `null`. An error completes "<path> …".
fn read_private(path: &Path) -> Result<Value, String> {
    const NOT_A_FILE: &str = "must be a regular file, not a link. Replace it with one";
    let unreadable = |error: io::Error| format!("cannot be read: {error}. Check its owner and permissions");
    // Without NONBLOCK, a pipe in the file's place would hang the worker.
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = match rustix::fs::open(path, flags, Mode::empty()) {
        Ok(descriptor) => File::from(descriptor),
        Err(rustix::io::Errno::NOENT) => return Ok(Value::Null),
        Err(rustix::io::Errno::LOOP) => return Err(NOT_A_FILE.into()),
        Err(error) => return Err(unreadable(error.into())),
    };
    let metadata = file.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(NOT_A_FILE.into());
    }
    if metadata.permissions().mode() & 0o077 != 0 {
        return Err("is open to other users. Run `chmod 600` on it".into());
    }
    let mut text = String::new();
    file.take(MAX_FILE_BYTES).read_to_string(&mut text).map_err(unreadable)?;
    serde_json::from_str(text.trim_start_matches('\u{FEFF}')).map_err(|error| {
        format!("is damaged at line {}, column {}. Log in again with magi-code", error.line(), error.column())
    })
}

fn non_blank(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}
