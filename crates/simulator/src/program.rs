//! A decoded module: what the interpreter runs. Every index in it was checked by the decoder.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Error;
use crate::alu::{Arithmetic, Compute, Role, Scalar, Update};
use crate::lineage::Lineage;
use crate::names;
use crate::signature::Kernel;
use crate::source::{Place, Sources};
use crate::types::Type;

/// An index into [`Program::code`].
pub type Pc = u32;
/// A row of the current function's frame.
pub type Register = u32;

#[derive(Default)]
pub struct Program {
    pub code: Vec<Instruction>,
    pub functions: Vec<Function>,
    pub kernels: Vec<Kernel>,
    pub constants: Vec<Constant>,
    pub globals: Vec<Global>,
    /// Entry 0 is the dynamic array, which every `extern __shared__` declaration names.
    pub shared: Vec<Shared>,
    /// The functions whose address is taken, which a call through a pointer may reach.
    pub pointed_to: Vec<usize>,
    pub sources: Sources,
    /// Where each variable of a checking build is kept.
    pub homes: BTreeMap<usize, Home>,
}

impl Program {
    /// The index of the kernel called `name`.
    pub fn kernel(&self, name: &str) -> Result<usize, Error> {
        if let Some(index) = self.kernels.iter().position(|kernel| kernel.name == name) {
            return Ok(index);
        }
        let is_renamed = self.kernels.iter().any(|kernel| names::short_name(&kernel.name) == name);
        if !is_renamed && let Some(reason) = self.sources.why_left_out(name) {
            return Err(Error::KernelLeftOut { name: name.into(), reason });
        }
        let available = self.kernels.iter().map(|kernel| names::demangle(&kernel.name)).collect();
        Err(Error::NoSuchKernel { name: name.into(), available })
    }

    /// The index of the `__constant__` or `__device__` variable that the source calls `name`.
    pub fn variable(&self, name: &str) -> Option<usize> {
        self.globals.iter().position(|global| names::short_name(&global.name) == name)
    }

    /// The function that holds an instruction.
    pub fn function_at(&self, pc: Pc) -> &Function {
        let holds = |function: &&Function| {
            function.entry.is_some_and(|entry| entry <= pc && pc < function.end)
        };
        self.functions.iter().find(holds).expect("every instruction is in a function")
    }

    /// A function's instructions, each with its index.
    pub fn code_of(&self, function: &Function) -> impl Iterator<Item = (Pc, &Instruction)> {
        let start = function.entry.unwrap_or_default();
        (start..).zip(&self.code[start as usize..function.end as usize])
    }

    /// The source of an instruction's line, or nothing.
    pub fn line_at(&self, pc: Pc) -> &str {
        let place = self.code[pc as usize].place;
        self.sources.text(place.file, place.line).unwrap_or_default()
    }

    /// A shared array's name. Each kernel may have its own for the dynamic one.
    pub fn shared_name(&self, index: usize, kernel: &Kernel) -> &str {
        match self.functions[kernel.function].dynamic_names.first() {
            Some((name, _)) if index == 0 => name,
            None if index == 0 => "extern __shared__",
            _ => &self.shared[index].name,
        }
    }
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    pub is_kernel: bool,
    /// `None` for a function that is only declared.
    pub entry: Option<Pc>,
    pub end: Pc,
    pub registers: u32,
    pub local_bytes: usize,
    /// The arrays and structs within the local memory, as far as the compiler shows them.
    pub local_arrays: Vec<Range<usize>>,
    /// For each register, what its value may be worked out from.
    pub lineage: Vec<Lineage>,
    /// The lineage of each address to which it may write in global memory.
    pub stores: Vec<Lineage>,
    /// Its `extern __shared__` arrays, each with its first use.
    pub dynamic_names: Vec<(String, Pc)>,
    /// The rows that hold the parameters and the results, eight bytes to a row.
    pub parameters: Vec<Register>,
    pub results: Vec<Register>,
    /// What the function calls and uses, to find all that a kernel can reach.
    pub uses_functions: Vec<usize>,
    pub uses_shared: Vec<usize>,
    pub calls_through_pointer: bool,
    pub polling: Polling,
    pub has_fence: bool,
}

/// The two parts of a wait for another thread's write. They may lie in different functions.
#[derive(Clone, Copy, Default)]
pub struct Polling {
    /// It has a loop that a volatile or atomic value may end.
    pub has_loop: bool,
    /// It has a volatile or atomic read that may be repeated.
    pub has_read: bool,
}

impl Function {
    pub fn lineage_of(&self, input: Input) -> Lineage {
        match input {
            Input::Register(register) => self.lineage[register as usize],
            Input::Constant(_) => Lineage::default(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Constant {
    Bits(u64),
    /// A module variable's address plus an offset, known once the module is loaded.
    Global(usize, i64),
}

pub struct Global {
    pub name: String,
    pub is_constant: bool,
    /// It is constant, and its declaration gives it no value.
    pub needs_filling: bool,
    pub bytes: usize,
    pub initial: Vec<Initial>,
}

/// `bytes` bytes of `value >> shift`, stored at `offset`.
pub struct Initial {
    pub offset: usize,
    pub bytes: usize,
    pub shift: u32,
    pub value: Constant,
}

pub struct Shared {
    pub name: String,
    /// Its name in the PTX.
    pub symbol: String,
    pub bytes: usize,
    /// The compiler has split the array up, and this is one of its elements.
    pub is_piece: bool,
}

pub struct Instruction {
    pub op: Op,
    /// A predicate, and the value that it must have.
    pub guard: Option<(Register, bool)>,
    pub place: Place,
    /// Divergent lanes run lowest rank first, which brings them together again.
    pub rank: u32,
    pub arithmetic: Arithmetic,
    pub scope: Scope,
}

/// What a debugger shows at an instruction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    NoVariables,
    /// The last variable that is in scope.
    UpTo(u32),
    /// The compiler has added the instruction, so a debugger does not stop there.
    Skipped,
}

#[derive(Clone, Copy)]
pub enum Home {
    Register(Register),
    /// The register holds its address.
    Memory(Register),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Register(Register),
    Constant(u32),
}

pub enum Op {
    Compute {
        to: Register,
        from: [Input; 4],
        compute: Compute,
        role: Role,
    },
    Copy {
        to: Register,
        from: Input,
    },
    Special {
        to: Register,
        which: Special,
    },
    /// Reads a kernel's argument.
    Argument {
        to: Register,
        index: usize,
        offset: usize,
        ty: Type,
    },
    Memory(Box<MemoryOp>),
    Fence {
        block_only: bool,
    },
    /// Makes a group of the thread's asynchronous copies since the last.
    CommitCopies,
    /// Finishes all but this many of the latest groups.
    WaitForCopies(u32),
    Check(Check),
    /// A variable begins anew, with this many bytes unset. Only a debugger takes notice.
    Declare(Home, usize),
    Branch(Pc),
    Switch(Input, Vec<Pc>),
    Call(Box<Call>),
    Return,
    Exit,
    Trap,
    Barrier(Barrier),
    Collective(Collective),
    NotSimulated(String),
}

impl Op {
    /// What it reads, and the registers that it writes.
    pub fn operands(&self) -> (Vec<Input>, Vec<Register>) {
        match self {
            Self::Compute { to, from, .. } => (from.to_vec(), vec![*to]),
            Self::Copy { to, from } => (vec![*from], vec![*to]),
            Self::Special { to, .. } | Self::Argument { to, .. } => (Vec::new(), vec![*to]),
            Self::Memory(memory) => (
                [memory.action.values(), &[memory.base]].concat(),
                memory.action.results().collect(),
            ),
            Self::Switch(index, _) => (vec![*index], Vec::new()),
            Self::Call(call) => {
                let arguments = call.arguments.iter().map(|&row| Input::Register(row));
                (arguments.chain([call.callee]).collect(), call.results.clone())
            }
            Self::Barrier(barrier) => {
                let mut reads = Vec::from_iter(barrier.meets_by_number);
                reads.extend(barrier.reduce.map(|(_, _, from)| from));
                (reads, Vec::from_iter(barrier.reduce.map(|(_, to, _)| to)))
            }
            Self::Collective(meeting) => {
                ([&meeting.from[..], &[meeting.members]].concat(), meeting.to.to_vec())
            }
            // A check only watches, so it is no use of a value.
            Self::Check(_)
            | Self::Declare(..)
            | Self::Fence { .. }
            | Self::CommitCopies
            | Self::WaitForCopies(_)
            | Self::Branch(_)
            | Self::Return
            | Self::Exit
            | Self::Trap
            | Self::NotSimulated(_) => Default::default(),
        }
    }
}

/// A test for undefined behaviour. No GPU has this instruction: only the checking build uses it.
#[derive(Clone, Copy)]
pub struct Check {
    pub rule: Rule,
    pub ty: Type,
    /// `None` if the compiler has seen that the rule is always broken here.
    pub operands: Option<[Input; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Add,
    Subtract,
    Multiply,
    /// The operands are the count, and the bits of what is shifted.
    Shift,
    /// The operands are the index, and the length of its dimension.
    Index,
    /// The same, for an address that may lie just past the end.
    Address,
    Return,
}

impl Rule {
    /// Whether signed operands of this many bits break it.
    pub fn is_broken(self, [a, b]: [i64; 2], bits: u32) -> bool {
        let overflows = |exact: i128| !matches!(exact >> (bits - 1), 0 | -1);
        match self {
            Self::Add => overflows(i128::from(a) + i128::from(b)),
            Self::Subtract => overflows(i128::from(a) - i128::from(b)),
            Self::Multiply => overflows(i128::from(a) * i128::from(b)),
            Self::Shift | Self::Index => !(0..b).contains(&a),
            Self::Address => !(0..=b).contains(&a),
            Self::Return => true,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Special {
    Thread(usize),
    BlockSize(usize),
    Block(usize),
    GridSize(usize),
    Lane,
    Warp,
    /// The lanes below, at and above this one, each included or not.
    LaneMask([bool; 3]),
    ActiveMask,
    Multiprocessor,
    DynamicSharedBytes,
    Clock,
    /// The address of this byte of the frame's local memory.
    Local(usize),
    /// The address of one of [`Function::local_arrays`].
    LocalArray(usize),
    /// The address of the `extern __shared__` array, by its second or a later name.
    Alias(usize),
}

pub struct MemoryOp {
    pub action: Action,
    pub strength: Strength,
    /// The address is an offset in the shared window, not a generic address.
    pub in_shared_window: bool,
    pub base: Input,
    pub offset: i64,
    pub ty: Type,
    /// It is a load whose value is only ever compared, or an atomic whose result is compared.
    pub is_test: bool,
    /// It is atomic only among the threads of a block.
    pub is_block_scoped: bool,
    /// It loads a part of a struct's copy. Only the checking build says so, with `.copy`.
    pub is_copy: bool,
    /// It is the store of an asynchronous copy, which has no effect to rely on before its wait.
    pub is_async: bool,
}

pub enum Action {
    /// One register for each element of a vector; `None` where nothing uses the value.
    Load(Vec<Option<Register>>),
    Store {
        from: Vec<Input>,
        value: Stored,
    },
    /// `update` takes the old value, the two operands, and whether the memory is shared.
    Atomic {
        to: Register,
        from: [Input; 2],
        update: Scalar,
        kind: Update,
    },
}

impl MemoryOp {
    /// An ordinary access, at a generic address.
    pub fn plain(action: Action, base: Input, offset: i64, ty: Type) -> Self {
        Self {
            action,
            strength: Strength::Plain,
            in_shared_window: false,
            base,
            offset,
            ty,
            is_test: false,
            is_block_scoped: false,
            is_copy: false,
            is_async: false,
        }
    }

    /// The bytes that each thread moves.
    #[inline]
    pub fn width(&self) -> usize {
        match &self.action {
            Action::Load(to) => to.len() * self.ty.bytes(),
            Action::Store { from, .. } => from.len() * self.ty.bytes(),
            Action::Atomic { .. } => self.ty.bytes(),
        }
    }
}

impl Action {
    /// The registers that it writes.
    #[inline]
    pub fn results(&self) -> impl Iterator<Item = Register> {
        let (loaded, old) = match self {
            Self::Load(to) => (&to[..], None),
            Self::Store { .. } => (&[][..], None),
            Self::Atomic { to, .. } => (&[][..], Some(*to)),
        };
        loaded.iter().flatten().copied().chain(old)
    }

    pub fn update(&self) -> Option<Update> {
        if let Self::Atomic { kind, .. } = self { Some(*kind) } else { None }
    }

    /// The values that it takes to memory.
    #[inline]
    pub fn values(&self) -> &[Input] {
        match self {
            Self::Load(_) => &[],
            Self::Store { from, .. } => from,
            Self::Atomic { from, .. } => from,
        }
    }
}

/// How a stored value differs between threads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stored {
    /// A constant in the source, as in `*changed = 1`.
    Literal,
    /// Worked out from the kernel's arguments alone.
    Uniform,
    Varying,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    Plain,
    Volatile,
    Atomic,
}

pub struct Call {
    /// A function's address, which may differ from lane to lane.
    pub callee: Input,
    pub arguments: Vec<Register>,
    pub results: Vec<Register>,
}

#[derive(Clone, Copy)]
pub struct Barrier {
    /// `__syncthreads` must be reached at one instruction. `barrier.sync N` meets by its number.
    pub meets_by_number: Option<Input>,
    pub reduce: Option<(Vote, Register, Input)>,
}

/// An instruction at which the lanes named in `members` meet.
#[derive(Clone, Copy)]
pub struct Collective {
    pub kind: CollectiveKind,
    pub members: Input,
    pub from: [Input; 3],
    /// The value and the predicate that it gives.
    pub to: [Register; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CollectiveKind {
    Sync,
    Shuffle(Shuffle),
    Vote(Vote),
    MatchAny(Type),
    MatchAll(Type),
    Reduce(Reduction, Type),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vote {
    All,
    Any,
    Uniform,
    Ballot,
    Count,
}
