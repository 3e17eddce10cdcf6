// The vectors of one file ask for different things, and only their input's keys say which.
package main

import (
	"encoding/hex"
	"encoding/json"

	"conformance/adapter/protocol"
)

type (
	input  map[string]json.RawMessage
	output map[string]any
	shape  func(input) output
)

// declined carries an answer other than an output up to handle. Any other panic is a crash.
type declined struct{ error }

func (s shape) handle(in input, _ *protocol.Context) (result any, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case declined:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	return s(in), nil
}

// check makes an error of the SDK the answer, as a rejection.
func check(err error) {
	if err != nil {
		panic(declined{protocol.Reject(err)})
	}
}

// sdk is check for a call that also returns a value.
func sdk[T any](value T, err error) T {
	check(err)
	return value
}

// must is for the adapter's own steps, whose failure is never a rejection.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func lacking(feature string) shape {
	return func(input) output { panic(declined{protocol.Unsupported("go-sdk has no " + feature)}) }
}

// field is the zero value where the input lacks the key.
func field[T any](in input, key string) (value T) {
	if raw, found := in[key]; found {
		must(0, json.Unmarshal(raw, &value))
	}
	return value
}

func (in input) text(key string) string  { return field[string](in, key) }
func (in input) bytes(key string) []byte { return must(hex.DecodeString(in.text(key))) }

var toHex = hex.EncodeToString

func (out output) with(more output) output {
	for key, value := range more {
		out[key] = value
	}
	return out
}

type keyed []struct {
	key string
	run shape
}

// byKey runs the first of shapes whose key is in the input.
func byKey(shapes keyed) shape {
	return func(in input) output {
		for _, candidate := range shapes {
			if _, found := in[candidate.key]; found {
				return candidate.run(in)
			}
		}
		return lacking("answer to an input of this shape")(in)
	}
}

// byValue runs the one of choices that the input names under key.
func byValue(key string, choices map[string]shape) shape {
	return func(in input) output {
		if choice, found := choices[in.text(key)]; found {
			return choice(in)
		}
		return lacking(in.text(key))(in)
	}
}
