//! Cuts a column into sections. Familiar headings show what a heading looks like in this file, and
//! other lines that look the same are headings too.

use document::SectionKind::{self, *};

use super::dates::has_date;
use crate::line::{Cell, Line, is_han};

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    /// Also whatever stands above the first heading.
    Contact,
    Summary,
    Section(SectionKind),
}

pub struct Part {
    pub topic: Topic,
    pub title: String,
    pub lines: Vec<Line>,
}

/// The first match wins, so that "Volunteer experience" is not work.
const TOPICS: [(Topic, &str); 13] = [
    (
        Topic::Section(Volunteer),
        "volunteering volunteerwork volunteerexperience volunteer communityservice 志愿经历 志愿服务 志愿者经历 社会实践",
    ),
    (Topic::Section(Projects), "projectexperience projects 项目经历 项目经验 开源项目 项目"),
    (
        Topic::Section(Education),
        "educationalbackground academicbackground education 教育背景 教育经历 学习经历 教育",
    ),
    (
        Topic::Section(Work),
        "experiences experience employmenthistory employment workhistory careerhistory internships work 工作经历 工作经验 实习经历 实习经验 职业经历 工作履历",
    ),
    (
        Topic::Section(Skills),
        "skills competencies technologies expertise techstack 专业技能 技能特长 技能清单 技术栈 技能",
    ),
    (Topic::Section(Languages), "languages 语言能力 外语能力 语言"),
    (Topic::Section(Awards), "awards honors honours 荣誉奖项 获奖情况 获奖经历 奖项 荣誉"),
    (Topic::Section(Certificates), "certificates certifications licenses licences 资格证书 证书"),
    (Topic::Section(Publications), "publications 发表作品 发表论文 论文发表 论文"),
    (Topic::Section(Interests), "interests hobbies 兴趣爱好 爱好"),
    (Topic::Section(References), "references referees 推荐人"),
    (
        Topic::Contact,
        "contactinformation contactdetails contactinfo contacts contact personalinformation personaldetails profiles links 基本信息 个人信息 基本资料 联系方式",
    ),
    (
        Topic::Summary,
        "summary profile objective aboutme about 个人简介 自我评价 个人总结 个人优势 自我介绍 简介",
    ),
];

const QUALIFIERS: &str = "professional work relevant selected technical core key personal career \
                          research teaching industry other additional academic executive 个人 主要 相关";

fn squeezed(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn familiar(text: &str) -> Option<Topic> {
    if text.len() > 70 {
        return None;
    }
    let exact = |text: &str| {
        let text = squeezed(text);
        let mut plain = QUALIFIERS.split(' ').filter_map(|word| text.strip_prefix(word));
        let plain = plain.find(|rest| !rest.is_empty()).unwrap_or(&text);
        let has = |names: &str| names.split(' ').any(|name| name == text || name == plain);
        TOPICS.iter().find(|(_, names)| has(names)).map(|(topic, _)| *topic)
    };
    // "Honors & Awards", or a Chinese heading with its English beside it.
    exact(text).or_else(|| {
        let text = text.to_lowercase().replace(" and ", "&");
        let (first, second) = match text.split_once(['&', '/', '与', '及']) {
            Some(halves) => halves,
            None => text.split_at(text.find(|c: char| c.is_ascii_alphabetic())?),
        };
        exact(second).and(exact(first))
    })
}

pub fn is_heading(text: &str) -> bool {
    familiar(text).is_some()
}

fn guess(text: &str) -> Topic {
    let text = squeezed(text);
    let mentions = |names: &str| names.split(' ').any(|name| name != "work" && text.contains(name));
    let sections = TOPICS.iter().filter(|(topic, _)| matches!(topic, Topic::Section(_)));
    let found = sections.into_iter().find(|(_, names)| mentions(names));
    found.map_or(Topic::Section(Custom), |(topic, _)| *topic)
}

#[derive(Clone, Copy)]
struct Look {
    size: f32,
    bold: bool,
    capitals: bool,
    outline: Option<u8>,
}

impl Look {
    fn of(line: &Line) -> Self {
        let (cell, text) = (&line.cells[0], line.cells[0].text());
        let capitals = !text.contains(char::is_lowercase) && !text.contains(is_han);
        Self { size: cell.size, bold: cell.is_bold(), capitals, outline: line.outline }
    }

    fn matches(self, heading: Self) -> bool {
        (self.size - heading.size).abs() < 0.3
            && (self.bold, self.outline) == (heading.bold, heading.outline)
            && (self.capitals || !heading.capitals)
    }
}

pub fn divide(lines: Vec<Line>, body_size: f32) -> Vec<Part> {
    let topic = |line: &Line| familiar(&line.cells[0].text()).filter(|_| !line.is_bullet);
    let looks: Vec<_> =
        lines.iter().filter(|l| topic(l).is_some()).take(100).map(Look::of).collect();
    let votes = |look: &Look| looks.iter().filter(|other| other.matches(*look)).count();
    let usual = looks.iter().copied().max_by_key(|look| (votes(look), look.size as u32));
    // Where employers are set like headings, only the wording can tell them apart.
    let is_telling = usual.is_some_and(|look| {
        let is_shared = lines.iter().any(|line| {
            Look::of(line).matches(look) && topic(line).is_none() && has_date(&line.text())
        });
        !is_shared
            && (look.size > body_size + 0.7 || look.capitals && look.bold || look.outline.is_some())
    });

    let mut parts = vec![Part { topic: Topic::Contact, title: String::new(), lines: Vec::new() }];
    for mut line in lines {
        let (look, title) = (Look::of(&line), line.cells[0].text());
        let is_usual = usual.is_some_and(|usual| look.matches(usual));
        let is_alone = line.cells.len() == 1;
        let stands_out = usual.is_some_and(|usual| look.size > usual.size + 0.3);
        let is_short = title.chars().count() < 45 && title.contains(char::is_alphabetic);
        let found = match topic(&line) {
            Some(topic) if is_usual && (is_alone || is_telling || look.bold) || stands_out => {
                Some(topic)
            }
            // A headline under the name is often as large as a heading.
            None if is_usual && is_telling && is_short && !line.is_bullet && parts.len() > 1 => {
                Some(guess(&title))
            }
            _ => None,
        };
        if let Some(topic) = found {
            line.cells.remove(0);
            line.cells.retain(|cell: &Cell| familiar(&cell.text()) != Some(topic));
            let title = title.trim_end_matches([':', '：']).into();
            parts.push(Part { topic, title, lines: Vec::new() });
        }
        if let Some(part) = parts.last_mut().filter(|_| !line.cells.is_empty()) {
            part.lines.push(line);
        }
    }
    parts
}
