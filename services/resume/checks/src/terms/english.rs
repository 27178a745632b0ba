//! Names (`PostgreSQL`, `C++`), and short phrases where a sentence lists what it asks for.

const CUES: &str = "experience experienced knowledge proficiency proficient familiar familiarity \
    understanding expertise background skilled skills fluency fluent certified certification \
    degree including using";

/// Words that are no part of a term: grammar, and what every posting says.
const FILLER: &str = "a an the and or of to in on at for with by from as is are be been will would \
    can may must should have has having we you our your us it its they their this that these those \
    who which what how such like e.g i.e etc not no all any one two more most least both other \
    others related similar equivalent relevant strong solid deep good great excellent proven \
    demonstrated working work hands-on practical prior previous professional modern year years \
    plus bonus preferred required requirements qualifications responsibilities ability able ideally \
    preferably highly nice least minimum team teams role job position candidate company field \
    tools technologies environment building designing developing running managing leading writing \
    operating about across within into per well also some new current valid senior junior remote \
    hybrid full-time part-time bachelor's master's bachelor’s master’s we're you'll we’re you’ll \
    essential desirable advantage but if when where while";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Capitals or symbols inside it make it a name wherever it stands.
fn is_coined(word: &str) -> bool {
    word.chars().skip(1).any(|c| c.is_uppercase() || c.is_ascii_digit() || "+#".contains(c))
        || word.ends_with(".js")
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) || is_coined(word)
}

pub fn terms(line: &str) -> Vec<String> {
    line.split(". ").flat_map(|part| part.split(['!', '?'])).flat_map(sentence_terms).collect()
}

fn sentence_terms(sentence: &str) -> Vec<String> {
    let sentence = sentence.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '.');
    let is_cue = |word: &str| is_among(CUES, word);
    let is_filler = |word: &&str| {
        is_among(FILLER, word)
            || is_cue(word)
            || !word.trim_start_matches('.').starts_with(char::is_alphabetic)
            || word.contains('@')
    };
    // A slash joins the parts of CI/CD, and separates Python/Go.
    let mut clauses: Vec<Vec<&str>> = Vec::new();
    for clause in sentence.split([',', ';', ':', '(', ')', '•', '|', '—', '"']) {
        let words = clause.split_whitespace().map(|word| word.trim_end_matches('.'));
        let words = words.flat_map(|word| match word.contains(char::is_lowercase) {
            true => word.split('/').flat_map(|part| ["or", part]).skip(1).collect(),
            false => vec![word],
        });
        clauses.push(words.collect());
    }
    let is_list = clauses.iter().all(|words| words.len() <= 3) && clauses.len() > 2;

    let is_title =
        clauses.iter().flatten().all(|word| is_name(word) || is_among("of and or & - –", word));

    let mut terms = Vec::new();
    let mut is_asking = is_list;
    let mut is_first = true;
    for piece in clauses.iter().flat_map(|words| words.split_inclusive(is_filler)) {
        let ending = piece.last().filter(|word| is_filler(word));
        let phrase = &piece[..piece.len() - usize::from(ending.is_some())];
        // "Kafka experience" asks too.
        is_asking |= ending.is_some_and(|word| is_cue(word)) && phrase.len() <= 2;
        let opens = std::mem::take(&mut is_first);

        // A sentence's first word has a capital whatever it is.
        let verb =
            opens && !is_asking && !is_title && phrase.first().is_some_and(|w| !is_coined(w));
        let phrase = &phrase[usize::from(verb)..];
        let has_name = phrase.iter().skip(usize::from(opens && !verb)).any(|word| is_name(word))
            || phrase.first().is_some_and(|word| is_coined(word));
        if is_asking && !has_name && (1..=3).contains(&phrase.len()) {
            terms.push(phrase.join(" "));
        } else {
            let names =
                phrase.split(|word| !is_name(word)).filter(|run| (1..=3).contains(&run.len()));
            terms.extend(names.map(|run| run.join(" ")));
        }
        is_asking |= ending.is_some_and(|word| is_cue(word));
        // What follows these is a purpose or a setting, and no longer the list.
        is_asking &= is_list
            || !ending.is_some_and(|word| is_among("to at in for that which who is are", word))
            || phrase.is_empty();
    }
    terms
}
