package trim_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/trim"
)

func detectLine(line string) trim.Detection { return trim.Detect(strings.Fields(line)) }

func TestDetectBuilds(t *testing.T) {
	// Traits: a is Apple, g is Guess, t is Tests, o is WantsOutput.
	for _, c := range []struct{ line, name, traits string }{
		{"xcodebuild -scheme test -destination platform=macOS", "xcodebuild build", "a"},
		{"xcodebuild clean test -scheme App -showBuildTimingSummary", "xcodebuild test", "at"},
		{"/usr/bin/xcodebuild clean build-for-testing", "xcodebuild build-for-testing", "a"},
		{"xcodebuild -exportArchive -archivePath a", "xcodebuild -exportArchive", "a"},
		{"swift build -c release -Xswiftc -h", "swift build", "a"},
		{"swift test --filter Cart -v", "swift test", "ato"},
		{"swift package resolve", "swift package resolve", "a"},
		{"swiftc main.swift", "swiftc", "a"},
		{"bundle exec fastlane ios test", "fastlane ios test", "at"},
		{"fastlane screenshots", "fastlane screenshots", "ag"},
		{"bundle exec pod install", "pod install", "a"},
		{"pod lib lint", "pod lib lint", "a"},
		{"swiftlint --strict", "swiftlint", "a"},
		{"fvm flutter build ios", "flutter build", "a"},
		{"go -C sub build ./...", "go build", ""},
		{"go test -v ./...", "go test", "t"},
		{"go test -v --run TestOne", "go test", "to"},
		{"go test -bench=. -json=false", "go test", "to"},
		{"go test -cover", "go test", "to"},
		{"cargo +nightly clippy -- -D warnings", "cargo clippy", ""},
		{"cargo test -- --nocapture", "cargo test", "to"},
		{"cargo test --no-run", "cargo test", ""},
		{"cargo bench", "cargo bench", "to"},
		{"cargo nextest run -p core", "cargo nextest run", "t"},
		{"clang++-17 -c a.cc", "clang++", "a"},
		{"make", "make", "ag"},
		{"make -j 8 -C build all CC=clang", "make all", "a"},
		{"make -j test", "make test", "at"},
		{"make run-tests", "make run-tests", "at"},
		{"make release-notes", "make release-notes", "ag"},
		{"make build/server.o", "make build/server.o", "a"},
		{"make coverage", "make coverage", "ato"},
		{"ninja -C build -k0", "ninja", ""},
		{"cmake -S . -B build", "cmake", ""},
		{"cmake --build build --target app", "cmake --build", ""},
		{"ctest -R parser -V", "ctest", "to"},
		{"task lint", "task lint", ""},
		{"just test server", "just test server", "t"},
		{"pytest -xq tests", "pytest", "t"},
		{"pytest -rs", "pytest", "t"},
		{"pytest -xvs", "pytest", "to"},
		{"pytest -v a.py::test_b", "pytest", "to"},
		{"uv run --with pytest-cov python3.12 -m pytest --cov=src", "pytest", "to"},
		{"poetry run mypy .", "mypy", ""},
		{"flake8 src", "flake8", ""},
		{"python3 -m flake8", "flake8", ""},
		{"coverage run -m unittest discover", "unittest", "t"},
		{"python manage.py test", "manage.py test", "t"},
		{"uvx ruff@0.6 check", "ruff check", ""},
		{"ruff format --check", "ruff format", ""},
		{"npx -y -p typescript tsc -p .", "tsc", ""},
		{"node_modules/.bin/jest --watchAll=false", "jest", "t"},
		{"node --experimental-vm-modules node_modules/jest/bin/jest.js", "jest", "t"},
		{"pnpm --filter web exec vitest run --coverage", "vitest", "to"},
		{"pnpm dlx eslint .", "eslint", ""},
		{"yarn jest", "jest", "t"},
		{"bunx vite build", "vite build", ""},
		{"node --test", "node --test", "t"},
		{"npm t", "npm t", "t"},
		{"npm -w web run lint:fix", "npm run lint:fix", ""},
		{"npm run build:dev", "npm run build:dev", ""},
		{"pnpm -r type-check", "pnpm type-check", ""},
		{"pnpm test:run", "pnpm test:run", "t"},
		{"yarn workspace web test", "yarn workspace web test", "t"},
		{"bun test", "bun test", "t"},
		{"./mvnw -q clean verify -pl core", "mvn clean verify", "t"},
		{"mvn package -DskipTests", "mvn package", ""},
		{"./gradlew :app:testDebugUnitTest --tests Cart", "gradle :app:testDebugUnitTest", "t"},
		{"./gradlew assembleRelease", "gradle assembleRelease", ""},
		{"gradle build -x test", "gradle build", ""},
		{"gradle compileTestJava", "gradle compileTestJava", ""},
		{"dotnet test -c Release", "dotnet test", "t"},
	} {
		d := detectLine(c.line)
		traits := ""
		for i, on := range []bool{d.Apple, d.Guess, d.Tests, d.WantsOutput} {
			if on {
				traits += "agto"[i : i+1]
			}
		}
		if !d.Build || d.Name != c.name || traits != c.traits || !strings.HasPrefix(d.Name, d.Tool) {
			t.Errorf("%s: got %+v, want a build named %q with traits %q", c.line, d, c.name, c.traits)
		}
		first := path.Base(strings.Fields(c.line)[0])
		if !slices.ContainsFunc(trim.Programs(), func(glob string) bool { ok, _ := path.Match(glob, first); return ok }) {
			t.Errorf("Programs lacks %s", first)
		}
	}
}

func TestDetectSaysWhyNot(t *testing.T) {
	for reason, lines := range map[string][]string{
		"asks a question": {
			"xcodebuild -list", "xcodebuild -showBuildSettings -scheme App", "xcodebuild -version", "swift build --show-bin-path",
			"swift test list", "swift --version", "go test -list .", "go build -n", "cargo test -- --list", "make -kn all", "ninja -t targets",
			"cmake -E echo", "ctest -N", "task --list", "uv run pytest --collect-only", "npx tsc -v", "jest --listTests", "gcc -E a.c",
			"mvn dependency:tree", "./gradlew :app:dependencies", "gradle", "gradle build --dry-run", "dotnet test --list-tests", "npm test --help",
		},
		"a server": {
			"swift run", "go run .", "cargo run", "cargo watch -x test", "npm run dev", "npm run test:watch", "npm test -- --watch", "yarn start",
			"tsc -w", "vitest watch", "jest --watchAll", "vite preview", "make serve", "make build run", "make build-and-run", "task dev",
			"just docker-up", "./gradlew bootRun", "gradle test -t", "mvn spring-boot:run", "dotnet watch test", "flutter run", "pytest --pdb",
			"node server.js", "bun build.ts", "bun run test.ts",
		},
		"machine format": {
			"go test -json ./...", "cargo check --message-format=json-render-diagnostics", "cargo build --message-format json", "jest --json",
			"eslint -f json .", "ruff check --output-format json", "vitest run --reporter=json", "swiftlint --reporter json", "cc -S -o - a.c",
		},
		"like a report":    {"make help", "make print-CFLAGS", "just list-tests"},
		"is not named":     {"npm run deploy", "yarn add jest"},
		"is not a build":   {"go mod tidy", "npm ci", "pnpm install", "npm run", "vite", "ruff format .", "swiftlint rules", "cargo nextest list"},
		"not a known":      {"git status", "python build.py", "python -m http.server", "npx cowsay", "clang-format -i a.c", "uv pip install pytest"},
		"has no input":     {"clang -v"},
		"there is no comm": {""},
	} {
		for _, line := range lines {
			if d := detectLine(line); d.Build || d.Tests || !strings.Contains(d.Reason, reason) {
				t.Errorf("%s: got %+v, want no build because of %q", line, d, reason)
			}
		}
	}
}

func TestSelection(t *testing.T) {
	// Commands within a group are the same thing, and no two groups are.
	groups := [][]string{
		{"go test ./...", "go test -v -count=1 -p 2 ./..."},
		{"go test -run A ./...", "go test ./... -run=A -v"},
		{"go test -run B ./..."},
		{"go vet ./..."},
		{"pytest tests", "python -m pytest -vv -n 4 --tb=short tests", "uv run pytest -sq tests"},
		{"pytest tests -k cart"},
		{"make all", "make -j8 all", "make -k -j 2 all"},
		{"make -C sub all"},
		{"xcodebuild test -scheme A -destination x", "xcodebuild -quiet -destination x -scheme A clean test -resultBundlePath r"},
		{"xcodebuild test -scheme A -destination y"},
		{"xcodebuild test -scheme A -destination x -only-testing:T/one"},
		{"vitest", "npx vitest run"},
		{"mvn test", "./mvnw -B -q test"},
		{"mvn test -Dtest=Cart"},
	}
	owner := map[string]int{}
	for i, group := range groups {
		want := detectLine(group[0]).Selection
		if j, taken := owner[want]; taken {
			t.Errorf("%q and %q share the selection %q", groups[j][0], group[0], want)
		}
		owner[want] = i
		for _, line := range group[1:] {
			if got := detectLine(line).Selection; got != want {
				t.Errorf("%s: selection %q, want %q", line, got, want)
			}
		}
	}
}

func FuzzDetect(f *testing.F) {
	for _, line := range []string{"npx -p", "make -j", "yarn workspace", "cargo +", "pytest -k=", "just", "node --run"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if d := trim.Detect(strings.Split(line, " ")); d.Reason == "" || d.Build && d.Selection == "" {
			t.Errorf("%q: %+v", line, d)
		}
	})
}
