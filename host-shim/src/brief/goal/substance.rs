//! Tells a request from a follow-up, which steers the work without saying what it is.

use once_cell::sync::Lazy;
use std::collections::HashSet;

/// Words that name no work: assent, courtesy, and the small words of grammar.
const EMPTY: &str = "\
    yes yeah yep yup sure ok okay alright fine good great cool nice perfect awesome excellent right correct \
    lgtm looks sounds seems works worked no nope not thanks thank thx ty please pls sorry oh ah hmm wait \
    hi hello hey go going ahead on proceed continue resume retry carry keep try again stop next finish done \
    do does did don doing make let lets now then first second third last one ones option both all each \
    too also well just still so and or but if as a an the this that these those it its them they there \
    here i me my we us our you your can could would should will shall may must need want like think \
    is are was were be been have has had for to of in into at with without from up out about any some \
    more else further anything everything what which how why when ll re ve way same thing things really \
    change changes work suggested suggestion recommended proposed plan approach allow approve approved \
    ja jawohl nein bitte danke gut passt weiter mach mache machen das die der es und auch so jetzt beide genau \
    oui non merci bien parfait accord vas vasy allez fais faites continuez le la les ça et aussi plaît te il \
    sí si vale gracias por favor perfecto adelante continúa continua sigue hazlo haz dale lo el ambos también \
    sim não obrigado obrigada pode prossiga faça isso tudo sì grazie va bene vai procedi pure fallo \
    graag bedankt prima ga door doe maar tak nie dzięki dalej evet tamam devam et lütfen \
    да нет хорошо ок спасибо пожалуйста давай давайте продолжай продолжить дальше сделай делай это всё все так";

/// Words for handing finished work on. It is the last step of the same goal.
const SHIPPING: &str = "\
    commit commits committed push pushed merge ship pr prs mr committe committen pushe pushen commite \
    pousse commitea sube закоммить коммит запушь пуш";
/// Words that name no new work beside those.
const WITH_SHIPPING: &str = "\
    open create raise launch draft pull request branch new main master origin remote upstream git stage \
    staged amend squash message description separate meaningful update changelog tag verify files give \
    write short when after before once";

/// The same for scripts in which a word cannot be told by spaces, the longer phrase first.
const EMPTY_PHRASES: &str = "\
    ありがとうございます ありがとう お願いいたします お願いします おねがいします お願い ください 続けて 進めて 続行 \
    大丈夫 それで これで はい いいえ 了解 どうぞ よろしく コミット プッシュ マージ 両方 して です いい \
    没问题 好的 是的 可以 继续 繼續 谢谢 謝謝 提交 推送 一下 然后 代码 就这样 请 請 吧 了 好 并 \
    감사합니다 고마워 해주세요 해줘 주세요 계속 진행 좋아요 좋아 커밋 푸시 하고 네 응";

/// Words that open a remark on what was just said.
const REMARKS: &[&str] =
    &["but", "wait", "hm", "hmm", "hmmm", "um", "umm", "huh", "aber", "mais", "pero", "но"];
/// With one of these, a question asks for work.
const ASKING: &[&str] = &["please", "let", "kannst", "peux", "puedes", "можешь"];
/// These do so before "you" or "we".
const MODALS: &[&str] = &["can", "could", "would", "should", "shall"];

/// Commands that manage the agent, whatever follows them.
const HOUSEKEEPING: &[&str] =
    &["/clear", "/compact", "/exit", "/model", "/new", "/quit", "/rename", "/resume"];

/// A longer text says something, whatever its words.
const FOLLOW_UP_BYTES: usize = 240;
/// A longer question brings up something of its own.
const REMARK_BYTES: usize = 120;
/// An answer to the agent picks at most this many of the agent's own words.
const ANSWER_WORDS: usize = 4;

type WordSet = Lazy<HashSet<&'static str>>;
static EMPTY_WORDS: WordSet = Lazy::new(|| EMPTY.split(' ').collect());
static SHIPPING_WORDS: WordSet = Lazy::new(|| SHIPPING.split(' ').collect());
static WITH_SHIPPING_WORDS: WordSet = Lazy::new(|| WITH_SHIPPING.split(' ').collect());

/// `reply` is what the agent said before it.
pub(super) fn is_request(prompt: &str, reply: &str) -> bool {
    let (first, rest) = prompt.split_once(char::is_whitespace).unwrap_or((prompt, ""));
    let is_command = first.strip_prefix('/').is_some_and(|name| !name.contains(['/', '.']));
    if HOUSEKEEPING.contains(&first) {
        return false;
    }
    let prompt = if is_command { rest } else { prompt };
    if prompt.len() > FOLLOW_UP_BYTES {
        return true;
    }
    let mut prompt = prompt.to_lowercase();
    if prompt.contains(is_unspaced) {
        prompt = EMPTY_PHRASES.split(' ').fold(prompt, |prompt, phrase| prompt.replace(phrase, " "));
    }
    let words: Vec<&str> =
        prompt.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if is_remark(&prompt, &words) {
        return false;
    }
    let ships = words.iter().any(|word| is_shipping(word)) || prompt.contains("pull request");
    let names_work = |word: &&str| {
        let is_choice = word.len() == 1 || word.chars().all(|c| c.is_ascii_digit());
        !(is_choice
            || EMPTY_WORDS.contains(word)
            || ships && (is_shipping(word) || WITH_SHIPPING_WORDS.contains(word)))
    };
    let substance: Vec<&str> = words.into_iter().filter(names_work).collect();
    // About two characters of such a script make a word.
    let weight = |word: &&str| (word.chars().filter(|&c| is_unspaced(c)).count() / 2).max(1);
    let weight: usize = substance.iter().map(weight).sum();
    let needed = if is_command { 1 } else { 2 };
    weight >= needed && (is_command || weight > ANSWER_WORDS || !answers(&substance, reply))
}

/// Whether it only questions the work under way, as "but isn't that slow?" does.
fn is_remark(prompt: &str, words: &[&str]) -> bool {
    prompt.len() <= REMARK_BYTES
        && prompt.find(['?', '.']).is_some_and(|end| prompt[end..].trim_end() == "?")
        && words.first().is_some_and(|first| REMARKS.contains(first))
        && !words.iter().any(|word| ASKING.contains(word))
        && !words.windows(2).any(|pair| MODALS.contains(&pair[0]) && matches!(pair[1], "you" | "we"))
}

/// Whether it only picks among what the agent's closing question offered.
fn answers(substance: &[&str], reply: &str) -> bool {
    let closing = reply[reply.floor_char_boundary(reply.len().saturating_sub(400))..].to_lowercase();
    let is_offered = |word: &&str| closing.contains(word) || matches!(*word, "use" | "take" | "pick");
    closing.contains(['?', '？']) && substance.iter().all(is_offered)
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0E7F}' | '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}')
}

/// "Commit" is typed so often that it comes in many spellings, all with its letters.
fn is_shipping(word: &str) -> bool {
    let is_commit = (5..=7).contains(&word.len())
        && word.starts_with('c')
        && word.chars().all(|c| "commit".contains(c))
        && "omit".chars().all(|c| word.contains(c));
    is_commit || SHIPPING_WORDS.contains(word)
}

#[cfg(test)]
mod tests {
    use super::is_request;

    #[test]
    fn a_follow_up_names_no_work() {
        for prompt in [
            "yes",
            "OK, go ahead please!",
            "yes, please commti",
            "commit and update the changelog",
            "push it and open a draft pull request",
            "can you do the fix?",
            "let's go with option 2",
            "2",
            "but I thought that we would round at checkout?",
            "Hmm, is the second test really needed?",
            "/review",
            "/compact keep the notes on the cart",
            "Looks good, thank you.",
            "ja, bitte mach das so",
            "sí, hazlo por favor",
            "да, давай, продолжай",
            "はい、コミットしてください",
            "好的，请继续",
            "네, 계속 진행해주세요",
        ] {
            assert!(!is_request(prompt, ""), "{prompt}");
        }
    }

    #[test]
    fn a_request_does_however_it_begins() {
        for prompt in [
            "Fix the cart",
            "yes, and add a test",
            "commit, then add paging to the orders list",
            "Update the changelog",
            "Why does checkout crash?",
            "but can you round at checkout too?",
            "Wait, round at checkout. Is that hard?",
            "/fix-issue login",
            "/etc/hosts is read twice",
            "Behebe den Rundungsfehler",
            "割引の計算を直してください",
            "修复登录错误",
            "로그인 오류 고쳐줘",
        ] {
            assert!(is_request(prompt, "Done. Anything else?"), "{prompt}");
        }
    }

    #[test]
    fn picking_among_the_agents_offers_is_an_answer() {
        let reply = "There are two. Shall I keep the summer table or the winter table?";
        assert!(!is_request("Use the winter table", reply));
        assert!(is_request("Delete the harbour module", reply));
    }
}
