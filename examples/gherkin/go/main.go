// Parses Gherkin with Cucumber's Go module.
package main

import (
	"bytes"
	"encoding/json"

	"conformance/adapter/protocol"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

type feature struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

func parse(input feature, _ *protocol.Context) (any, error) {
	// The library takes a file's path, or a stream of source messages.
	source, err := json.Marshal(messages.Envelope{Source: &messages.Source{
		// Upstream runs each parser in a folder beside `testdata`.
		Uri:       "../testdata/" + input.Path,
		Data:      input.Text,
		MediaType: messages.SourceMediaType_TEXT_X_CUCUMBER_GHERKIN_PLAIN,
	}})
	if err != nil {
		return nil, err
	}
	sources, ids := json.NewDecoder(bytes.NewReader(source)), &messages.Incrementing{}
	found, err := gherkin.Messages(nil, sources, gherkin.DefaultDialect, false, true, true, nil, ids.NewId)
	ast, pickles, errors := []messages.Envelope{}, []messages.Envelope{}, []messages.Envelope{}
	for _, message := range found {
		switch {
		case message.GherkinDocument != nil:
			ast = append(ast, message)
		case message.Pickle != nil:
			pickles = append(pickles, message)
		case message.ParseError != nil:
			errors = append(errors, message)
		}
	}
	if len(errors) > 0 {
		return map[string]any{"errors": errors}, err
	}
	return map[string]any{"ast": ast, "pickles": pickles}, err
}

func main() {
	protocol.Serve(protocol.Adapter{
		Name:    "cucumber/gherkin",
		Version: "42.0.1",
		Methods: map[string]protocol.Handler{"gherkin.parse": protocol.Typed(parse)},
	})
}
