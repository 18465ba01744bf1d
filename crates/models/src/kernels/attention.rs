//! Attention with several heads, in 32-bit floats.

use std::io;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

/// How rows of states are shared out among the heads.
#[derive(Clone, Copy)]
pub(crate) struct Heads {
    pub width: usize,
    pub head_width: usize,
}

impl Heads {
    /// What each query hears, with every key in view.
    pub(crate) fn attend(self, queries: &[f32], keys: &[f32], values: &[f32]) -> io::Result<Vec<f32>> {
        self.attend_biased(queries, keys, values, (self.head_width as f32).powf(-0.5), |_, _| &[])
    }

    /// The same, with the scores times `scale`, and what `bias` gives for a head and a query added to them.
    pub(crate) fn attend_biased<'a>(
        self,
        queries: &[f32],
        keys: &[f32],
        values: &[f32],
        scale: f32,
        bias: impl Fn(usize, usize) -> &'a [f32],
    ) -> io::Result<Vec<f32>> {
        let (Self { width, head_width }, kernel) = (self, GemmExecutor::<f32>::new());
        let multiply = |out: &mut [f32], left: Matrix<'_>, right: Matrix<'_>, alpha| {
            let options = GemmOptions { alpha, ..Default::default() };
            kernel.gemm(out, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options).map_err(io::Error::other)
        };
        let (askers, tokens) = (queries.len() / width, keys.len() / width);
        let mut heard = vec![0.0; queries.len()];
        let mut by_head = vec![0.0; askers * head_width];
        let mut scores = vec![0.0; askers * tokens];
        for start in (0..width).step_by(head_width) {
            multiply(&mut scores, self.head(queries, start)?, self.head(keys, start)?.transposed(), scale)?;
            for (asker, row) in scores.chunks_exact_mut(tokens).enumerate() {
                row.iter_mut().zip(bias(start / head_width, asker)).for_each(|(score, bias)| *score += bias);
                Softmax::new_mut(row).dispatch();
            }
            let shares = Matrix::from_data([askers, tokens], scores.as_slice());
            multiply(&mut by_head, shares, self.head(values, start)?, 1.0)?;
            for (whole, part) in heard.chunks_exact_mut(width).zip(by_head.chunks_exact(head_width)) {
                whole[start..start + head_width].copy_from_slice(part);
            }
        }
        Ok(heard)
    }

    /// One head's columns.
    fn head(self, rows: &[f32], start: usize) -> io::Result<Matrix<'_>> {
        Matrix::from_slice_with_strides([rows.len() / self.width, self.head_width], &rows[start..], [self.width, 1])
            .map_err(io::Error::other)
    }
}
