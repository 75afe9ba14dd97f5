//! GPT-2 on the CPU in `f64`, a whole text at a time, with no cache.

use super::seeded::{HEADS, LAYERS, Tensors, VOCABULARY, WIDTH};

type Row = Vec<f64>;

pub struct Reference(pub Tensors);

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn sum(a: &[f64], b: &[f64]) -> Row {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

fn gelu(x: f64) -> f64 {
    let inner = (2.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3));
    x * (1.0 + inner.tanh()) / 2.0
}

/// What the last token takes from all of them.
fn attend(qkv: &[Row]) -> Row {
    const HEAD: usize = WIDTH / HEADS;
    let mut out = vec![0.0; WIDTH];
    for start in (0..WIDTH).step_by(HEAD) {
        let query = &qkv[qkv.len() - 1][start..][..HEAD];
        let power = |row: &Row| (dot(query, &row[WIDTH + start..]) / 8.0).exp();
        let total: f64 = qkv.iter().map(power).sum();
        for row in qkv {
            let share = power(row) / total;
            for i in start..start + HEAD {
                out[i] += share * row[2 * WIDTH + i];
            }
        }
    }
    out
}

impl Reference {
    /// The logits after each token.
    pub fn logits(&self, tokens: &[u32]) -> Vec<Row> {
        let embed = |(position, &token): (usize, &u32)| {
            sum(&self.row("wte", token as usize), &self.row("wpe", position))
        };
        let mut rows = Vec::from_iter(tokens.iter().enumerate().map(embed));
        for layer in 0..LAYERS {
            let name = |part| format!("h.{layer}.{part}");
            let to_qkv = |x: &Row| self.linear(&name("attn.c_attn"), &self.norm(&name("ln_1"), x));
            let qkv = Vec::from_iter(rows.iter().map(to_qkv));
            for (position, x) in rows.iter_mut().enumerate() {
                let heads = attend(&qkv[..=position]);
                *x = sum(x, &self.linear(&name("attn.c_proj"), &heads));
                let wide = self.linear(&name("mlp.c_fc"), &self.norm(&name("ln_2"), x));
                let wide = Row::from_iter(wide.into_iter().map(gelu));
                *x = sum(x, &self.linear(&name("mlp.c_proj"), &wide));
            }
        }
        let scores = |x: &Row| {
            let x = self.norm("ln_f", x);
            (0..VOCABULARY).map(|token| dot(&x, &self.row("wte", token))).collect()
        };
        rows.iter().map(scores).collect()
    }

    /// The text's tokens, and `count` more.
    pub fn continued(&self, text: &str, count: usize) -> Vec<u32> {
        let mut tokens = Vec::from_iter(text.bytes().map(u32::from));
        for _ in 0..count {
            tokens.push(argmax(self.logits(&tokens).last().unwrap()));
        }
        tokens
    }

    fn numbers(&self, name: &str, part: &str) -> &[f32] {
        &self.0[&format!("{name}.{part}")].1
    }

    fn row(&self, table: &str, index: usize) -> Row {
        let row = &self.numbers(table, "weight")[index * WIDTH..][..WIDTH];
        row.iter().map(|&x| x.into()).collect()
    }

    fn norm(&self, name: &str, x: &[f64]) -> Row {
        let mean = x.iter().sum::<f64>() / WIDTH as f64;
        let variance = dot(x, x) / WIDTH as f64 - mean * mean;
        let (gain, bias) = (self.numbers(name, "weight"), self.numbers(name, "bias"));
        let normed = |i: usize| (x[i] - mean) / (variance + 1e-5).sqrt();
        (0..WIDTH).map(|i| normed(i) * gain[i] as f64 + bias[i] as f64).collect()
    }

    fn linear(&self, name: &str, x: &[f64]) -> Row {
        let mut out = Row::from_iter(self.numbers(name, "bias").iter().map(|&b| b as f64));
        for (x, row) in x.iter().zip(self.numbers(name, "weight").chunks(out.len())) {
            for (out, &weight) in out.iter_mut().zip(row) {
                *out += x * weight as f64;
            }
        }
        out
    }
}

pub fn argmax(logits: &[f64]) -> u32 {
    (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap() as u32
}
