//! The model's six transformer layers.

use std::io;
use std::path::Path;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use super::linear::{Kernel, Linear};
use super::weights::Weights;

pub(super) const MOST_TOKENS: usize = 512;
const WIDTH: usize = 384;
const INNER_WIDTH: usize = 1536;
const HEAD_WIDTH: usize = 32;
const LAYERS: usize = 6;
/// RoBERTa numbers positions from just after its padding token.
const FIRST_POSITION: usize = 2;

pub(super) struct Encoder {
    file: Weights,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    merged_norm: Norm,
    widen: Linear,
    narrow: Linear,
    narrowed_norm: Norm,
}

struct Norm {
    scales: Vec<f32>,
    biases: Vec<f32>,
}

impl Encoder {
    pub(super) fn load(path: &Path) -> io::Result<Self> {
        let (file, kernel) = (Weights::open(path)?, Kernel::new());
        let layers = (0..LAYERS).map(|layer| Layer::load(&file, &kernel, layer)).collect::<io::Result<_>>()?;
        Ok(Self { norm: Norm::load(&file, "embeddings.LayerNorm")?, layers, file })
    }

    /// The first token's final state, which the model was trained to make the text's meaning.
    pub(super) fn encode(&self, tokens: &[u32]) -> io::Result<Vec<f32>> {
        let rows = |table: &str, first: usize, count: usize| {
            self.file.read(&format!("embeddings.{table}_embeddings.weight"), first * WIDTH..(first + count) * WIDTH)
        };
        let kind = rows("token_type", 0, 1)?;
        let mut words = Vec::with_capacity(tokens.len() * WIDTH);
        for token in tokens {
            words.extend(rows("word", *token as usize, 1)?.iter().zip(&kind).map(|(word, kind)| word + kind));
        }
        let mut states = self.norm.of_sum(words, &rows("position", FIRST_POSITION, tokens.len())?);

        let kernel = Kernel::new();
        for (layer, number) in self.layers.iter().zip(1..) {
            let wanted = if number == LAYERS { WIDTH } else { states.len() };
            states = layer.apply(&kernel, &states, wanted)?;
        }
        Ok(states)
    }
}

impl Layer {
    fn load(file: &Weights, kernel: &Kernel, number: usize) -> io::Result<Self> {
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let linear = |part, inputs, outputs| Linear::load(file, kernel, &name(part), inputs, outputs);
        Ok(Self {
            query: linear("attention.self.query", WIDTH, WIDTH)?,
            key: linear("attention.self.key", WIDTH, WIDTH)?,
            value: linear("attention.self.value", WIDTH, WIDTH)?,
            merge: linear("attention.output.dense", WIDTH, WIDTH)?,
            merged_norm: Norm::load(file, &name("attention.output.LayerNorm"))?,
            widen: linear("intermediate.dense", WIDTH, INNER_WIDTH)?,
            narrow: linear("output.dense", INNER_WIDTH, WIDTH)?,
            narrowed_norm: Norm::load(file, &name("output.LayerNorm"))?,
        })
    }

    /// The next states of the tokens in the first `wanted` values.
    fn apply(&self, kernel: &Kernel, all: &[f32], wanted: usize) -> io::Result<Vec<f32>> {
        let states = &all[..wanted];
        let heard =
            attend(&self.query.apply(kernel, states)?, &self.key.apply(kernel, all)?, &self.value.apply(kernel, all)?)?;
        let states = self.merged_norm.of_sum(self.merge.apply(kernel, &heard)?, states);
        let mut wide = self.widen.apply(kernel, &states)?;
        Gelu {}.map_mut(&mut wide);
        Ok(self.narrowed_norm.of_sum(self.narrow.apply(kernel, &wide)?, &states))
    }
}

fn attend(queries: &[f32], keys: &[f32], values: &[f32]) -> io::Result<Vec<f32>> {
    let kernel = GemmExecutor::<f32>::new();
    let multiply = |out: &mut [f32], left: Matrix<'_>, right: Matrix<'_>, alpha| {
        let options = GemmOptions { alpha, ..Default::default() };
        kernel.gemm(out, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options).map_err(io::Error::other)
    };
    let (askers, tokens) = (queries.len() / WIDTH, keys.len() / WIDTH);
    let mut heard = vec![0.0; queries.len()];
    let mut by_head = vec![0.0; askers * HEAD_WIDTH];
    let mut scores = vec![0.0; askers * tokens];
    for start in (0..WIDTH).step_by(HEAD_WIDTH) {
        multiply(&mut scores, head(queries, start)?, head(keys, start)?.transposed(), (HEAD_WIDTH as f32).powf(-0.5))?;
        for row in scores.chunks_exact_mut(tokens) {
            Softmax::new_mut(row).dispatch();
        }
        multiply(&mut by_head, Matrix::from_data([askers, tokens], scores.as_slice()), head(values, start)?, 1.0)?;
        for (whole, part) in heard.chunks_exact_mut(WIDTH).zip(by_head.chunks_exact(HEAD_WIDTH)) {
            whole[start..start + HEAD_WIDTH].copy_from_slice(part);
        }
    }
    Ok(heard)
}

/// One attention head's columns.
fn head(rows: &[f32], start: usize) -> io::Result<Matrix<'_>> {
    Matrix::from_slice_with_strides([rows.len() / WIDTH, HEAD_WIDTH], &rows[start..], [WIDTH, 1])
        .map_err(io::Error::other)
}

impl Norm {
    fn load(file: &Weights, name: &str) -> io::Result<Self> {
        let read = |part| file.read(&format!("{name}.{part}"), 0..WIDTH);
        Ok(Self { scales: read("weight")?, biases: read("bias")? })
    }

    /// Adds two sets of rows, and normalises each row of the sum.
    fn of_sum(&self, mut rows: Vec<f32>, others: &[f32]) -> Vec<f32> {
        rows.iter_mut().zip(others).for_each(|(value, other)| *value += other);
        for row in rows.chunks_exact_mut(WIDTH) {
            let mean = Sum::new(row).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / WIDTH as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + 1e-12).sqrt().recip(),
                element_scale: Some(&self.scales),
                element_bias: Some(&self.biases),
                ..Default::default()
            };
            Normalize::new_mut(row, options).dispatch();
        }
        rows
    }
}
