package detect

import (
	"slices"
	"strings"
)

var appleTools = []tool{
	{
		names: "xcodebuild", apple: true, decide: decideXcodebuild,
		valued: "-project -workspace -scheme -target -configuration -sdk -arch -destination -destination-timeout -toolchain -xcconfig " +
			"-derivedDataPath -resultBundlePath -resultStreamPath -archivePath -exportPath -exportOptionsPlist -testPlan -xctestrun " +
			"-only-testing -skip-testing -only-test-configuration -skip-test-configuration -testLanguage -testRegion -test-iterations " +
			"-testProductsPath -jobs -enable* -parallel-testing-* -maximum-* -clonedSourcePackagesDirPath -packageCachePath " +
			"-collect-test-diagnostics -test-timeouts-enabled -default-test-execution-time-allowance -authenticationKey* " +
			"-framework -library -headers -output -scmProvider",
		queries: "-list -show* -usage -license -checkFirstLaunchStatus -runFirstLaunch -find* -dry-run -n -enumerate-tests " +
			"-download* -importPlatform",
		machine: "-json",
		neutral: "-quiet -verbose -jobs -resultBundlePath -resultStreamPath -derivedDataPath -parallel* -maximum-* -hideShellScriptEnvironment " +
			"-showBuildTimingSummary -destination-timeout -skipPackagePluginValidation -skipMacroValidation -allowProvisioningUpdates",
	},
	{
		names: "swift", apple: true, decide: decideSwift,
		builds: "build", tests: "test", servers: "run repl",
		valued: "-c --configuration --package-path --scratch-path --build-path --product --target --filter --skip --triple --arch --sdk " +
			"--swift-sdk --num-workers --xunit-output --sanitize -X*",
		queries: "--show-* --list-tests -l --print-manifest-job-graph",
		verbose: "-v --verbose", filters: "--filter",
		neutral: "--very-verbose --parallel --no-parallel --num-workers --xunit-output --scratch-path --build-path --no-color-diagnostics",
	},
	{
		names: "swiftc", apple: true, decide: needOperands, valued: "-o -module-name -sdk -target -I -L -F -X*",
		queries: "-print-* -dump-* -emit-sil -emit-silgen -emit-ir -emit-assembly -S -driver-print-* -### -help-hidden", machine: "-o=-",
	},
	{
		names: "fastlane", apple: true, decide: decideFastlane, valued: "--env --scheme --workspace --project --device --configuration",
		others: "lanes list actions action env init docs help new_action search_plugins add_plugin update_* install_plugins console " +
			"spaceauth match",
	},
	{names: "pod", apple: true, decide: decidePod, builds: "install update", valued: "--project-directory"},
	{names: "carthage", apple: true, builds: "build bootstrap update", valued: "--platform --configuration"},
	{names: "tuist", apple: true, builds: "build", tests: "test", servers: "run edit"},
	{
		names: "swiftlint", apple: true, others: "rules version docs generate-docs reporters baseline help",
		valued:  "--config --reporter --path --baseline",
		machine: "--reporter=json --reporter=checkstyle --reporter=junit --reporter=csv --reporter=sarif --reporter=html --reporter=codeclimate",
	},
	{
		names: "flutter dart", apple: true, builds: "build analyze compile", tests: "test drive", servers: "run attach logs",
		valued:  "-d --device-id -t --target --flavor -r --reporter --name --plain-name --concurrency --dart-define",
		watches: "--start-paused", machine: "--machine --reporter=json -r=json --format=json --format=machine",
		neutral: "--concurrency -r --reporter",
	},
}

func decideXcodebuild(c *call) {
	const actions words = "build test archive analyze clean install installsrc docbuild build-for-testing test-without-building"
	// The timing summary is the one -show flag that goes with a build.
	c.flags = slices.DeleteFunc(c.flags, func(f flag) bool { return f.name == "-showBuildTimingSummary" })
	c.action = "build"
	if f, ok := c.find("-exportArchive -resolvePackageDependencies -create-xcframework -exportLocalizations -list -show* -version"); ok {
		c.action = f.name
	}
	for _, word := range c.operands {
		// Of `clean build test`, the last says the most.
		if actions.has(word) && !c.Tests {
			c.action, c.Tests = word, strings.HasPrefix(word, "test")
		}
	}
	c.operands = slices.DeleteFunc(c.operands, actions.has)
}

func decideSwift(c *call) {
	switch first, second := c.operand(0), c.operand(1); {
	case first == "package" && words("resolve update").has(second):
		c.takeAction(2)
	case first == "test" && words("list last").has(second):
		c.takeAction(2)
		c.refuse(c.action, asksQuestion)
	default:
		c.lookUpAction()
	}
}

// decideFastlane takes any lane for a build, since lanes mostly build, but is sure only of some names.
func decideFastlane(c *call) {
	if words("ios mac android run").has(c.operand(0)) {
		c.takeAction(1)
	}
	lane := c.operand(0)
	c.takeAction(1)
	if lane == "" || c.tool.others.has(lane) {
		c.refuse("fastlane "+lane, buildsNothing)
		return
	}
	kind := classify(lane)
	c.Tests = kind.tests || lane == "scan"
	c.Guess = !kind.builds && !words("scan gym beta release").has(lane)
}

func decidePod(c *call) {
	if c.operand(1) == "lint" { // pod lib lint, pod spec lint
		c.takeAction(2)
		return
	}
	c.lookUpAction()
}

// needOperands is for compilers, which with no input only print their version or a complaint.
func needOperands(c *call) {
	if len(c.operands) == 0 {
		c.refuse(c.Tool, "has no input file")
	}
}
