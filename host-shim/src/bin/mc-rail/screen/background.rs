//! Work that must not keep the screen from its input.

use host_shim::Waker;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

/// The results of a thread, as they come. Dropping this tells the thread to stop.
pub struct Background<T>(Receiver<T>);

impl<T: Send + 'static> Background<T> {
    pub fn spawn<I: IntoIterator<Item = T>>(waker: Waker, work: impl FnOnce() -> I + Send + 'static) -> Self {
        let (sender, results) = mpsc::channel();
        thread::spawn(move || {
            let _ = work().into_iter().try_for_each(|result| sender.send(result).map(|()| waker()));
            drop(sender);
            waker();
        });
        Background(results)
    }

    /// What has come since the last call, and whether that is all.
    pub fn take(&self) -> (Vec<T>, bool) {
        let mut results = Vec::new();
        loop {
            match self.0.try_recv() {
                Ok(result) => results.push(result),
                Err(error) => return (results, error == TryRecvError::Disconnected),
            }
        }
    }
}
