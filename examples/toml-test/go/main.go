// Decodes TOML with go-toml, into toml-test's tagged JSON.
package main

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"time"

	"conformance/adapter/protocol"

	"github.com/pelletier/go-toml/v2"
)

type document struct {
	Hex string `json:"hex"`
}

type scalar struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

func formatFloat(number float64) string {
	switch {
	case math.IsInf(number, 1):
		return "inf"
	case math.IsInf(number, -1):
		return "-inf"
	}
	return strconv.FormatFloat(number, 'g', -1, 64)
}

func tagged(value any) any {
	switch value := value.(type) {
	case map[string]any:
		table := make(map[string]any, len(value))
		for key, item := range value {
			table[key] = tagged(item)
		}
		return table
	case []any:
		items := make([]any, len(value))
		for index, item := range value {
			items[index] = tagged(item)
		}
		return items
	case string:
		return scalar{"string", value}
	case bool:
		return scalar{"bool", strconv.FormatBool(value)}
	case int64:
		return scalar{"integer", strconv.FormatInt(value, 10)}
	case float64:
		return scalar{"float", formatFloat(value)}
	case time.Time:
		return scalar{"datetime", value.Format(time.RFC3339Nano)}
	case toml.LocalDateTime:
		return scalar{"datetime-local", value.String()}
	case toml.LocalDate:
		return scalar{"date-local", value.String()}
	case toml.LocalTime:
		return scalar{"time-local", value.String()}
	}
	panic(fmt.Sprintf("go-toml returned a %T", value))
}

func decode(input document, _ *protocol.Context) (any, error) {
	bytes, err := hex.DecodeString(input.Hex)
	if err != nil {
		return nil, err
	}
	var table map[string]any
	if err := toml.Unmarshal(bytes, &table); err != nil {
		return nil, protocol.Reject(err)
	}
	return tagged(table), nil
}

func main() {
	protocol.Serve(protocol.Adapter{
		Name:    "go-toml",
		Version: "2.2.4",
		Methods: map[string]protocol.Handler{"toml.decode": protocol.Typed(decode)},
	})
}
