//! A model's transformer layers.

use std::io;
use std::path::Path;

use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use crate::kernels::{Heads, Kernel, Linear, Norm, Weights, add};

pub(super) const MOST_TOKENS: usize = 512;
pub(super) const WIDTH: usize = 384;
const INNER_WIDTH: usize = 1536;
const HEADS: Heads = Heads { width: WIDTH, head_width: 32 };
/// RoBERTa numbers positions from just after its padding token.
const FIRST_POSITION: usize = 2;

/// What differs between the models.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// What its tensors' names begin with.
    pub prefix: &'static str,
    pub layers: usize,
    pub epsilon: f32,
}

pub(super) struct Encoder {
    pub(super) file: Weights,
    prefix: &'static str,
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

impl Encoder {
    pub(super) fn load(path: &Path, layout: Layout) -> io::Result<Self> {
        let (file, kernel, Layout { prefix, layers, epsilon }) = (Weights::open(path)?, Kernel::new(), layout);
        let layers = (0..layers).map(|layer| Layer::load(&file, &kernel, layout, layer)).collect::<io::Result<_>>()?;
        Ok(Self {
            norm: Norm::load(&file, &format!("{prefix}embeddings.LayerNorm"), WIDTH, epsilon)?,
            layers,
            prefix,
            file,
        })
    }

    /// The first token's final state, in which the model was trained to sum the text up.
    pub(super) fn encode(&self, tokens: &[u32]) -> io::Result<Vec<f32>> {
        let rows = |table: &str, first: usize, count: usize| {
            let name = format!("{}embeddings.{table}_embeddings.weight", self.prefix);
            self.file.read(&name, first * WIDTH..(first + count) * WIDTH)
        };
        let kind = rows("token_type", 0, 1)?;
        let mut words = Vec::with_capacity(tokens.len() * WIDTH);
        for token in tokens {
            words.extend(rows("word", *token as usize, 1)?.iter().zip(&kind).map(|(word, kind)| word + kind));
        }
        let mut states = self.norm.apply(add(words, &rows("position", FIRST_POSITION, tokens.len())?));

        let kernel = Kernel::new();
        for (layer, number) in self.layers.iter().zip(1..) {
            let wanted = if number == self.layers.len() { WIDTH } else { states.len() };
            states = layer.apply(&kernel, &states, wanted)?;
        }
        Ok(states)
    }
}

impl Layer {
    fn load(
        file: &Weights,
        kernel: &Kernel,
        Layout { prefix, epsilon, .. }: Layout,
        number: usize,
    ) -> io::Result<Self> {
        let name = |part: &str| format!("{prefix}encoder.layer.{number}.{part}");
        let linear = |part, inputs, outputs| Linear::load(file, kernel, &name(part), inputs, outputs);
        Ok(Self {
            query: linear("attention.self.query", WIDTH, WIDTH)?,
            key: linear("attention.self.key", WIDTH, WIDTH)?,
            value: linear("attention.self.value", WIDTH, WIDTH)?,
            merge: linear("attention.output.dense", WIDTH, WIDTH)?,
            merged_norm: Norm::load(file, &name("attention.output.LayerNorm"), WIDTH, epsilon)?,
            widen: linear("intermediate.dense", WIDTH, INNER_WIDTH)?,
            narrow: linear("output.dense", INNER_WIDTH, WIDTH)?,
            narrowed_norm: Norm::load(file, &name("output.LayerNorm"), WIDTH, epsilon)?,
        })
    }

    /// The next states of the tokens in the first `wanted` values.
    fn apply(&self, kernel: &Kernel, all: &[f32], wanted: usize) -> io::Result<Vec<f32>> {
        let states = &all[..wanted];
        let heard = HEADS.attend(
            &self.query.apply(kernel, states)?,
            &self.key.apply(kernel, all)?,
            &self.value.apply(kernel, all)?,
        )?;
        let states = self.merged_norm.apply(add(self.merge.apply(kernel, &heard)?, states));
        let mut wide = self.widen.apply(kernel, &states)?;
        Gelu {}.map_mut(&mut wide);
        Ok(self.narrowed_norm.apply(add(self.narrow.apply(kernel, &wide)?, &states)))
    }
}
