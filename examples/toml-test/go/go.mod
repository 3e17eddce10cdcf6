module conformance/examples/toml-test

go 1.22

require (
	conformance/adapter v0.0.0
	github.com/pelletier/go-toml/v2 v2.2.4
)

replace conformance/adapter => ../../../adapters/go
