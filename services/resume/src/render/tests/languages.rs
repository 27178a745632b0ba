use serde_json::json;

use super::*;
use document::Language;

fn in_language(language: Language, summary: &str) -> Document {
    let job = json!({"position": "Keeper", "startDate": "2021-12", "highlights": ["Rowed"]});
    let resume = json!({"basics": {"name": "Ode", "phone": "+47 555 0101", "summary": summary}, "work": [job]});
    Document { language, ..imported(resume) }
}

#[test]
fn headings_dates_and_the_pdfs_language_follow_the_resume() {
    let expected = [
        ("en", "Experience", "Dec"),
        ("zh", "工作经历", "2021年12月"),
        ("ja", "職歴", "現在"),
        ("ko", "경력", "2021년 12월"),
        ("de", "Berufserfahrung", "Dez. 2021"),
        ("fr", "Expérience", "déc. 2021"),
        ("es", "Experiencia", "dic. 2021"),
        ("ru", "Опыт работы", "дек. 2021"),
        ("el", "Εμπειρία", "Δεκ 2021"),
        ("ar", "المهنية", "ديسمبر"),
        ("he", "תעסוקתי", "היום"),
    ];
    let templates = TEMPLATES.iter().cycle();
    for ((language, (code, heading, date)), template) in
        Language::ALL.into_iter().zip(expected).zip(templates)
    {
        let mut document = in_language(language, "Ελένη Дарья 林晓岚 さくら 한서윤 مهندسة שלום 🚀");
        document.design.template = template.id.into();
        let pdf = Pdf::of(&document);
        for text in
            [heading, date, "Ελένη", "Дарья", "林晓岚", "さくら", "한서윤", "مهندسة", "שלום", "🚀"]
        {
            pdf.assert_has(text);
        }
        assert_eq!(pdf.warnings, []);
        assert!(squeezed(&String::from_utf8_lossy(&pdf.bytes)).contains(&format!("/Lang({code})")));
    }
}

#[test]
fn han_characters_take_the_shapes_of_the_resumes_language() {
    for (language, own, other) in [(Language::Zh, "SC", "JP"), (Language::Ja, "JP", "SC")] {
        for pdf in pdfs(&in_language(language, "骨干 画像 将来")) {
            pdf.assert_has("骨干 画像 将来");
            let fonts = pdf.poppler("pdffonts", &[]);
            let uses = |region| fonts.contains(&format!("NotoSans{region}"));
            assert!(uses(own) && !uses(other), "{fonts}");
        }
    }
}

#[test]
fn a_hebrew_page_runs_from_the_right_and_keeps_a_phone_number_forwards() {
    for pdf in pdfs(&in_language(Language::He, "שלום")) {
        let words = pdf.words();
        let left_edge =
            |word: &str| words.iter().find(|(text, _)| text.contains(word)).unwrap().1[0];
        assert!((300.0..left_edge("•")).contains(&left_edge("Rowed")), "{words:?}");
        assert!(left_edge("+47") < left_edge("0101"), "{words:?}");
    }
}
