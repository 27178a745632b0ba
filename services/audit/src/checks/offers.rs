//! Stock left + reserved + sold = stock offered.

use crate::{
    App,
    fault::{Fault, Kind},
};

pub async fn faults(app: &App, skus: &[String]) -> sqlx::Result<Vec<Fault>> {
    let offers = sqlx::query!(
        r#"SELECT sku, offered, remaining, reserved AS "reserved!", sold AS "sold!",
                  (SELECT count(*) FROM offer_claims WHERE sku = offers.sku) AS "claims!"
           FROM offers,
           LATERAL (SELECT count(*) FILTER (WHERE status = 'pending') AS reserved,
                           count(*) FILTER (WHERE status NOT IN ('pending', 'closed')) AS sold
                    FROM orders WHERE sku = offers.sku) taken
           WHERE sku = ANY ($1)"#,
        skus,
    );
    let faults = offers.fetch_all(&app.books.order).await?.into_iter().filter_map(|it| {
        let (taken, left) = (it.reserved + it.sold, i64::from(it.remaining));
        let detail = format!(
            "{} were offered, but {left} are left, {} reserved and {} sold, under {} claims.",
            it.offered, it.reserved, it.sold, it.claims
        );
        let adds_up = left >= 0 && left + taken == i64::from(it.offered) && it.claims == taken;
        (!adds_up).then(|| Fault::new(&it.sku, Kind::StockDiffers, &it.sku, detail))
    });
    Ok(faults.collect())
}
