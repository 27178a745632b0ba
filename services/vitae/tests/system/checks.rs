//! Checks run on the text of the real PDF.

use serde_json::{Value, json};

use crate::harness::{Stack, fresh_key};

#[tokio::test]
async fn the_examples_raise_no_alarm_in_any_template() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let templates = user.get("/templates").await.expect(200).json;
    let languages = ["en", "zh"].into_iter().cycle();
    for (template, language) in templates["items"].as_array().unwrap().iter().zip(languages) {
        let example = json!({"example": true, "language": language});
        let created = user.post("/resumes").key(fresh_key()).json(example).await.expect(201);
        let mut document = created.json["document"].clone();
        document["design"]["template"] = template["id"].clone();
        document["design"]["template_version"] = Value::Null;
        document["design"]["fit_pages"] = 1.into();

        let request = json!({"document": document});
        let report = user.post("/resumes/check").json(request).await.expect(200).json;
        assert_eq!(report["faults"], json!([]), "{} in {language}", template["id"]);
        let email = document["basics"]["email"].as_str().unwrap();
        assert!(report["pages"][0].as_str().unwrap().contains(email), "{}", report["pages"]);
    }
}

#[tokio::test]
async fn only_printed_text_counts_and_a_long_posting_is_refused() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let document = json!({
        // No font has this character, from a private-use plane.
        "basics": {"name": "Noor \u{10fff0}", "email": "noor@example.com", "phone": "503 555 0142"},
        "sections": [{"id": "s", "kind": "skills", "items": [
            {"id": "shown", "keywords": ["Kafka", "消息队列"]},
            {"id": "hidden", "hidden": true, "keywords": ["Terraform"]}]}]
    });
    let check = |posting: &str| {
        user.post("/resumes/check").json(json!({"document": document, "posting": posting}))
    };
    let report = check("Experience with Kafka and Terraform\n熟悉消息队列").await.expect(200).json;
    assert_eq!(report["terms"], json!({"found": ["Kafka", "消息队列"], "missing": ["Terraform"]}));
    assert_eq!(report["faults"][0]["code"], "text-unreadable");
    assert_eq!(report["faults"][0]["field"], "basics.name");

    let refusal = check(&"x".repeat(20_001)).await.expect(422);
    assert!(refusal.text("type").ends_with("posting-too-long"));
}
