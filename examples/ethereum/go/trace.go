package main

import (
	"errors"

	"conformance/adapter/protocol"

	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/params"
)

const stackShown = 7

type step struct {
	Depth   int             `json:"depth"`
	PC      uint64          `json:"pc"`
	OpName  string          `json:"opName"`
	Gas     hexutil.Uint64  `json:"gas"`
	GasCost *hexutil.Uint64 `json:"gasCost,omitempty"`
	MemSize int             `json:"memSize"`
	Stack   []string        `json:"stack"`
	Error   string          `json:"error,omitempty"`
}

// tracer counts the steps and, if asked, records them.
type tracer struct {
	ctx     *protocol.Context
	opcodes vm.JumpTable
	stop    func()
	count   uint64
	steps   []*step
	// The latest step of each open frame.
	latest []*step
}

func newTracer(ctx *protocol.Context, rules params.Rules) *tracer {
	// The error only warns of forks that are not final; the table is still filled.
	opcodes, _ := vm.LookupInstructionSet(rules)
	return &tracer{ctx: ctx, opcodes: opcodes, steps: []*step{}}
}

// hooks is nil if nobody needs the steps, so that the faster interpreter runs.
func (t *tracer) hooks() *tracing.Hooks {
	if !t.ctx.TraceWanted && t.ctx.Limits.Steps == 0 {
		return nil
	}
	return &tracing.Hooks{OnOpcode: t.onOpcode, OnExit: t.onExit}
}

func (t *tracer) onOpcode(pc uint64, code byte, gas, cost uint64, scope tracing.OpContext, _ []byte, depth int, _ error) {
	if pc >= uint64(len(scope.ContractCode())) {
		return
	}
	if t.count++; t.ctx.Limits.Steps != 0 && t.count > t.ctx.Limits.Steps {
		t.stop()
	}
	if !t.ctx.TraceWanted {
		return
	}
	op := vm.OpCode(code)
	s := &step{Depth: depth, PC: pc, OpName: t.name(op), Gas: hexutil.Uint64(gas), MemSize: len(scope.MemoryData()), Stack: []string{}}
	switch op {
	case vm.CALL, vm.CALLCODE, vm.DELEGATECALL, vm.STATICCALL, vm.CREATE, vm.CREATE2:
	default:
		s.GasCost = (*hexutil.Uint64)(&cost)
	}
	stack := scope.StackData()
	for _, word := range stack[max(0, len(stack)-stackShown):] {
		s.Stack = append(s.Stack, word.Hex())
	}
	t.steps = append(t.steps, s)
	t.latest = append(t.latest[:depth-1], s)
}

func (t *tracer) onExit(depth int, _ []byte, _ uint64, err error, _ bool) {
	if depth >= len(t.latest) {
		return
	}
	if last := t.latest[depth]; err != nil && !errors.Is(err, vm.ErrExecutionReverted) {
		last.GasCost, last.Error = nil, "halt"
	}
	t.latest = t.latest[:depth]
}

func (t *tracer) name(op vm.OpCode) string {
	switch {
	case op == vm.PREVRANDAO:
		return "PREVRANDAO"
	case op == vm.STOP || t.opcodes[op].HasCost():
		return op.String()
	default:
		return "INVALID"
	}
}

func (t *tracer) attach(gasUsed uint64) {
	t.ctx.Attached.Usage = &protocol.Cost{Steps: t.count, Gas: gasUsed}
	if t.ctx.TraceWanted {
		t.ctx.Attached.Trace = t.steps
	}
}
