//! The words that Vitae itself puts on a page, in each language that a resume can have.

use chrono::Month;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::SectionKind;

/// Sets the printed headings and dates, and the language of the PDF. Any text may be in any script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ResumeLanguage)]
pub enum Language {
    #[default]
    En,
    Zh,
    Ja,
    Ko,
    De,
    Fr,
    Es,
    Ru,
    El,
    Ar,
    He,
}

#[derive(Clone, Copy)]
pub enum Word {
    Resume,
    Contact,
    Summary,
    Present,
    Grade,
    Email,
    Phone,
    Location,
    Website,
    Photo,
    Heading(SectionKind),
}

impl Language {
    pub const ALL: [Self; 11] = {
        use Language::*;
        [En, Zh, Ja, Ko, De, Fr, Es, Ru, El, Ar, He]
    };

    /// For text that exists in English and Chinese only.
    pub fn pick<T>(self, en: T, zh: T) -> T {
        if self == Self::Zh { zh } else { en }
    }

    pub fn is_rtl(self) -> bool {
        matches!(self, Self::Ar | Self::He)
    }

    /// Dates and addresses run from the largest unit to the smallest.
    pub fn is_east_asian(self) -> bool {
        matches!(self, Self::Zh | Self::Ja | Self::Ko)
    }

    /// What separates the members of a list.
    pub fn comma(self) -> &'static str {
        match self {
            Self::Zh | Self::Ja => "、",
            Self::Ar => "، ",
            _ => ", ",
        }
    }

    pub fn word(self, word: Word) -> &'static str {
        translations(word)[self as usize]
    }

    /// `None` where months are numbered, not named.
    pub(crate) fn month(self, month: Month, in_full: bool) -> Option<&'static str> {
        let names = month_names(self)?[usize::from(in_full)];
        names.split(' ').nth(month as usize)
    }
}

/// In the order of [`Language::ALL`].
#[rustfmt::skip]
fn translations(word: Word) -> [&'static str; 11] {
    use SectionKind::*;
    use Word::*;
    match word {
        Resume => ["Resume", "简历", "職務経歴書", "이력서", "Lebenslauf", "CV", "Currículum", "Резюме", "Βιογραφικό", "السيرة الذاتية", "קורות חיים"],
        Contact => ["Contact", "联系方式", "連絡先", "연락처", "Kontakt", "Coordonnées", "Contacto", "Контакты", "Επικοινωνία", "بيانات التواصل", "פרטי קשר"],
        Summary => ["Summary", "个人简介", "職務要約", "소개", "Profil", "Profil", "Perfil", "О себе", "Προφίλ", "نبذة", "תקציר"],
        Present => ["Present", "至今", "現在", "현재", "heute", "aujourd’hui", "actualidad", "настоящее время", "σήμερα", "الآن", "היום"],
        Grade => ["Grade", "成绩", "成績", "학점", "Note", "Note", "Nota", "Средний балл", "Βαθμός", "المعدل", "ממוצע"],
        Email => ["Email", "邮箱", "メール", "이메일", "E-Mail", "E-mail", "Correo", "Почта", "Email", "البريد", "דוא״ל"],
        Phone => ["Phone", "电话", "電話", "전화", "Telefon", "Téléphone", "Teléfono", "Телефон", "Τηλέφωνο", "الهاتف", "טלפון"],
        Location => ["Location", "现居", "住所", "주소", "Wohnort", "Adresse", "Ubicación", "Адрес", "Διεύθυνση", "العنوان", "כתובת"],
        Website => ["Website", "主页", "サイト", "웹사이트", "Website", "Site web", "Sitio web", "Сайт", "Ιστότοπος", "الموقع", "אתר"],
        Photo => ["Photo", "照片", "写真", "사진", "Foto", "Photo", "Foto", "Фото", "Φωτογραφία", "صورة", "תמונה"],
        Heading(Work) => ["Experience", "工作经历", "職歴", "경력", "Berufserfahrung", "Expérience", "Experiencia", "Опыт работы", "Εμπειρία", "الخبرة المهنية", "ניסיון תעסוקתי"],
        Heading(Education) => ["Education", "教育背景", "学歴", "학력", "Ausbildung", "Formation", "Formación", "Образование", "Εκπαίδευση", "التعليم", "השכלה"],
        Heading(Projects) => ["Projects", "项目经历", "プロジェクト", "프로젝트", "Projekte", "Projets", "Proyectos", "Проекты", "Έργα", "المشاريع", "פרויקטים"],
        Heading(Volunteer) => ["Volunteering", "志愿经历", "ボランティア", "봉사 활동", "Ehrenamt", "Bénévolat", "Voluntariado", "Волонтёрство", "Εθελοντισμός", "العمل التطوعي", "התנדבות"],
        Heading(Skills) => ["Skills", "专业技能", "スキル", "보유 기술", "Kenntnisse", "Compétences", "Habilidades", "Навыки", "Δεξιότητες", "المهارات", "כישורים"],
        Heading(Languages) => ["Languages", "语言能力", "語学", "어학", "Sprachen", "Langues", "Idiomas", "Языки", "Γλώσσες", "اللغات", "שפות"],
        Heading(Awards) => ["Awards", "荣誉奖项", "受賞歴", "수상 경력", "Auszeichnungen", "Distinctions", "Premios", "Награды", "Διακρίσεις", "الجوائز", "פרסים"],
        Heading(Certificates) => ["Certificates", "资格证书", "免許・資格", "자격증", "Zertifikate", "Certifications", "Certificaciones", "Сертификаты", "Πιστοποιήσεις", "الشهادات", "הסמכות"],
        Heading(Publications) => ["Publications", "发表作品", "論文・著書", "논문 및 저서", "Publikationen", "Publications", "Publicaciones", "Публикации", "Δημοσιεύσεις", "المنشورات", "פרסומים"],
        Heading(Interests) => ["Interests", "兴趣爱好", "趣味", "관심 분야", "Interessen", "Centres d’intérêt", "Intereses", "Интересы", "Ενδιαφέροντα", "الاهتمامات", "תחומי עניין"],
        Heading(References) => ["References", "推荐人", "推薦者", "추천인", "Referenzen", "Références", "Referencias", "Рекомендации", "Συστάσεις", "المراجع", "ממליצים"],
        Heading(Letter) => ["Cover letter", "求职信", "送付状", "자기소개서", "Anschreiben", "Lettre de motivation", "Carta de presentación", "Сопроводительное письмо", "Συνοδευτική επιστολή", "خطاب التقديم", "מכתב מקדים"],
        Heading(Custom) => ["Other", "其他", "その他", "기타", "Sonstiges", "Divers", "Otros", "Прочее", "Άλλα", "أخرى", "שונות"],
    }
}

/// Abbreviated, and in full, in the form that stands before a year with no day.
fn month_names(language: Language) -> Option<[&'static str; 2]> {
    Some(match language {
        Language::Zh | Language::Ja | Language::Ko => return None,
        Language::En => [
            "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
            "January February March April May June July August September October November December",
        ],
        Language::De => [
            "Jan. Feb. März Apr. Mai Juni Juli Aug. Sept. Okt. Nov. Dez.",
            "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        ],
        Language::Fr => [
            "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
            "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        ],
        Language::Es => [
            "ene. feb. mar. abr. may. jun. jul. ago. sept. oct. nov. dic.",
            "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        ],
        Language::Ru => [
            "янв. февр. март апр. май июнь июль авг. сент. окт. нояб. дек.",
            "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
        ],
        Language::El => [
            "Ιαν Φεβ Μαρ Απρ Μάι Ιούν Ιούλ Αύγ Σεπ Οκτ Νοε Δεκ",
            "Ιανουάριος Φεβρουάριος Μάρτιος Απρίλιος Μάιος Ιούνιος Ιούλιος Αύγουστος Σεπτέμβριος Οκτώβριος Νοέμβριος Δεκέμβριος",
        ],
        // Arabic does not abbreviate them.
        Language::Ar => {
            ["يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر"; 2]
        }
        Language::He => [
            "ינו׳ פבר׳ מרץ אפר׳ מאי יוני יולי אוג׳ ספט׳ אוק׳ נוב׳ דצמ׳",
            "ינואר פברואר מרץ אפריל מאי יוני יולי אוגוסט ספטמבר אוקטובר נובמבר דצמבר",
        ],
    })
}
