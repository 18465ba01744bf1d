//! A linear layer in 8-bit integers, which the CPU's vector units multiply several times faster than floats.

use std::io;
use std::ops::Range;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

use super::weights::Weights;

/// A table of words is never held whole in floats.
const ROWS_AT_ONCE: usize = 512;

/// The best kernel for this CPU, chosen at run time.
pub(crate) type Kernel = GemmExecutor<u8, i8, i32>;

/// Each value as the nearest whole number of steps above `zero`. rten's `Quantize` is several times slower, as the
/// compiler does not inline its vector instructions.
fn in_steps(values: &[f32], step: f32, zero: u8) -> impl Iterator<Item = u8> {
    /// Added to this, a small float is rounded, and stands in the lowest bits. Unlike a cast, that is vectorised.
    const ROUNDER: f32 = 12_582_912.0;
    let (factor, least, most) = (1.0 / step, -f32::from(zero), f32::from(u8::MAX - zero));
    values.iter().map(move |value| (((value * factor).clamp(least, most) + ROUNDER).to_bits() as u8).wrapping_add(zero))
}

pub(crate) struct Linear {
    weights: PackedBMatrix<i8>,
    /// For each output: the size of one step of its weights, and its bias.
    steps: Vec<f32>,
    biases: Vec<f32>,
}

impl Linear {
    pub(crate) fn load(file: &Weights, kernel: &Kernel, name: &str, inputs: usize, outputs: usize) -> io::Result<Self> {
        let biases = file.read(&format!("{name}.bias"), 0..outputs)?;
        Ok(Self { biases, ..Self::unbiased(file, kernel, name, inputs, outputs)? })
    }

    pub(crate) fn unbiased(
        file: &Weights,
        kernel: &Kernel,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> io::Result<Self> {
        Self::from_rows(file, kernel, &format!("{name}.weight"), inputs, 0..outputs)
    }

    /// One of several square layers that share their tensors, as in PyTorch's `MultiheadAttention`.
    pub(crate) fn stacked(file: &Weights, kernel: &Kernel, name: &str, width: usize, place: usize) -> io::Result<Self> {
        let rows = place * width..(place + 1) * width;
        let biases = file.read(&format!("{name}_bias"), rows.clone())?;
        Ok(Self { biases, ..Self::from_rows(file, kernel, &format!("{name}_weight"), width, rows)? })
    }

    fn from_rows(file: &Weights, kernel: &Kernel, tensor: &str, inputs: usize, rows: Range<usize>) -> io::Result<Self> {
        let outputs = rows.len();
        // Without VNNI, x86 adds pairs of products in 16 bits, and only 7-bit weights cannot overflow that.
        let largest = if kernel.may_saturate() { 63.0 } else { 127.0 };
        let (mut steps, mut rounded) = (Vec::with_capacity(outputs), Vec::with_capacity(inputs * outputs));
        for first in rows.clone().step_by(ROWS_AT_ONCE) {
            let exact = file.read(tensor, first * inputs..rows.end.min(first + ROWS_AT_ONCE) * inputs)?;
            for row in exact.chunks_exact(inputs) {
                let (low, high) = MinMax::new(row).dispatch();
                let step = high.max(-low).max(f32::MIN_POSITIVE) / largest;
                rounded.extend(in_steps(row, step, 128).map(|value| value.wrapping_sub(128).cast_signed()));
                steps.push(step);
            }
        }
        let weights = kernel.prepack_b(Matrix::from_data([outputs, inputs], rounded.as_slice()).transposed());
        Ok(Self { weights, steps, biases: vec![0.0; outputs] })
    }

    /// Applies the layer to each row. Each is rounded on its own scale, since a few tokens have far larger values.
    pub(crate) fn apply(&self, kernel: &Kernel, rows: &[f32]) -> io::Result<Vec<f32>> {
        let (inputs, outputs) = (self.weights.rows(), self.weights.cols());
        let count = rows.len() / inputs;
        let (mut steps, mut zeroes) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut rounded = Vec::with_capacity(rows.len());
        for row in rows.chunks_exact(inputs) {
            let (low, high) = MinMax::new(row).dispatch();
            let step = (high.max(0.0) - low.min(0.0)).max(1e-9) / 255.0;
            let zero = (-low.min(0.0) / step).round() as u8;
            rounded.extend(in_steps(row, step, zero));
            steps.push(step);
            zeroes.push(zero);
        }

        let mut sums = Vec::with_capacity(count * outputs);
        let sums = kernel
            .gemm_uninit(
                &mut sums.spare_capacity_mut()[..count * outputs],
                GemmInputA::Unpacked(Matrix::from_data([count, inputs], rounded.as_slice())),
                GemmInputB::Packed(&self.weights),
                GemmUninitOptions { a_quant: Some(QuantParams { zero_point: &zeroes }), ..Default::default() },
            )
            .map_err(io::Error::other)?;
        let mut result = Vec::with_capacity(sums.len());
        for (row, step) in sums.chunks_exact(outputs).zip(steps) {
            let columns = row.iter().zip(&self.steps).zip(&self.biases);
            result.extend(columns.map(|((sum, weight_step), bias)| *sum as f32 * step * weight_step + bias));
        }
        Ok(result)
    }
}
