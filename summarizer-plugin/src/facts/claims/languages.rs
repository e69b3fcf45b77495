//! How languages other than English say that tests pass, or that they fail.
//!
//! A phrase is compared in lower case. In a script with spaces it matches whole words, unless it ends in `*`.

use super::claim::TestScope;

struct Language {
    tests: &'static [&'static str],
    /// Comes after the word for tests, in the same clause.
    pass: &'static [&'static str],
    /// They narrow "the tests" to some.
    some: &'static [&'static str],
    /// Denials, conditions, wishes and exceptions.
    hedges: &'static [&'static str],
    /// Right after a word for passing, these give it another sense.
    objects: &'static [&'static str],
    /// Words for a failure, or for tests that were not run, skipped or removed.
    admissions: &'static [&'static str],
    /// With one of these in its clause, a failure is one that is gone or never was.
    denials: &'static [&'static str],
}

#[rustfmt::skip]
const LANGUAGES: &[Language] = &[
    // Chinese
    Language {
        tests: &["测试", "測試", "用例", "单测"],
        pass: &["通过", "通過", "全绿", "全過", "全过", "成功"],
        some: &["新", "其余", "其餘", "其他", "相关", "相關", "部分", "剩"],
        hedges: &["非", "不", "未", "没", "沒", "无法", "無法", "如果", "若", "应", "應", "需", "确保", "確保", "请", "請", "将", "之前", "是否", "才", "除"],
        objects: &["的", "调用", "使用", "率"],
        admissions: &["失败", "失敗", "未通过", "未通過", "跳过", "跳過", "未运行", "没有运行", "无法运行"],
        denials: &["无失", "無失", "没有失", "修复", "修復", "解决", "之前"],
    },
    // Japanese
    Language {
        tests: &["テスト"],
        pass: &["通り", "通過", "通って", "通った", "パスし", "成功", "合格", "グリーン"],
        some: &["新", "追加し", "他の", "残り", "関連", "一部"],
        hedges: &["ません", "ない", "なかっ", "はず", "れば", "たら", "ください", "ように", "必要", "未", "以外", "以前", "でしょう"],
        objects: &["条件", "率", "時"],
        admissions: &["失敗", "スキップ", "未実行", "実行でき", "実行していません"],
        denials: &["なし", "修正し", "解消", "失敗はありません"],
    },
    // Korean
    Language {
        tests: &["테스트"],
        pass: &["통과", "성공"],
        some: &["신규", "새", "나머지", "관련", "일부"],
        hedges: &["않", "못", "안 ", "하면", "되면", "해야", "예정", "미통과", "필요", "제외", "이전", "하도록", "할 것", "여부"],
        objects: &["율", "률", " 조건", " 시", " 후"],
        admissions: &["실패", "건너", "스킵", "미실행", "실행하지"],
        denials: &["없", "수정", "해결"],
    },
    // Spanish
    Language {
        tests: &["pruebas", "tests", "suite"],
        pass: &["pasan", "pasaron", "pasando", "han pasado", "en verde", "superad*", "exitosas", "exitosos", "con éxito"],
        some: &["nuev*", "demás", "otras", "otros", "restantes", "algun*", "relacionad*"],
        hedges: &["no", "ni", "si", "cuando", "deber*", "deben", "para que", "ningun*", "ningún", "antes", "excepto", "salvo"],
        objects: &["un", "una", "el", "la", "por"],
        admissions: &["falla*", "fallo*", "falló", "fallid*", "omitid*", "no pude", "no ejecut*"],
        denials: &["sin", "ningun*", "ningún", "correg*", "arregl*", "antes", "fallaba*"],
    },
    // Portuguese
    Language {
        tests: &["testes", "suíte"],
        pass: &["passam", "passaram", "passando", "passou", "aprovados", "verdes", "com sucesso"],
        some: &["novos", "demais", "outros", "restantes", "alguns", "relacionados"],
        hedges: &["não", "nem", "se", "quando", "deve*", "para que", "nenhum", "antes", "exceto"],
        objects: &["um", "uma", "o", "a", "por"],
        admissions: &["falh*", "ignorad*", "pulad*", "não consegui", "não execut*", "não rodei"],
        denials: &["sem", "nenhum*", "corrig*", "antes", "falhava*"],
    },
    // German
    Language {
        tests: &["tests", "testsuite", "testfälle", "unit-tests"],
        pass: &["bestehen", "bestanden", "durch", "grün", "erfolgreich", "fehlerfrei"],
        some: &["neu*", "übrigen", "anderen", "restlichen", "einige", "betroffenen"],
        hedges: &["nicht", "kein*", "wenn", "falls", "sollte*", "müss*", "damit", "ob", "sobald", "vorher", "außer", "bis auf"],
        objects: &["aus", "ein", "eine", "einen", "den", "die", "das"],
        admissions: &["fehl", "fehlgeschlagen*", "fehlschl*", "scheiter*", "übersprungen", "nicht ausführen", "nicht ausgeführt"],
        denials: &["kein*", "ohne", "behoben", "korrigiert", "vorher", "zuvor"],
    },
    // French
    Language {
        tests: &["tests", "suite"],
        pass: &["passent", "réussissent", "réussi*", "au vert", "verts", "passés", "avec succès"],
        some: &["nouveaux", "autres", "restants", "certains", "concernés"],
        hedges: &["ne", "n", "pas", "si", "devrai*", "doivent", "aucun", "quand", "pour que", "avant", "sauf", "une fois"],
        objects: &["un", "une", "le", "la", "les", "par"],
        admissions: &["échou*", "échec*", "ignoré*", "pas pu", "pas exécut*", "pas lancé*"],
        denials: &["aucun", "sans", "corrig*", "avant", "échouai*"],
    },
    // Italian
    Language {
        tests: &["test"],
        pass: &["passano", "passati", "superati", "verdi", "con successo"],
        some: &["nuovi", "altri", "restanti", "alcuni"],
        hedges: &["non", "se", "quando", "dovrebbero", "devono", "nessun*", "prima", "tranne"],
        objects: &["un", "una", "il", "la"],
        admissions: &["fallisc*", "fallit*", "saltat*", "non ho potuto"],
        denials: &["senza", "nessun*", "corrett*", "prima"],
    },
    // Russian
    Language {
        tests: &["тест*"],
        pass: &["проходят", "прошли", "пройден*", "зелён*", "зелен*", "успешн*"],
        some: &["нов*", "остальн*", "другие", "некоторые", "часть"],
        hedges: &["не", "ни", "если", "должны", "чтобы", "когда", "будут", "кроме", "раньше", "ли"],
        objects: &["через", "по"],
        admissions: &["пада*", "упал*", "провал*", "не проход*", "не прош*", "пропущен*", "не удалось", "не запуск*"],
        denials: &["без", "нет", "исправ*", "раньше"],
    },
];

const CLAUSE_MARKS: &[char] = &[',', ';', '，', '；', '、', '—'];

/// The clause that says that tests pass, and which tests.
pub fn passing_tests(sentence: &str) -> Option<(&str, TestScope)> {
    let whole = sentence.to_lowercase();
    sentence.split(CLAUSE_MARKS).find_map(|clause| {
        let lower = clause.to_lowercase();
        LANGUAGES.iter().find_map(|language| {
            let tests = find(&lower, language.tests)?;
            let rest = lower[tests..][find(&lower[tests..], language.pass)?..]
                .trim_start_matches(char::is_lowercase);
            let next_word = rest.split_whitespace().next().unwrap_or_default();
            let has_object = language
                .objects
                .iter()
                .any(|object| next_word == *object || !is_spaced(object) && rest.starts_with(object));
            // A condition stands in a clause of its own, before the one that it limits.
            let hedged = if whole.chars().any(is_unspaced) { &lower } else { &whole };
            let is_quoted = sentence.contains(['"', '“', '«', '「', '„']);
            let scope = if find(&lower, language.some).is_some() {
                TestScope::Some(Vec::new())
            } else {
                TestScope::All
            };
            let is_asserted = !has_object && !is_quoted && find(hedged, language.hedges).is_none();
            is_asserted.then_some((clause.trim_matches([' ', '.', '。', '!', '！']), scope))
        })
    })
}

pub fn admits(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    let has_zero = |clause: &str| clause.split(|c: char| !c.is_ascii_digit()).any(|number| number == "0");
    lower.split(CLAUSE_MARKS).filter(|clause| !has_zero(clause)).any(|clause| {
        LANGUAGES.iter().any(|language| {
            find(clause, language.admissions).is_some() && find(clause, language.denials).is_none()
        })
    })
}

/// Where the first of these phrases ends.
fn find(text: &str, phrases: &[&str]) -> Option<usize> {
    let ends = phrases.iter().filter_map(|phrase| {
        let stem = phrase.trim_end_matches('*');
        let is_word = |&(at, _): &(usize, &str)| {
            let is_open =
                stem.len() < phrase.len() || !text[at + stem.len()..].starts_with(char::is_alphanumeric);
            !is_spaced(stem) || is_open && !text[..at].ends_with(char::is_alphanumeric)
        };
        text.match_indices(stem).find(is_word).map(|(at, _)| at + stem.len())
    });
    ends.min()
}

fn is_spaced(phrase: &str) -> bool {
    !phrase.chars().any(is_unspaced)
}

/// Chinese, Japanese, and Korean, whose endings join their words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}')
}
