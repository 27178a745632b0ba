//! The invariants. A check only reads, and says what it saw.

mod accounts;
mod case;
pub mod deadlines;
mod facts;
mod grants;
mod kept_apart;
mod offers;
mod payments;
pub mod statements;

use contracts::OrderNo;

use crate::{
    App,
    fault::{Entity, Fault},
    repair::Repair,
};

pub async fn faults_of(app: &App, entity: Entity, keys: &[String]) -> anyhow::Result<Vec<Fault>> {
    Ok(match entity {
        Entity::Statement => statements::faults(app, keys).await?,
        Entity::KeptApart => kept_apart::faults(app, keys).await?,
        Entity::Order => orders(app, keys).await?,
        Entity::User => accounts::faults(app, keys).await?,
        Entity::Offer => offers::faults(app, keys).await?,
    })
}

/// Of these order numbers, to look each up by its primary key. Match them in pairs: with an `= ANY` for
/// each, PostgreSQL reckons on every combination, and reads whole partitions instead.
pub fn buckets(order_nos: &[String]) -> Vec<i16> {
    order_nos.iter().map(|order_no| OrderNo::from(order_no.clone()).bucket()).collect()
}

async fn orders(app: &App, keys: &[String]) -> anyhow::Result<Vec<Fault>> {
    let unfinished = deadlines::faults(app, keys).await?;
    let (facts, mut all) = (facts::read(app, keys).await?, Vec::new());
    for key in keys {
        let case = case::Case::of(key, &facts, &app.settings);
        let mut faults = [payments::faults(&case), grants::faults(&case)].concat();
        // Where the books contradict each other, which of them is right is a person's call.
        if faults.iter().any(|fault| fault.repair.is_none() && !fault.is_in_flight()) {
            for fault in &mut faults {
                fault.repair.take_if(|repair| Repair::moves_money(repair));
            }
        }
        faults.extend(unfinished.iter().filter(|fault| &fault.key == key).cloned());
        let (order_no, user_id) = (Some(case.order_no.clone()), case.user_id());
        all.extend(faults.into_iter().map(|fault| Fault {
            order_no: order_no.clone(),
            user_id,
            ..fault
        }));
    }
    Ok(all)
}
