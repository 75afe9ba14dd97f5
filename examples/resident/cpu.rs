//! The same steps on the CPU, given every advantage that the GPU's have.

use std::fmt;

use rayon::prelude::*;

use crate::job::{Accounts, RATE};

#[derive(Clone, Copy)]
pub enum Cores {
    One,
    All,
}

impl Cores {
    pub const BOTH: [Self; 2] = [Self::One, Self::All];

    /// Makes a pass over the arrays for each step.
    pub fn chained(self, accounts: &mut Accounts, steps: u16) {
        self.run(accounts, steps, 1);
    }

    /// Takes all the steps in one pass.
    pub fn fused(self, accounts: &mut Accounts, steps: u16) {
        self.run(accounts, 1, steps);
    }

    fn run(self, accounts: &mut Accounts, passes: u16, steps_in_a_pass: u16) {
        match self {
            Self::One => {
                for _ in 0..passes {
                    fastest_pass(
                        accounts.balance,
                        accounts.deposit,
                        steps_in_a_pass,
                    );
                }
            }
            // Entering the pool once saves waking it for every pass.
            Self::All => rayon::scope(|_| {
                for _ in 0..passes {
                    shared_pass(
                        accounts.balance,
                        accounts.deposit,
                        steps_in_a_pass,
                    );
                }
            }),
        }
    }
}

impl fmt::Display for Cores {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::One => f.write_str("one core"),
            Self::All => f.write_str("all cores"),
        }
    }
}

/// Gives each core a share of the accounts.
fn shared_pass(balance: &mut [f32], deposit: &[f32], steps: u16) {
    let share = balance.len().div_ceil(rayon::current_num_threads());
    let share = share.next_multiple_of(128); // whole tiles
    let shares = balance.par_chunks_mut(share).zip(deposit.par_chunks(share));
    shares.for_each(|(balance, deposit)| fastest_pass(balance, deposit, steps));
}

/// Takes each tile through all the steps while it is in registers.
#[inline(always)] // so that it is compiled with its caller's instructions
fn pass<const TILE: usize>(balance: &mut [f32], deposit: &[f32], steps: u16) {
    let (tiles, rest) = balance.as_chunks_mut::<TILE>();
    let (deposits, rest_deposit) = deposit.as_chunks::<TILE>();
    for (tile, paid_in) in tiles.iter_mut().zip(deposits) {
        let mut mine = *tile;
        for _ in 0..steps {
            step(&mut mine, paid_in);
        }
        *tile = mine;
    }
    for _ in 0..steps {
        step(rest, rest_deposit);
    }
}

#[inline(always)]
fn step(balance: &mut [f32], deposit: &[f32]) {
    for (balance, deposit) in balance.iter_mut().zip(deposit) {
        *balance = balance.mul_add(RATE, *deposit);
    }
}

/// Rust's default x86-64 target has no FMA instruction, so `mul_add` would call a
/// function for every element. Use the widest instructions that this CPU has, with
/// a tile of eight registers: enough to hide the wait for each result.
fn fastest_pass(balance: &mut [f32], deposit: &[f32], steps: u16) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn avx512(balance: &mut [f32], deposit: &[f32], steps: u16) {
            pass::<128>(balance, deposit, steps);
        }
        #[target_feature(enable = "fma")]
        fn fma(balance: &mut [f32], deposit: &[f32], steps: u16) {
            pass::<64>(balance, deposit, steps);
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the CPU has just said that it has these instructions.
            unsafe { avx512(balance, deposit, steps) };
            return;
        }
        if is_x86_feature_detected!("fma") {
            // SAFETY: likewise.
            unsafe { fma(balance, deposit, steps) };
            return;
        }
    }
    pass::<48>(balance, deposit, steps); // 64-bit Arm always has FMA
}
