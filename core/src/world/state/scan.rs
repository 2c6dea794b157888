//! Finding the few slots that matter in a list that has one number for each.

/// Calls `visit` with each index, in order, at which `test` holds of two lists' items.
///
/// It tests a chunk at a time with no branch, which the compiler turns into vector code.
#[inline(always)]
pub(super) fn each_where<T: Copy>(
    (ones, others): (&[T], &[T]),
    test: impl Fn(T, T) -> bool,
    mut visit: impl FnMut(usize),
) {
    const WIDTH: usize = u32::BITS as usize;
    let (chunks, rest) = ones.as_chunks::<WIDTH>();
    for (number, (ones, others)) in chunks.iter().zip(others.as_chunks::<WIDTH>().0).enumerate() {
        let mut mask = 0u32;
        for bit in 0..WIDTH {
            mask |= u32::from(test(ones[bit], others[bit])) << bit;
        }
        while mask != 0 {
            visit(number * WIDTH + mask.trailing_zeros() as usize);
            mask &= mask - 1;
        }
    }
    let start = ones.len() - rest.len();
    for (index, (&one, &other)) in (start..).zip(rest.iter().zip(&others[start..])) {
        if test(one, other) {
            visit(index);
        }
    }
}
