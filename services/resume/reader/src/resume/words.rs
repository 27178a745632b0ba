//! Words that show what a phrase is.

use crate::line::{is_han, pattern};

const POSITIONS: &str = "engineer developer programmer architect manager director lead head chief \
    officer president founder cofounder ceo cto cfo coo vp intern trainee apprentice analyst \
    scientist researcher fellow professor lecturer teacher tutor instructor assistant associate \
    consultant advisor adviser specialist coordinator administrator designer editor writer nurse \
    physician pharmacist therapist accountant auditor attorney counsel paralegal technician \
    supervisor representative executive recruiter owner volunteer mentor organizer maintainer \
    contributor member chef cashier clerk operator driver sre postdoc \
    工程师 经理 总监 主管 专员 助理 实习生 设计师 架构师 分析师 负责人 顾问 研究员 教师 老师 会计 \
    护士 医师 组长 主任 创始人 专家 开发 运营 编辑 志愿者";
const COMPANIES: &str = "inc llc ltd limited gmbh corp corporation company plc ag group labs \
    technologies bank hospital foundation agency partners studio 公司 集团 银行 医院 科技 事务所 研究院";
const SCHOOLS: &str = "university universität université universidad universidade università \
    college institute institut school academy polytechnic hochschule école eth mit \
    大学 学院 学校 中学 研究所";
const DEGREES: &str = "bachelor bachelors master masters doctor doctorate phd mba bs ba bsc ms ma \
    msc beng meng btech mtech bfa mfa bsn llb llm jd md mphil diploma certificate associate \
    学士 硕士 博士 本科 专科 大专 研究生";
const REGIONS: &str = "usa,united states,uk,united kingdom,canada,australia,germany,france,spain,\
    italy,portugal,netherlands,ireland,sweden,norway,denmark,finland,poland,austria,switzerland,\
    türkiye,turkey,india,china,japan,singapore,brazil,mexico,nigeria,kenya,california,texas,\
    中国,浙江,江苏,广东,四川,湖北,山东";
const CITIES: &str = "remote,hybrid,new york,london,berlin,paris,toronto,san francisco,\
    远程,北京,上海,天津,重庆,广州,深圳,杭州,南京,苏州,成都,武汉,西安,长沙,厦门,合肥,郑州,青岛,济南,\
    大连,沈阳,宁波,福州,香港,台北";

fn mentions(text: &str, list: &str) -> bool {
    let text = text.to_lowercase().replace('.', "");
    let words: Vec<_> = text.split(|c: char| !c.is_alphabetic() || is_han(c)).collect();
    list.split(' ').any(|name| {
        if name.starts_with(is_han) { text.contains(name) } else { words.contains(&name) }
    })
}

pub fn is_position(text: &str) -> bool {
    mentions(text, POSITIONS)
}

pub fn is_company(text: &str) -> bool {
    mentions(text, COMPANIES) || is_school(text)
}

pub fn is_school(text: &str) -> bool {
    mentions(text, SCHOOLS)
}

pub fn is_degree(text: &str) -> bool {
    mentions(text, DEGREES)
}

/// `Portland, OR`, `Lyon, France`, `Remote` or `杭州市`.
pub fn is_place(text: &str) -> bool {
    let is_in = |list: &str, name: &str| {
        let name = name.trim_end_matches(['市', '省']).to_lowercase();
        list.split(',').any(|place| place == name)
    };
    let is_region =
        |name| pattern!("^[A-Z]{2}(?: [0-9]{5})?$").is_match(name) || is_in(REGIONS, name);
    let parts: Vec<_> = text.split([',', '，', '·']).map(str::trim).collect();
    let has_shape = match parts[..] {
        [name] => is_in(CITIES, name) || is_in(REGIONS, name),
        [first, second] => is_region(second) || is_region(first) && is_in(CITIES, second),
        [_, region, country] => is_region(region) && is_region(country),
        _ => false,
    };
    has_shape && text.len() < 50 && !is_position(text) && !is_company(text)
}

pub fn is_address(text: &str) -> bool {
    let site = pattern!(
        r"^(?:https?://[^ ]+|(?:[A-Za-z0-9-]+\.)+(?:com|org|net|io|dev|me|cn|co|ai|app|edu|info|example|uk|de|fr|ca)(?:/[^ ]*)?)$"
    );
    site.is_match(text) && !text.ends_with(".NET")
}
