//! Whisper's encoder and decoder.

use std::io;
use std::path::Path;

use serde::Deserialize;

use crate::kernels::{Attention, Heads, Kernel, Linear, Memory, Norm, Perceptron, Weights, add, gelu};

const EPSILON: f32 = 1e-5;
/// The same in every size of the model.
const HEAD_WIDTH: usize = 64;
const WORDS: &str = "model.decoder.embed_tokens";

/// What `config.json` says of the model's size.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Shape {
    pub vocab_size: usize,
    num_mel_bins: usize,
    d_model: usize,
    encoder_layers: usize,
    decoder_layers: usize,
    encoder_attention_heads: usize,
}

pub(super) struct Network {
    file: Weights,
    shape: Shape,
    convolutions: [Linear; 2],
    encoder: Vec<(Attention, Perceptron)>,
    encoded_norm: Norm,
    /// Each layer attends to the text so far, and then to the sound.
    decoder: Vec<(Attention, Attention, Perceptron)>,
    decoded_norm: Norm,
    words: Linear,
}

/// The decoder, part of the way through the text of one sound.
pub(super) struct Decoder<'a> {
    network: &'a Network,
    kernel: Kernel,
    /// For each layer, of the text and of the sound.
    memories: Vec<(Memory, Memory)>,
    position: usize,
}

impl Network {
    pub(super) fn load(path: &Path, shape: Shape) -> io::Result<Self> {
        let (file, kernel, width) = (Weights::open(path)?, Kernel::new(), shape.d_model);
        if !(1..=64).contains(&shape.encoder_attention_heads)
            || width != shape.encoder_attention_heads * HEAD_WIDTH
            || !(1..=256).contains(&shape.num_mel_bins)
        {
            return Err(io::Error::other("config.json does not describe a Whisper model"));
        }
        let linear = |name: &str, inputs, outputs| Linear::load(&file, &kernel, name, inputs, outputs);
        let norm = |name: &str| Norm::load(&file, name, width, EPSILON);
        let attention = |layer: &str, kind: &str| {
            io::Result::Ok(Attention {
                heads: Heads { width, head_width: HEAD_WIDTH },
                norm: norm(&format!("{layer}.{kind}_layer_norm"))?,
                query: linear(&format!("{layer}.{kind}.q_proj"), width, width)?,
                key: Linear::unbiased(&file, &kernel, &format!("{layer}.{kind}.k_proj"), width, width)?,
                value: linear(&format!("{layer}.{kind}.v_proj"), width, width)?,
                merge: linear(&format!("{layer}.{kind}.out_proj"), width, width)?,
            })
        };
        let perceptron = |layer: &str| {
            io::Result::Ok(Perceptron {
                norm: norm(&format!("{layer}.final_layer_norm"))?,
                widen: linear(&format!("{layer}.fc1"), width, 4 * width)?,
                activation: gelu,
                narrow: linear(&format!("{layer}.fc2"), 4 * width, width)?,
            })
        };
        let layers =
            |half: &'static str, count| (0..count).map(move |number: usize| format!("model.{half}.layers.{number}"));
        Ok(Self {
            words: Linear::unbiased(&file, &kernel, WORDS, width, shape.vocab_size)?,
            convolutions: [
                linear("model.encoder.conv1", 3 * shape.num_mel_bins, width)?,
                linear("model.encoder.conv2", 3 * width, width)?,
            ],
            encoder: layers("encoder", shape.encoder_layers)
                .map(|layer| Ok((attention(&layer, "self_attn")?, perceptron(&layer)?)))
                .collect::<io::Result<_>>()?,
            encoded_norm: norm("model.encoder.layer_norm")?,
            decoder: layers("decoder", shape.decoder_layers)
                .map(|layer| {
                    Ok((attention(&layer, "self_attn")?, attention(&layer, "encoder_attn")?, perceptron(&layer)?))
                })
                .collect::<io::Result<_>>()?,
            decoded_norm: norm("model.decoder.layer_norm")?,
            shape,
            file,
        })
    }

    pub(super) fn bands(&self) -> usize {
        self.shape.num_mel_bins
    }

    /// Encodes a window's levels.
    pub(super) fn hear(&self, levels: &[f32]) -> io::Result<Decoder<'_>> {
        let kernel = Kernel::new();
        let states = gelu(self.convolutions[0].apply(&kernel, &neighbourhoods(levels, self.bands(), 1))?);
        let states = gelu(self.convolutions[1].apply(&kernel, &neighbourhoods(&states, self.shape.d_model, 2))?);
        let mut states = add(self.file.read("model.encoder.embed_positions.weight", 0..states.len())?, &states);
        for (attention, perceptron) in &self.encoder {
            states = perceptron.apply(&kernel, attention.among(&kernel, states, &mut Memory::default())?)?;
        }
        let states = self.encoded_norm.apply(states);
        let mut memories = Vec::new();
        for (_, attention, _) in &self.decoder {
            memories.push((Memory::default(), attention.remember(&kernel, &states)?));
        }
        Ok(Decoder { network: self, kernel, memories, position: 0 })
    }
}

impl Decoder<'_> {
    /// Takes one more token, and scores each that might follow it.
    pub(super) fn after(&mut self, token: usize) -> io::Result<Vec<f32>> {
        let (Network { file, shape, decoder, decoded_norm, words, .. }, kernel) = (self.network, &self.kernel);
        let row = |table: &str, row: usize| {
            file.read(&format!("{table}.weight"), row * shape.d_model..(row + 1) * shape.d_model)
        };
        let mut state = add(row(WORDS, token)?, &row("model.decoder.embed_positions", self.position)?);
        self.position += 1;
        for ((to_text, to_sound, perceptron), (text, sound)) in decoder.iter().zip(&mut self.memories) {
            state = to_text.among(kernel, state, text)?;
            let heard = to_sound.hear(kernel, &to_sound.norm.apply(state.clone()), sound)?;
            state = perceptron.apply(kernel, add(state, &heard))?;
        }
        words.apply(kernel, &decoded_norm.apply(state))
    }
}

/// Every `stride`th row, interleaved with the rows on either side, which makes a convolution a linear layer.
fn neighbourhoods(rows: &[f32], width: usize, stride: usize) -> Vec<f32> {
    let at = |index: usize| rows.get(index).copied().unwrap_or(0.0);
    let middles = (0..rows.len()).step_by(width * stride).flat_map(|start| start..start + width);
    middles.flat_map(|middle| [at(middle.wrapping_sub(width)), at(middle), at(middle + width)]).collect()
}
