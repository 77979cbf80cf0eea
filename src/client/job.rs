//! Work on another thread. The window sleeps meanwhile, and is woken when there is something to show.

use std::sync::{Mutex, OnceLock, mpsc};

use bevy::{
    prelude::*,
    winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent},
};

static ALARM: OnceLock<Mutex<EventLoopProxy<WinitUserEvent>>> = OnceLock::new();

pub fn set_alarm(proxy: Res<EventLoopProxyWrapper>) {
    ALARM.get_or_init(|| Mutex::new((**proxy).clone()));
}

pub fn wake() {
    if let Some(Ok(proxy)) = ALARM.get().map(Mutex::lock) {
        // It fails only when the window has closed.
        let _ = proxy.send_event(WinitUserEvent::WakeUp);
    }
}

pub struct Job<T>(Mutex<mpsc::Receiver<T>>);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            // Nobody may be waiting any more.
            let _ = sender.send(work());
            wake();
        });
        Self(Mutex::new(receiver))
    }

    /// Empties the slot, and gives the result, once the work is done.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_mut()?.0.get_mut().ok()?.try_recv();
        if !matches!(result, Err(mpsc::TryRecvError::Empty)) {
            *slot = None;
        }
        result.ok()
    }
}
