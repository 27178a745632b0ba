//! Any resume renders, comes back out of its PDF as text, and reopens from it.

use document::{
    Basics, Bullet, DateFormat, Design, Item, Language, Paper, RichText, Role, Section,
    SectionKind, Span,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use proptest::{collection::vec, sample::select};

use super::*;

/// Everything that must not leave the editor says this.
const SECRET: &str = "unlisted";

fn words() -> impl Strategy<Value = String> {
    "[A-Z][!-,.-~àéßłЖλ简历あ한 ]{0,24}[a-z]"
}

fn rich() -> impl Strategy<Value = RichText> {
    let span = (words(), any::<[bool; 3]>()).prop_map(|(text, [bold, italic, linked])| Span {
        link: linked.then(|| "https://example.com/".into()),
        text,
        bold,
        italic,
    });
    vec(span, 0..3).prop_map(RichText)
}

fn bullets() -> impl Strategy<Value = Vec<Bullet>> {
    let bullet = (rich(), prop::bool::weighted(0.2)).prop_map(|(text, hidden)| Bullet {
        text: if hidden { SECRET.to_owned().into() } else { text },
        id: String::new(),
        hidden,
    });
    vec(bullet, 0..3)
}

fn item() -> impl Strategy<Value = Item> {
    let role = (words(), bullets()).prop_map(|(title, bullets)| Role {
        title,
        bullets,
        ..Role::default()
    });
    let dates = select(&["", "2019", "2021-06", "present"][..]);
    (vec(words(), 4), dates, rich(), bullets(), vec(role, 0..2), prop::bool::weighted(0.2))
        .prop_map(|(lines, end, summary, bullets, roles, hidden)| Item {
            title: if hidden { SECRET.into() } else { lines[0].clone() },
            organization: lines[1].clone(),
            location: lines[2].clone(),
            keywords: vec![lines[3].clone()],
            end: end.into(),
            summary,
            bullets,
            roles,
            hidden,
            ..Item::default()
        })
}

fn design() -> impl Strategy<Value = Design> {
    let dates = select(&[DateFormat::Short, DateFormat::Numeric, DateFormat::Year][..]);
    (80..=125u8, 60..=160u8, 50..=150u8, dates, select(&[Paper::A4, Paper::Letter][..])).prop_map(
        |(text_percent, spacing_percent, margin_percent, date_format, paper)| Design {
            text_percent,
            spacing_percent,
            margin_percent,
            date_format,
            paper,
            ..Design::default()
        },
    )
}

fn resume() -> impl Strategy<Value = Document> {
    use SectionKind::*;
    let kinds = select(&[Work, Education, Projects, Skills, Languages, Publications, Custom][..]);
    let section = (kinds, vec(item(), 1..3)).prop_map(|(kind, items)| Section {
        kind,
        items,
        ..Section::default()
    });
    let languages = select(&[Language::En, Language::Zh, Language::De, Language::Ja][..]);
    (words(), rich(), bullets(), vec(section, 1..4), design(), languages).prop_map(
        |(name, summary, bullets, sections, design, language)| {
            let basics =
                Basics { name, summary, bullets, image: SECRET.into(), ..Basics::default() };
            let (title, notes) = (SECRET.into(), SECRET.into());
            with_ids(Document {
                title,
                notes,
                basics,
                sections,
                design,
                language,
                ..Document::default()
            })
        },
    )
}

fn with_ids(document: Document) -> Document {
    let json = serde_json::to_string(&document).unwrap();
    let mut parts = json.split(r#"{"id":"""#);
    let first = parts.next().unwrap().to_owned();
    let numbered =
        parts.enumerate().fold(first, |json, (n, part)| format!(r#"{json}{{"id":"n{n}"{part}"#));
    serde_json::from_str(&numbered).unwrap()
}

fn typed_strings(value: &Value) -> Vec<&str> {
    const TYPED: [&str; 6] = ["name", "text", "title", "organization", "location", "keywords"];
    let fields = value.as_object().into_iter().flatten();
    let own = fields.clone().filter(|(key, _)| TYPED.contains(&key.as_str()));
    let own = own.filter_map(|(_, value)| value.as_str().or(value[0].as_str()));
    let inner = fields.map(|(_, value)| value).chain(value.as_array().into_iter().flatten());
    own.chain(inner.flat_map(typed_strings)).collect()
}

fn attachment(pdf: &Pdf) -> Option<String> {
    let saved = NamedTempFile::new().unwrap();
    let mut detach = Command::new("pdfdetach");
    detach.args(["-savefile", "vitae-resume.json", "-o"]).arg(saved.path()).arg(pdf.file.path());
    detach.output().unwrap().status.success().then(|| std::fs::read_to_string(saved).unwrap())
}

proptest! {
    #![proptest_config(Config {
        cases: 3, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn any_resume_prints_every_string_and_reopens_to_what_was_printed(resume in resume()) {
        resume.validate().unwrap();
        for mut resume in in_each_template(&resume) {
            resume.design.template_version = Some(1);
            let pdf = Pdf::of(&resume);
            let text = squeezed(&pdf.pages().concat());
            for typed in typed_strings(&serde_json::to_value(resume.printed()).unwrap()) {
                assert!(text.contains(&squeezed(typed)), "no {typed:?} in {text}");
            }
            assert!(!text.contains(SECRET) && !attachment(&pdf).unwrap().contains(SECRET));
            assert_eq!(reader::read_pdf(&pdf.bytes).unwrap().document.printed(), resume.printed());
        }
    }
}

#[test]
fn embedding_can_be_turned_off() {
    let mut resume = crate::example::example(Language::En).unwrap();
    resume.design.reopenable = false;
    assert_eq!(attachment(&Pdf::of(&resume)), None);
}
