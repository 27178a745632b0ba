//! All of a person's data, gathered from every service into one ZIP.

use std::io::{Cursor, Write};

use axum::{
    extract::State,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::IntoResponse,
};
use contracts::{
    SignIn,
    personal::{CopyUserData, DataPart},
};
use serde_json::json;
use tokio::{sync::Semaphore, task::spawn_blocking};
use web::Problem;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{
    App, account::Account, api_keys, attempts::Attempt, phone_reads::Purpose, sign_ins::devices,
};

const MAX_MIB: u64 = 256;

/// Each archive is built in memory.
static TURNS: Semaphore = Semaphore::const_new(2);

type Archive = ZipWriter<Cursor<Vec<u8>>>;

/// Download all my data
///
/// A ZIP of JSON files: the account, each resume with its versions and links, and the money records.
#[utoipa::path(get, path = "/api/v1/me/data", tag = "accounts", security(("bearer" = [])), responses(
    (status = OK, description = "The archive", body = String, content_type = "application/zip"),
    (status = CONFLICT, description = "`too-much-data`: it would pass 256 MiB")))]
pub async fn download_my_data(
    State(app): State<App>,
    caller: SignIn,
) -> Result<impl IntoResponse, Problem> {
    Attempt::data_copy(&app, caller.user).count(&app).await?;
    let _turn = TURNS.acquire().await.map_err(Problem::internal)?;
    let mut archive =
        append(ZipWriter::new(Cursor::default()), own_part(&app, caller).await?).await?;
    for service in CopyUserData::SERVED_BY {
        let mut call = CopyUserData { user_id: caller.user, after: None };
        loop {
            let mut part = call.send(&app.platform.peers, service).await?;
            call.after = part.next.take();
            archive = append(archive, part).await?;
            if call.after.is_none() {
                break;
            }
        }
    }
    let headers = [
        (CONTENT_TYPE, "application/zip"),
        (CONTENT_DISPOSITION, "attachment; filename=\"vitae-data.zip\""),
    ];
    Ok((headers, archive.finish().map_err(Problem::internal)?.into_inner()))
}

async fn own_part(app: &App, caller: SignIn) -> Result<DataPart, Problem> {
    let account = Account::of_caller(app, caller.user).await?;
    let phone = account.phone(&app.db, Purpose::DataExport).await?;
    let stored = sqlx::query!(
        "SELECT created_at, (SELECT jsonb_agg(jsonb_build_object('at', at, 'purpose', purpose) ORDER BY id)
                             FROM phone_reads WHERE user_id = $1) AS phone_reads
         FROM users WHERE user_id = $1",
        account.id.0,
    );
    let stored = stored.fetch_one(&app.db).await?;
    let content = json!({
        "user_id": account.id,
        "phone": phone.expose(),
        "created_at": stored.created_at,
        "operator": account.operator,
        "totp": account.has_totp,
        "sign_ins": devices::list(app, &account, caller.id).await?,
        "api_keys": api_keys::list(app, &account).await?,
        "phone_reads": stored.phone_reads,
    });
    Ok(DataPart::only("account.json", content))
}

async fn append(mut archive: Archive, part: DataPart) -> Result<Archive, Problem> {
    let write = move || {
        for (path, content) in part.files {
            archive.start_file(
                path,
                SimpleFileOptions::default().compression_method(CompressionMethod::Deflated),
            )?;
            archive.write_all(&serde_json::to_vec_pretty(&content)?)?;
        }
        anyhow::Ok(archive)
    };
    let archive = spawn_blocking(write).await.map_err(Problem::internal)??;
    if archive.get_ref().is_some_and(|bytes| bytes.position() > MAX_MIB << 20) {
        let detail = format!(
            "Your data passes {MAX_MIB} MiB. Export some resumes one by one, delete them, and try again."
        );
        return Err(Problem::conflict("too-much-data", detail));
    }
    Ok(archive)
}
