use std::collections::HashSet;

use anyhow::Result;
use contracts::{
    Currency, Money,
    order::{Grants, ProductKind, SaveProduct},
};
use futures_util::future::try_join_all;
use uuid::Uuid;

use super::REPEATS;
use crate::{
    lab::{Lab, PACK, order},
    report::{Finding, Step},
};

const STOCK: i32 = 3;
const BUYERS: usize = 12;

pub async fn repeated_click(lab: &Lab) -> Result<()> {
    lab.step(Step::SignUp);
    let user = lab.follow(lab.sign_up().await?);
    let token = lab.order_token(&user).await?;
    lab.step(Step::OrderManyTimes);
    let clicks =
        (0..REPEATS).map(|_| order(&user, &token, PACK).answer(&lab.peers, Uuid::new_v4()));
    let answers = try_join_all(clicks).await?;
    let named: HashSet<_> = answers.iter().filter_map(|it| it.body["order_no"].as_str()).collect();
    lab.found(Finding::Requests, answers.len());
    lab.found(Finding::OrdersInAnswers, named.len());
    lab.found(Finding::OrdersStored, count_orders(lab, &[user]).await?);
    Ok(())
}

pub async fn offer_rush(lab: &Lab) -> Result<()> {
    lab.step(Step::SignUp);
    let (mut users, mut tokens) = (Vec::new(), Vec::new());
    for _ in 0..BUYERS {
        let user = lab.sign_up().await?;
        tokens.push(lab.order_token(&user).await?);
        users.push(user);
    }
    let sku = lab.follow(format!("tour-{:08x}", rand::random::<u32>()));
    let offer = |on_sale| SaveProduct {
        sku: sku.clone(),
        kind: ProductKind::Exports,
        grants: Grants { days: 0, exports: 10 },
        prices: vec![Money { amount: 100, currency: Currency::Cny }],
        on_sale,
        stock: Some(STOCK),
    };
    lab.step(Step::OpenOffer);
    lab.peers.call(&offer(true)).await?;
    lab.step(Step::Rush);
    let rush = users
        .iter()
        .zip(&tokens)
        .map(|(user, token)| order(user, token, &sku).answer(&lab.peers, Uuid::new_v4()));
    let answers = try_join_all(rush).await;
    lab.step(Step::CloseOffer);
    lab.peers.call(&offer(false)).await?;

    let answers = answers?;
    let left = sqlx::query_scalar!("SELECT remaining FROM offers WHERE sku = $1", sku);
    lab.found(Finding::Stock, STOCK);
    lab.found(Finding::Requests, answers.len());
    lab.found(Finding::OrdersStored, count_orders(lab, &users).await?);
    lab.found(
        Finding::SoldOut,
        answers.iter().filter(|it| it.body["type"] == "/problems/sold-out").count(),
    );
    lab.found(Finding::StockLeft, left.fetch_one(&lab.databases.order).await?);
    Ok(())
}

async fn count_orders(lab: &Lab, users: &[String]) -> Result<i64> {
    let count = sqlx::query_scalar!(
        r#"SELECT count(*) AS "count!" FROM orders WHERE user_id = ANY ($1::text[]::bigint[])"#,
        users
    );
    Ok(count.fetch_one(&lab.databases.order).await?)
}
