//! Share links, opened by a visitor with no account.

use std::process::Command;

use serde_json::{Value, json};

use crate::copies::create_cook;
use crate::exports::pdf_text;
use crate::harness::{Stack, Tripwire, User, at_once, fresh_key};
use crate::resumes::{create, edit};

/// Makes a link, and returns the path of its public route.
async fn share(user: &User, path: &str, options: Value) -> String {
    let link = user.post(&format!("{path}/shares")).json(options).await.expect(201);
    format!("/shared/{}", link.text("token"))
}

async fn export_pdf(user: &User, path: &str) {
    user.wait_for_exports(5).await;
    let export = user.post(&format!("{path}/exports")).key(fresh_key());
    export.json(json!({"format": "pdf"})).await.expect(200);
}

/// A PDF's text, its link targets, and the resume that it embeds.
fn pdf_parts(pdf: &[u8]) -> [String; 3] {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.pdf"), pdf).unwrap();
    let run = |program, arguments: [&str; 2]| {
        let output = Command::new(program).args(arguments).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    run("pdfdetach", ["-saveall", "a.pdf"]);
    let embedded = std::fs::read_to_string(folder.path().join("vitae-resume.json")).unwrap();
    [pdf_text(pdf), run("pdfinfo", ["-url", "a.pdf"]), embedded]
}

#[tokio::test]
async fn a_link_shows_the_saved_resume_until_it_is_revoked() {
    let stack = Stack::shared().await;
    let (user, visitor) = (stack.register().await, stack.api());
    let path = create_cook(&user).await;
    let link = share(&user, &path, json!({})).await;

    let first = visitor.get(&link).await.expect(200).json;
    assert_eq!(first["text"][1], json!({"role": "section", "lines": [[{"text": "Experience"}]]}));
    edit(&user, &path, |d| d["basics"]["name"] = "Mina Vale".into()).await.expect(200);
    let second = visitor.get(&link).await.expect(200).json;
    assert_eq!(second["name"], "Mina Vale");
    assert!(first["pages"] != second["pages"]);
    assert_eq!(user.get(&format!("{path}/shares")).await.json["items"][0]["views"], 2);

    // More visitors than the queue has places for previews, and none finds the pages drawn yet.
    edit(&user, &path, |d| d["basics"]["name"] = "Mina Roe".into()).await.expect(200);
    let crowd = at_once(40, |_| visitor.get(&link)).await;
    assert!(crowd.iter().all(|answer| answer.status == 200));

    user.delete(&link.replace("/shared", &format!("{path}/shares"))).await.expect(204);
    visitor.get(&link).await.expect(404);
    visitor.get(&format!("{link}/pdf")).await.expect(404);
}

#[tokio::test]
async fn search_engines_are_kept_out_unless_the_owner_lets_them_in() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let path = create_cook(&user).await;
    for (options, kept_out) in [(json!({}), true), (json!({"indexable": true}), false)] {
        let link = user.post(&format!("{path}/shares")).json(options).await.expect(201);
        let url: reqwest::Url = link.text("url").parse().unwrap();
        let page = stack.site().get(url.path()).await.expect(200);
        let data = stack.api().get(&format!("/shared/{}", link.text("token"))).await.expect(200);
        let has_meta =
            String::from_utf8_lossy(&page.bytes).contains(r#"name="robots" content="noindex"#);
        let forbids = [page, data].map(|it| it.header("x-robots-tag") == Some("noindex, nofollow"));
        assert_eq!((has_meta, forbids), (kept_out, [kept_out; 2]));
    }
}

#[tokio::test]
async fn hidden_details_are_nowhere_in_what_a_visitor_gets() {
    let stack = Stack::shared().await;
    let (user, visitor) = (stack.register().await, stack.api());
    let summary = json!([
        {"text": "Ring (503) 555-01"}, {"text": "42", "bold": true}, {"text": " or ５５５ ０１４２, "},
        {"text": "chat", "link": "https://wa.me/1%20503%20555%200142"}, {"text": " or mail HOLT@example.com"},
    ]);
    let basics = json!({
        "name": "Mina", "phone": "+1 503 555 0142", "email": "holt@example.com", "summary": summary,
        "location": {"address": "9 Quince Lane"}, "url": "https://mina.example.com",
    });
    let path = create(&user, json!({"document": {"basics": basics, "notes": "Aim high"}})).await;
    export_pdf(&user, &path).await;

    let mut pages = Vec::new();
    for hidden in [vec![], vec!["phone", "email", "address"]] {
        let link = share(&user, &path, json!({"hidden": hidden})).await;
        let mut view = visitor.get(&link).await.expect(200).json;
        pages.push(view["pages"].take());
        let [text, targets, embedded] =
            pdf_parts(&visitor.get(&format!("{link}/pdf")).await.expect(200).bytes);
        for part in [view.to_string(), text, embedded, targets].map(|it| it.to_lowercase()) {
            assert!(part.contains("mina.example.com") && !part.contains("aim high"), "{part}");
            assert_eq!(
                ["555", "holt@"].map(|it| part.contains(it)),
                [hidden.is_empty(); 2],
                "{part}"
            );
            assert!(
                hidden.is_empty() || !part.contains("quince") && !part.contains('５'),
                "{part}"
            );
        }
    }
    assert!(pages[0] != pages[1]);
}

#[tokio::test]
async fn the_pdf_is_offered_only_for_what_the_owner_has_exported() {
    let stack = Stack::shared().await;
    let (user, visitor) = (stack.register().await, stack.api());
    let path = create_cook(&user).await;
    let pdf = format!("{}/pdf", share(&user, &path, json!({})).await);
    let free = user.post(&format!("{path}/exports")).key(fresh_key());
    free.json(json!({"format": "markdown"})).await.expect(200);
    visitor.get(&pdf).await.expect(403);

    export_pdf(&user, &path).await;
    assert!(pdf_text(&visitor.get(&pdf).await.expect(200).bytes).contains("Mina Holt"));
    edit(&user, &path, |d| d["basics"]["name"] = "Mina Vale".into()).await.expect(200);
    visitor.get(&pdf).await.expect(403);
    assert_eq!(user.get("/entitlements").await.json["exports_left"], 4);
}

#[tokio::test]
async fn a_password_opens_its_own_link_and_takes_few_guesses() {
    let stack = Stack::shared().await;
    let (user, visitor) = (stack.register().await, stack.api());
    let path = create_cook(&user).await;
    export_pdf(&user, &path).await;
    user.post(&format!("{path}/shares")).json(json!({"password": "short"})).await.expect(422);
    let link = share(&user, &path, json!({"password": "café noir"})).await;
    let other = share(&user, &path, json!({"password": "café noir"})).await;
    let guess =
        |password: &str| visitor.post(&format!("{link}/keys")).json(json!({"password": password}));

    let key = guess("cafe\u{301} noir ").await.expect(200).text("key");
    for route in [link.clone(), format!("{link}/pdf")] {
        visitor.get(&route).await.expect(403);
        visitor.get(&route).header("share-key", &key).await.expect(200);
    }
    visitor.get(&other).header("share-key", &key).await.expect(403);

    let answers = at_once(15, |n| guess(&format!("guess {n}"))).await;
    let with = |status| answers.iter().filter(|answer| answer.status == status).count();
    assert_eq!((with(403), with(429)), (10, 5));
    guess("café noir").await.expect(429);
    let later = "UPDATE resume_shares SET guesses_until = now() WHERE token_hash = sha256(replace($1, '/shared/', '')::bytea)";
    sqlx::query(later).bind(&link).execute(&stack.db("resume").await).await.unwrap();
    guess("café noir").await.expect(200);
}

#[tokio::test]
async fn a_link_opens_although_its_views_cannot_be_counted() {
    let stack = Stack::private().start().await;
    let user = stack.register().await;
    let link = share(&user, &create_cook(&user).await, json!({})).await;
    let counting = stack.tripwire("resume.resume_shares", "true", Tripwire::FAIL).await;
    stack.api().get(&link).await.expect(200);
    counting.tripped().await;
}
