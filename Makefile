.PHONY: demo test lint format examples bench installs simulate mutants windows containers dist

# Installs what is missing, builds, and runs the nightly suite on seven languages.
demo:
	@ci/demo.sh

# Everything that CI checks.
test:
	@ci/test.sh

lint:
	@ci/setup.sh all
	@ci/lint.sh

format:
	@ci/setup.sh all
	@ci/format.sh

# Every example in full. The corpora are looked for in $CORPORA, by default ../shared/corpora.
examples:
	@ci/setup.sh examples
	@ci/examples.sh nightly

# The table of docs/performance.md.
bench:
	@ci/bench.sh

# cargo install by path and from git too, where CI tries the packaged crate.
installs:
	@ci/setup.sh toolchains
	@ci/install-check.sh all

# A million schedules of faults, where CI tries 10,000.
simulate:
	SCHEDULES=1000000 cargo test --lib host::simulation -- --nocapture

# Breaks the judge and the blame machine in every small way, and lists what no unit test notices.
mutants:
	@ci/setup.sh mutants
	PATH="$(CURDIR)/.tools/bin:$$PATH" cargo mutants --output target $(MUTANTS)

# The tests of processes and faults, built for Windows and run under Wine.
windows:
	@ci/windows.sh

# With podman: no container outlives a crash, a timeout or Ctrl-C.
containers:
	@ci/containers.sh

# A static Linux binary, as a wheel, npm packages and an archive, in dist/.
dist:
	@ci/setup.sh dist
	@rm -rf dist
	PATH="$(CURDIR)/.tools/bin:$$PATH" python3 packaging/build.py
	@ci/packages-check.sh dist
