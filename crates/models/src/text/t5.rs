//! T5's encoder and decoder, in the base size.

use std::io;
use std::path::Path;

use rayon::prelude::*;

use crate::kernels::{Heads, Kernel, Linear, Weights, add, gelu_by_tanh};

const WIDTH: usize = 768;
const INNER_WIDTH: usize = 2048;
const HEAD_WIDTH: usize = 64;
const HEADS: usize = WIDTH / HEAD_WIDTH;
const LAYERS: usize = 12;
const WORDS: usize = 32_128;
const EPSILON: f32 = 1e-6;
/// Distances between tokens fall into so many groups, of which the last begins here.
const GROUPS: usize = 32;
const FARTHEST: f32 = 128.0;

/// Scales each row to a mean square of 1, without centring it.
struct Norm(Vec<f32>);

impl Norm {
    fn load(file: &Weights, name: &str) -> io::Result<Self> {
        file.read(&format!("{name}.weight"), 0..WIDTH).map(Self)
    }

    fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut rows = rows.to_vec();
        for row in rows.chunks_exact_mut(WIDTH) {
            let factor = (row.iter().map(|value| value * value).sum::<f32>() / WIDTH as f32 + EPSILON).sqrt().recip();
            row.iter_mut().zip(&self.0).for_each(|(value, scale)| *value *= factor * scale);
        }
        rows
    }
}

/// The keys and values that one layer attends to.
#[derive(Default)]
struct Memory {
    keys: Vec<f32>,
    values: Vec<f32>,
}

struct Attention {
    norm: Norm,
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
}

impl Attention {
    fn load(file: &Weights, part: &str, kind: &str) -> io::Result<Self> {
        let kernel = Kernel::new();
        let linear = |name| Linear::unbiased(file, &kernel, &format!("{part}.{kind}.{name}"), WIDTH, WIDTH);
        let norm = Norm::load(file, &format!("{part}.layer_norm"))?;
        Ok(Self { norm, query: linear("q")?, key: linear("k")?, value: linear("v")?, merge: linear("o")? })
    }

    fn remember(&self, kernel: &Kernel, states: &[f32], memory: &mut Memory) -> io::Result<()> {
        memory.keys.extend(self.key.apply(kernel, states)?);
        memory.values.extend(self.value.apply(kernel, states)?);
        Ok(())
    }

    fn hear(&self, kernel: &Kernel, askers: &[f32], memory: &Memory, biases: &[Vec<f32>]) -> io::Result<Vec<f32>> {
        let (heads, last) = (Heads { width: WIDTH, head_width: HEAD_WIDTH }, askers.len() / WIDTH - 1);
        let bias = |head: usize, asker: usize| biases.get(head).map_or(&[][..], |biases| &biases[last - asker..]);
        let queries = self.query.apply(kernel, askers)?;
        self.merge.apply(kernel, &heads.attend_biased(&queries, &memory.keys, &memory.values, 1.0, bias)?)
    }

    /// Has states attend to each other and to those remembered, which they join.
    fn among(
        &self,
        kernel: &Kernel,
        states: Vec<f32>,
        memory: &mut Memory,
        biases: &[Vec<f32>],
    ) -> io::Result<Vec<f32>> {
        let normal = self.norm.apply(&states);
        self.remember(kernel, &normal, memory)?;
        Ok(add(states, &self.hear(kernel, &normal, memory, biases)?))
    }
}

struct Perceptron {
    norm: Norm,
    gate: Linear,
    widen: Linear,
    narrow: Linear,
}

impl Perceptron {
    fn load(file: &Weights, part: &str) -> io::Result<Self> {
        let kernel = Kernel::new();
        let linear =
            |name, from, to| Linear::unbiased(file, &kernel, &format!("{part}.DenseReluDense.{name}"), from, to);
        Ok(Self {
            norm: Norm::load(file, &format!("{part}.layer_norm"))?,
            gate: linear("wi_0", WIDTH, INNER_WIDTH)?,
            widen: linear("wi_1", WIDTH, INNER_WIDTH)?,
            narrow: linear("wo", INNER_WIDTH, WIDTH)?,
        })
    }

    fn apply(&self, kernel: &Kernel, states: Vec<f32>) -> io::Result<Vec<f32>> {
        let normal = self.norm.apply(&states);
        let mut wide = gelu_by_tanh(self.gate.apply(kernel, &normal)?);
        wide.iter_mut().zip(self.widen.apply(kernel, &normal)?).for_each(|(gate, value)| *gate *= value);
        Ok(add(states, &self.narrow.apply(kernel, &wide)?))
    }
}

/// How much each head favours a key, by how far it stands from the query. The model knows no other positions.
struct Distances(Vec<f32>);

impl Distances {
    fn load(file: &Weights, half: &str) -> io::Result<Self> {
        let name = format!("{half}.block.0.layer.0.SelfAttention.relative_attention_bias.weight");
        file.read(&name, 0..GROUPS * HEADS).map(Self)
    }

    /// Half of the groups are single distances, and the others grow ever wider.
    fn group(distance: usize, groups: usize) -> usize {
        let exact = groups / 2;
        let further = (distance as f32 / exact as f32).ln() / (FARTHEST / exact as f32).ln() * exact as f32;
        if distance < exact { distance } else { (exact + further as usize).min(groups - 1) }
    }

    /// For each head, the biases of some groups.
    fn of(&self, groups: &[usize]) -> Vec<Vec<f32>> {
        (0..HEADS).map(|head| groups.iter().map(|group| self.0[group * HEADS + head]).collect()).collect()
    }

    /// From the farthest behind to the farthest ahead.
    fn around(&self, tokens: usize) -> Vec<Vec<f32>> {
        let behind = (0..tokens).rev().map(|distance| Self::group(distance, GROUPS / 2));
        let ahead = (1..tokens).map(|distance| GROUPS / 2 + Self::group(distance, GROUPS / 2));
        self.of(&behind.chain(ahead).collect::<Vec<_>>())
    }

    fn behind(&self, tokens: usize) -> Vec<Vec<f32>> {
        self.of(&(0..tokens).rev().map(|distance| Self::group(distance, GROUPS)).collect::<Vec<_>>())
    }
}

struct Half<Layer> {
    distances: Distances,
    layers: Vec<Layer>,
    norm: Norm,
}

impl<Layer: Send> Half<Layer> {
    fn load(file: &Weights, half: &str, layer: impl Fn(&str) -> io::Result<Layer> + Sync) -> io::Result<Self> {
        let layers = (0..LAYERS).into_par_iter().map(|number| layer(&format!("{half}.block.{number}.layer")));
        Ok(Self {
            distances: Distances::load(file, half)?,
            layers: layers.collect::<io::Result<_>>()?,
            norm: Norm::load(file, &format!("{half}.final_layer_norm"))?,
        })
    }
}

pub(super) struct Network {
    file: Weights,
    encoder: Half<(Attention, Perceptron)>,
    /// Each layer attends to the answer so far, and then to the prompt.
    decoder: Half<(Attention, Attention, Perceptron)>,
    words: Linear,
}

/// The decoder, part of the way through the answer to one prompt.
pub(super) struct Decoder<'a> {
    network: &'a Network,
    /// For each layer, of the answer and of the prompt.
    memories: Vec<(Memory, Memory)>,
    tokens: usize,
}

impl Network {
    /// It uses every thread of the pool that it is called in.
    pub(super) fn load(path: &Path) -> io::Result<Self> {
        let file = Weights::open(path)?;
        let among = |layer: &str| Attention::load(&file, &format!("{layer}.0"), "SelfAttention");
        let encoding = |layer: &str| Ok((among(layer)?, Perceptron::load(&file, &format!("{layer}.1"))?));
        let decoding = |layer: &str| {
            let to_prompt = Attention::load(&file, &format!("{layer}.1"), "EncDecAttention")?;
            Ok((among(layer)?, to_prompt, Perceptron::load(&file, &format!("{layer}.2"))?))
        };
        let (words, (encoder, decoder)) = rayon::join(
            || Linear::unbiased(&file, &Kernel::new(), "lm_head", WIDTH, WORDS),
            || (Half::load(&file, "encoder", encoding), Half::load(&file, "decoder", decoding)),
        );
        Ok(Self { encoder: encoder?, decoder: decoder?, words: words?, file })
    }

    fn row(&self, token: u32) -> io::Result<Vec<f32>> {
        self.file.read("shared.weight", token as usize * WIDTH..(token as usize + 1) * WIDTH)
    }

    pub(super) fn read(&self, prompt: &[u32]) -> io::Result<Decoder<'_>> {
        let (kernel, biases) = (Kernel::new(), self.encoder.distances.around(prompt.len()));
        let mut states = prompt.iter().map(|token| self.row(*token)).collect::<io::Result<Vec<_>>>()?.concat();
        for (attention, perceptron) in &self.encoder.layers {
            states = perceptron.apply(&kernel, attention.among(&kernel, states, &mut Memory::default(), &biases)?)?;
        }
        let (states, mut memories) = (self.encoder.norm.apply(&states), Vec::new());
        for (_, to_prompt, _) in &self.decoder.layers {
            let mut memory = Memory::default();
            to_prompt.remember(&kernel, &states, &mut memory)?;
            memories.push((Memory::default(), memory));
        }
        Ok(Decoder { network: self, memories, tokens: 0 })
    }
}

impl Decoder<'_> {
    /// Takes one more token, and gives the log of each token's chance to follow it.
    pub(super) fn after(&mut self, token: u32) -> io::Result<Vec<f32>> {
        let (Network { decoder, words, .. }, kernel) = (self.network, Kernel::new());
        self.tokens += 1;
        let (mut state, biases) = (self.network.row(token)?, decoder.distances.behind(self.tokens));
        for ((to_answer, to_prompt, perceptron), (answer, prompt)) in decoder.layers.iter().zip(&mut self.memories) {
            state = to_answer.among(&kernel, state, answer, &biases)?;
            let heard = to_prompt.hear(&kernel, &to_prompt.norm.apply(&state), prompt, &[])?;
            state = perceptron.apply(&kernel, add(state, &heard))?;
        }
        let scores = words.apply(&kernel, &decoder.norm.apply(&state))?;
        let highest = scores.iter().copied().fold(f32::MIN, f32::max);
        let whole = highest + scores.iter().map(|score| (score - highest).exp()).sum::<f32>().ln();
        Ok(scores.into_iter().map(|score| score - whole).collect())
    }
}
