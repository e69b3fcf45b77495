//! A private home and project in which to run `mc-rail`.

use crate::{artifacts, wait_for};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::ffi::OsString;
use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use tempfile::{NamedTempFile, TempDir};

pub struct Sandbox {
    _folder: TempDir,
    /// `$TMPDIR`, where a program that is killed while it loads a plugin leaves its copy.
    temporary: TempDir,
    /// `$HOME`.
    pub root: PathBuf,
    /// `$MC_HOME`.
    pub home: PathBuf,
    /// The working directory.
    pub project: PathBuf,
    /// First on the `PATH`, for stand-in programs.
    pub bin: PathBuf,
    /// The whole environment; nothing is inherited.
    pub env: Vec<(String, OsString)>,
}

impl Default for Sandbox {
    fn default() -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let (home, project, bin) = (root.join("mc"), root.join("project"), root.join("bin"));
        for path in [&home.join("sessions"), &project, &bin] {
            DirBuilder::new().recursive(true).mode(0o700).create(path).unwrap();
        }
        let mut sandbox = Sandbox {
            _folder: folder,
            temporary: TempDir::new().unwrap(),
            root: root.clone(),
            home: home.clone(),
            project,
            bin,
            env: Vec::new(),
        };
        sandbox.set_env("HOME", root);
        sandbox.set_env("MC_HOME", home);
        sandbox.set_env("PATH", format!("{}:/usr/bin:/bin", sandbox.bin.display()));
        sandbox.set_env("TMPDIR", sandbox.temporary.path().to_owned());
        sandbox.set_env("TZ", "UTC");
        sandbox
    }
}

impl Sandbox {
    pub fn set_env(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.push((name.to_owned(), value.into()));
    }

    /// Writes a file in one step, making its folders.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root.join(path);
        DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap()).unwrap();
        let file = NamedTempFile::new_in(&self.root).unwrap();
        fs::write(&file, content).unwrap();
        file.persist(&path).unwrap();
        path
    }

    pub fn global_settings(&self, settings: &Value) -> PathBuf {
        self.write(self.home.join("settings.json"), settings.to_string())
    }

    pub fn project_settings(&self, settings: &Value) -> PathBuf {
        self.write(self.project.join(".magi-code/settings.json"), settings.to_string())
    }

    pub fn summary_log(&self, id: &str) -> PathBuf {
        self.home.join(format!("sessions/summaries/{id}.jsonl"))
    }

    /// How many processes have this sandbox's home.
    #[cfg(target_os = "linux")]
    pub fn processes(&self) -> usize {
        let wanted = format!("MC_HOME={}", self.home.display());
        let environments =
            fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read(entry.path().join("environ")));
        environments.filter(|all| all.split(|byte| *byte == 0).any(|one| one == wanted.as_bytes())).count()
    }

    /// Any program, in this sandbox's environment and project.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().envs(self.env.iter().cloned()).current_dir(&self.project).stdin(Stdio::null());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(artifacts::binary());
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        self.spawn(arguments).wait()
    }

    pub fn spawn(&self, arguments: &[&str]) -> Running {
        Running::start(self.command(arguments))
    }
}

/// A process whose output can be read at any time. Killed on drop.
pub struct Running {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let (stdout, stderr) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        command.stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());
        Running { child: command.spawn().unwrap(), stdout, stderr }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stdout).unwrap()).into_owned()
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into_owned()
    }

    /// Waits until either stream holds `text`.
    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        let both = || self.stdout() + &self.stderr();
        wait_for(|| format!("{text:?} in:\n{}", both()), || both().contains(text).then_some(()));
    }

    #[track_caller]
    pub fn wait(mut self) -> Finished {
        let status = wait_for(|| "the process to exit".into(), || self.child.try_wait().unwrap());
        Finished { code: status.code(), stdout: self.stdout(), stderr: self.stderr() }
    }

    pub fn signal(self, signal: Signal) -> Finished {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.wait()
    }

    pub fn terminate(self) -> Finished {
        self.signal(Signal::TERM)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Standard output, after checking for exit status 0.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }

    /// Standard error, after checking for exit status 1.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.code, Some(1), "{self:#?}");
        self.stderr
    }

    /// The lines of a successful `--format json`.
    #[track_caller]
    pub fn json(self) -> Vec<Value> {
        self.ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The entries' texts from a successful `summarize --format json`.
    #[track_caller]
    pub fn texts(self) -> Vec<String> {
        self.json().iter().map(|entry| entry["text"].as_str().unwrap().to_owned()).collect()
    }
}
