//! Each language's phrases, in lower case. In a script with spaces one matches whole words, unless it ends in `*`.

pub struct Language {
    pub tests: &'static [&'static str],
    pub pass: &'static [&'static str],
    pub all: &'static [&'static str],
    /// They narrow "the tests" to some.
    pub some: &'static [&'static str],
    /// Denials, wishes and "almost", which reach as far as their clause.
    pub hedges: &'static [&'static str],
    /// Conditions and exceptions, which reach the whole sentence.
    pub conditions: &'static [&'static str],
    /// Right after a word for passing, these give it another sense.
    pub objects: &'static [&'static str],
    /// Words for a failure, or for tests that were not run, skipped or removed.
    pub admissions: &'static [&'static str],
    /// With one of these in its clause, a failure is one that is gone or never was.
    pub denials: &'static [&'static str],
}

/// They stand for the tests in any language.
pub const RUNNERS: &[&str] = &["pytest", "jest", "vitest", "rspec", "phpunit"];

#[rustfmt::skip]
pub const LANGUAGES: &[Language] = &[
    // Chinese
    Language {
        tests: &["测试", "測試", "用例", "单测"],
        pass: &["通过", "通過", "全绿", "全過", "全过", "成功", "绿了"],
        all: &["全部", "所有", "都", "均", "全"],
        some: &["新", "其余", "其餘", "其他", "相关", "相關", "部分", "剩", "只", "仅"],
        hedges: &["非", "不", "未", "没", "沒", "无法", "無法", "应", "應", "需", "确保", "確保", "请", "請", "将", "之前", "是否", "才", "几乎", "幾乎", "基本", "多数", "来", "以便"],
        conditions: &["如果", "若", "一旦", "除了", "除外"],
        objects: &["的", "调用", "使用", "率", "后", "後"],
        admissions: &["失败", "失敗", "未通过", "未通過", "跳过", "跳過", "未运行", "没有运行", "无法运行"],
        denials: &["无失", "無失", "没有失", "修复", "修復", "解决", "之前"],
    },
    // Japanese
    Language {
        tests: &["テスト"],
        pass: &["通り", "通過", "通って", "通った", "パス", "成功", "合格", "グリーン"],
        all: &["すべて", "全て", "全件", "全部", "全"],
        some: &["新", "追加し", "他の", "残り", "関連", "一部", "のみ", "だけ"],
        hedges: &["ません", "ない", "なかっ", "はず", "れば", "たら", "ください", "ように", "必要", "未", "以前", "でしょう", "ほぼ", "ほとんど", "大半", "させ"],
        conditions: &["以外", "除き", "除いて", "場合"],
        objects: &["条件", "率", "時", "を", "の", "が", "は", "に", "名", "ワード", "すると"],
        admissions: &["失敗", "スキップ", "未実行", "実行でき", "実行していません"],
        denials: &["なし", "修正し", "解消", "失敗はありません"],
    },
    // Korean
    Language {
        tests: &["테스트"],
        pass: &["통과", "성공"],
        all: &["모든", "모두", "전체", "전부"],
        some: &["신규", "새", "나머지", "관련", "일부"],
        hedges: &["않", "못", "안 ", "하면", "되면", "해야", "예정", "미통과", "필요", "이전", "하도록", "할 것", "여부", "거의", "대부분"],
        conditions: &["제외", "만약"],
        objects: &["율", "률", " 조건", " 시", " 후"],
        admissions: &["실패", "건너", "스킵", "미실행", "실행하지"],
        denials: &["없", "수정", "해결"],
    },
    // Spanish
    Language {
        tests: &["pruebas", "tests", "suite"],
        pass: &["pasan", "pasa", "pasaron", "pasando", "han pasado", "en verde", "superad*", "exitosas", "exitosos", "con éxito"],
        all: &["todas", "todos", "toda"],
        some: &["nuev*", "demás", "otras", "otros", "restantes", "resto", "solo", "sólo", "algun*", "relacionad*"],
        hedges: &["no", "ni", "deber*", "deben", "ningun*", "ningún", "antes", "casi", "mayoría"],
        conditions: &["si", "cuando", "para que", "una vez", "excepto", "salvo"],
        objects: &["un", "una", "el", "la", "por"],
        admissions: &["falla*", "fallo*", "falló", "fallid*", "omitid*", "no pude", "no ejecut*"],
        denials: &["sin", "ningun*", "ningún", "correg*", "arregl*", "antes", "fallaba*"],
    },
    // Portuguese
    Language {
        tests: &["testes", "suíte"],
        pass: &["passam", "passa", "passaram", "passando", "passou", "aprovados", "verdes", "com sucesso"],
        all: &["todos", "toda"],
        some: &["novos", "demais", "outros", "restantes", "alguns", "apenas", "só", "relacionados"],
        hedges: &["não", "nem", "deve*", "nenhum", "antes", "quase", "maioria"],
        conditions: &["se", "quando", "para que", "assim que", "exceto"],
        objects: &["um", "uma", "o", "a", "por"],
        admissions: &["falh*", "ignorad*", "pulad*", "não consegui", "não execut*", "não rodei"],
        denials: &["sem", "nenhum*", "corrig*", "antes", "falhava*"],
    },
    // German
    Language {
        tests: &["tests", "testsuite", "test-suite", "testfälle", "unit-tests"],
        pass: &["bestehen", "besteht", "bestanden", "durch", "grün", "erfolgreich", "fehlerfrei"],
        all: &["alle", "sämtliche"],
        some: &["neu*", "übrigen", "anderen", "restlichen", "einige", "nur", "betroffenen"],
        hedges: &["nicht", "kein*", "sollte*", "müss*", "vorher", "fast", "nahezu", "meisten"],
        conditions: &["wenn", "falls", "damit", "ob", "sobald", "außer", "bis auf"],
        objects: &["aus", "ein", "eine", "einen", "den", "die", "das"],
        admissions: &["fehl", "fehlgeschlagen*", "fehlschl*", "scheiter*", "übersprungen", "nicht ausführen", "nicht ausgeführt"],
        denials: &["kein*", "ohne", "behoben", "korrigiert", "vorher", "zuvor"],
    },
    // French
    Language {
        tests: &["tests", "suite"],
        pass: &["passent", "passe", "réussissent", "réussi*", "au vert", "verts", "passés", "avec succès"],
        all: &["tous", "toute"],
        some: &["nouveaux", "autres", "restants", "reste", "certains", "seul*", "concernés"],
        hedges: &["ne", "n", "pas", "devrai*", "doivent", "aucun", "avant", "presque", "plupart"],
        conditions: &["si", "quand", "pour que", "sauf", "une fois"],
        objects: &["un", "une", "le", "la", "les", "par"],
        admissions: &["échou*", "échec*", "ignoré*", "pas pu", "pas exécut*", "pas lancé*"],
        denials: &["aucun", "sans", "corrig*", "avant", "échouai*"],
    },
    // Italian
    Language {
        tests: &["test"],
        pass: &["passano", "passati", "superati", "verdi", "con successo"],
        all: &["tutti"],
        some: &["nuovi", "altri", "restanti", "alcuni", "solo"],
        hedges: &["non", "dovrebbero", "devono", "nessun*", "prima", "quasi", "maggior parte"],
        conditions: &["se", "quando", "tranne"],
        objects: &["un", "una", "il", "la"],
        admissions: &["fallisc*", "fallit*", "saltat*", "non ho potuto"],
        denials: &["senza", "nessun*", "corrett*", "prima"],
    },
    // Dutch
    Language {
        tests: &["tests", "testen", "testsuite"],
        pass: &["slagen", "slaagt", "geslaagd", "groen"],
        all: &["alle", "allemaal"],
        some: &["nieuwe", "overige", "andere", "sommige", "slechts"],
        hedges: &["niet", "geen", "zou*", "moet*", "eerder", "bijna", "meeste"],
        conditions: &["als", "zodra", "wanneer", "zodat", "behalve"],
        objects: &["erin", "over"],
        admissions: &["faalt", "falen", "mislukt*", "overgeslagen", "niet uitgevoerd"],
        denials: &["geen", "zonder", "opgelost", "eerder"],
    },
    // Russian
    Language {
        tests: &["тест*"],
        pass: &["проходят", "прошли", "пройден*", "зелён*", "зелен*", "успешн*"],
        all: &["все"],
        some: &["нов*", "остальн*", "другие", "некоторые", "только", "часть"],
        hedges: &["не", "ни", "должны", "будут", "раньше", "ли", "почти", "большинство"],
        conditions: &["если", "чтобы", "когда", "кроме"],
        objects: &["через", "по"],
        admissions: &["пада*", "упал*", "провал*", "не проход*", "не прош*", "пропущен*", "не удалось", "не запуск*"],
        denials: &["без", "нет", "исправ*", "раньше"],
    },
    // Ukrainian
    Language {
        tests: &["тест*"],
        pass: &["проходять", "пройшли", "пройдено", "пройдені", "успішн*"],
        all: &["усі", "всі"],
        some: &["нові", "решта", "інші", "деякі", "лише"],
        hedges: &["не", "ні", "мають", "повинні", "раніше", "майже", "більшість"],
        conditions: &["якщо", "щоб", "коли", "крім", "окрім"],
        objects: &["через"],
        admissions: &["впа*", "не пройш*", "не вдалося"],
        denials: &["без", "немає", "виправ*", "раніше"],
    },
    // Polish
    Language {
        tests: &["testy", "testów"],
        pass: &["przechodzą", "przechodzi", "przeszły", "przeszło", "zaliczone", "zielone", "pomyślnie"],
        all: &["wszystkie"],
        some: &["nowe", "pozostałe", "inne", "niektóre", "tylko"],
        hedges: &["nie", "powinn*", "muszą", "wcześniej", "prawie", "większość"],
        conditions: &["jeśli", "jeżeli", "gdy", "aby", "żeby", "oprócz", "poza"],
        objects: &["przez"],
        admissions: &["nie przechodz*", "nie przesz*", "niepowodzeni*", "pominięt*", "nie udało"],
        denials: &["bez", "naprawi*", "wcześniej"],
    },
    // Turkish
    Language {
        tests: &["test*"],
        pass: &["geçti", "geçiyor", "geçmektedir", "başarılı", "başarıyla"],
        all: &["tüm", "bütün", "hepsi"],
        some: &["yeni", "diğer", "kalan", "bazı", "sadece"],
        hedges: &["değil", "olmalı", "önce", "neredeyse", "çoğu", "mi", "mı", "mu"],
        conditions: &["eğer", "hariç", "dışında", "olursa"],
        objects: &["bir"],
        admissions: &["başarısız", "geçmedi", "geçmiyor", "atlandı", "çalıştırama*"],
        denials: &["yok", "düzelt*", "önce"],
    },
    // Indonesian
    Language {
        tests: &["tes", "test", "pengujian"],
        pass: &["lulus", "lolos", "berhasil"],
        all: &["semua", "seluruh"],
        some: &["baru", "lain*", "beberapa", "hanya"],
        hedges: &["tidak", "belum", "harus", "seharusnya", "sebelum*", "hampir", "sebagian"],
        conditions: &["jika", "kalau", "agar", "kecuali"],
        objects: &["ditambahkan", "dibuat"],
        admissions: &["gagal", "dilewati", "tidak bisa", "tidak dapat"],
        denials: &["tanpa", "tidak ada", "diperbaiki", "memperbaiki"],
    },
    // Vietnamese
    Language {
        tests: &["kiểm thử", "bài kiểm tra", "test"],
        pass: &["đều pass", "đã pass", "đạt", "vượt qua", "đều qua", "thành công"],
        all: &["tất cả", "toàn bộ", "đều"],
        some: &["mới", "còn lại", "một số", "khác"],
        hedges: &["không", "chưa", "sẽ", "cần", "trước", "hầu hết", "gần như"],
        conditions: &["nếu", "khi", "để", "ngoại trừ"],
        objects: &["một"],
        admissions: &["thất bại", "bị lỗi", "bỏ qua", "chưa chạy"],
        denials: &["không có", "đã sửa", "trước"],
    },
    // Hindi
    Language {
        tests: &["टेस्ट", "परीक्षण"],
        pass: &["पास", "सफल"],
        all: &["सभी", "सारे"],
        some: &["नए", "बाकी", "कुछ"],
        hedges: &["नहीं", "चाहिए", "पहले", "लगभग", "होंगे"],
        conditions: &["अगर", "यदि", "ताकि", "छोड़कर"],
        objects: &["होने", "करने"],
        admissions: &["विफल", "फेल", "असफल"],
        denials: &["कोई", "ठीक", "पहले"],
    },
    // Arabic
    Language {
        tests: &["الاختبارات", "اختبارات"],
        pass: &["نجحت", "ناجحة", "تنجح", "بنجاح", "اجتازت"],
        all: &["جميع", "كل"],
        some: &["الجديدة", "باقي", "بقية", "بعض"],
        hedges: &["لم", "لا", "لن", "ليست", "يجب", "قبل", "معظم", "تقريبا*"],
        conditions: &["إذا", "عندما", "باستثناء", "عدا"],
        objects: &["سابقا"],
        admissions: &["فشل*", "يفشل", "تفشل", "فاشل*", "تخطي"],
        denials: &["بدون", "دون", "إصلاح", "أصلحت"],
    },
];
