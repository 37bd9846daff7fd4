//! Each operation of each back end, against its definition on one lane.

use std::array::from_fn;

use super::*;
use crate::types::Kernel;
use crate::util::Random;

struct EveryOperation([u16; MAX_LANES], [u16; MAX_LANES]);

impl SimdTask for EveryOperation {
    type Output = ();

    fn run<L: Bytes>(self, simd: L) {
        let Self(a, b) = self;
        let x = simd.load(&a);
        let y = simd.load(&b);
        let expect = |vector, definition: &dyn Fn(u16, u16) -> u16| {
            let mut found = [0; MAX_LANES];
            simd.store(vector, &mut found);
            assert_eq!(
                found,
                from_fn(|i| if i < L::LANES {
                    definition(a[i], b[i])
                } else {
                    0
                })
            );
        };
        expect(simd.and(x, y), &|a, b| a & b);
        expect(simd.or(x, y), &|a, b| a | b);
        expect(simd.xor(x, y), &|a, b| a ^ b);
        expect(simd.without(x, y), &|a, b| a & !b);
        expect(simd.min(x, y), &|a, b| a.min(b));
        expect(simd.add(x, y), &|a, b| a.wrapping_add(b));
        expect(simd.count_ones(x), &|a, _| a.count_ones() as u16);
        expect(simd.sub(x, y), &|a, b| a.wrapping_sub(b));
        expect(simd.mul_low(x, y), &|a, b| a.wrapping_mul(b));
        expect(simd.mul_high(x, y), &|a, b| {
            (u64::from(a) * u64::from(b) / 65536) as u16
        });
        expect(simd.shift_right::<3>(x), &|a, _| a >> 3);
        expect(simd.lowest_bit(x), &|a, _| a.isolate_lowest_one());

        if b[0] % 16 == 1 {
            assert_byte_operations(simd, &a, &b);
        }

        let mut table = Lookup::default();
        (0..16).for_each(|i| table.set(i, b[i]));
        expect(simd.look_up(&table, simd.shift_right::<12>(x)), &|a, _| {
            b[usize::from(a >> 12)]
        });

        assert_eq!(Some(simd.least(y)), b[..L::LANES].iter().copied().min());
        let zeros: u32 = (0..L::LANES).map(|i| u32::from(a[i] == 0) << i).sum();
        assert_eq!(simd.zero_lanes(x), zeros);
        expect(simd.lanes_of(zeros), &|a, _| {
            if a == 0 { u16::MAX } else { 0 }
        });

        let word = |i: usize| u128::from(b[i]) << 100 | u128::from(a[i]) << 20 | u128::from(b[i]);
        let words: Vec<u128> = (0..usize::from(b[0]) % MAX_LANES).map(word).collect();
        let mask = 1 << 20 | 1 << 100;
        let wanted = word(1);
        let mut kept = vec![0; words.len()];
        let sifted = simd.sift(&words, mask, wanted, &mut kept);
        let expected: Vec<u128> = words
            .iter()
            .copied()
            .filter(|word| word & mask == wanted & mask)
            .collect();
        assert_eq!(kept[..sifted.kept], expected);
        assert_eq!(
            (sifted.all, sifted.any),
            expected
                .iter()
                .fold((!0, 0), |(all, any), word| (all & word, any | word))
        );

        let (selection, kept) = simd.select_nonzero(x);
        let mut packed = [0; MAX_LANES];
        simd.store_selected(selection, y, &mut packed);
        let expected: Vec<u16> = (0..L::LANES).filter(|&i| a[i] != 0).map(|i| b[i]).collect();
        assert_eq!(packed[..kept], expected);
    }
}

fn assert_byte_operations<B: Bytes>(simd: B, a: &[u16], b: &[u16]) {
    let bytes = |vector| -> Vec<u8> {
        let mut lanes = vec![0; B::LANES];
        simd.store(vector, &mut lanes);
        lanes.into_iter().flat_map(u16::to_le_bytes).collect()
    };
    let x = simd.load(a);
    let y = simd.load(b);
    let p = bytes(x);
    let q = bytes(y);
    let expect = |vector, definition: &dyn Fn(usize) -> u8| {
        assert_eq!(bytes(vector), Vec::from_iter((0..B::BYTES).map(definition)));
    };
    expect(simd.add_saturating(x, y), &|i| {
        a[i / 2].saturating_add(b[i / 2]).to_le_bytes()[i % 2]
    });
    expect(simd.add_bytes_saturating(x, y), &|i| {
        p[i].saturating_add(q[i])
    });
    expect(simd.max_bytes(x, y), &|i| p[i].max(q[i]));
    for (vector, first) in simd.widen(x).into_iter().zip(0..) {
        expect(vector, &|i| if i % 2 == 0 { p[i + first] } else { 0 });
    }
    let in_use = u8::MAX >> (8 - B::PACKET);
    let used = simd.and(x, simd.splat(u16::from_le_bytes([in_use; 2])));
    expect(simd.count_in_bytes(used), &|i| {
        (p[i] & in_use).count_ones() as u8
    });
    let order = ByteOrder(from_fn(|i| q[i % B::BYTES] % B::REACH as u8));
    expect(simd.shuffle_bytes(x, &order), &|i| {
        p[i - i % B::REACH + usize::from(order.0[i])]
    });

    let mut random = Random::new(b[1].into());
    let words: [u64; 100] =
        from_fn(|_| (0..4).fold(0, |word, _| word << 16 | random.below(1 << 16) as u64));
    let bits = 1 << 3 | 1 << 50;
    let mut kept = [0; MAX_PACKET];
    let count = simd.join_disjoint(&words, bits, &mut kept);
    let disjoint = words[..B::PACKET].iter().filter(|&word| word & bits == 0);
    assert_eq!(
        kept[..count],
        Vec::from_iter(disjoint.map(|word| word | bits))
    );

    let starts = from_fn(|_| random.below(words.len() - MAX_PACKET) as u32);
    let bits = 1 + random.below(64);
    let mut planes = vec![0; 64 * B::LANES];
    simd.transpose(&words, &starts, bits, &mut planes);
    for (bit, plane) in planes.chunks(B::LANES).enumerate().take(bits) {
        // The words of a packet may come in either order.
        let lacking = |i: usize| -> u8 {
            let packet = words[starts[i] as usize..][..B::PACKET].iter().zip(0..);
            packet
                .map(|(word, nth)| u8::from(word >> bit & 1 == 0) << nth)
                .sum()
        };
        let forwards: Vec<u8> = (0..B::BYTES).map(lacking).collect();
        let backwards: Vec<u8> = forwards.iter().map(|byte| byte.reverse_bits()).collect();
        let is_reversed = B::REACH == 64 && bytes(simd.load(plane)) == backwards;
        assert!(
            is_reversed || bytes(simd.load(plane)) == forwards,
            "bit {bit}"
        );
    }
}

#[test]
fn operations_match_their_definitions_for_every_pattern_of_zero_lanes() {
    let mut random = Random::new(1);
    for backend in Backend::available() {
        // Each half of the widest vector gets every pattern, and never the same one as the other half.
        for low in 0..=u16::MAX {
            let high = low.wrapping_mul(40_503).wrapping_add(1);
            let pattern = u32::from(high) << 16 | u32::from(low);
            let a = from_fn(|i| (1 + random.below(0xffff) as u16) * (pattern >> i & 1) as u16);
            let b = from_fn(|_| random.below(0x10000) as u16 >> random.below(16));
            backend.run(EveryOperation(a, b));
        }
    }
}

/// The tests cover the kernels that the CPU has, so a machine that should have more must say which.
#[test]
fn the_cpu_has_every_kernel_that_must_be_tested() {
    let required = std::env::var("QUEENS_TEST_KERNELS").unwrap_or_default();
    for name in required
        .split([',', ' '])
        .filter(|name| !name.is_empty())
        .chain(["portable"])
    {
        let kernel: Kernel = name.parse().unwrap();
        assert!(
            Backend::new(kernel).is_ok(),
            "the {kernel} kernel must be tested, but this CPU lacks it"
        );
    }
}
