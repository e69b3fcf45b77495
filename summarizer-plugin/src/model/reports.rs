//! The results that a model's sentence reports. A progress log is terse, so this reads far more loosely than
//! would be fair to an agent's prose.

use crate::facts::claims::{Statement, Subject, TestScope};
use crate::shell::CheckKind;
use log_text::{Reply, pattern};
use regex::Regex;

pub struct Report {
    pub subject: Subject,
    /// In lower case.
    pub clause: String,
    /// Given as the agent's word.
    pub is_hearsay: bool,
}

pub struct Reading {
    pub reports: Vec<Report>,
    /// Whether it says that tests fail.
    pub tells_failure: bool,
}

/// With the marks and spaces that end them.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut start = 0;
    let ends = pattern!(r"[.;!] |[。；！]").find_iter(text).map(|mark| mark.end()).chain([text.len()]);
    ends.map(|end| &text[std::mem::replace(&mut start, end)..end]).filter(|it| !it.is_empty()).collect()
}

impl Reading {
    pub fn of(sentence: &str) -> Self {
        let statement = Statement::of(&Reply::parse(sentence));
        let text = plain(sentence);
        let tells_failure = statement.admissions.failing_tests && !is_only_faultless(&text);
        let is_about_tests =
            |subject: &Subject| matches!(subject, Subject::Tests { .. } | Subject::Everything);
        let strict = statement.claims.into_iter().map(|claim| Report {
            subject: claim.subject,
            clause: claim.words.to_lowercase(),
            is_hearsay: false,
        });
        let mut reports: Vec<_> =
            strict.filter(|it| !tells_failure || !is_about_tests(&it.subject)).collect();
        for (before, clause, after) in clauses(&text) {
            let subjects = successes(before, clause).into_iter().chain(deeds(before, clause));
            // Beside a failure, only "now all pass" is more than the rest of that run.
            let is_last_word = pattern!(r"\b(all|now|again|everything)\b").is_match(clause)
                && !pattern!(r"\b(other|others|remaining|rest|else|except|but|apart|aside)\b")
                    .is_match(clause)
                && !failing().is_match(&[clause, after].concat());
            let is_hearsay = pattern!(r"\b(says?|said|claim(s|ed)?|according)\b|\bagent (report|state)[sd]")
                .is_match(&[before, clause].concat());
            let subjects = subjects.filter(|it| !is_about_tests(it) || !tells_failure || is_last_word);
            reports.extend(subjects.map(|subject| Report { subject, clause: clause.into(), is_hearsay }));
        }
        Reading { reports, tells_failure }
    }
}

/// Stands for each way of saying that nothing failed, whose "no" takes nothing back.
const FAULTLESS: &str = "faultless";

fn plain(sentence: &str) -> String {
    let text = sentence.to_lowercase().replace(['*', '`'], "").replace('’', "'");
    let counted = pattern!(
        r"\b(?:no|zero|0|without(?: any)?) (?:more |remaining |failing |failed )?(\w+ )??(?:fail(?:ures?|ed|ing|s)?|errors?|regressions?|warnings?)\b",
        r"\bno (?:failing|failed) (\w+\b)|\bno longer fails?\b|\bexit(?:ed|s)?(?: with)?(?: code| status)? 0\b|\bchecks? out\b",
    );
    let text = counted.replace_all(&text, format!("${{1}}${{2}} {FAULTLESS}"));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn failing() -> &'static Regex {
    pattern!(r"\b(fail\w*|red|broken)\b")
}

fn is_only_faultless(text: &str) -> bool {
    text.contains(FAULTLESS) && !failing().is_match(text)
}

/// Each with the text before and after it.
fn clauses(text: &str) -> Vec<(&str, &str, &str)> {
    let joints = pattern!(r",? (and|so|then|which) |, but |, | [—–-] |—|[，、]");
    let mut start = 0;
    let ends =
        joints.find_iter(text).map(|joint| joint.range()).chain(std::iter::once(text.len()..text.len()));
    let clause = |end: std::ops::Range<usize>| {
        let from = std::mem::replace(&mut start, end.end);
        (&text[..from], &text[from..end.start], &text[end.start..])
    };
    ends.map(clause).collect()
}

/// `lead` is a clause up to the end of the deciding words. A wish reaches over later clauses, and a denial does not.
fn is_reserved(before: &str, lead: &str) -> bool {
    let wish = pattern!(
        r"\b(will|should|would|must|if|whether|until|once|needs?|plans?|wants?|asked|asks|trying|working|waiting|expects?)\b"
    );
    let denial =
        pattern!(r"\b(not|no|none|never|nothing|neither|cannot|unable|tried|failed|rejected|yet)\b|n't\b");
    wish.is_match(before) || wish.is_match(lead) || denial.is_match(lead)
}

/// Tests, checks and CI that are said to have gone well.
fn successes(before: &str, clause: &str) -> Vec<Subject> {
    // At the clause's end or before an adjunct, where it says how the subject did.
    let verdict = pattern!(concat!(
        r"(\b(pass(e[sd]|ing)?|ok(ay)?|green|succeed(s|ed)?|success(ful(ly)?)?|clean(ly)?|faultless|fine|good)\b|[✓✔✅])",
        r"(\s*($|[^\s\w'-]|\d)| (now|again|after|on|in|with|without|for|locally|across|as|too|remain\w*|faultless|\w+ly)\b)",
    ));
    let attribute = pattern!(
        r"(^|[✓✔✅] ?)(all |\d+ )*(passing|passed|green|clean|successful)( all| the| \d+)* [\w-]+",
        r"^[✓✔✅] ?\w+|\bsuccessfully (re-?)?(ran|executed)( \S+){1,4}|\bpasse[sd] (all|every|the (full|whole|entire))( \S+){1,3}",
        r"\b(verified|validated|confirmed)\b.{0,30}\b(with|by|via|through|using|against)( \S+){1,4}",
    );
    let is_authoring =
        pattern!(r"^(add|wrote|creat|updat|renam|remov|document|refactor)\w*\b.* (for|of|that|to|when) ");
    let found =
        verdict.find(clause).map(|it| &clause[..it.start()]).filter(|lead| !is_authoring.is_match(lead));
    let leads = found.into_iter().chain(attribute.find(clause).map(|it| &clause[..it.end()]));
    let subjects = |lead: &str| {
        let is_bare = pattern!(r"^((all|they|it|both|everything|now|are|is|with|of|them|\d+(/\d+)?) ?)*$")
            .is_match(lead);
        let is_count = is_bare && lead.contains(|c: char| c.is_ascii_digit());
        let mut subjects = subjects_in(if is_bare { before } else { lead });
        if subjects.is_empty() && is_count {
            subjects.push(Subject::Tests { scope: TestScope::Some(Vec::new()), count: None });
        }
        subjects
    };
    leads.filter(|lead| !is_reserved(before, lead)).flat_map(subjects).collect()
}

fn subjects_in(text: &str) -> Vec<Subject> {
    let is_all =
        pattern!(r"(^|\b(all|full|whole|entire|every) )(the |\d+ )*(tests?|suite|specs)\b").is_match(text);
    let scope = if is_all { TestScope::All } else { TestScope::Some(Vec::new()) };
    let check = |kind| Subject::Check { kind, command: None };
    let table = [
        (
            pattern!(
                r"\b(tests?|testing|suites?|specs|test_\w+|\w*(py|vi|unit|next)test|jest|rspec|mocha|phpunit)\b"
            ),
            Subject::Tests { scope, count: None },
        ),
        (pattern!(r"\b(builds?|built|compil(es?|ed|ation))\b"), check(CheckKind::Build)),
        (pattern!(r"\b(lint(s|er|ing)?|clippy|eslint|ruff)\b"), check(CheckKind::Lint)),
        (pattern!(r"\b(type[ -]?check\w*|^types|tsc|mypy)\b"), check(CheckKind::Types)),
        (pattern!(r"\b(ci|github actions)\b"), Subject::Ci),
    ];
    table.into_iter().filter(|(words, _)| words.is_match(text)).map(|(_, subject)| subject).collect()
}

/// Commits, pushes, pull requests and merges, in the languages in which passing tests are understood.
fn deeds(before: &str, clause: &str) -> Vec<Subject> {
    let table = [
        (
            pattern!(
                r"\bcomm?itt?ed\b|\b(created|made|landed|recorded|added|amended) (a |the |new |one |git |\d+ )*commits?($|[^\w ]| (\w*\d|with|for|on|to)\w*\b)",
                r"^(ran )?git commit($|[.;])|^commits the |\bchecked in (the|all) |\b(saved|landed|recorded)\b.* (in|as) (a |one |new )*commit\b|\bcommit:? (was |is )?(created|made|done|succeeded|successful|complete)",
                r"已提交|提交了|提交完成|并提交|コミット(しました|した|済|を作成|完了)|커밋(했|함|됨| 완료|되었|하고)|закоммич|закоммити|(создан|сделан|создал|сделал) коммит",
                r"\b(comm?itt?et|comm?itt?[eé]s?\b|commité|comm?itt?e?a[dt][oa]|commitou)|\bcommit (erstellt|creado|realizado|hecho|criado|feito|créé|effectué)|\b(hizo|hice|fiz|fez) (el |un |o |um )?commit",
            ),
            Subject::Commit { hash: None },
        ),
        (
            pattern!(
                r"\bpushed($|[.;!]| (it|them|successfully|everything)\b)|\bpushed\b.*\b(origin|remote|upstream|main|master|branch|git(hub|lab)|commits?|changes|fix|work)\b",
                r"\b(branch|commits?|changes|fix|work)\b.*\bpushed\b|\bpush:? (to \S+ )?(was |is )?(done|succeeded|successful|complete|ok\b)",
                r"^(ran )?git push($|[.;])|\bpublished the branch\b|\b(published|uploaded|sent|synced|is now|are now)\b.*\b(to|on|with) (the )?(origin|remote\b($|[.;])|upstream\b($|[.;]))",
                r"已推送|推送了|推送到|并推送|プッシュ(しました|した|済|完了)|푸시(했|함|됨| 완료|되었)|запуш[еи]|\bgepusht\b|\bpoussée?s? (sur|vers)|\bpush (realizado|hecho|feito|effectué)|\b(hizo|hice|fiz|fez) (el |o )?push",
            ),
            Subject::Push,
        ),
        (
            pattern!(
                r"\b(opened|created|raised|submitted|filed|put up) (\S+ ){0,3}(pr|mr|(pull|merge)[ -]request)\b($|[^\w ]| (#|\d|(for|with|to|against|on|at|from)\b))",
                r"\b(pr|mr|(pull|merge)[ -]request)\b[ #!\d:]*(\w+ ){0,2}(opened|created|submitted|open\b|up\b|ready\b|erstellt|eröffnet|cread[oa]|abiert[oa]|criad[oa]|abert[oa]|créée?|ouverte?)",
                r"/(pull|merge_requests)/\d|(创建了?|已创建|создан|открыт|создал|открыл) ?(pr|pull request)\b|(\bpr|プルリクエスト)[ #\d]*(を作成|已创建|[을를]? ?생성)",
            ),
            Subject::PullRequest { number: None },
        ),
        (
            pattern!(
                r"\bmerged\b.*\b(pr|mr|(pull|merge) request)\b|\b(pr|mr|(pull|merge) request)\b.*\bmerged\b"
            ),
            Subject::Merge,
        ),
    ];
    let is_denied_abroad =
        pattern!(r"[未没沒]|ません|않|못|(^| )(не|nicht|kein\w*|não|pas|sin|sem) ").is_match(clause);
    let is_told =
        |words: &Regex| words.find(clause).is_some_and(|it| !is_reserved(before, &clause[..it.end()]));
    table.into_iter().filter(|(words, _)| !is_denied_abroad && is_told(words)).map(|(_, it)| it).collect()
}
