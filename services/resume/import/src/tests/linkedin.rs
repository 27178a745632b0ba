use super::*;

const FILES: [(&str, &str); 7] = [
    (
        "Profile.csv",
        "First Name,Last Name,Birth Date,Headline,Summary,Geo Location,Websites\n\
        Ode,Marsh,Mar 9,Keeper,\"Keeps\nlights\",Oslo,\"[PORTFOLIO:https://example.org,BLOG:https://example.net]\"\n",
    ),
    (
        "Positions.csv",
        "Company Name,Title,Description,Location,Started On,Finished On\n\
        Brindle,Head,\"Ran it.\n• One\n- Two\",Oslo,Jan 2020,\n\
        Brindle,Junior,,Oslo,2015,Dec 2019\n\
        Tarn,Pilot,•  Berthed  • Towed,,2010,2014\n",
    ),
    ("Skills.csv", "Name\nWiring\nOptics\n"),
    (
        "Certifications.csv",
        "Name,Url,Authority,Started On,Finished On,License Number\nRadio,,Board,May 2018,,R-7\n",
    ),
    (
        "Publications.csv",
        "Name,Published On,Description,Publisher,Url\nBeams,\"Nov 21, 2019\",,Lux,\n",
    ),
    (
        "Email Addresses.csv",
        "Email Address,Confirmed,Primary\nold@example.org,Yes,No\node@example.org,Yes,Yes\n",
    ),
    ("PhoneNumbers.csv", "Extension,Number,Type\n,+47 555 01234,Mobile\n"),
];

#[test]
fn an_export_becomes_a_resume_with_private_details_in_the_notes() {
    let document = read(Format::Linkedin, archive(FILES)).document;
    let basics = &document.basics;
    let contacts =
        [&basics.name, &basics.email, &basics.phone, &basics.url, &basics.profiles[0].url];
    assert_eq!(
        contacts,
        [
            "Ode Marsh",
            "ode@example.org",
            "+47 555 01234",
            "https://example.org",
            "https://example.net"
        ]
    );
    assert_eq!(basics.summary.plain(), "Keeps\nlights");
    assert_eq!(
        document.notes,
        "Profile[0].Birth Date: Mar 9\nEmail Addresses[0].Email Address: old@example.org"
    );

    let items: Vec<_> = document.sections.iter().flat_map(|section| &section.items).collect();
    let expected = [
        "|Brindle|||Oslo|||",
        "Pilot|Tarn|||||2010|2014",
        "|||||||",
        "Radio|Board||R-7||||2018-05",
        "Beams|Lux||||||2019-11-21",
    ];
    assert_eq!(items.iter().map(|item| lines(item)).collect::<Vec<_>>(), expected);
    let roles: Vec<_> =
        items[0].roles.iter().map(|role| [&role.title, &role.start, &role.end]).collect();
    assert_eq!(roles, [["Head", "2020-01", "present"], ["Junior", "2015", "2019-12"]]);
    assert_eq!(texts(&items[0].roles[0].bullets), ["One", "Two"]);
    assert_eq!(texts(&items[1].bullets), ["Berthed", "Towed"]);
    assert_eq!(items[2].keywords, ["Wiring", "Optics"]);
}

#[test]
fn an_export_reads_the_same_after_a_spreadsheet_and_packing_again() {
    for encoding in 0..2 {
        let saved = FILES.map(|(name, text)| {
            let text = if name == "Positions.csv" { text.replace(',', ";") } else { text.into() };
            let text = format!("Notes:\n\n{text}\n");
            (format!("Export/{}", name.to_lowercase()), saved_on_windows(&text)[encoding].clone())
        });
        assert_eq!(read(Format::Linkedin, archive(saved)), read(Format::Linkedin, archive(FILES)));
    }
}

#[test]
fn only_the_listed_files_are_unpacked_and_those_within_a_limit() {
    let huge = "Name\n".repeat(300_000);
    let with = |name| archive([FILES[0], (name, &huge)]);
    for private in ["messages.csv", "Profile Summary.csv"] {
        assert_eq!(
            read(Format::Linkedin, with(private)),
            read(Format::Linkedin, archive([FILES[0]]))
        );
    }
    assert!(refusal(with("Skills.csv")).contains("Skills.csv: it has more than 1 MB of text"));
    assert!(refusal(with("old/Profile.csv")).contains("Profile.csv: there is more than one"));
    assert!(refusal(archive([("Positions.csv", "a,b\n1,2")])).contains("no column `Company Name`"));
}
