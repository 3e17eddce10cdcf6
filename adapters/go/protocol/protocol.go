// Package protocol speaks the orchestrator's protocol: JSON-RPC 2.0, one
// message a line. Copy this file unchanged, and call Serve with a table of
// handlers.
package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"sort"
)

// Adapter describes an implementation. Tier and Meta are optional.
type Adapter struct {
	Name    string             `json:"name"`
	Version string             `json:"version"`
	Tier    string             `json:"tier,omitempty"`
	Meta    any                `json:"meta,omitempty"`
	Methods map[string]Handler `json:"-"`
}

// Handler returns the output for an input. An error that is not a *Refusal,
// or a panic, counts as a crash.
type Handler func(input json.RawMessage, ctx *Context) (any, error)

// Typed makes a Handler from a function that takes its input decoded.
func Typed[In any](handle func(In, *Context) (any, error)) Handler {
	return func(raw json.RawMessage, ctx *Context) (any, error) {
		var input In
		if err := json.Unmarshal(raw, &input); err != nil {
			return nil, err
		}
		return handle(input, ctx)
	}
}

// Cost is a limit or a usage. Zero means none.
type Cost struct {
	Steps uint64 `json:"steps,omitempty"`
	Gas   uint64 `json:"gas,omitempty"`
}

// Context is what a handler may know besides its input.
type Context struct {
	Method      string `json:"-"`
	Limits      Cost   `json:"limits"`
	TraceWanted bool   `json:"trace"`
	Session     any    `json:"session"`
	SessionEnd  bool   `json:"session_end"`
	// State is kept from one step of a session to the next.
	State map[string]any `json:"-"`
	// Attached is sent beside the output, and never compared.
	Attached Attached `json:"-"`
}

// Attached is what a result may hold besides its output.
type Attached struct {
	Usage *Cost `json:"usage,omitempty"`
	Trace any   `json:"trace,omitempty"`
	Meta  any   `json:"meta,omitempty"`
}

// Refusal is an answer other than an output.
type Refusal struct {
	RPCCode int            `json:"code"`
	Message string         `json:"message"`
	Data    map[string]any `json:"data,omitempty"`
}

func (r *Refusal) Error() string { return r.Message }

// Reject says that the implementation refused the input. The cause is a
// message or an error.
func Reject(cause any) *Refusal { return &Refusal{1, fmt.Sprint(cause), map[string]any{}} }

// WithName gives a rejection the name that a case can expect.
func (r *Refusal) WithName(name string) *Refusal { r.Data["name"] = name; return r }

// WithCode gives a rejection the code that a case can expect.
func (r *Refusal) WithCode(code int) *Refusal { r.Data["code"] = code; return r }

// Unsupported says that the implementation lacks what this input needs.
func Unsupported(cause any) error { return &Refusal{2, fmt.Sprint(cause), nil} }

// LimitReached says that the work went past one of Context.Limits.
func LimitReached(cause any) error { return &Refusal{3, fmt.Sprint(cause), nil} }

type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Input json.RawMessage `json:"input"`
		Context
	} `json:"params"`
}

type server struct {
	Adapter
	session any
	state   map[string]any
}

// Keep the real stdout to ourselves, so that stray prints go to stderr.
var wire = os.Stdout

func init() { os.Stdout = os.Stderr }

// Serve answers requests until stdin closes.
func Serve(adapter Adapter) {
	s := server{Adapter: adapter}
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(wire)
	replies.SetEscapeHTML(false)
	for {
		var req request
		if err := requests.Decode(&req); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		reply := map[string]any{"jsonrpc": "2.0", "id": req.ID}
		var refusal *Refusal
		if result, err := s.answer(&req); err == nil {
			reply["result"] = result
		} else if errors.As(err, &refusal) {
			reply["error"] = refusal
		} else {
			reply["error"] = Refusal{-32603, err.Error(), nil}
		}
		if err := replies.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}

func (s *server) answer(req *request) (result any, err error) {
	handle, found := s.Methods[req.Method]
	switch {
	case found:
	case req.Method == "initialize":
		return s.hello(), nil
	case req.Method == "echo":
		return map[string]any{"output": req.Params.Input}, nil
	default:
		return nil, &Refusal{-32601, "no method " + req.Method, nil}
	}

	ctx := &req.Params.Context
	if s.session == nil || s.session != ctx.Session {
		s.state = map[string]any{}
	}
	if s.session = ctx.Session; ctx.SessionEnd {
		s.session = nil
	}
	ctx.Method, ctx.State = req.Method, s.state

	defer func() {
		if cause := recover(); cause != nil {
			debug.PrintStack()
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	output, err := handle(req.Params.Input, ctx)
	return struct {
		Output any `json:"output"`
		Attached
	}{output, ctx.Attached}, err
}

func (s *server) hello() any {
	names := []string{"echo"}
	for name := range s.Methods {
		names = append(names, name)
	}
	sort.Strings(names)
	return struct {
		Protocol int      `json:"protocol"`
		Language string   `json:"language"`
		Names    []string `json:"methods"`
		Adapter
	}{1, "go", names, s.Adapter}
}
