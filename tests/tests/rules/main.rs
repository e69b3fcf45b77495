//! The rules engine on recordings, through the program. Its rules have their own tests in the plugin.

mod recordings;
