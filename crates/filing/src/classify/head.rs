//! Multinomial logistic regression: its weights, their file, and fitting them.

use std::fmt::Write;

#[derive(Clone, Debug, Default)]
pub(super) struct Head {
    /// For each feature and then for the bias, a weight for each category.
    weights: Vec<[f32; 6]>,
    /// Small weights generalise well but understate their case. Raising the chances to this power calibrates them.
    pub(super) sharpness: f32,
}

/// The chances, calibrated.
pub(super) fn sharpened(chances: [f32; 6], sharpness: f32) -> [f32; 6] {
    normalised(chances.map(|chance| chance.powf(sharpness)))
}

fn normalised(odds: [f32; 6]) -> [f32; 6] {
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}

/// One head for keywords and structure alone, and one for those with the text's meaning.
#[derive(Debug, Default)]
pub(super) struct Heads {
    pub(super) keywords: Head,
    pub(super) full: Head,
}

impl Heads {
    /// Reads lines of: head, feature, six weights.
    pub(super) fn parse(table: &str) -> Self {
        let mut heads = Self::default();
        for line in table.lines().filter(|line| !line.starts_with('#')) {
            let mut cells = line.split('\t');
            let head = if cells.next() == Some("full") { &mut heads.full } else { &mut heads.keywords };
            let feature = cells.next();
            let mut values = cells.map(|cell| cell.parse().expect("the table is generated, and tested"));
            let row: [f32; 6] = std::array::from_fn(|_| values.next().unwrap_or_default());
            if feature == Some("sharpness") { head.sharpness = row[0] } else { head.weights.push(row) }
        }
        heads
    }

    /// The table that `parse` reads. Features past `names` are the embedding's.
    pub(super) fn table(&self, names: &[String]) -> String {
        let mut table =
            "# Written by `make train`. Head, feature, then money, work, code, personal, reference, junk.\n".to_owned();
        for (label, Head { weights: rows, sharpness }) in [("keywords", &self.keywords), ("full", &self.full)] {
            let _ = writeln!(table, "{label}\tsharpness\t{sharpness:.2}");
            for (index, row) in rows.iter().enumerate() {
                let name =
                    if index + 1 == rows.len() { "bias" } else { names.get(index).map_or("meaning", String::as_str) };
                let _ = writeln!(table, "{label}\t{name}\t{}", row.map(|weight| format!("{weight:.4}")).join("\t"));
            }
        }
        table
    }
}

impl Head {
    /// The chance of each category.
    pub(super) fn chances(&self, features: &[f32]) -> [f32; 6] {
        let mut scores = [0.0f32; 6];
        for (weights, value) in self.weights.iter().zip(features.iter().chain(&[1.0])) {
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight * value);
        }
        let highest = scores.into_iter().fold(f32::MIN, f32::max);
        normalised(scores.map(|score| (score - highest).exp()))
    }

    /// Minimises cross-entropy plus `penalty` times half the squared weights, by gradient descent with momentum.
    /// Categories count equally, however many examples each has. It is deterministic.
    pub(super) fn fit(examples: &[(&[f32], usize)], penalty: f32) -> Self {
        const STEPS: usize = 600;
        const RATE: f32 = 0.3;
        const MOMENTUM: f32 = 0.9;
        let width = examples.first().map_or(0, |(features, _)| features.len());
        let mean =
            |index: usize| examples.iter().map(|(features, _)| features[index]).sum::<f32>() / examples.len() as f32;
        let means: Vec<f32> = (0..width).map(mean).collect();
        let centre = |features: &[f32]| features.iter().zip(&means).map(|(value, mean)| value - mean).collect();
        let centred: Vec<(Vec<f32>, usize)> =
            examples.iter().map(|(features, label)| (centre(features), *label)).collect();
        let sizes: [usize; 6] =
            std::array::from_fn(|category| examples.iter().filter(|(_, label)| *label == category).count());

        let mut head = Self { weights: vec![[0.0; 6]; width + 1], sharpness: 1.0 };
        let mut velocity = head.weights.clone();
        for _ in 0..STEPS {
            for (speeds, weights) in velocity.iter_mut().zip(&head.weights) {
                speeds
                    .iter_mut()
                    .zip(weights)
                    .for_each(|(speed, weight)| *speed = *speed * MOMENTUM - RATE * penalty * weight);
            }
            for (features, label) in &centred {
                let mut errors = head.chances(features);
                errors[*label] -= 1.0;
                let errors = errors.map(|error| error * RATE / (6 * sizes[*label]) as f32);
                for (speeds, value) in velocity.iter_mut().zip(features.iter().chain(&[1.0])) {
                    speeds.iter_mut().zip(errors).for_each(|(speed, error)| *speed -= error * value);
                }
            }
            head.weights
                .iter_mut()
                .flatten()
                .zip(velocity.iter().flatten())
                .for_each(|(weight, speed)| *weight += speed);
        }
        for category in 0..6 {
            head.weights[width][category] -=
                head.weights.iter().zip(&means).map(|(weights, mean)| weights[category] * mean).sum::<f32>();
        }
        head
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Evidence, HEADS};

    #[test]
    fn the_weights_were_trained_for_these_features() {
        assert_eq!(HEADS.table(&Evidence::names()), include_str!("weights.tsv"), "run `make train`");
        assert_eq!(
            [HEADS.keywords.weights.len(), HEADS.full.weights.len()],
            [1, 385].map(|more| Evidence::names().len() + more)
        );
    }
}
