//! A run of consecutive turns, packed: a log is kept for the whole match, by a server for hundreds.

use std::collections::VecDeque;

use super::log::Sealed;

/// A full page is cut to size, so only the last has room to spare.
const PAGE_TURNS: usize = 256;

#[derive(Clone, Copy)]
#[repr(Rust, packed)]
struct Mark {
    chain: u64,
    /// Where the turn ends in its page's bodies.
    end: u32,
    ticks: bool,
}

#[derive(Default)]
struct Page {
    /// The number of the turn before its first.
    base: u32,
    marks: Vec<Mark>,
    bodies: Vec<u8>,
}

impl Page {
    fn start_of(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.marks[before].end as usize)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.marks[..]) + self.bodies.len()
    }
}

pub(super) struct TurnStore {
    /// The turn before the first one held, and the running hash through it.
    base: u32,
    base_chain: u64,
    pages: VecDeque<Page>,
    bytes: usize,
}

impl TurnStore {
    pub fn after(base: u32, base_chain: u64) -> Self {
        Self { base, base_chain, pages: VecDeque::new(), bytes: 0 }
    }

    pub fn base(&self) -> u32 {
        self.base
    }

    pub fn head(&self) -> u32 {
        self.pages.back().map_or(self.base, |page| page.base + page.marks.len() as u32)
    }

    /// The memory that the turns take.
    #[cfg(any(test, feature = "udp"))]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The same with all that is set aside, which takes a look at every page.
    #[cfg(test)]
    pub fn held_bytes(&self) -> usize {
        let held = |page: &Page| page.marks.capacity() * size_of::<Mark>() + page.bodies.capacity();
        self.pages.capacity() * size_of::<Page>() + self.pages.iter().map(held).sum::<usize>()
    }

    fn find(&self, number: u32) -> Option<(&Page, usize)> {
        let later = self.pages.partition_point(|page| page.base < number);
        let page = &self.pages[later.checked_sub(1)?];
        let index = (number - page.base - 1) as usize;
        (index < page.marks.len()).then_some((page, index))
    }

    pub fn get(&self, number: u32) -> Option<Sealed> {
        let (page, index) = self.find(number)?;
        let Mark { end, ticks, .. } = page.marks[index];
        Some(Sealed { ticks, body: page.bodies[page.start_of(index)..end as usize].into() })
    }

    pub fn chain_at(&self, number: u32) -> Option<u64> {
        if number == self.base {
            return Some(self.base_chain);
        }
        self.find(number).map(|(page, index)| page.marks[index].chain)
    }

    /// `chain` is the running hash through the new turn.
    pub fn push(&mut self, sealed: &Sealed, chain: u64) {
        if self.pages.back().is_none_or(|page| page.marks.len() == PAGE_TURNS) {
            self.pages.push_back(Page { base: self.head(), ..Page::default() });
        }
        let Some(page) = self.pages.back_mut() else { return };
        page.bodies.extend_from_slice(&sealed.body);
        page.marks.push(Mark { chain, end: page.bodies.len() as u32, ticks: sealed.ticks });
        if page.marks.len() == PAGE_TURNS {
            page.bodies = page.bodies.as_slice().into();
        }
        self.bytes += size_of::<Mark>() + sealed.body.len();
    }

    pub fn drop_after(&mut self, last: u32) {
        while let Some(mut page) = self.pages.pop_back() {
            self.bytes -= page.bytes();
            if page.base < last {
                page.marks.truncate((last - page.base) as usize);
                page.bodies.truncate(page.start_of(page.marks.len()));
                self.bytes += page.bytes();
                return self.pages.push_back(page);
            }
        }
    }

    /// Takes turns that end where these begin.
    pub fn prepend(&mut self, earlier: Self) {
        (self.base, self.base_chain) = (earlier.base, earlier.base_chain);
        self.bytes += earlier.bytes;
        earlier.pages.into_iter().rev().for_each(|page| self.pages.push_front(page));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turn(number: u32) -> Sealed {
        Sealed { ticks: number % 3 == 1, body: vec![number as u8; number as usize % 5].into() }
    }

    fn store_of(base: u32, head: u32) -> TurnStore {
        let mut store = TurnStore::after(base, base.into());
        (base + 1..=head).for_each(|number| store.push(&turn(number), number.into()));
        store
    }

    fn assert_holds(store: &TurnStore, base: u32, head: u32) {
        assert_eq!((store.base(), store.head()), (base, head));
        for number in 0..head + 3 {
            let is_held = (base + 1..=head).contains(&number);
            assert_eq!(store.get(number), is_held.then(|| turn(number)));
            assert_eq!(
                store.chain_at(number),
                (is_held || number == base).then_some(number.into())
            );
        }
        let bodies: usize = (base + 1..=head).map(|number| turn(number).body.len()).sum();
        assert_eq!(store.bytes(), 13 * (head - base) as usize + bodies);
    }

    #[test]
    fn turns_are_cut_back_and_added_again_on_either_side_of_a_page() {
        for last in [10, 11, 265, 266, 267, 522, 699, 700] {
            let mut store = store_of(10, 700);
            store.drop_after(last);
            assert_holds(&store, 10, last);
            (last + 1..=900).for_each(|number| store.push(&turn(number), number.into()));
            assert_holds(&store, 10, 900);
        }
    }

    #[test]
    fn earlier_turns_join_on_in_front() {
        for head in [400, 1000] {
            let mut store = store_of(400, head);
            store.prepend(store_of(100, 400));
            store.prepend(store_of(99, 100));
            store.push(&turn(head + 1), (head + 1).into());
            assert_holds(&store, 99, head + 1);
        }
    }
}
