use document::{Bullet, Document, Item, Language, Photo, Role, Section};
use rand::prelude::*;

use crate::changes::Kind;
use crate::{Decision, Differences, changes};

const SEEDS: u64 = 150;

/// Makes the edits that an editor can, with ids and texts that no other writer uses.
struct Writer(StdRng);

impl Writer {
    fn word(&mut self) -> String {
        format!("{:x}", self.0.random::<u64>())
    }

    fn rearrange<T>(&mut self, list: &mut Vec<T>, new: impl Fn(String) -> T) {
        match self.0.random_range(0..8) {
            0 => list.shuffle(&mut self.0),
            1 if !list.is_empty() => drop(list.remove(self.0.random_range(0..list.len()))),
            2..=4 => list.insert(self.0.random_range(0..=list.len()), new(self.word())),
            _ => {}
        }
    }

    fn retype<T: From<String>>(&mut self, text: &mut T) {
        if self.0.random_bool(0.3) {
            *text = self.word().into();
        }
    }

    fn bullets(&mut self, bullets: &mut Vec<Bullet>) {
        self.rearrange(bullets, |id| Bullet { id, ..Bullet::default() });
        for bullet in bullets {
            self.retype(&mut bullet.text);
            bullet.hidden ^= self.0.random_bool(0.1);
        }
    }

    fn edit(&mut self, document: &Document) -> Document {
        let mut document = document.clone();
        self.retype(&mut document.basics.name);
        self.retype(&mut document.basics.location.city);
        self.retype(&mut document.design.template);
        document.basics.photo =
            self.0.random_bool(0.5).then(|| Photo { jpeg: self.word(), hidden: false });
        self.bullets(&mut document.basics.bullets);
        self.rearrange(&mut document.sections, |id| Section { id, ..Section::default() });
        let mut carried = None;
        for section in &mut document.sections {
            section.items.extend(carried.take());
            carried = section.items.pop_if(|_| self.0.random_bool(0.15));
            self.rearrange(&mut section.items, |id| Item { id, ..Item::default() });
            for item in &mut section.items {
                self.retype(&mut item.title);
                item.hidden ^= self.0.random_bool(0.1);
                self.bullets(&mut item.bullets);
                self.rearrange(&mut item.roles, |id| Role { id, ..Role::default() });
                item.roles.iter_mut().for_each(|role| self.bullets(&mut role.bullets));
            }
        }
        document
    }
}

fn main_and_copy(seed: u64) -> (Writer, Document, Document) {
    let mut writer = Writer(StdRng::seed_from_u64(seed));
    let main = (0..5).fold(Document::blank(Language::En), |document, _| writer.edit(&document));
    let copy = writer.edit(&main);
    (writer, main, copy)
}

fn items(document: &Document) -> impl Iterator<Item = &Item> {
    document.sections.iter().flat_map(|section| &section.items)
}

#[test]
fn applying_the_differences_gives_the_copy_back() {
    for seed in 0..SEEDS {
        let (_, main, copy) = main_and_copy(seed);
        let stored = serde_json::to_string(&Differences::between(&main, &copy).unwrap()).unwrap();
        let differences: Differences = serde_json::from_str(&stored).unwrap();
        assert_eq!(differences.apply(&main).unwrap(), copy, "seed {seed}");
    }
}

#[test]
fn an_edit_follows_wherever_the_copy_left_the_field_alone() {
    let (mut followed, mut kept) = (0, 0);
    for seed in 0..SEEDS {
        let (mut writer, main, copy) = main_and_copy(seed);
        let later = writer.edit(&main);
        let resolved = Differences::between(&main, &copy).unwrap().apply(&later).unwrap();
        for item in items(&resolved) {
            let title = |document| items(document).find(|it| it.id == item.id).map(|it| &it.title);
            let touched = title(&copy) != title(&main);
            let expected = if touched { title(&copy) } else { title(&later) };
            assert_eq!(Some(&item.title), expected, "seed {seed}");
            assert_eq!(items(&resolved).filter(|it| it.id == item.id).count(), 1, "seed {seed}");
            *if touched { &mut kept } else { &mut followed } += 1;
        }
        let untouched = Differences::between(&main, &main).unwrap();
        assert_eq!(untouched.apply(&later).unwrap(), later, "seed {seed}");
    }
    assert!(followed > SEEDS && kept > SEEDS, "{followed} followed and {kept} were kept");
}

#[test]
fn reverting_every_difference_gives_the_main_resume() {
    for seed in 0..SEEDS / 10 {
        let (_, main, copy) = main_and_copy(seed);
        let mut differences = Differences::between(&main, &copy).unwrap();
        for _ in 0..200 {
            let Some(last) = differences.review(&main).unwrap().pop() else { break };
            assert!(differences.decide(&main, &last.id, Decision::Revert).unwrap());
        }
        assert_eq!(differences.apply(&main).unwrap(), main, "seed {seed}");
    }
}

/// Each letter is a bullet's id and its text.
fn listing(letters: &str) -> Document {
    let bullet = |c: char| Bullet { id: c.into(), text: c.to_string().into(), hidden: false };
    let mut document = Document::default();
    document.basics.bullets = letters.chars().map(bullet).collect();
    document
}

#[test]
fn both_resumes_can_rearrange_one_list() {
    // The main resume begins as `abc`.
    for (copy, later, expected) in [
        ("axbc", "cba", "cbax"),
        ("cba", "abyc", "cbya"),
        ("ac", "yabc", "yac"),
        ("abxc", "ac", "axc"),
    ] {
        let differences = Differences::between(&listing("abc"), &listing(copy)).unwrap();
        assert_eq!(differences.apply(&listing(later)).unwrap(), listing(expected), "{copy}");
    }
}

#[test]
fn a_template_keeps_its_own_version() {
    let with = |template: &str, version| {
        let mut document = Document::default();
        (document.design.template, document.design.template_version) =
            (template.into(), Some(version));
        document
    };
    let differences = Differences::between(&with("classic", 1), &with("sidebar", 1)).unwrap();
    assert_eq!(differences.apply(&with("classic", 2)).unwrap(), with("sidebar", 1));
}

#[test]
fn changes_read_as_text_in_their_place() {
    let mut before = Document::blank(Language::En);
    let bullets = listing("ab").basics.bullets;
    before.sections[0].items.push(Item {
        id: "w".into(),
        title: "Cook".into(),
        bullets,
        ..Item::default()
    });
    let mut after = before.clone();
    after.sections[0].items[0].bullets = listing("bc").basics.bullets;
    after.sections[0].items[0].bullets[0].text = "B".to_owned().into();

    let listed = changes(&before, &after).unwrap();
    let read: Vec<_> = listed.iter().map(|it| (it.kind, &*it.before, &*it.after)).collect();
    assert_eq!(read, [(Kind::Changed, "b", "B"), (Kind::Added, "", "c"), (Kind::Removed, "a", "")]);
    assert!(listed.iter().all(|change| change.place == ["Experience", "Cook"]));
}
