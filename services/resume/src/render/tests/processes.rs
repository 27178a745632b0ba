//! The pool, with shell scripts for renderers that misbehave on cue.

use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::render::{Limits, Pool, Program, RenderError};

const LONG: Duration = Duration::from_secs(60);
const LIMITS: Limits = Limits { processes: 1, queue: 2, wait: LONG, time: LONG };

/// Does what the job's template says, and answers with its process id as the hash of a page.
const SCRIPT: &str = r#"while read -r job; do
    case "$job" in *hang*) read -r never;; *abort*) ulimit -c 0; kill -ABRT $$;; esac
    echo '{"Ok": {"pdf": "", "warnings": [], "pages": [{"hash": "'$$'", "width": 0, "height": 0, "fields": []}]}}'
    case "$job" in *retire*) exit;; esac
done"#;

fn pool(limits: Limits) -> Arc<Pool> {
    Pool::new(Program { path: "/bin/sh".into(), args: vec!["-c".into(), SCRIPT.into()] }, limits)
}

fn job(cue: &str) -> Job {
    Job { template: cue.into(), ..Job::default() }
}

async fn pid_after(pool: &Arc<Pool>, cue: &str) -> Result<String, RenderError> {
    Ok(pool.admit_export()?.render(job(cue)).await?.pages.remove(0).hash)
}

#[tokio::test]
async fn a_process_stays_warm_and_one_that_died_idle_is_replaced_unnoticed() {
    let pool = pool(LIMITS);
    let first = pid_after(&pool, "work").await.unwrap();
    assert_eq!(pid_after(&pool, "retire").await.unwrap(), first);
    assert_ne!(pid_after(&pool, "work").await.unwrap(), first);
}

#[tokio::test]
async fn a_job_past_a_cap_fails_alone() {
    let pool = pool(Limits { time: Duration::from_secs(3), ..LIMITS });
    assert!(matches!(pid_after(&pool, "hang").await, Err(RenderError::TooSlow)));
    assert!(matches!(pid_after(&pool, "abort").await, Err(RenderError::TooBig)));
    pid_after(&pool, "work").await.unwrap();
}

#[tokio::test]
async fn the_queue_is_bounded_in_length_and_previews_cannot_fill_it() {
    let pool = pool(LIMITS);
    let _preview = pool.admit_preview().unwrap();
    assert!(matches!(pool.admit_preview(), Err(RenderError::Busy)));
    let (first, _second) = (pool.admit_export().unwrap(), pool.admit_export().unwrap());
    assert!(matches!(pool.admit_export(), Err(RenderError::Busy)));
    drop(first);
    pool.admit_export().unwrap();
}

#[tokio::test]
async fn the_queue_is_bounded_in_time() {
    let pool = pool(Limits { wait: Duration::from_millis(50), ..LIMITS });
    tokio::select! {
        biased;
        hung = pid_after(&pool, "hang") => panic!("{hung:?}"),
        waiting = pid_after(&pool, "work") => assert!(matches!(waiting, Err(RenderError::Busy))),
    }
}

#[tokio::test]
async fn slow_previews_leave_a_process_for_exports() {
    let pool = pool(Limits { processes: 2, queue: 8, ..LIMITS });
    let preview = || pool.admit_preview().unwrap().render(job("hang"));
    tokio::select! {
        biased;
        hung = async { tokio::try_join!(preview(), preview()) } => panic!("{hung:?}"),
        export = pid_after(&pool, "work") => assert!(export.is_ok(), "{export:?}"),
    }
}
