// Evaluates JSONPath with theory/jsonpath.
package main

import (
	"conformance/adapter/protocol"

	"github.com/theory/jsonpath"
)

type request struct {
	Selector string `json:"selector"`
	Document any    `json:"document"`
}

func query(input request, _ *protocol.Context) (any, error) {
	path, err := jsonpath.Parse(input.Selector)
	if err != nil {
		return nil, protocol.Reject(err)
	}
	values, paths := []any{}, []string{}
	for _, found := range path.SelectLocated(input.Document) {
		values = append(values, found.Node)
		paths = append(paths, found.Path.String())
	}
	return map[string]any{"values": values, "paths": paths}, nil
}

func main() {
	protocol.Serve(protocol.Adapter{
		Name:    "theory/jsonpath",
		Version: "0.13.1",
		Methods: map[string]protocol.Handler{"jsonpath.query": protocol.Typed(query)},
	})
}
