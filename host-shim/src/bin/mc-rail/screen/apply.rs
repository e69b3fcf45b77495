//! What each action does to the screen's state.

use super::action::{Action, Exit};
use super::app::{App, ScreenMode};
use super::plugins::PluginRequest;
use super::{menus, slash};
use crate::loader::probe;
use crate::terminal::Footnote;
use host_shim::rail::Focus;
use host_shim::sessions::{self, Session};
use plugin_api::Location;

/// What came of an action. An error says why it was not done.
enum Effect {
    None,
    Say(String),
    Leave(Exit),
}

type Applied = Result<Effect, String>;

pub fn apply(app: &mut App, action: Action) -> Option<Exit> {
    let applied = perform(app, action);
    app.sync_approval();
    match applied {
        Ok(Effect::None) => {}
        Ok(Effect::Say(text)) => app.message = Some(Footnote::Info(text)),
        Ok(Effect::Leave(exit)) => return Some(exit),
        Err(problem) => app.message = Some(Footnote::Problem(problem)),
    }
    None
}

fn perform(app: &mut App, action: Action) -> Applied {
    match action {
        Action::Press(key) => app.prompt.press(key),
        Action::Paste(text) => app.prompt.paste(&text),
        Action::ClearDraft => app.prompt.shelve(),
        Action::Submit => return submit(app),
        Action::CancelTurn if app.agent.is_working() => app.agent.cancel(),
        Action::CancelTurn => return Ok(Effect::Say("No turn that was started here is running.".into())),
        Action::Answer(allow) => {
            app.approval.iter().for_each(|approval| app.agent.answer(&approval.id, allow))
        }

        Action::Focus(focus) => app.rail.set_focus(focus),
        Action::ShowTab(tab) => {
            app.rail.notice_user();
            app.rail.select_tab(tab);
            (app.rail_hidden, app.has_chosen_tab) = (false, true);
        }
        Action::ShowRail => (app.rail_hidden, app.has_chosen_tab) = (false, true),
        Action::ToggleRail => {
            app.rail_hidden = !app.rail_hidden;
            app.rail.set_focus(Focus::Prompt);
        }
        Action::ScrollTranscript(motion) => app.transcript.scroll(motion),
        Action::ShowEvidence(evidence) => return Ok(show_evidence(app, &evidence)),
        Action::LeaveEvidence => {
            app.transcript.show_end();
            app.rail.set_focus(Focus::Summary);
            app.rail_hidden = false;
        }
        Action::Escape => return Ok(escape(app)),

        Action::CloseDialog => app.dialog = None,
        Action::ShowHelp => app.dialog = Some(menus::help()),
        Action::ShowBrief => {
            app.dialog = Some(menus::brief(&app.brief().ok_or("The log is still being read.")?))
        }
        Action::ListSessions { .. } | Action::FindSession(_) | Action::NewSession | Action::Plugins(_)
            if app.context.mode == ScreenMode::Demo =>
        {
            return Err("The demo has only its recording. Run mc-rail in your project.".into());
        }
        Action::ListSessions { everywhere } => app.list_sessions(everywhere),
        Action::FindSession(query) => {
            let session =
                sessions::find(app.context.setup.folders(), &query).map_err(|error| error.to_string())?;
            return switch(app, Some(session));
        }
        Action::OpenSession(session) => return switch(app, Some(session)),
        Action::NewSession => return switch(app, None),
        Action::Plugins(command) => return manage_plugins(app, command),

        Action::Leave(exit) => return Ok(Effect::Leave(exit)),
    }
    Ok(Effect::None)
}

/// The draft stays unless it was acted on.
fn submit(app: &mut App) -> Applied {
    let draft = app.prompt.text();
    let effect = match draft.trim() {
        "" => return Ok(Effect::None),
        line if slash::is_command(&draft) => match app.rail.command(line) {
            Some(confirmation) => Effect::Say(confirmation.into()),
            None => perform(app, slash::parse(line)?)?,
        },
        _ => app.send(&draft).map(|()| Effect::None)?,
    };
    app.prompt.shelve();
    Ok(effect)
}

fn escape(app: &mut App) -> Effect {
    app.rail.notice_user();
    let in_pane = app.rail.focus() != Focus::Prompt;
    let is_at_rest = !in_pane && !app.transcript.shows_evidence() && app.transcript.is_at_end();
    if !in_pane || app.transcript.shows_evidence() {
        app.transcript.show_end();
    }
    app.rail.set_focus(Focus::Prompt);
    if is_at_rest { Effect::Leave(Exit::Back) } else { Effect::None }
}

fn show_evidence(app: &mut App, evidence: &[Location]) -> Effect {
    let why_not = match app.transcript.show(evidence) {
        true => {
            // Where only one of them fits, focus is what brings the transcript up.
            if app.transcript.area.is_empty() {
                app.rail.set_focus(Focus::Transcript);
            }
            return Effect::None;
        }
        false if evidence.is_empty() => "This entry was saved without its evidence.",
        false if !app.rail.observer().is_caught_up() => "That part of the log is still being read.",
        false => "The log no longer holds this entry's evidence.",
    };
    Effect::Say(why_not.into())
}

fn switch(app: &mut App, session: Option<Session>) -> Applied {
    if session
        .as_ref()
        .zip(app.session())
        .is_some_and(|(wanted, own)| wanted.id == own.id && wanted.path == own.path)
    {
        return Ok(Effect::None);
    }
    if app.agent.is_working() {
        return Err("The agent is working in this session. Wait, or cancel its turn with /cancel.".into());
    }
    app.agent.release();
    let effect = match session {
        Some(_) => Effect::None,
        None => Effect::Say("Your next prompt starts a new session.".into()),
    };
    app.open(session);
    app.is_just_opened = true;
    Ok(effect)
}

fn manage_plugins(app: &mut App, command: PluginRequest) -> Applied {
    let setup = &mut app.context.setup;
    let done = match command {
        PluginRequest::List => {
            app.dialog = Some(menus::plugins(setup.plugins()));
            return Ok(Effect::None);
        }
        // In the background, because a bad plugin can take long to fail.
        PluginRequest::Check(file) => {
            let checking = format!("Checking {}…", file.display());
            app.check_plugin(move || probe().check(&file).map(Vec::from_iter));
            return Ok(Effect::Say(checking));
        }
        PluginRequest::Use { name, global } => setup.select_plugin(&name, global).map(|()| match global {
            true => format!("Projects with no choice of their own now use {name}."),
            false => format!("This project now uses {name}."),
        }),
        PluginRequest::Install(file) => setup.install_plugin(&file).map(|plugin| {
            format!("Installed {0} {1}. Select it with /plugins use {0}", plugin.name, plugin.version)
        }),
        PluginRequest::Remove(name) => {
            setup.remove_plugin(&name).map(|()| format!("Removed {name}. Its entries stay."))
        }
    };
    app.apply_setup();
    done.map(Effect::Say).map_err(|error| error.to_string())
}
