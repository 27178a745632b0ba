//! A run of whole days on the operator's clock.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, TimeDelta, Utc};
use serde::Deserialize;
use utoipa::IntoParams;
use web::Problem;

const DEFAULT_DAYS: i64 = 30;
const MAX_DAYS: i64 = 366;
const MAX_OFFSET_MINUTES: i32 = 14 * 60;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PeriodQuery {
    /// The first day; 29 days before `to` if left out.
    from: Option<NaiveDate>,
    /// The last day; today if left out.
    to: Option<NaiveDate>,
    /// How far the operator's clock is ahead of UTC: 480 in Beijing.
    utc_offset_minutes: Option<i32>,
}

pub struct Period {
    pub first: NaiveDate,
    pub last: NaiveDate,
    pub offset_minutes: i32,
    pub start: DateTime<Utc>,
    pub end: DateTime<Utc>,
}

impl PeriodQuery {
    pub fn resolve(&self) -> Result<Period, Problem> {
        let invalid = |detail: &str| Err(Problem::bad_request("invalid-period", detail));
        let offset_minutes = self.utc_offset_minutes.unwrap_or(0);
        if !(-MAX_OFFSET_MINUTES..=MAX_OFFSET_MINUTES).contains(&offset_minutes) {
            return invalid("`utc_offset_minutes` is from -840 to 840.");
        }
        if [self.from, self.to]
            .into_iter()
            .flatten()
            .any(|date| !(2000..=9999).contains(&date.year()))
        {
            return invalid("A date's year is from 2000 to 9999.");
        }
        let offset = TimeDelta::minutes(offset_minutes.into());
        let last = self.to.unwrap_or_else(|| (Utc::now() + offset).date_naive());
        let first = self.from.unwrap_or(last - TimeDelta::days(DEFAULT_DAYS - 1));
        if !(0..MAX_DAYS).contains(&(last - first).num_days()) {
            return invalid("A period runs from `from` to `to`, and is 1 to 366 days long.");
        }
        let midnight = |date: NaiveDate| date.and_time(NaiveTime::MIN).and_utc() - offset;
        Ok(Period {
            first,
            last,
            offset_minutes,
            start: midnight(first),
            end: midnight(last) + TimeDelta::days(1),
        })
    }
}
