//! Resident memory at rest, and with more purchases, sign-ins and layouts on offer than the cores can do.

use std::{path::Path, time::Duration};

use anyhow::Result;
use futures_util::future::try_join_all;

use super::{
    Figure, Goal,
    buyer::{Buyer, PACK},
    writer::Writer,
};
use crate::{
    client::{read, send},
    pace,
    site::Site,
    usage::{MAIN, RENDERERS, Usage},
};

const REST: Duration = Duration::from_secs(3);
const RUN: Duration = Duration::from_secs(15);

pub async fn measure(site: &Site, resume: &Path) -> Result<Vec<Figure>> {
    let at_rest = async || {
        tokio::time::sleep(REST).await;
        Usage::during(site, async {}).await.1.peak_megabytes(MAIN)
    };
    let (idle, client) = (at_rest().await, site.client()?);
    let (buyers, signers) = (Buyer::many(&client, 90).await?, client.sign_up_many(64).await?);
    let writers = client.sign_up_many(8).await?.into_iter().map(|it| Writer::new(it, resume));
    let writers = try_join_all(writers).await?;
    let (done, usage) = Usage::during(site, async {
        tokio::try_join!(
            pace::in_turn(RUN, &buyers, async |buyer| buyer.buy(PACK, REST / 20).await),
            pace::in_turn(RUN, &signers, async |account| {
                read(client.post("auth/login").json(&account.credentials)).await.map(drop)
            }),
            pace::in_turn(RUN, &writers, async |writer| {
                send(writer.preview(&writer.edit().await?, &[])).await?.bytes().await?;
                writer.export().await
            }),
        )
    })
    .await;
    let (purchases, sign_ins, exports) = done?;
    let work =
        format!("{purchases} purchases, {sign_ins} sign-ins and {exports} exports in {RUN:?}.");
    let afterwards = format!("{:.0} MB at rest after the load.", at_rest().await);
    Ok(vec![
        Goal::Under(100.0).of("Main process when idle, MB", idle, afterwards),
        Goal::Under(400.0).of("Main process at its peak, MB", usage.peak_megabytes(MAIN), work),
        Goal::None.of(
            "Renderers at their peak, MB",
            usage.peak_megabytes(RENDERERS),
            "All together.",
        ),
    ])
}
