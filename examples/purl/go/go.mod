module conformance/examples/purl

go 1.22

require (
	conformance/adapter v0.0.0
	github.com/package-url/packageurl-go v0.1.7
)

replace conformance/adapter => ../../../adapters/go
