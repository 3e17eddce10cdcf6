// Package protocol speaks the orchestrator's protocol: JSON-RPC 2.0, one
// message a line. Copy this file unchanged, and call Serve with a table of
// handlers.
package protocol

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
	"sort"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"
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

// Typed makes a Handler from a function that takes its input decoded. A number
// in an `any` is a float64, or a json.Number if the input has an integer that a
// float64 would change.
func Typed[In any](handle func(In, *Context) (any, error)) Handler {
	return func(raw json.RawMessage, ctx *Context) (any, error) {
		var input In
		if err := decode(raw, &input); err != nil {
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
	// patience is how much longer this process may wait for what handlers leave running.
	patience time.Duration
}

var wireIn, wireOut = takeWire()

// takeWire moves stdin and stdout to descriptors of our own. The library's are
// empty, and stderr. A file that calls syscall.Dup does not compile for Windows.
func takeWire() (requests, replies *os.File) {
	const appending = syscall.O_WRONLY | syscall.O_APPEND
	in, noIn := syscall.Open("/dev/fd/0", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	out, noOut := syscall.Open("/dev/fd/1", appending|syscall.O_CLOEXEC, 0)
	spare, noSpare := syscall.Open("/dev/fd/2", appending|syscall.O_CLOEXEC, 0)
	if runtime.GOOS == "windows" || errors.Join(noIn, noOut, noSpare) != nil {
		// A socket, or another user's pipe, cannot be opened again.
		requests, replies = os.Stdin, os.Stdout
		os.Stdin, os.Stdout = must(os.Open(os.DevNull)), os.Stderr
		return requests, replies
	}
	// A new descriptor gets the lowest free number.
	syscall.Close(spare)
	syscall.Close(syscall.Stdin)
	must(syscall.Open(os.DevNull, syscall.O_RDONLY, 0))
	syscall.Close(syscall.Stdout)
	must(syscall.Open("/dev/fd/2", appending, 0))
	return os.NewFile(uintptr(in), "requests"), os.NewFile(uintptr(out), "replies")
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Serve answers requests until stdin closes.
func Serve(adapter Adapter) {
	s := server{Adapter: adapter, patience: time.Second}
	requests := json.NewDecoder(wireIn)
	fmt.Fprintln(wireOut) // Ends a line that the library began as it loaded.
	for {
		var req request
		if err := requests.Decode(&req); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		reply := map[string]any{"jsonrpc": "2.0", "id": req.ID}
		if result, err := s.answer(&req); err == nil {
			reply["result"] = result
		} else {
			reply["error"] = describe(err)
		}
		line, err := encode(reply)
		if err == nil {
			_, err = wireOut.Write(line)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func describe(err error) (refusal *Refusal) {
	// An error that is a nil pointer panics when it is unwrapped.
	defer func() {
		if recover() != nil || refusal == nil {
			refusal = &Refusal{-32603, fmt.Sprint(err), nil}
		}
	}()
	errors.As(err, &refusal)
	return refusal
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
	defer s.await(runtime.NumGoroutine())
	output, err := handle(req.Params.Input, ctx)
	if err != nil {
		return nil, err
	}
	text, err := encode(struct {
		Output any `json:"output"`
		Attached
	}{output, ctx.Attached})
	if err != nil {
		return nil, fmt.Errorf("the output cannot be written: %v", err)
	}
	return text, check(reflect.ValueOf(output))
}

// await holds an answer back while the goroutines that its handler started run,
// so that a panic in one ends the process on the right case.
func (s *server) await(older int) {
	least := max(s.patience-250*time.Millisecond, 0)
	for runtime.NumGoroutine() > older && s.patience > least {
		start := time.Now()
		time.Sleep(50 * time.Microsecond)
		s.patience -= time.Since(start)
	}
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

func encode(value any) (json.RawMessage, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}

// check refuses an output that encoding/json has changed: it writes U+FFFD for
// bytes that are not UTF-8, and {} for a struct with only private fields.
func check(value reflect.Value) (err error) {
	if !value.IsValid() || value.IsZero() && value.Kind() != reflect.Struct {
		return nil
	}
	if own := value; value.CanInterface() {
		if value.CanAddr() && value.Kind() != reflect.Pointer {
			own = value.Addr()
		}
		switch own := own.Interface().(type) {
		case json.Marshaler, []byte:
			return nil
		case encoding.TextMarshaler:
			text, _ := own.MarshalText()
			value = reflect.ValueOf(string(text))
		}
	}
	switch value.Kind() {
	case reflect.String:
		if !utf8.ValidString(value.String()) {
			return fmt.Errorf("JSON cannot hold %q, which is not UTF-8", value)
		}
	case reflect.Pointer, reflect.Interface:
		return check(value.Elem())
	case reflect.Slice, reflect.Array:
		for i := 0; err == nil && i < value.Len(); i++ {
			err = check(value.Index(i))
		}
	case reflect.Map:
		for member := value.MapRange(); err == nil && member.Next(); {
			err = errors.Join(check(member.Key()), check(member.Value()))
		}
	case reflect.Struct:
		public, err := checkFields(value)
		if !public && value.NumField() > 0 {
			return fmt.Errorf("JSON cannot hold a %s, whose fields are private", value.Type())
		}
		return err
	}
	return err
}

// checkFields also says whether the struct, or one embedded in it, has a public field.
func checkFields(value reflect.Value) (public bool, err error) {
	for i := 0; err == nil && i < value.NumField(); i++ {
		field, inner := value.Type().Field(i), reflect.Indirect(value.Field(i))
		if field.Tag.Get("json") == "-" {
			public = true
		} else if field.Anonymous && inner.Kind() == reflect.Struct {
			promoted, problem := checkFields(inner)
			public, err = public || promoted, problem
		} else if field.IsExported() {
			public, err = true, check(value.Field(i))
		}
	}
	return public, err
}

// The group is a surrogate without its partner.
var escape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

// decode is json.Unmarshal, which by itself replaces a lone surrogate, drops a
// repeated key and rounds large integers.
func decode(raw []byte, into any) error {
	if bytes.Contains(raw, []byte(`\ud`)) || bytes.Contains(raw, []byte(`\uD`)) {
		for _, found := range escape.FindAllSubmatch(raw, -1) {
			if found[1] != nil {
				return fmt.Errorf("UTF-8 cannot hold the surrogate %s", found[1])
			}
		}
	}
	tokens, decoder := json.NewDecoder(bytes.NewReader(raw)), json.NewDecoder(bytes.NewReader(raw))
	tokens.UseNumber()
	if err := scan(tokens, decoder.UseNumber); err != nil {
		return err
	}
	return decoder.Decode(into)
}

// scan reads one value, and calls rounds for each integer that a float64 would change.
func scan(tokens *json.Decoder, rounds func()) error {
	token, err := tokens.Token()
	switch token := token.(type) {
	case json.Number:
		number, _ := token.Float64()
		text := token.String()
		exact, shortest := strconv.FormatFloat(number, 'f', 0, 64), strconv.FormatFloat(number, 'f', -1, 64)
		if !strings.ContainsAny(text, ".eE") && (text != exact || text != shortest) {
			rounds()
		}
	case json.Delim:
		for keys := map[json.Token]bool{}; err == nil && tokens.More(); err = scan(tokens, rounds) {
			if token == '{' {
				key, _ := tokens.Token()
				if keys[key] {
					return fmt.Errorf("the input repeats a key: %q", key)
				}
				keys[key] = true
			}
		}
		if err == nil {
			_, err = tokens.Token()
		}
	}
	return err
}
