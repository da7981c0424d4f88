//! Sharing between threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What Othello shares stays sound if a thread panics, so the others go on.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
