//! Chinese has no spaces, but a posting sets its terms between a small stock of words.

use crate::is_han;

/// A clause with one of these asks for something.
const CUES: &str = "熟练掌握 熟练使用 熟练运用 深入理解 熟悉 精通 掌握 了解 理解 具备 具有 擅长 持有 负责 参与 主导 经验 优先";

/// Longer words come first, so that they are removed whole.
const FILLER: &str = "及以上 以上学历 相关专业 任职要求 岗位职责 工作经验 项目经验 至少一种 至少一门 \
    能够 以上 以及 相关 工作 能力 良好 优秀 较强 扎实 丰富 一定 常用 常见 主流 使用 进行 公司 我们 \
    包括 至少 独立 熟练 考虑 学历 专业 基础 原理 知识 实际 日常 大型 团队 的 和 与 及 或 等 者";

/// Words that begin or end a phrase and add nothing to it. Inside a word they stay: 高并发.
const OPENINGS: [&str; 5] = ["有", "并", "能", "对", "年"];
const ENDINGS: [&str; 9] = ["实践", "背景", "精神", "设计", "开发", "建设", "框架", "技术", "语言"];
const ALONE: &str = "设计 开发 建设 维护 优化 框架 技术 语言 系统 工具 软件 项目 业务 精神 意识";
/// These hold a filler character.
const WHOLE: &str = "高等 等级 等保 目的 开发者 消费者 投资者 患者 及时 饱和 中和 和谐";

pub fn terms(line: &str) -> Vec<String> {
    line.split(['。', ';', ',', '!']).flat_map(clause_terms).collect()
}

fn clause_terms(clause: &str) -> Vec<String> {
    let is_asking = CUES.split(' ').any(|cue| clause.contains(cue)) || clause.contains('、');
    let mut marked = String::new();
    let mut rest = clause;
    while let Some(next) = rest.chars().next() {
        let among = |list: &'static str| list.split(' ').find(|word| rest.starts_with(word));
        let (kept, length) = match (among(WHOLE), among(FILLER).or_else(|| among(CUES))) {
            (Some(word), _) => (word, word.len()),
            (None, Some(filler)) => ("、", filler.len()),
            (None, None) => (&rest[..next.len_utf8()], next.len_utf8()),
        };
        marked.push_str(kept);
        rest = &rest[length..];
    }

    let script = |c: &char| (is_han(*c), c.is_ascii_alphanumeric() || " +#.-".contains(*c));
    let characters: Vec<_> = marked.replace("CI/CD", "CI-CD").chars().collect();
    let runs = characters.chunk_by(|a, b| script(a) == script(b)).map(String::from_iter);
    let term = |run: String| match run.starts_with(is_han) {
        true => phrase(&run).filter(|_| is_asking),
        false => {
            let name = run.trim_matches([' ', '-']).trim_end_matches('.').replace("CI-CD", "CI/CD");
            name.trim_start_matches('.')
                .starts_with(|c: char| c.is_ascii_alphabetic())
                .then_some(name)
        }
    };
    runs.filter_map(term).collect()
}

fn phrase(run: &str) -> Option<String> {
    let is_word = ["并发", "并购", "并行", "能源", "有限", "有机", "对账", "对象", "年度"]
        .iter()
        .any(|w| run.starts_with(w));
    let opened = OPENINGS.iter().find_map(|opening| run.strip_prefix(opening)).filter(|_| !is_word);
    let run = opened.unwrap_or(run);
    let ended = ENDINGS.iter().find_map(|ending| run.strip_suffix(ending));
    let run = ended.filter(|stem| stem.chars().count() > 2).unwrap_or(run);
    let is_term =
        (2..=8).contains(&run.chars().count()) && !ALONE.split(' ').any(|word| word == run);
    is_term.then(|| run.into())
}
