module conformance/examples/jsonpath

go 1.23

require (
	conformance/adapter v0.0.0
	github.com/theory/jsonpath v0.13.1
)

replace conformance/adapter => ../../../adapters/go
