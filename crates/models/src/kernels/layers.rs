//! The two halves of a transformer layer that normalises first, as Whisper's and SigLIP's do.

use std::io;

use rten_simd::SimdUnaryOp;
use rten_vecmath::{ApproxGelu, Gelu};

use super::{Heads, Kernel, Linear, Norm, add};

pub(crate) struct Attention {
    pub heads: Heads,
    pub norm: Norm,
    pub query: Linear,
    pub key: Linear,
    pub value: Linear,
    pub merge: Linear,
}

pub(crate) struct Perceptron {
    pub norm: Norm,
    pub widen: Linear,
    pub activation: fn(Vec<f32>) -> Vec<f32>,
    pub narrow: Linear,
}

/// The keys and values that one layer attends to.
#[derive(Default)]
pub(crate) struct Memory {
    keys: Vec<f32>,
    values: Vec<f32>,
}

impl Attention {
    /// Has states attend to each other and to those remembered, which they join.
    pub(crate) fn among(&self, kernel: &Kernel, states: Vec<f32>, memory: &mut Memory) -> io::Result<Vec<f32>> {
        let normal = self.norm.apply(states.clone());
        memory.keys.extend(self.key.apply(kernel, &normal)?);
        memory.values.extend(self.value.apply(kernel, &normal)?);
        Ok(add(states, &self.hear(kernel, &normal, memory)?))
    }

    /// Makes states ready for others to attend to.
    pub(crate) fn remember(&self, kernel: &Kernel, states: &[f32]) -> io::Result<Memory> {
        Ok(Memory { keys: self.key.apply(kernel, states)?, values: self.value.apply(kernel, states)? })
    }

    pub(crate) fn hear(&self, kernel: &Kernel, askers: &[f32], memory: &Memory) -> io::Result<Vec<f32>> {
        self.merge.apply(kernel, &self.heads.attend(&self.query.apply(kernel, askers)?, &memory.keys, &memory.values)?)
    }
}

impl Perceptron {
    pub(crate) fn apply(&self, kernel: &Kernel, states: Vec<f32>) -> io::Result<Vec<f32>> {
        let wide = (self.activation)(self.widen.apply(kernel, &self.norm.apply(states.clone()))?);
        Ok(add(states, &self.narrow.apply(kernel, &wide)?))
    }
}

pub(crate) fn gelu(mut values: Vec<f32>) -> Vec<f32> {
    Gelu {}.map_mut(&mut values);
    values
}

pub(crate) fn gelu_by_tanh(mut values: Vec<f32>) -> Vec<f32> {
    ApproxGelu {}.map_mut(&mut values);
    values
}
