//! The state of one branch of a try-confirm-cancel transaction.
//!
//! Calls arrive twice and out of order. Ask here, in the transaction that does the work, whether
//! the work is still to be done.

use sqlx::PgConnection;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub enum Step {
    Apply,
    /// A repeat, or a cancel with no try to undo: answer with success.
    Skip,
    /// The branch has gone the other way: refuse.
    Conflict,
}

pub async fn attempt(tx: &mut PgConnection, branch: &str) -> sqlx::Result<Step> {
    if sabotage::without!("tcc-record") || open(tx, branch, "tried").await? {
        return Ok(Step::Apply);
    }
    Ok(if is(tx, branch, "cancelled").await? { Step::Conflict } else { Step::Skip })
}

pub async fn confirm(tx: &mut PgConnection, branch: &str) -> sqlx::Result<Step> {
    close(tx, branch, "confirmed").await
}

pub async fn cancel(tx: &mut PgConnection, branch: &str) -> sqlx::Result<Step> {
    // A cancel that overtakes its try leaves a row, which turns the late try away.
    if !sabotage::without!("tcc-record") && open(tx, branch, "cancelled").await? {
        return Ok(Step::Skip);
    }
    close(tx, branch, "cancelled").await
}

async fn open(tx: &mut PgConnection, branch: &str, state: &str) -> sqlx::Result<bool> {
    let insert = sqlx::query!(
        "INSERT INTO tcc_branches (id, state) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        branch,
        state
    );
    Ok(insert.execute(tx).await?.rows_affected() == 1)
}

async fn close(tx: &mut PgConnection, branch: &str, state: &str) -> sqlx::Result<Step> {
    let update = sqlx::query!(
        "UPDATE tcc_branches SET state = $2 WHERE id = $1 AND state = 'tried'",
        branch,
        state
    );
    if sabotage::without!("tcc-record") || update.execute(&mut *tx).await?.rows_affected() == 1 {
        return Ok(Step::Apply);
    }
    Ok(if is(tx, branch, state).await? { Step::Skip } else { Step::Conflict })
}

async fn is(tx: &mut PgConnection, branch: &str, state: &str) -> sqlx::Result<bool> {
    let stored = sqlx::query_scalar!("SELECT state FROM tcc_branches WHERE id = $1", branch)
        .fetch_optional(tx)
        .await?;
    Ok(stored.as_deref() == Some(state))
}

#[cfg(test)]
mod tests {
    use super::{Step::*, *};

    #[tokio::test]
    async fn every_order_of_calls_applies_each_step_at_most_once() {
        let db = testkit::database().await;
        crate::migrator().run(&db).await.unwrap();
        let tx = &mut db.acquire().await.unwrap();
        let cases = [
            ("try try confirm confirm try", vec![Apply, Skip, Apply, Skip, Skip]),
            ("try cancel cancel", vec![Apply, Apply, Skip]),
            ("cancel try confirm", vec![Skip, Conflict, Conflict]),
            ("try cancel confirm try", vec![Apply, Apply, Conflict, Conflict]),
            ("try confirm cancel", vec![Apply, Apply, Conflict]),
            ("confirm", vec![Conflict]),
        ];
        for (calls, expected) in cases {
            let mut steps = vec![];
            for call in calls.split(' ') {
                steps.push(match call {
                    "try" => attempt(tx, calls).await.unwrap(),
                    "confirm" => confirm(tx, calls).await.unwrap(),
                    _ => cancel(tx, calls).await.unwrap(),
                });
            }
            assert_eq!(steps, expected, "{calls}");
        }
    }
}
