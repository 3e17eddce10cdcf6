package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"os/exec"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"conformance/adapter/protocol"
)

func init() { syscall.Write(1, []byte("loading")) }

func of[In any](compute func(In) (any, error)) protocol.Handler {
	return protocol.Typed(func(in In, _ *protocol.Context) (any, error) { return compute(in) })
}

func gives(output any) protocol.Handler { return of(func(any) (any, error) { return output, nil }) }

func fails(err error) protocol.Handler { return of(func(any) (any, error) { return nil, err }) }

type counter struct {
	sync.Mutex
	Count int `json:"count"`
}

func recurse() int { return recurse() + 1 }

func child(script string) (any, error) {
	command := exec.Command("sh", "-c", script)
	command.Stdin, command.Stdout = os.Stdin, os.Stdout
	return true, command.Run()
}

func background(in struct{ Wait bool }) (any, error) {
	go func() {
		time.Sleep(20 * time.Millisecond)
		panic("boom")
	}()
	if in.Wait {
		select {}
	}
	return true, nil
}

func main() {
	debug.SetMaxStack(16 << 20)
	cycle := []any{nil}
	cycle[0] = cycle
	protocol.Serve(protocol.Adapter{Name: "conformance", Version: "1", Methods: map[string]protocol.Handler{
		"negative-zero": gives([]float64{math.Copysign(0, -1)}),
		"doubles":       gives([]float64{0.1, math.SmallestNonzeroFloat64, 2e23, math.MaxFloat64}),
		"64-bits":       gives(uint64(math.MaxUint64)),
		"100-bits":      gives(new(big.Int).Lsh(big.NewInt(1), 100)),
		"nan":           gives(struct{ Mean float64 }{math.NaN()}),
		"infinity":      gives([]float64{math.Inf(-1)}),
		"not-text":      gives(map[string]any{"text": "\xff"}),
		"guarded":       gives(&counter{Count: 1}),
		"opaque":        gives(map[string]any{"total": *big.NewInt(1)}),
		"writes-itself": gives([]*big.Rat{big.NewRat(1, 3)}),
		"cycle":         gives(cycle),
		"integer-key":   gives(map[int]string{1: "one"}),
		"null-key":      gives(map[*string]string{nil: "none"}),

		"copy":    of(func(in any) (any, error) { return in, nil }),
		"integer": of(func(in struct{ N int64 }) (any, error) { return in.N, nil }),
		"flag":    of(func(in struct{ On bool }) (any, error) { return in.On, nil }),
		"double":  of(func(in struct{ N float64 }) (any, error) { return fmt.Sprint(in.N), nil }),

		"print": of(func(any) (any, error) { n, err := fmt.Print("print"); return n == 5, err }),
		"write": of(func(any) (any, error) { n, err := syscall.Write(1, []byte("write")); return n == 5, err }),
		"read":  of(func(any) (any, error) { return io.Copy(io.Discard, os.Stdin) }),
		"child": of(child),

		"throw":             of(func(message string) (any, error) { return nil, errors.New(message) }),
		"throw-not-text":    fails(errors.New("boom \xff")),
		"reject-not-text":   fails(protocol.Reject("\xff").WithName("bad")),
		"throw-other":       of(func(any) (any, error) { panic("boom") }),
		"throw-unprintable": fails((*os.PathError)(nil)),
		"recurse":           of(func(any) (any, error) { return recurse(), nil }),
		"exit":              of(func(any) (any, error) { os.Exit(3); return nil, nil }),
		"background":        of(background),
		"linger":            of(func(any) (any, error) { go time.Sleep(time.Hour); return true, nil }),
	}})
}
