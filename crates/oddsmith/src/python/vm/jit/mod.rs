//! Turns the functions, and the [`trees`] of routes, in which a game spends its time into machine code, with Cranelift.
//!
//! The code of a function does exactly what the inner loop would, and can be entered at any instruction. Where it
//! cannot be made, as on an unknown processor, the inner loop goes on.

mod arithmetic;
mod emitter;
mod executable;
mod helpers;
mod translate;
mod trees;

use std::sync::{Arc, OnceLock};

pub use executable::{MachineCode, TreeCode};

use self::emitter::Emitter;
use crate::Options;
use crate::options::Shortcut;
use crate::python::bytecode::{Pc, Program};

/// Compiling an instruction takes about as long as interpreting this many steps, and starting as long as 50 more.
const STEPS_FOR_AN_INSTRUCTION: i64 = 2000;
const COST_OF_STARTING: i64 = 50;
const MAX_INSTRUCTIONS: usize = 5000;

/// The machine code of a program, which all its machines share. The default never has any.
#[derive(Default)]
pub struct Jit {
    program: Arc<Program>,
    /// For each instruction, the number of its code.
    numbers: Vec<u32>,
    codes: Vec<OnceLock<Option<MachineCode>>>,
    warms_up: bool,
}

/// For each code, the steps that one machine has interpreted.
#[derive(Default)]
pub struct Heat(Vec<i64>);

impl Jit {
    pub fn new(program: &Arc<Program>, options: &Options) -> Self {
        if !options.uses(Shortcut::MachineCode) {
            return Self::default();
        }
        Self {
            program: program.clone(),
            numbers: program.details.iter().map(|detail| detail.code).collect(),
            codes: program.codes.iter().map(|_| OnceLock::new()).collect(),
            warms_up: options.uses(Shortcut::WarmUp),
        }
    }

    /// Whether it pays to compile so many instructions, of which so many steps have been interpreted.
    pub fn pays(&self, length: usize, steps: i64) -> bool {
        let is_hot = steps > (length as i64 + COST_OF_STARTING) * STEPS_FOR_AN_INSTRUCTION;
        !self.codes.is_empty() && length <= MAX_INSTRUCTIONS && (is_hot || !self.warms_up)
    }

    #[inline(always)]
    pub fn code_at(&self, pc: Pc) -> Option<&MachineCode> {
        self.codes[*self.numbers.get(pc as usize)? as usize].get()?.as_ref()
    }
}

impl Heat {
    /// Counts steps that were interpreted from `pc` on, and compiles their code once that pays.
    #[inline(never)]
    pub fn add(&mut self, pc: Pc, steps: i64, jit: &Jit) {
        let Some(number) = jit.numbers.get(pc as usize).map(|&number| number as usize) else { return };
        let code = &jit.program.codes[number];
        self.0.resize(jit.codes.len(), 0);
        self.0[number] += steps;
        if jit.pays((code.end - code.start) as usize, self.0[number]) {
            jit.codes[number].get_or_init(|| MachineCode::compile(&jit.program, code));
        }
    }
}
