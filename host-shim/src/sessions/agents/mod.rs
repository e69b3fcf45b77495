//! One module for each agent, with all of its quirks. `format` is what each implements, and `kit` is
//! what they share.

mod claude_code;
mod codex;
mod copilot_cli;
pub mod format;
mod gemini_cli;
mod kit;
mod mission_control;
mod opencode;
mod pi;

use crate::Folders;
use format::Format;
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

macro_rules! agents {
    ($($agent:ident: $name:literal, $label:literal, $program:literal, $format:expr;)*) => {
        /// Who wrote a log.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Agent {
            $($agent,)*
        }

        impl Agent {
            pub(super) const ALL: &[Agent] = &[$(Agent::$agent,)*];

            /// The stable name that plugins and JSON get.
            pub fn name(self) -> &'static str {
                match self {
                    $(Agent::$agent => $name,)*
                }
            }

            /// The name for people.
            pub fn label(self) -> &'static str {
                match self {
                    $(Agent::$agent => $label,)*
                }
            }

            /// The name of its executable.
            #[doc(hidden)]
            pub fn program(self) -> &'static str {
                match self {
                    $(Agent::$agent => $program,)*
                }
            }

            pub(super) fn format(self) -> &'static dyn Format {
                match self {
                    $(Agent::$agent => &$format,)*
                }
            }
        }
    };
}

agents! {
    MissionControl: "mission-control", "Mission Control", "magi-code", mission_control::MissionControl;
    ClaudeCode: "claude-code", "Claude Code", "claude", claude_code::ClaudeCode;
    Codex: "codex", "Codex", "codex", codex::Codex;
    Pi: "pi", "pi", "pi", pi::Pi;
    CopilotCli: "copilot-cli", "Copilot CLI", "copilot", copilot_cli::CopilotCli;
    GeminiCli: "gemini-cli", "Gemini CLI", "gemini", gemini_cli::GeminiCli;
    OpenCode: "opencode", "OpenCode", "opencode", opencode::OpenCode;
}

impl Agent {
    /// The agent's own folder, as the environment has it. Mission Control's is in [`crate::Folders`].
    #[doc(hidden)]
    pub fn home(self) -> Option<PathBuf> {
        self.format().home()
    }

    /// For Codex's hook: this session of it has begun to wait for the approval of `what`.
    #[doc(hidden)]
    pub fn note_codex_approval(
        folders: &Folders,
        session: &str,
        log: PathBuf,
        what: String,
    ) -> io::Result<()> {
        codex::approval_note::Note { what, asked: SystemTime::now(), log }.leave(folders, session)
    }
}
