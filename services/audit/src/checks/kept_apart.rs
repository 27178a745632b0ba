//! Settlements that a provider signed and the payment service would not record.

use contracts::{OrderNo, UserId};

use crate::{
    App,
    fault::{Fault, Kind},
};

pub async fn faults(app: &App, payment_nos: &[String]) -> sqlx::Result<Vec<Fault>> {
    sqlx::query!(
        r#"SELECT m.payment_no AS "payment_no!", provider AS "provider!", transaction_id AS "transaction_id!",
                  order_no AS "order_no?: OrderNo", user_id AS "user_id?: UserId",
                  string_agg(format('%s (%s minor units of %s)', reason, m.amount, m.currency), '; ' ORDER BY reason) AS "reasons!"
           FROM mismatched_settlements m LEFT JOIN payments USING (payment_no)
           WHERE m.payment_no = ANY ($1) GROUP BY 1, 2, 3, 4, 5"#,
        payment_nos,
    )
    .map(|it| {
        let detail = format!("What {} reported of payment {} was not recorded: {}.", it.provider, it.payment_no, it.reasons);
        let fault = Fault::new(it.payment_no, Kind::SettlementKeptApart, it.transaction_id, detail);
        Fault { order_no: it.order_no, user_id: it.user_id, ..fault }
    })
    .fetch_all(&app.books.payment)
    .await
}
