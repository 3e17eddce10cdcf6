// Each handler takes a case's input, calls your library, and returns the output.
package main

import (
	"strings"

	"conformance/adapter/protocol"
)

func textUpper(in struct{ Text string }, _ *protocol.Context) (any, error) {
	return map[string]any{"text": strings.ToUpper(in.Text)}, nil
}

func mathDivide(in struct{ A, B int64 }, _ *protocol.Context) (any, error) {
	if in.B == 0 {
		// Only a rejection meets an expected error. Any other error is a crash.
		return nil, protocol.Reject("b is zero").WithName("division-by-zero")
	}
	return map[string]any{"quotient": in.A / in.B}, nil
}

func main() {
	protocol.Serve(protocol.Adapter{
		Name:    "my-library",
		Version: "0.1.0",
		Methods: map[string]protocol.Handler{
			"text.upper":  protocol.Typed(textUpper),
			"math.divide": protocol.Typed(mathDivide),
		},
	})
}
