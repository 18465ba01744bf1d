//! A compressor for Agent's format, which shares nothing with the reader.

#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    fn put(&mut self, value: usize, width: usize) {
        self.0.extend((0..width).map(|bit| (value >> bit) & 1 == 1));
    }
}

/// It tries distances at both ends of every class, and so uses them all on a picture that repeats at each.
pub const DISTANCES: [usize; 7] = [1, 64, 65, 576, 577, 4672, 4673];

pub fn pack(plain: &[u8]) -> Vec<u8> {
    let (mut bits, mut at) = (Bits::default(), 0);
    bits.put(0, 8);
    while at < plain.len() {
        let run = |back: usize| (at..plain.len()).take(4096).take_while(|at| plain[*at] == plain[at - back]).count();
        let best = DISTANCES.into_iter().filter(|back| *back <= at).map(|back| (run(back), back)).max();
        let Some((length, back)) = best.filter(|(length, _)| *length >= 3) else {
            bits.put(usize::from(plain[at]) << 1, 9);
            at += 1;
            continue;
        };
        match back {
            ..=64 => bits.put(0b01 | ((back - 1) << 2), 8),
            65..=576 => bits.put(0b011 | ((back - 65) << 3), 12),
            577..=4672 => bits.put(0b0111 | ((back - 577) << 4), 16),
            _ => bits.put(0b1111 | ((back - 4673) << 4), 24),
        }
        let beyond = length - if back > 4672 { 2 } else { 1 };
        let width = beyond.ilog2() as usize;
        bits.put((1 << width) - 1, width + 1);
        bits.put(beyond, width);
        at += length;
    }
    bits.0.resize((bits.0.len() + 48).next_multiple_of(8), true);
    bits.0.chunks(8).map(|byte| byte.iter().rev().fold(0, |byte, bit| (byte << 1) | u8::from(*bit))).collect()
}
