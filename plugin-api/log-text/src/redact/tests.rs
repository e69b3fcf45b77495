use super::*;
use crate::excerpt;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Made at run time, so that no scanner takes this file for a leak.
fn jumble(length: usize) -> String {
    "aB3dE5gH7jK9mN2pQ4sT6vW8yZ".chars().cycle().take(length).collect()
}

fn fence(end: &str) -> String {
    format!("-----{end} RSA {} KEY-----", "PRIVATE")
}

#[test]
fn values_go_and_their_surroundings_stay() {
    let templates = [
        "DB_PASSWORD=§ make run",
        "PGPASS=§",
        "export MY_API_KEY='§'",
        "MYSQL_PWD=§; echo",
        "DB_PASSWORD_PROD=§",
        "SECRET_KEY_BASE=§",
        "STRIPE_KEY=§",
        "aws_secret_access_key = §",
        r#"{"apiKey": "§", "n": 1}"#,
        r#"{\"client_secret\":\"§\"}"#,
        r#"config["password"] = "§""#,
        r#""accountId":"§""#,
        "  password: §\n  port: 5432",
        "x-api-key: §",
        "key=token=§",
        "https://example.test/cb?access_token=§",
        "//registry.example.test/:_authToken=§",
        "postgres://app:§@db:5432/shop",
        "redis://:§@cache",
        "mysql -u root -p§ shop",
        "sshpass -p § ssh -p 22 host",
        "docker login -u me -p § example.test",
        "redis-cli -h cache -a § ping",
        "curl -s -u me:§ https://example.test",
        "tool --password § --verbose",
        "tool --api-key=§",
        "tool --token §",
        "-H 'Authorization: Basic §'",
        "sent Bearer § twice",
        "data:image/png;base64,§",
        "https://hooks.slack.com/services/§",
        "https://chat.example.test/api/webhooks/42/§",
    ];
    for template in templates {
        assert_eq!(redact(&template.replace('§', &jumble(24))), template.replace('§', MARK));
    }
}

#[test]
fn weak_and_odd_passwords_go_whole() {
    for (template, secret) in [
        ("DB_PASSWORD=§", "swordfish"),
        ("PGPASSWORD=§ psql", "1234"),
        ("DB_PASSWORD=§", "$2b$a(b)c.d"),
        ("password: §", "swordfish"),
        ("password = \"§\" # mine", "correct \\\"horse\\\" staple"),
        ("password = \"§", "cut off her"),
        ("postgres://u:§@h", "pw"),
        ("postgres://u:§@h/db", "p@ss"),
        ("postgres://u:§@h", "ab/cä"),
        ("Cookie: §", "id=1a; theme=dark"),
    ] {
        assert_eq!(redact(&template.replace('§', secret)), template.replace('§', MARK));
    }
}

#[test]
fn vendors_tokens_need_no_name() {
    let prefixes = "sk- sk-ant-api03- sk-or-v1- xai- sk_live_ rk_test_ whsec_ ghp_ github_pat_ glpat- xoxb- xapp- \
        AIza ya29. npm_ hf_ gsk_ dckr_pat_ hvs. pypi-Ag";
    let mut tokens: Vec<_> = prefixes.split(' ').map(|prefix| prefix.to_owned() + &jumble(36)).collect();
    tokens.extend([
        format!("AKIA{}", jumble(16).to_uppercase()),
        format!("AGE-SECRET-KEY-{}", jumble(40).to_uppercase()),
        format!("dop_v1_{}", "0f".repeat(32)),
        format!("SG.{0}.{0}", jumble(22)),
        format!("eyJ{0}.{0}.{0}", jumble(20)),
    ]);
    for token in tokens {
        assert_eq!(redact(&format!("got ({token}) back")), "got (<redacted>) back", "{token}");
    }
}

#[test]
fn key_blocks_go_even_when_cut_at_either_end() {
    for separator in ["\n", "\r\n", " ", "\\n"] {
        let body = [jumble(64), jumble(64), jumble(7)].join(separator);
        let (begin, end) = (fence("BEGIN") + separator, separator.to_owned() + &fence("END"));
        assert_eq!(redact(&format!("a: {begin}{body}{end} b")), "a: <redacted> b");
        assert_eq!(redact(&format!("a: {begin}{body}")), "a: <redacted>");
        assert_eq!(redact(&format!("a: {begin}{body}… and on")), "a: <redacted> and on");
        assert_eq!(redact(&format!("{}{end} b", &body[60..])), "<redacted> b");
    }
    let numbered = format!("1:{}\n2:{1}\n3:{1}\n[cut] 3 failed", fence("BEGIN"), jumble(64));
    assert_eq!(redact(&numbered), "1:<redacted>\n[cut] 3 failed");
}

#[test]
fn test_output_identifiers_code_and_prose_stay() {
    for text in [
        "--- PASS: TestX1234 (0.00s)",
        "PASS src/auth/token.test.ts",
        "PASS=12 FAIL=0",
        "# pass: 12",
        "test auth::token::expires_after_60s ... ok",
        "FAILED tests/test_auth.py::test_password: AssertionError",
        "test_refresh_token: 1.234s",
        "[main 3f2a9c1] Rotate the secret key",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "Subagent 1f3318a7-c50b-4fa1-a544-6ad3d9703d5d: done",
        "let token = lexer.next_token();",
        "password = request.form['password']",
        "api_key = os.environ.get(\"API_KEY\")",
        "connect(password=password, token=self.token)",
        "fn login(password: &str, token: Option<String>, secret: Vec<u8>)",
        "Auth{Token: raw.BearerToken}, Login{Password: password}, log(\"pass=%q\")",
        "if token == other || password === given {",
        "name = input(\"Password: \")",
        "max_tokens=4096 token=3 sort_key=name2024x",
        "PWD=/home/me OLDPWD=/srv CACHE_KEY=v2",
        "DB_PASSWORD=$DB_PASSWORD TOKEN=${{ secrets.TOKEN }} API_KEY=<yours> SECRET=",
        "DB_PASSWORD_FILE=/run/secrets/db1",
        "Unexpected token: identifier",
        "Wrong password: please try again",
        "Author: someone1234567890@example.test",
        "Added bearer authentication and a --token flag",
        "docker login --password-stdin; mysql -u root -p shop; mkdir -p out",
        "http://localhost:5173/@vite/client and ssh://git@example.test:22/a",
        "a task-runner-with-2-workers and sk-learn-compatible-api",
    ] {
        assert!(matches!(redact(text), Cow::Borrowed(_)), "{text} became {}", redact(text));
    }
}

#[test]
fn a_loaded_credential_goes_wherever_it_stands() {
    let value = format!("plain{}", "words".repeat(2));
    remember(&format!("{value}\n"));
    remember("ollama");
    assert_eq!(redact(&format!("x{value}y from ollama")), "x<redacted>y from ollama");
}

#[test]
fn an_excerpt_is_redacted_before_it_is_cut() {
    let text = format!("use\tghp_\x1b[1m{}\r\nnow and later", jumble(36));
    assert_eq!(excerpt(&text, 19), "use <redacted>…");
}

fn pieces() -> impl Strategy<Value = String> {
    let fixed = "PASSWORD|token|_KEY|--secret|=|: | |\n|\"|'|\\|<redacted>|<|>|a://|:|@|sk-|eyJ|.|mysql -p|Bearer |é|…|curl -u ";
    let mut pieces: Vec<_> = fixed.split('|').map(str::to_owned).collect();
    pieces.extend([jumble(5), jumble(24), fence("BEGIN"), fence("END")]);
    prop::collection::vec(prop::sample::select(pieces), 0..16).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn redacting_twice_changes_nothing(text in pieces()) {
        let once = redact(&text);
        prop_assert_eq!(&redact(&once), &once);
    }

    #[test]
    fn no_context_hides_a_vendors_token(before in pieces(), after in pieces()) {
        let body = "Xy7".repeat(12);
        let text = format!("{before} ghp_{body}{after}");
        prop_assert!(!redact(&text).contains(&body));
    }
}

#[test]
fn an_excerpt_holds_no_control_character() {
    assert_eq!(excerpt("a\u{7f}b\0c\u{9b}d", 20), "a b c d");
}
