//! Limits on guesses and on SMS. They are counted in PostgreSQL, so they hold across instances and
//! restarts, and they take no notice of whether a phone has an account.

use std::{fmt::Display, net::IpAddr, time::Duration};

use axum::http::StatusCode;
use contracts::{UserId, subscriber_of};
use sqlx::{PgConnection, PgPool};
use web::Problem;

use crate::{App, phone::Phone};

const HOUR: Duration = Duration::from_secs(3600);
const DAY: Duration = Duration::from_secs(24 * 3600);
const ALL_SMS: &[u8] = b"all SMS";

/// So many in a period, which starts with the first.
struct Limit {
    subject: Vec<u8>,
    most: i32,
    period: Duration,
}

pub struct Attempt(Vec<Limit>);

impl Attempt {
    /// The tightest limit is on the pair, so that one stranger cannot lock a person out.
    pub fn sign_in(app: &App, phone: &Phone, address: IpAddr) -> Self {
        let (phone, address) = (phone.expose(), subscriber_of(address));
        Self(vec![
            limit(app, format!("password {phone} {address}"), 10, HOUR / 4),
            limit(app, format!("password {phone}"), 50, HOUR),
            limit(app, format!("password {address}"), 100, HOUR),
        ])
    }

    pub fn proof(app: &App, user: UserId) -> Self {
        Self(vec![limit(app, format!("proof {user}"), 10, HOUR / 4)])
    }

    pub fn second_factor(app: &App, user: UserId) -> Self {
        Self(vec![limit(app, format!("second factor {user}"), 10, HOUR)])
    }

    pub fn data_copy(app: &App, user: UserId) -> Self {
        Self(vec![limit(app, format!("data copy {user}"), 10, HOUR)])
    }

    pub fn sms(app: &App, phone: &Phone, address: IpAddr) -> Self {
        Self(vec![
            limit(app, format!("SMS {}", phone.expose()), 10, DAY),
            limit(app, format!("SMS {}", subscriber_of(address)), 60, HOUR),
            // Not hashed, so that a key rotation does not start it afresh.
            Limit { subject: ALL_SMS.into(), most: app.settings.sms.sms_daily_cap, period: DAY },
        ])
    }

    /// A guess counts before it is checked, so many at once get no more than many in turn.
    pub async fn count(&self, app: &App) -> Result<(), Problem> {
        if !app.platform.rate_limits {
            return Ok(());
        }
        let mut tx = app.db.begin().await?;
        self.count_in(app, &mut tx).await?;
        Ok(tx.commit().await?)
    }

    /// After a refusal `tx` is rolled back, so the attempt counts against none of its limits.
    pub async fn count_in(&self, app: &App, tx: &mut PgConnection) -> Result<(), Problem> {
        for limit in self.0.iter().filter(|_| app.platform.rate_limits) {
            let counted = sqlx::query!(
                r#"INSERT INTO attempts AS old VALUES ($1, 1, now() + make_interval(secs => $2))
                   ON CONFLICT (subject) DO UPDATE SET
                       count = CASE WHEN old.until > now() THEN old.count + 1 ELSE 1 END,
                       until = CASE WHEN old.until > now() THEN old.until ELSE excluded.until END
                   RETURNING count, extract(epoch FROM until - now())::bigint AS "seconds_left!""#,
                limit.subject,
                limit.period.as_secs_f64(),
            );
            let counted = counted.fetch_one(&mut *tx).await?;
            if counted.count > limit.most {
                let wait = Duration::from_secs(counted.seconds_left.unsigned_abs());
                return Err(if limit.subject == ALL_SMS {
                    cap_reached(wait)
                } else {
                    Problem::rate_limited(wait)
                });
            }
        }
        Ok(())
    }

    /// A right guess is given back.
    pub async fn forgive(self, app: &App) -> sqlx::Result<()> {
        for Limit { subject, .. } in self.0.iter().filter(|_| app.platform.rate_limits) {
            sqlx::query!(
                "UPDATE attempts SET count = greatest(count - 1, 0) WHERE subject = $1",
                subject
            )
            .execute(&app.db)
            .await?;
        }
        Ok(())
    }
}

fn limit(app: &App, subject: impl Display, most: i32, period: Duration) -> Limit {
    Limit {
        subject: app.vault.keys().keyed_hash("attempts", subject.to_string().as_bytes()),
        most,
        period,
    }
}

fn cap_reached(wait: Duration) -> Problem {
    tracing::error!("no code is being sent: VITAE_SMS_DAILY_CAP has been reached");
    let detail = "This site has sent all the SMS codes that it may in one day.";
    Problem::new(StatusCode::TOO_MANY_REQUESTS, "sms-cap-reached", detail).retry_after(wait)
}

pub async fn forget_expired(db: &PgPool) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM attempts WHERE subject IN (SELECT subject FROM attempts WHERE until < now() FOR UPDATE SKIP LOCKED)")
        .execute(db)
        .await
        .map(drop)
}
