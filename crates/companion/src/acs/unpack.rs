//! Agent's own compression: a stream of bits that spell literal bytes, and copies of earlier output.

/// For each class of distance: how many bits hold it, and what is added to them.
const DISTANCES: [(usize, usize); 4] = [(6, 1), (9, 65), (12, 577), (20, 4673)];
/// In place of a distance of the last class.
const END: usize = 0xF_FFFF;
/// The most bits in a copy's length.
const LENGTH_BITS: usize = 11;

struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Bits<'_> {
    /// A number of up to 24 bits, lowest first.
    fn number(&mut self, width: usize) -> Option<usize> {
        let bytes = self.bytes.get(self.at / 8..(self.at + width).div_ceil(8))?;
        let word = bytes.iter().rev().fold(0, |word, byte| (word << 8) | usize::from(*byte)) >> (self.at % 8);
        self.at += width;
        Some(word & ((1 << width) - 1))
    }

    /// Counts ones until a zero, or until there are `most`.
    fn ones(&mut self, most: usize) -> Option<usize> {
        let mut count = 0;
        while count < most && self.number(1)? == 1 {
            count += 1;
        }
        Some(count)
    }
}

/// None unless `packed` holds exactly `size` bytes.
pub fn unpack(packed: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut bits = Bits { bytes: packed.strip_prefix(&[0])?, at: 0 };
    let mut plain = Vec::with_capacity(size);
    while plain.len() < size {
        if bits.number(1)? == 0 {
            plain.push(bits.number(8)? as u8);
            continue;
        }
        let class = bits.ones(3)?;
        let (width, nearest) = DISTANCES[class];
        let distance = bits.number(width).filter(|value| *value != END)? + nearest;
        let length_bits = bits.ones(LENGTH_BITS + 1).filter(|count| *count <= LENGTH_BITS)?;
        let length = 1 + usize::from(class == 3) + (1 << length_bits) + bits.number(length_bits)?;
        let from = plain.len().checked_sub(distance)?;
        let end = Some(plain.len() + length).filter(|end| *end <= size)?;
        // A copy may overlap its own output, which then repeats.
        while plain.len() < end {
            plain.extend_from_within(from..plain.len().min(from + end - plain.len()));
        }
    }
    (bits.ones(4)? == 4 && bits.number(20)? == END).then_some(plain)
}

#[cfg(test)]
mod tests {
    use super::unpack;

    const PACKED: [u8; 11] = [0x00, 0x82, 0x08, 0x15, 0xAC, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF];

    #[test]
    fn a_copy_may_overlap_its_own_output() {
        assert_eq!(unpack(&PACKED, 8).unwrap(), b"ABABABAB");
    }

    #[test]
    fn the_size_must_be_exact() {
        assert!([0, 2, 7, 9].into_iter().all(|size| unpack(&PACKED, size).is_none()));
        assert_eq!(unpack(&PACKED[..4], 8), None);
    }
}
