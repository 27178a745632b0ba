//! Lists, a page at a time.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::Problem;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Pass it as `cursor` for the next page; null on the last.
    #[schema(required)]
    pub next_cursor: Option<String>,
}

impl<T> Page<T> {
    pub fn whole(items: Vec<T>) -> Self {
        Self { items, next_cursor: None }
    }
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
    /// From 1 to 100; 50 if left out.
    limit: Option<u32>,
}

impl PageQuery {
    pub fn cursor<C: FromStr>(&self) -> Result<Option<C>, Problem> {
        let cursor =
            self.cursor.as_deref().filter(|cursor| !cursor.is_empty()).map(str::parse).transpose();
        cursor.map_err(|_| {
            Problem::bad_request("invalid-cursor", "The cursor is not one that this list gave out.")
        })
    }

    /// The SQL `LIMIT`: one row more than the page, to learn whether another follows.
    pub fn rows_to_fetch(&self) -> i64 {
        i64::from(self.limit()) + 1
    }

    pub fn page<T>(&self, mut rows: Vec<T>, cursor_of: impl Fn(&T) -> String) -> Page<T> {
        let more = rows.len() > self.limit() as usize;
        rows.truncate(self.limit() as usize);
        Page { next_cursor: rows.last().filter(|_| more).map(cursor_of), items: rows }
    }

    fn limit(&self) -> u32 {
        self.limit.unwrap_or(50).clamp(1, 100)
    }
}
