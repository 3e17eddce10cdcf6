.PHONY: demo test lint format examples bench simulate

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

# A million schedules of faults, where CI tries 10,000.
simulate:
	SCHEDULES=1000000 cargo test --lib host::simulation -- --nocapture
