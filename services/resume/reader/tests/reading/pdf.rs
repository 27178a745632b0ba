use document::warning::Code;
use document::{Document, Language, SectionKind};
use vitae_reader::{MAX_FILE_BYTES, Unreadable, pdf_text, read_pdf};

use crate::{entries, first_bullets};

const HEADING: &str = "/B 13";
const BOLD: &str = "/B 10";
const PLAIN: &str = "/R 10";

/// Text at a distance from the left and the top.
fn drawn(texts: &[(u32, u32, &str, &str)]) -> String {
    let draw = |&(x, y, font, text): &(u32, u32, &str, &str)| {
        format!("BT {font} Tf {x} {} Td ({text}) Tj ET\n", 842 - y)
    };
    texts.iter().map(draw).collect()
}

#[derive(Default)]
struct File<'a> {
    content: &'a str,
    more_pages: usize,
    attachment: &'a str,
    trailer: &'a str,
}

impl File<'_> {
    fn bytes(&self) -> Vec<u8> {
        let stream = |data: &str| format!("<</Length {}>>\nstream\n{data}\nendstream", data.len());
        let font =
            |name| format!("<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>");
        let page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 3 0 R\
                    /Resources<</Font<</R 4 0 R/B 5 0 R>>>>\
                    /Annots[<</Subtype/Link/Rect[398 768 480 782]/A<</URI(https://github.com/oda)>>>>]>>";
        let kids: String = (0..=self.more_pages).map(|n| format!("{} 0 R ", 7 + n)).collect();
        let mut objects = vec![
            "<</Type/Catalog/Pages 2 0 R\
             /Names<</EmbeddedFiles<</Names[(vitae-resume.json)<</EF<</F 6 0 R>>>>]>>>>>>"
                .into(),
            format!("<</Type/Pages/Kids[{kids}]/Count {}>>", self.more_pages + 1),
            stream(self.content),
            font("Helvetica"),
            font("Helvetica-Bold"),
            stream(self.attachment),
        ];
        objects.extend(vec![page.to_owned(); self.more_pages + 1]);

        let (mut file, mut table) = (String::from("%PDF-1.7\n"), String::new());
        for (index, object) in objects.iter().enumerate() {
            table += &format!("{:010} 00000 n \n", file.len());
            file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
        }
        let (size, start, trailer) = (objects.len() + 1, file.len(), self.trailer);
        file += &format!("xref\n0 {size}\n0000000000 65535 f \n{table}");
        file +=
            &format!("trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{start}\n%%EOF\n");
        file.into()
    }
}

fn pdf(content: &str) -> Vec<u8> {
    File { content, ..File::default() }.bytes()
}

fn one_column() -> String {
    drawn(&[
        (50, 50, "/B 22", "Oda Lindqvist"),
        (50, 70, PLAIN, "oda@example.com | +46 70 123 45 67 | Licence class B"),
        (400, 70, PLAIN, "My code"),
        (50, 100, HEADING, "Work Experience"),
        (50, 120, BOLD, "Tern Ferries"),
        (470, 120, PLAIN, "Duluth, MN"),
        (50, 133, PLAIN, "Fleet Manager"),
        (440, 133, PLAIN, "Sept. 2019 - Present"),
        (55, 146, PLAIN, r"\225 Cut fuel use in 2021 on the"),
        (61, 158, PLAIN, "Northern route"),
        (55, 171, PLAIN, r"\225 Hired nine"),
        (50, 190, BOLD, "Skarv"),
        (50, 203, PLAIN, "Deckhand"),
        (440, 203, PLAIN, "03/2015 to 2019"),
        (50, 230, HEADING, "Regattas"),
        (50, 250, PLAIN, "Round Gotland"),
        (290, 820, PLAIN, "Page 1 of 1"),
    ])
}

#[test]
fn one_column_is_read_across_and_what_has_no_field_is_kept() {
    let imported = read_pdf(&pdf(&one_column())).unwrap();
    let (document, basics) = (&imported.document, &imported.document.basics);
    assert_eq!(
        [&basics.name, &basics.email, &basics.phone, &basics.profiles[0].url],
        ["Oda Lindqvist", "oda@example.com", "+46 70 123 45 67", "https://github.com/oda"]
    );
    assert_eq!(
        entries(document, SectionKind::Work),
        [
            "Fleet Manager | Tern Ferries | Duluth, MN | 2019-09 | present",
            "Deckhand | Skarv |  | 2015-03 | 2019"
        ]
    );
    assert_eq!(
        first_bullets(document),
        ["Cut fuel use in 2021 on the Northern route", "Hired nine"]
    );
    assert_eq!(document.sections[1].title, "Regattas");
    assert_eq!(document.sections[2].items[0].summary.plain(), "Licence class B");
    assert_eq!(imported.warnings[0].code, Code::UnplacedText);
}

#[test]
fn two_columns_are_read_apart_though_the_file_interleaves_them() {
    let content = drawn(&[
        (40, 50, "/B 22", "Oda Lindqvist"),
        (40, 100, HEADING, "Skills"),
        (220, 100, HEADING, "Education"),
        (40, 120, PLAIN, "Radar, Rigging"),
        (220, 120, BOLD, "Kalmar Maritime Academy, BSc in Navigation"),
        (40, 133, PLAIN, "First aid"),
        (220, 133, PLAIN, "2011-2015"),
    ]);
    let document = read_pdf(&pdf(&content)).unwrap().document;
    assert_eq!(
        entries(&document, SectionKind::Education),
        ["BSc | Kalmar Maritime Academy |  | 2011 | 2015"]
    );
    assert_eq!(document.sections[1].items[0].keywords, ["Radar", "Rigging", "First aid"]);
    assert!(pdf_text(&pdf(&content)).unwrap()[0].starts_with("Oda Lindqvist\nSkills  Education\n"));
}

#[test]
fn a_span_gives_the_text_of_its_glyphs() {
    let content =
        "BT /R 10 Tf 50 700 Td (o) Tj /Span<</ActualText(ffi)>> BDC (#) Tj EMC (ce) Tj ET";
    assert_eq!(pdf_text(&pdf(content)).unwrap(), ["office"]);
}

#[test]
fn an_embedded_resume_is_taken_exactly_unless_it_is_invalid() {
    let mut own = Document::blank(Language::Zh);
    let read = |own: &Document| {
        let attachment = &serde_json::to_string(own).unwrap();
        let file = File { content: &one_column(), attachment, ..File::default() }.bytes();
        read_pdf(&file).unwrap().document
    };
    assert_eq!(read(&own), own);
    own.design.accent = "red".into();
    assert_eq!(read(&own).basics.name, "Oda Lindqvist");
}

#[test]
fn each_refusal_names_its_cause() {
    let refusal = |bytes: &[u8]| read_pdf(bytes).unwrap_err();
    let picture = "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x\nEI Q";
    assert_eq!(refusal(&pdf(picture)), Unreadable::Scanned);
    assert_eq!(refusal(&pdf("")), Unreadable::NoText);
    assert_eq!(refusal(&vec![0; MAX_FILE_BYTES + 1]), Unreadable::TooLarge);
    assert_eq!(
        refusal(&File { more_pages: 50, ..File::default() }.bytes()),
        Unreadable::TooManyPages(51)
    );

    let key = "ab".repeat(32);
    let trailer =
        &format!("/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>");
    assert_eq!(refusal(&File { trailer, ..File::default() }.bytes()), Unreadable::Encrypted);

    let whole = pdf(&one_column());
    for damaged in [&whole[..whole.len() - 200], b"%PDF-1.7 %%EOF"] {
        assert!(matches!(refusal(damaged), Unreadable::Damaged(_)));
    }
}
