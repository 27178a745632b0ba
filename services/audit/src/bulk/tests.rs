use contracts::{UserId, order::Grants};

use super::{
    cells::{Recipient, Refusal, Refused},
    file::{self, MAX_BYTES, MAX_ROWS},
};

type Row = Result<(Recipient, Grants), Refused>;

fn rows(file: impl AsRef<[u8]>) -> Vec<Row> {
    file::read(file.as_ref()).unwrap().into_iter().map(|line| line.content).collect()
}

fn to_phone(phone: &str, days: i32, exports: i32) -> Row {
    Ok((Recipient::Phone(phone.to_owned()), Grants { days, exports }))
}

fn refusal(file: &str) -> String {
    file::read(file.as_bytes()).unwrap_err().detail().to_owned()
}

#[test]
fn a_file_reads_the_same_however_a_spreadsheet_saved_it() {
    let chinese =
        "春季活动名单,,\r\n手机号,会员天数,导出次数\r\n13700010000,31,5\r\n13700010001,,10\r\n";
    let bare_chinese = "手机,天数,次数\n13700010000,31,5\n13700010001,,10";
    let utf16 = "\u{feff}phone\tdays\texports\r\n13700010000\t31\t5\r\n13700010001\t0\t10\r\n";
    let files: [Vec<u8>; 12] = [
        "\u{feff}phone,days,exports\r\n13700010000,31,5\r\n13700010001,0,10\r\n".into(),
        "phone,days,exports\r13700010000,31,5\r13700010001,0,10".into(),
        "sep=;\nPHONE; Days ;Exports;;\n13700010000;31,00;5;;\n;;;;\n13700010001;-;10;;\n".into(),
        "Spring gifts\n\nExports,Note,Phone Number,Days (max 3660)\n5,\"a, b\nc\",13700010000,31\n10,,13700010001\n".into(),
        "phone,days,exports\n=\"13700010000\",31.0,5\n'13700010001\t,0,10\n".into(),
        "phone,days,exports\n13700010000.0,31天,5次\nphone,days,exports\n１３７０００１０００１,N/A,１０\n".into(),
        "phone, days, exports\n\"13700010000\", \"31\", \"5\"\n13700010001, 0, 10\n".into(),
        chinese.into(),
        encoding_rs::GBK.encode(chinese).0.into(),
        encoding_rs::GBK.encode(bare_chinese).0.into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for file in files {
        let expected = [to_phone("13700010000", 31, 5), to_phone("13700010001", 0, 10)];
        assert_eq!(rows(&file), expected, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn a_row_keeps_the_line_number_that_its_author_sees() {
    let lines =
        file::read(b"Title\r\n\r\nphone,days\r\n13700010000,1\r\n\r\n\r\n,\r\n13700010001,1\r\n")
            .unwrap();
    assert_eq!(
        lines.iter().map(|line| (line.number, &*line.shown)).collect::<Vec<_>>(),
        [(4, "****0000"), (8, "****0001")]
    );
}

#[test]
fn a_user_id_is_read_whole_and_a_phone_in_its_column_is_not_shown() {
    let lines =
        file::read("用户ID,导出\n123456789012345678,\"1,000.00\"\n13700010000,1".as_bytes())
            .unwrap();
    assert_eq!(
        lines[0].content,
        Ok((Recipient::Id(UserId(123_456_789_012_345_678)), Grants { days: 0, exports: 1000 }))
    );
    assert_eq!([&*lines[0].shown, &*lines[1].shown], ["123456789012345678", "****0000"]);
}

#[test]
fn a_row_that_is_destroyed_or_ambiguous_is_refused_with_its_cause() {
    for (row, expected, cause) in [
        ("1.37E+10,31,5", Refusal::NumberDestroyed, "scientific notation"),
        ("\"1,37e+10\",31,5", Refusal::NumberDestroyed, "scientific notation"),
        ("13700010000,1.000,5", Refusal::InvalidAmount, "1 or 1000"),
        ("13700010000,1,\"1,000\"", Refusal::InvalidAmount, "1 or 1000"),
        ("13700010000,1,1,000", Refusal::Misaligned, "more cells"),
        ("13700010000,1.5,5", Refusal::InvalidAmount, "whole number"),
        ("13700010000,-1,5", Refusal::InvalidAmount, "0 to 3660 days"),
        ("13700010000,9999,5", Refusal::InvalidAmount, "0 to 3660 days"),
        ("13700010000,0,", Refusal::InvalidAmount, "no days and no exports"),
        (",31,5", Refusal::InvalidRecipient, "no phone"),
    ] {
        let Refused(refusal, detail) =
            rows(format!("phone,days,exports\n{row}")).remove(0).unwrap_err();
        assert!(refusal == expected && detail.contains(cause), "{row}: {refusal:?} {detail}");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_cause() {
    assert!(refusal("").contains("No header row"));
    assert!(refusal("13700010000,31,5\n").contains("No header row"));
    assert!(refusal("phone,days\n").contains("no rows"));
    assert!(refusal("phone,mobile,days\n1,2,3").contains("Two columns"));
    assert!(refusal("PK\x03\x04").contains("workbook"));
    assert!(
        refusal("phone,days,note\n13700010000,1,\"oops\n13700010001,1,\n")
            .contains("Line 2 opens a quote")
    );
    assert!(refusal(&" ".repeat(MAX_BYTES + 1)).contains("at most 2 MiB"));
    let full = format!("phone,days\n{}", "13700010000,1\n".repeat(MAX_ROWS));
    assert_eq!(rows(&full).len(), MAX_ROWS);
    assert!(refusal(&format!("{full}13700010000,1")).contains("at most 5000 rows"));
}
