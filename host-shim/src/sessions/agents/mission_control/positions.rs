//! FNV-1a, by which Mission Control's own summarizer names a place in the log. It must understand ours.

const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const LANES: usize = 4;

fn step(hash: u64, byte: &u8) -> u64 {
    (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3)
}

/// Each byte of an FNV-1a hash waits for the one before, so several records are hashed in step.
/// The longest go first, which leaves little to finish alone.
pub fn fnv1a_each(records: &[&str]) -> Vec<u64> {
    let mut order: Vec<usize> = (0..records.len()).collect();
    order.sort_unstable_by_key(|&index| std::cmp::Reverse(records[index].len()));
    let mut hashes = vec![OFFSET_BASIS; records.len()];
    let mut rests: Vec<&[u8]> = records.iter().map(|record| record.as_bytes()).collect();
    let (mut lanes, mut waiting) = (Vec::with_capacity(LANES), order.into_iter());
    loop {
        lanes.retain(|&index: &usize| !rests[index].is_empty());
        lanes.extend(waiting.by_ref().take(LANES - lanes.len()));
        let Ok(busy) = <[usize; LANES]>::try_from(&lanes[..]) else { break };
        let length = busy.iter().map(|&index| rests[index].len()).min().unwrap_or(0);
        let [a, b, c, d] = busy.map(|index| rests[index].split_off(..length).unwrap_or_default());
        let mut state = busy.map(|index| hashes[index]);
        for (((a, b), c), d) in a.iter().zip(b).zip(c).zip(d) {
            state = [step(state[0], a), step(state[1], b), step(state[2], c), step(state[3], d)];
        }
        busy.iter().zip(state).for_each(|(&index, hash)| hashes[index] = hash);
    }
    lanes.iter().for_each(|&index| hashes[index] = rests[index].iter().fold(hashes[index], step));
    hashes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hashes_match_the_published_vectors_in_any_company() {
        let (a, foobar) = (0xaf63_dc4c_8601_ec8c, 0x8594_4171_f739_67e8);
        let records = ["a", "foobar", "", "foobar", "a", "a", "foobar", "foobar", "foobar"];
        let wanted = [a, foobar, OFFSET_BASIS, foobar, a, a, foobar, foobar, foobar];
        for count in 0..=records.len() {
            assert_eq!(fnv1a_each(&records[..count]), wanted[..count]);
        }
    }
}
