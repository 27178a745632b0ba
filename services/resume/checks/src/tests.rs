use serde_json::{Value, json};

use super::*;

fn sound() -> Value {
    json!({
        "basics": {"name": "Noor Haddad", "email": "noor@example.com", "phone": "+1 503 555 0142 ext. 12",
                   "url": "example.com/noor"},
        "sections": [{"id": "work", "kind": "work", "items": [
            {"id": "job", "organization": "Walla Walla Water", "start": "2021-06", "end": "2021",
             "bullets": [{"id": "one", "text": [{"text": "Cut leaks by a third across the northern network"}]},
                         {"id": "two", "text": [{"text": "负责管网改造"}]}]},
            {"id": "old", "organization": "Brightwell", "roles": [{"id": "role", "end": "Summer 2019"}]},
            {"id": "draft", "hidden": true, "title": "Lorem ipsum"}]}]
    })
}

/// The faults, as `code field`, when the PDF's text is `pages`.
fn faults(document: &Value, missing_characters: &str, pages: Vec<String>) -> Vec<String> {
    let subject = Subject {
        document: serde_json::from_value(document.clone()).unwrap(),
        posting: String::new(),
        missing_characters: missing_characters.into(),
        today: NaiveDate::from_ymd_opt(2025, 5, 1).unwrap(),
    };
    let name = |fault: Fault| format!("{:?} {}", fault.code, fault.field.unwrap_or(fault.subject));
    check(&subject, pages).faults.into_iter().map(name).collect()
}

#[test]
fn a_sound_resume_raises_no_alarm() {
    assert_eq!(faults(&sound(), "", vec![sound().to_string().to_uppercase()]), [""; 0]);
}

#[test]
fn each_mistake_gives_one_fault_at_its_field() {
    let bullet = "/sections/0/items/0/bullets/1/text/0/text";
    let long = "word ".repeat(90);
    for (pointer, typed, expected) in [
        ("/basics/name", " ", "NameMissing basics.name"),
        ("/basics/email", "", "EmailMissing basics.email"),
        ("/basics/email", "noor@example", "EmailInvalid basics.email"),
        ("/basics/email", "noor@Gmial.com", "EmailMisspelt basics.email"),
        ("/basics/phone", "", "PhoneMissing basics.phone"),
        ("/basics/phone", "+86 138 0013 800", "PhoneInvalid basics.phone"),
        ("/basics/url", "my site", "LinkInvalid basics.url"),
        ("/sections/0/items/1/roles/0/end", "", "DateMissing old.start"),
        ("/sections/0/items/1/roles/0/end", "01/02/2019", "DateUnclear role.end"),
        ("/sections/0/items/0/end", "May 2021", "DatesReversed job.end"),
        (bullet, &long, "BulletLong two"),
        (bullet, "Cut leaks by a third across the Northern network", "BulletRepeated two"),
        (bullet, "Responsible for pumps", "WeakOpening two"),
        (bullet, "Mapped the the mains", "WordDoubled two"),
        (bullet, "效率提升XX%", "Placeholder two"),
    ] {
        let mut document = sound();
        *document.pointer_mut(pointer).unwrap() = typed.into();
        assert_eq!(faults(&document, "", vec![document.to_string()]), [expected]);
    }
}

#[test]
fn only_a_job_is_faulted_for_starting_years_ahead() {
    let mut document = sound();
    document["sections"][0]["items"] = json!([{"id": "job", "start": "2031-01", "end": "present"}]);
    assert_eq!(faults(&document, "", vec![document.to_string()]), ["DateInFuture job.start"]);
    document["sections"][0]["kind"] = "education".into();
    assert_eq!(faults(&document, "", vec![document.to_string()]), [""; 0]);
}

#[test]
fn the_pdf_decides_what_is_unreadable_or_too_long() {
    let all = sound().to_string();
    let without_name = vec![all.replace("Haddad", "")];
    assert_eq!(faults(&sound(), "", without_name), ["TextUnreadable basics.name"]);
    assert_eq!(faults(&sound(), "管", vec![all.clone()]), ["TextUnreadable two"]);
    assert_eq!(faults(&sound(), "", vec![all.clone(), "one\ntwo".into()]), ["LastPageSparse 2"]);
    let full = "line\n".repeat(30);
    assert_eq!(faults(&sound(), "", vec![all, full.clone(), full]), ["ManyPages 3"]);
}

#[test]
fn an_english_posting_gives_its_terms_and_not_its_benefits() {
    let posting = "Platform Engineer\nWe are hiring! Join us.\nRequirements:\r\n\
        - 5+ years of experience with distributed systems, Go and C++.\r\n\
        - Build CI/CD pipelines on Kubernetes and Google Cloud\r\n\
        - Knowledge of Java/Postgres is a plus\r\n\
        Benefits\r\n- Free lunch on Fridays";
    let resume =
        "Ready to go. A distributed\nsystem in C, JavaScript and PostgreSQL on K8s; CI/CD.";
    let Terms { found, missing } = terms::compare(posting, resume);
    assert_eq!(found, ["distributed systems", "CI/CD", "Kubernetes", "Postgres"]);
    assert_eq!(missing, ["Platform Engineer", "Go", "C++", "Google Cloud", "Java"]);
}

#[test]
fn a_chinese_posting_gives_its_terms_across_line_breaks() {
    let posting = "任职要求：\n1、3年以上相关工作经验，熟悉Ｒｕｓｔ或Go；\n\
        2、有高并发、分布式系统设计经验者优先，熟练使用Spring Boot和消息队列。\n福利待遇：五险一金、带薪年假";
    let Terms { found, missing } = terms::compare(posting, "用Rust构建高并发的分布\n式系统");
    assert_eq!(found, ["Rust", "高并发", "分布式系统"]);
    assert_eq!(missing, ["Go", "Spring Boot", "消息队列"]);
}
