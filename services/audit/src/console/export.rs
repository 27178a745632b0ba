//! Tables as CSV files that a spreadsheet opens without changing or running anything in them.

use axum::{
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use chrono::{DateTime, TimeDelta, Utc};
use contracts::{Currency, Money, Operator};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;
use web::{Path, Problem, Query};

use super::period::{Period, PeriodQuery};
use crate::App;

const MAX_ROWS: i64 = 100_000;
/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Debug, Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExportTable {
    Orders,
    Refunds,
    Actions,
}

type Table = sqlx::Result<(&'static str, &'static str, Vec<Vec<String>>)>;

/// Download a period's orders, refunds or operator actions
#[utoipa::path(get, path = "/api/v1/admin/exports/{table}", tag = "console", security(("bearer" = ["operator"])),
    params(("table" = inline(ExportTable), Path), PeriodQuery),
    responses(
        (status = OK, description = "UTF-8, oldest first, with times on the operator's clock", content_type = "text/csv", body = String),
        (status = UNPROCESSABLE_ENTITY, description = "`too-many-rows`: over 100,000")))]
pub async fn export_table(
    State(app): State<App>,
    _: Operator,
    Path(table): Path<ExportTable>,
    Query(period): Query<PeriodQuery>,
) -> Result<Response, Problem> {
    let period = period.resolve()?;
    let (name, columns, rows) = match table {
        ExportTable::Orders => orders(&app, &period).await?,
        ExportTable::Refunds => refunds(&app, &period).await?,
        ExportTable::Actions => actions(&app, &period).await?,
    };
    if rows.len() > MAX_ROWS as usize {
        return Err(Problem::unprocessable(
            "too-many-rows",
            format!("That is over {MAX_ROWS} rows. Choose a shorter period."),
        ));
    }
    // Quotes keep a semicolon in a text from starting a cell where that is the separator.
    let mut file = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Always)
        .terminator(csv::Terminator::CRLF)
        .from_writer(format!("{BYTE_ORDER_MARK}{columns}\r\n").into_bytes());
    rows.iter().try_for_each(|row| file.write_record(row)).map_err(Problem::internal)?;
    let disposition =
        format!("attachment; filename=\"vitae-{name}-{}-{}.csv\"", period.first, period.last);
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    Ok((headers, file.into_inner().map_err(Problem::internal)?).into_response())
}

async fn orders(app: &App, period: &Period) -> Table {
    let rows = sqlx::query!(
        r#"SELECT order_no, user_id, status, sku, amount, currency AS "currency: Currency", payment_method, payment_no,
                  receipt_no, created_at, paid_at
           FROM orders WHERE created_at >= $1 AND created_at < $2 ORDER BY created_at LIMIT $3"#,
        period.start,
        period.end,
        MAX_ROWS + 1,
    )
    .map(|it| {
        vec![
            text(it.order_no),
            text(it.user_id),
            it.status,
            text(it.sku),
            Money { amount: it.amount, currency: it.currency }.decimal(),
            text(it.currency.code()),
            it.payment_method.unwrap_or_default(),
            it.payment_no.map(text).unwrap_or_default(),
            it.receipt_no.map(text).unwrap_or_default(),
            time(it.created_at, period),
            it.paid_at.map(|at| time(at, period)).unwrap_or_default(),
        ]
    });
    let columns = "order_no,user_id,status,sku,amount,currency,payment_method,payment_no,receipt_no,created_at,paid_at";
    Ok(("orders", columns, rows.fetch_all(&app.books.order).await?))
}

async fn refunds(app: &App, period: &Period) -> Table {
    let rows = sqlx::query!(
        r#"SELECT r.order_no, user_id, sku, amount, currency AS "currency: Currency", started_by, step, failure, r.created_at
           FROM refund_sagas r JOIN orders o ON o.order_no = r.order_no AND bucket = right(r.order_no, 3)::smallint
           WHERE r.created_at >= $1 AND r.created_at < $2 ORDER BY r.created_at LIMIT $3"#,
        period.start,
        period.end,
        MAX_ROWS + 1,
    )
    .map(|it| {
        vec![
            text(it.order_no),
            text(it.user_id),
            text(it.sku),
            Money { amount: it.amount, currency: it.currency }.decimal(),
            text(it.currency.code()),
            it.started_by,
            it.step,
            it.failure.unwrap_or_default(),
            time(it.created_at, period),
        ]
    });
    let columns = "order_no,user_id,sku,amount,currency,started_by,step,failure,created_at";
    Ok(("refunds", columns, rows.fetch_all(&app.books.order).await?))
}

async fn actions(app: &App, period: &Period) -> Table {
    let rows = sqlx::query!(
        "SELECT at, operator_id, action, target, reason, outcome FROM operator_actions
         WHERE at >= $1 AND at < $2 ORDER BY id LIMIT $3",
        period.start,
        period.end,
        MAX_ROWS + 1,
    )
    .map(|it| {
        vec![
            time(it.at, period),
            text(it.operator_id),
            it.action,
            text(it.target),
            text(it.reason),
            it.outcome,
        ]
    });
    Ok(("actions", "at,operator_id,action,target,reason,outcome", rows.fetch_all(&app.db).await?))
}

/// An apostrophe keeps a formula from running. A final tab keeps digits from being rounded to 15
/// places or read as a date, does not show, and is trimmed by whatever reads the file next.
fn text(value: impl ToString) -> String {
    let value = value.to_string();
    let first = value.nfkc().find(|c| !c.is_whitespace() && !c.is_control());
    match first {
        Some('=' | '+' | '-' | '@') => format!("'{value}"),
        _ if value.starts_with(char::is_control) => format!("'{value}"),
        Some(c) if c.is_ascii_digit() => format!("{value}\t"),
        _ => value,
    }
}

fn time(at: DateTime<Utc>, period: &Period) -> String {
    (at + TimeDelta::minutes(period.offset_minutes.into())).format("%Y-%m-%d %H:%M:%S").to_string()
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn no_cell_can_start_a_formula_or_be_taken_for_a_number() {
        for formula in ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1+1", "\tword"] {
            assert_eq!(text(formula), format!("'{formula}"));
        }
        assert_eq!(text("9223372036854775807007"), "9223372036854775807007\t");
        assert_eq!(text("1-2"), "1-2\t");
        assert_eq!(text("退款, a = b"), "退款, a = b");
    }
}
