use document::Paper;

use super::*;

const FILE: &str = "# A comment
cv:
  name: Ode Marsh
  phone: +4755501234
  photo: ode.jpg
  website: [https://example.org, https://example.net]
  social_networks:
    - {network: GitHub, username: ode}
  sections:
    summary:
      - Keeps **lights**.
    posts_at_sea:
      - &post
        company: '[Brindle](https://example.org/b)'
        position: Keeper
        start_date: 2021.10
        highlights:
          - **Lit** it
          - Uptime: 99.90
          - Trained
            - two pilots
      - <<: *post
        position: No
        end_date: 2022
        highlights:
        ship: Tern
    education:
      - {institution: Tarn, area: Optics, degree: BSc, grade: 3.80, date: Spring 2015}
    Papers:
      - {title: Beams, authors: [*Ode Marsh*, A. Tarn], doi: 10.1/x, journal: Lux, date: 2020-05}
    skills:
      - {label: Wiring, details: 'AC, DC'}
    talks:
      - bullet: One
      - number: Two
design:
  page: {size: us-letter}
";

#[test]
fn every_type_of_entry_lands_with_its_scalars_as_typed() {
    let imported = read(Format::Rendercv, FILE);
    let document = &imported.document;
    let sections: Vec<_> =
        document.sections.iter().map(|s| (s.kind.key(), s.title.as_str())).collect();
    assert_eq!(
        sections,
        [
            ("work", "Posts at Sea"),
            ("education", ""),
            ("publications", "Papers"),
            ("skills", ""),
            ("custom", "Talks")
        ]
    );
    let items: Vec<_> = document.sections.iter().flat_map(|section| &section.items).collect();
    let expected = [
        "Keeper|Brindle||||https://example.org/b|2021-10|present",
        "No|Brindle||||https://example.org/b|2021-10|2022",
        "BSc|Tarn|Optics|3.80||||Spring 2015",
        "Beams|Lux||||https://doi.org/10.1/x||2020-05",
        "Wiring|||||||",
        "|||||||",
    ];
    assert_eq!(items.iter().map(|item| lines(item)).collect::<Vec<_>>(), expected);
    assert_eq!(texts(&items[0].bullets), ["Lit it", "Uptime: 99.90", "Trained\n- two pilots"]);
    assert!(items[0].bullets[0].text.0[0].bold && items[3].summary.0[0].italic);
    assert_eq!(items[3].summary.plain(), "Ode Marsh, A. Tarn");
    assert_eq!(items[4].keywords, ["AC", "DC"]);
    assert_eq!(texts(&items[5].bullets), ["One", "Two"]);

    let basics = &document.basics;
    assert_eq!(
        (basics.phone.as_str(), basics.summary.plain().as_str()),
        ("+4755501234", "Keeps lights.")
    );
    let profiles: Vec<_> = basics.profiles.iter().map(|profile| &profile.url).collect();
    assert_eq!(profiles, ["https://example.net", "https://github.com/ode"]);
    assert_eq!(document.design.paper, Paper::Letter);
    let expected = [
        (Code::PhotoNotFetched, "ode.jpg"),
        (Code::DateAsTyped, "Spring 2015"),
        (Code::KeptInNotes, "cv.sections.posts_at_sea[1].ship: Tern"),
    ];
    assert_eq!(warned(&imported), expected);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let pasted = format!("```yaml\n{}```\n", FILE.replace("name: ", "name:\u{a0}"));
    let windows = saved_on_windows(&format!("---\n{}", FILE.replace("2021.10", "October 2021")));
    for file in windows.into_iter().chain([pasted.into(), FILE.replace('\n', "\r").into()]) {
        assert_eq!(read(Format::Rendercv, file), read(Format::Rendercv, FILE));
    }
}

#[test]
fn yaml_that_is_ambiguous_or_past_the_limits_is_refused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let laughs = format!("cv: &a0 ha\n{}", (1..12).map(level).collect::<String>());
    let nested = |inner: &str| format!("{}{inner}{}", "[".repeat(20), "]".repeat(20));
    for (file, cause) in [
        ("cv:\n  name: A\n  name: B".into(), "`name` appears twice at line 3"),
        ("cv:\n  name: 'A\n  email: b".into(), "at line"),
        ("cv: {name: A}\n---\ncv: {name: B}".into(), "a second document"),
        ("cv: &loop [*loop]".into(), "an alias holds itself"),
        (laughs, "more than 100000 values"),
        (format!("cv: {}", nested(&nested("a"))), "nested more than 32 deep"),
        (format!("a: &a {}\ncv: {}", nested("a"), nested("*a")), "nested more than 32 deep"),
        (format!("cv: {}", "a".repeat(1 << 20)), "limit of 1 MB"),
    ] {
        let message = refusal(file);
        assert!(message.contains(cause), "{message} lacks {cause}");
    }
}
