module conformance/examples/gherkin

go 1.22

require (
	conformance/adapter v0.0.0
	github.com/cucumber/gherkin/go/v42 v42.0.1
	github.com/cucumber/messages/go/v34 v34.2.0
)

require github.com/google/uuid v1.6.0 // indirect

replace conformance/adapter => ../../../adapters/go
