//! Counts revm's steps and, if asked, records them.

use revm::Inspector;
use revm::bytecode::opcode::{self, OpCode};
use revm::handler::FrameResult;
use revm::interpreter::interpreter_types::{Jumps, LegacyBytecode, LoopControl, MemoryTr};
use revm::interpreter::{FrameInput, InstructionResult, Interpreter};
use revm::primitives::U256;
use serde::Serialize;
use serde_json::json;

use crate::protocol::{Context, Failure};

const STACK_SHOWN: usize = 7;
const CALLS: [&str; 6] = ["CALL", "CALLCODE", "DELEGATECALL", "STATICCALL", "CREATE", "CREATE2"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    depth: usize,
    pc: usize,
    op_name: &'static str,
    gas: U256,
    #[serde(skip_serializing_if = "Option::is_none")]
    gas_cost: Option<U256>,
    mem_size: usize,
    stack: Vec<U256>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'static str>,
}

#[derive(Default)]
pub struct Tracer {
    wanted: bool,
    limit: u64,
    count: u64,
    steps: Vec<Step>,
    /// Whether the instruction now running is the last of `steps`.
    recording: bool,
    /// Where the latest step of each open frame is in `steps`.
    latest: Vec<Option<usize>>,
}

impl Tracer {
    pub fn new(context: &Context) -> Self {
        Self {
            wanted: context.trace_wanted,
            limit: context.limits.steps.unwrap_or(u64::MAX),
            ..Self::default()
        }
    }

    pub fn attach(self, gas_used: u64, context: &mut Context) -> Result<(), Failure> {
        if self.count > self.limit {
            return Err(Failure::limit_reached("too many steps"));
        }
        context.attach("usage", json!({"gas": gas_used, "steps": self.count}));
        if self.wanted {
            context.attach("trace", json!(self.steps));
        }
        Ok(())
    }

    fn record(&mut self, interpreter: &Interpreter) {
        let stack = interpreter.stack.data();
        if let Some(latest) = self.latest.last_mut() {
            *latest = Some(self.steps.len());
        }
        self.steps.push(Step {
            depth: self.latest.len(),
            pc: interpreter.bytecode.pc(),
            op_name: match interpreter.bytecode.opcode() {
                opcode::DIFFICULTY => "PREVRANDAO",
                code => OpCode::new(code).map_or("INVALID", OpCode::as_str),
            },
            gas: U256::from(interpreter.gas.remaining()),
            gas_cost: None,
            mem_size: interpreter.memory.size(),
            stack: stack[stack.len().saturating_sub(STACK_SHOWN)..].to_vec(),
            error: None,
        });
        self.recording = true;
    }
}

impl<C> Inspector<C> for Tracer {
    fn step(&mut self, interpreter: &mut Interpreter, _: &mut C) {
        if interpreter.bytecode.pc() >= interpreter.bytecode.bytecode_len() {
            return;
        }
        self.count += 1;
        if self.count > self.limit {
            interpreter.halt(InstructionResult::OutOfGas);
        } else if self.wanted {
            self.record(interpreter);
        }
    }

    fn step_end(&mut self, interpreter: &mut Interpreter, _: &mut C) {
        let recording = std::mem::take(&mut self.recording);
        let Some(step) = self.steps.last_mut().filter(|_| recording) else {
            return;
        };
        if interpreter.bytecode.instruction_result() == Some(InstructionResult::NotActivated) {
            step.op_name = "INVALID";
        }
        if !CALLS.contains(&step.op_name) {
            step.gas_cost = Some(step.gas - U256::from(interpreter.gas.remaining()));
        }
    }

    fn frame_start(&mut self, _: &mut C, _: &mut FrameInput) -> Option<FrameResult> {
        self.latest.push(None);
        None
    }

    fn frame_end(&mut self, _: &mut C, _: &FrameInput, result: &mut FrameResult) {
        if let Some(last) = self.latest.pop().flatten()
            && !result.instruction_result().is_ok_or_revert()
        {
            self.steps[last].gas_cost = None;
            self.steps[last].error = Some("halt");
        }
    }
}
