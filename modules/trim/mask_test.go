package trim_test

import (
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// In these lines the part between « and » is the secret. A ¦ keeps a made-up token from alarming a scanner.
var secretLines = []string{
	`    export API_TOKEN\=«abc\ def»`,
	`TOKEN=«abc» make`,
	`env GITHUB_TOKEN="«a b»" DB_PASS='«x»' ./run`,
	`AWS_SECRET_ACCESS_KEY = «wJalr/K7MDENG»`,
	`SIGNING_KEY_BASE64=«TUlJRXZn»`,
	`STRIPE_KEY=«a81Bc92Kd03Lm47Nq»`,
	`DB_PASSWORD_STAGING=«hunter» GH_TOKEN_RELEASE=«abc» APP_STORE_API_KEY_CONTENT=«LS0t» FASTLANE_SESSION=«abc»`,
	`security unlock-keychain -p «hunter» a.keychain && mkdir -p out`,
	`security import a.p12 -k a.keychain -P «hunter» -T codesign`,
	`xcrun altool --upload-app -f a.ipa -p «abcd-efgh»`,
	`PGPASSWORD=«postgres» psql`,
	`deploy --token «abc» --password=«hunter» --verbose`,
	`mvn -Dsonar.token=«sqp_1a2b3c4d5e» -Ddb.password=«hunter»`,
	`curl -u bob:«hunter2» https://example.com`,
	`fatal: https://bob:«p@ss:w0rd»@example.com/a.git not found`,
	`redis://:«hunter»@localhost:6379`,
	`https://«0a1b2c3d4e5f60718293a4b5»@example.com/`,
	`GET /v1?page=2&token=«abc»&x=1`,
	`Server=db;Password=«hunter»;Pooling=true`,
	`> Authorization: Bearer «abc.def»`,
	`-H 'authorization: Basic «Ym9iOmh1bnRlcg==»' -s`,
	`{'Authorization': 'token «abc»'}`,
	`sent Bearer «a1b2c3d4e5f6»`,
	`Cookie: «sid=a1b2c3d4e5; theme=dark»`,
	`X-Api-Key: «a1b2c3»`,
	`{"password": "«hunter»", "user": "bob"}`,
	`{\"client_secret\":\"«hunter»\"}`,
	`let apiKey = "«abcdef»"`,
	`password: «hunter2»`,
	`token: «9f8e7d6c5b4a39281706»`,
	`//registry.example/:_authToken=«abc»`,
	`bad credentials «ghp¦_0123456789abcdefghijABCDEFGHIJ012345».`,
	`key «AKIA¦IOSFODNN7EXAMPLE», «sk-¦ant-api03-Zm9vYmFy0123456789», «xoxb¦-1234567890-abcDEF»`,
	`"log\n«glpat¦-aB3dE6gH9jK2mN5pQ8sT»"`,
	"\x1b[31m«npm¦_0123456789abcdefghijABCDEFGHIJ012345»\x1b[0m",
	"\x1b[1mTOKEN=«abc»\x1b[0m",
	`"a\nTOKEN=«abc»\nb"`,
	`jwt «eyJ¦hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln-_x».`,
	`https://hooks.slack.com/services/«T0/B0/abc»`,
	"-----BEGIN RSA PRIVATE¦ KEY-----\r\n«MIIEowIBAAKCAQEA0Z3VS5JJcds3xfn»\r\n«Zg==»\r\n-----END RSA PRIVATE KEY-----\r\nnext",
	`"-----BEGIN PRIVATE¦ KEY-----«\nMIIEowIBAAKCAQEA0Z3VS5JJcds3xfn\nZg==»\n-----END PRIVATE KEY-----\n"`,
	"-----BEGIN PRIVATE¦ KEY-----\n«MIIEowIBAAKCAQEA0Z3VS5JJcds3xfn»\nerror: cut short",
	`  «MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj»`,
}

var ordinaryLines = []string{
	`token = lexer.next()`,
	`let token = tokens[0]`,
	`expected token: "("`,
	`unexpected token: identifier`,
	`SyntaxError: Unexpected token '<'`,
	`assert token == "abc123def456"`,
	`Token(kind=NUMBER, token='42')`,
	`token=EOF line=3`,
	`login(user=user, password=password)`,
	`self.password = password`,
	`password: String,`,
	`password = os.environ["PASSWORD"]`,
	`secret = cfg.v2.secret`,
	`{"password": "is too short"}`,
	`error: invalid password: too short`,
	`--password is required`,
	`--token <TOKEN>  the token`,
	`API_TOKEN=$API_TOKEN TOKEN=${X} SECRET= USE_TOKEN=true`,
	`max_tokens=100 TOKEN_URL=https://example.com/token PWD=/home/me CACHE_KEY=v2`,
	`src/token.rs:12:5 auth::token::parse lib/secret:12:5`,
	`--- FAIL: TestToken (0.00s)`,
	`test_reset_password: AssertionError`,
	`FAILED test_auth.py::test_password[abc123] - assert 401 == 200`,
	`ssh://git@example.com:22/a.git http://localhost:8080/a@b`,
	`docker run -u 1000:1000 img; sort -u a.txt`,
	`npm_config_global_prefix_for_the_workspace sk-learn-compatible-wrapper-lib`,
	`commit 3f786850e387550fdab836ed7e6dc881de23001b`,
	`e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855`,
	`Authorization: required`,
	`missing Bearer token`,
	`-----BEGIN CERTIFICATE-----`,
	`Build description signature: 3f786850e387550fdab836ed7e6dc881`,
	`PASSWORD_MIN_LENGTH=12 API_KEY_ID=AB12 SECRET_NAME=db TOKENIZER_MODE=fast SSH_AUTH_SOCK=/tmp/launchd.4F1RXm7sK/Listener`,
	`update users set password=? where id=?`,
	`want signature: func(int) error`,
}

func TestMaskHidesSecrets(t *testing.T) {
	for _, line := range secretLines {
		line = strings.ReplaceAll(line, "¦", "")
		want := line
		for strings.Contains(want, "«") {
			want = want[:strings.Index(want, "«")] + "[masked]" + want[strings.Index(want, "»")+len("»"):]
		}
		if got := trim.Mask(strings.NewReplacer("«", "", "»", "").Replace(line)); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
		if again := trim.Mask(want); again != want {
			t.Errorf("masking %q again gives %q", want, again)
		}
	}
}

func TestMaskLeavesOrdinaryText(t *testing.T) {
	for _, line := range ordinaryLines {
		if got := trim.Mask(line); got != line {
			t.Errorf("%q became %q", line, got)
		}
	}
	text := strings.Join(ordinaryLines, "\n")
	if n := testing.AllocsPerRun(10, func() { trim.Mask(text) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzMask(f *testing.F) {
	for _, line := range append(secretLines, ordinaryLines...) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := trim.Mask(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q, with another number of lines", text, got)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat("    cart_test.go:42: the total of 3 items in /home/me/shop/cart.go is 41.5, want 42\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		trim.Mask(text)
	}
}
