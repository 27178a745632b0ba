use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many pieces of one kind of work have begun and not ended.
#[derive(Default)]
pub struct UnderWay(AtomicUsize);

/// Counts as one until it is dropped, however the work ends.
#[must_use]
pub struct Counted<'a>(&'a UnderWay);

impl UnderWay {
    pub fn enter(&self) -> Counted<'_> {
        self.0.fetch_add(1, Relaxed);
        Counted(self)
    }

    pub fn count(&self) -> usize {
        self.0.load(Relaxed)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Relaxed);
    }
}
