//! Hash-consed quadtree nodes: each distinct square of cells is stored once, so equal squares have
//! equal ids. A node of level n is 2^n cells on a side.

/// The lowest node. Its arena's `LeafKind` says what the numbers are.
pub type Leaf = [u16; 16];
/// The levels of a leaf of bits and of a leaf of states.
pub const LEAF_LEVEL: u32 = 4;
pub const STATE_LEAF_LEVEL: u32 = 2;
const EMPTY_LEAF: Leaf = [0; 16];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafKind {
    /// 16×16 cells of two states. Bit x of number y is the cell (x, y).
    Bits,
    /// 4×4 cells. Number `4 * y + x` is the state of the cell (x, y).
    States,
}

impl LeafKind {
    pub fn for_states_to(highest_state: u8) -> Self {
        if highest_state > 1 {
            Self::States
        } else {
            Self::Bits
        }
    }

    #[inline]
    pub fn level(self) -> u32 {
        match self {
            Self::Bits => LEAF_LEVEL,
            Self::States => STATE_LEAF_LEVEL,
        }
    }
}

/// An index into the leaves if its top bit is set, else into the branches.
pub type NodeId = u32;
/// The empty square, of any level.
pub const EMPTY: NodeId = 0;
const LEAF_FLAG: NodeId = 1 << 31;

/// This many branches, with their index, fit in a second-level cache.
const MOST_CACHED_BRANCHES: usize = 1 << 15;

/// The key of a branch that has no memo.
const NO_MEMO: u8 = 0;

#[derive(Clone, Copy, Debug, Default)]
struct Branch {
    /// North-west, north-east, south-west, south-east.
    children: [NodeId; 4],
    /// A node that HashLife has worked out from this one.
    memo: NodeId,
    /// The key that `memo` was stored under, or `NO_MEMO`.
    memo_key: u8,
}

/// Whether garbage collection keeps a node that is only some kept node's memo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memos {
    Keep,
    Free,
}

/// A hash table of positions in a list, with linear probing, at most half full. It is here because
/// HashLife on a large soup took a tenth longer with hashbrown's table.
#[derive(Clone, Debug, Default)]
struct Index {
    /// The length is a power of two. 0 marks a free slot, since item 0 is never looked up.
    slots: Vec<u32>,
}

enum Lookup {
    Found { item: u32 },
    Missing { free_slot: usize },
}

impl Index {
    const FEWEST_SLOTS: usize = 64;

    /// An index of items `1..count`, with room to grow.
    fn of(count: usize, hash: impl Fn(usize) -> u64) -> Self {
        let size = (count * 2 + 2).next_power_of_two().max(Self::FEWEST_SLOTS);
        let mut index = Self {
            slots: vec![0; size],
        };
        for item in 1..count {
            // The items all differ, so none needs comparing.
            if let Lookup::Missing { free_slot } = index.find(hash(item), |_| false) {
                index.slots[free_slot] = item as u32;
            }
        }
        index
    }

    #[inline]
    fn first_slot(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.slots.len() - 1)
    }

    #[inline]
    fn find(&self, hash: u64, matches: impl Fn(usize) -> bool) -> Lookup {
        let mask = self.slots.len() - 1;
        let mut slot = self.first_slot(hash);
        loop {
            let item = self.slots[slot];
            if item == 0 {
                return Lookup::Missing { free_slot: slot };
            }
            if matches(item as usize) {
                return Lookup::Found { item };
            }
            slot = (slot + 1) & mask;
        }
    }

    #[inline]
    fn is_too_small_for(&self, count: usize) -> bool {
        count * 2 > self.slots.len()
    }
}

/// A folded multiply. The constants are digits of π and of the golden ratio.
#[inline]
fn mix(first: u64, second: u64) -> u64 {
    let product =
        u128::from(first ^ 0x243f_6a88_85a3_08d3) * u128::from(second ^ 0x1319_8a2e_0370_7344);
    let folded = (product >> 64) as u64 ^ product as u64;
    folded.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline]
fn hash_branch(children: [NodeId; 4]) -> u64 {
    let [north, south]: [u64; 2] = bytemuck::cast(children);
    mix(north, south)
}

#[inline]
fn hash_leaf(leaf: Leaf) -> u64 {
    let [a, b, c, d]: [u64; 4] = bytemuck::cast(leaf);
    mix(mix(a, b), mix(c, d).rotate_left(29))
}

/// Children always come before their parents. Entry 0 of each list is the empty node.
#[derive(Clone, Debug)]
pub struct NodeArena {
    leaf_kind: LeafKind,
    leaves: Vec<Leaf>,
    branches: Vec<Branch>,
    leaf_index: Index,
    branch_index: Index,
}

impl Default for NodeArena {
    fn default() -> Self {
        Self::new(LeafKind::Bits)
    }
}

impl NodeArena {
    /// An arena of up to this many bytes cannot run out of ids.
    pub const LARGEST: u64 = 48 << 30;

    pub fn new(leaf_kind: LeafKind) -> Self {
        Self {
            leaf_kind,
            leaves: vec![EMPTY_LEAF],
            branches: vec![Branch::default()],
            leaf_index: Index::of(0, |_| 0),
            branch_index: Index::of(0, |_| 0),
        }
    }

    pub fn leaf_kind(&self) -> LeafKind {
        self.leaf_kind
    }

    #[inline]
    pub fn leaf_level(&self) -> u32 {
        self.leaf_kind.level()
    }

    /// The lists' spare capacity is left out: it is never touched, so it takes no pages.
    pub fn memory(&self) -> u64 {
        let nodes = size_of_val(&self.leaves[..]) + size_of_val(&self.branches[..]);
        let slots = self.leaf_index.slots.len() + self.branch_index.slots.len();
        (nodes + slots * size_of::<u32>()) as u64
    }

    pub fn node_count(&self) -> usize {
        self.branches.len() + self.leaves.len()
    }

    /// A place for each node in a list of `node_count` items. It holds until a branch is added.
    #[inline]
    pub fn position_of(&self, node: NodeId) -> usize {
        if node & LEAF_FLAG == 0 {
            node as usize
        } else {
            self.branches.len() + (node & !LEAF_FLAG) as usize
        }
    }

    /// The id of the leaf with these rows, which is added if it is new.
    #[inline]
    pub fn leaf(&mut self, rows: Leaf) -> NodeId {
        if rows == EMPTY_LEAF {
            return EMPTY;
        }
        let matches = |item: usize| self.leaves[item] == rows;
        match self.leaf_index.find(hash_leaf(rows), matches) {
            Lookup::Found { item } => item | LEAF_FLAG,
            Lookup::Missing { free_slot } => {
                let item = self.leaves.len() as u32;
                self.leaf_index.slots[free_slot] = item;
                self.leaves.push(rows);
                if self.leaf_index.is_too_small_for(self.leaves.len()) {
                    self.index_leaves();
                }
                item | LEAF_FLAG
            }
        }
    }

    /// The id of the branch with these children, which is added if it is new.
    #[inline]
    pub fn branch(&mut self, children: [NodeId; 4]) -> NodeId {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let matches = |item: usize| self.branches[item].children == children;
        match self.branch_index.find(hash_branch(children), matches) {
            Lookup::Found { item } => item,
            Lookup::Missing { free_slot } => {
                let item = self.branches.len() as u32;
                self.branch_index.slots[free_slot] = item;
                self.branches.push(Branch {
                    children,
                    ..Branch::default()
                });
                if self.branch_index.is_too_small_for(self.branches.len()) {
                    self.index_branches();
                }
                item
            }
        }
    }

    /// As `branch`, for several at once. In a large arena a look-up misses the cache twice. Reading
    /// what they will all need first, with no branch between the reads, lets those waits overlap.
    #[inline(always)]
    pub fn branches<const N: usize>(&mut self, groups: [[NodeId; 4]; N]) -> [NodeId; N] {
        if self.branches.len() > MOST_CACHED_BRANCHES {
            let mut touched = 0;
            for children in groups {
                let slot = self.branch_index.first_slot(hash_branch(children));
                let item = self.branch_index.slots[slot];
                touched ^= self.branches[item as usize].children[0];
            }
            std::hint::black_box(touched);
        }
        let mut ids = [EMPTY; N];
        for (id, children) in ids.iter_mut().zip(groups) {
            *id = self.branch(children);
        }
        ids
    }

    #[cold]
    fn index_leaves(&mut self) {
        // The old table goes first, so that the two are never held at once.
        self.leaf_index = Index::default();
        self.leaf_index = Index::of(self.leaves.len(), |item| hash_leaf(self.leaves[item]));
    }

    #[cold]
    fn index_branches(&mut self) {
        self.branch_index = Index::default();
        self.branch_index = Index::of(self.branches.len(), |item| {
            hash_branch(self.branches[item].children)
        });
    }

    #[inline]
    pub fn rows(&self, leaf: NodeId) -> &Leaf {
        &self.leaves[(leaf & !LEAF_FLAG) as usize]
    }

    #[inline]
    pub fn children(&self, branch: NodeId) -> [NodeId; 4] {
        self.branches[branch as usize].children
    }

    /// The branch's memo, if it was stored under `key`, which must not be `NO_MEMO`.
    #[inline]
    pub fn memo(&self, branch: NodeId, key: u8) -> Option<NodeId> {
        let branch = &self.branches[branch as usize];
        (branch.memo_key == key).then_some(branch.memo)
    }

    #[inline]
    pub fn set_memo(&mut self, branch: NodeId, key: u8, memo: NodeId) {
        let branch = &mut self.branches[branch as usize];
        branch.memo_key = key;
        branch.memo = memo;
    }

    /// Frees every node that `root` does not lead to, and gives the root's new id. Every other id
    /// that the caller holds is invalid afterwards.
    ///
    /// It is a mark-and-compact collector. The kept nodes slide down in their order, so children
    /// still come before their parents.
    pub fn collect_garbage(&mut self, root: NodeId, memos: Memos) -> NodeId {
        // The indices are rebuilt anyway, and dropping them first pays for the table of new ids.
        self.leaf_index = Index::default();
        self.branch_index = Index::default();

        let mut new_ids = self.mark(root, memos);
        new_ids.number_marked_nodes();
        compact(&mut self.leaves, &new_ids.leaves);
        compact(&mut self.branches, &new_ids.branches);
        self.update_references(&new_ids);

        self.index_leaves();
        self.index_branches();
        new_ids.of(root)
    }

    fn mark(&self, root: NodeId, memos: Memos) -> NewIds {
        let mut marks = NewIds {
            leaves: vec![EMPTY; self.leaves.len()],
            branches: vec![EMPTY; self.branches.len()],
        };
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if id & LEAF_FLAG != 0 {
                marks.leaves[(id & !LEAF_FLAG) as usize] = NewIds::MARKED;
            } else if id != EMPTY && marks.branches[id as usize] == EMPTY {
                marks.branches[id as usize] = NewIds::MARKED;
                let branch = &self.branches[id as usize];
                pending.extend(branch.children);
                if memos == Memos::Keep {
                    pending.push(branch.memo);
                }
            }
        }
        marks
    }

    fn update_references(&mut self, new_ids: &NewIds) {
        for branch in &mut self.branches {
            let memo = new_ids.of(branch.memo);
            let memo_was_freed = branch.memo != EMPTY && memo == EMPTY;
            if memo_was_freed {
                branch.memo_key = NO_MEMO;
            }
            branch.memo = memo;
            branch.children = branch.children.map(|child| new_ids.of(child));
        }
    }
}

/// For each node, its id after a collection; `EMPTY` if it is freed.
struct NewIds {
    leaves: Vec<NodeId>,
    branches: Vec<NodeId>,
}

impl NewIds {
    /// Stands for a kept node's id until the nodes are numbered.
    const MARKED: NodeId = 1;

    fn number_marked_nodes(&mut self) {
        for (ids, flag) in [(&mut self.leaves, LEAF_FLAG), (&mut self.branches, 0)] {
            let marked = ids.iter_mut().filter(|id| **id == Self::MARKED);
            for (id, item) in marked.zip(1..) {
                *id = item | flag;
            }
        }
    }

    fn of(&self, old: NodeId) -> NodeId {
        if old & LEAF_FLAG != 0 {
            self.leaves[(old & !LEAF_FLAG) as usize]
        } else {
            self.branches[old as usize]
        }
    }
}

/// Slides the kept nodes down over the freed ones. Entry 0 stays.
fn compact<T: Copy>(nodes: &mut Vec<T>, new_ids: &[NodeId]) {
    let mut kept = 1;
    for (item, &new_id) in new_ids.iter().enumerate() {
        if new_id != EMPTY {
            nodes[kept] = nodes[item];
            kept += 1;
        }
    }
    nodes.truncate(kept);
    nodes.shrink_to_fit();
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: u8 = 3;

    /// A branch that holds one leaf, all of whose rows are `row`.
    fn branch_of(arena: &mut NodeArena, row: u16) -> NodeId {
        let leaf = arena.leaf([row; 16]);
        arena.branch([leaf, EMPTY, EMPTY, EMPTY])
    }

    fn row_of(arena: &NodeArena, branch: NodeId) -> u16 {
        arena.rows(arena.children(branch)[0])[0]
    }

    /// An arena with garbage before and after a root of row 500, whose memo is of row 700.
    fn littered() -> (NodeArena, NodeId) {
        let mut arena = NodeArena::default();
        let ids: Vec<NodeId> = (0..1000).map(|row| branch_of(&mut arena, row)).collect();
        arena.set_memo(ids[500], KEY, ids[700]);
        (arena, ids[500])
    }

    #[test]
    fn equal_squares_have_one_id_however_the_table_has_grown() {
        let (mut arena, root) = littered();
        assert_eq!(branch_of(&mut arena, 500), root);
        assert_eq!(branch_of(&mut arena, 0), EMPTY);
    }

    #[test]
    fn a_memo_answers_only_to_its_key() {
        let (arena, root) = littered();
        assert!(arena.memo(root, KEY).is_some());
        assert_eq!(arena.memo(root, KEY + 1), None);
    }

    #[test]
    fn a_collection_leaves_only_what_the_root_leads_to() {
        let (mut arena, root) = littered();
        let root = arena.collect_garbage(root, Memos::Free);
        let mut fresh = NodeArena::default();
        branch_of(&mut fresh, 500);
        assert_eq!(arena.memory(), fresh.memory());
        assert_eq!(branch_of(&mut arena, 500), root);
        assert_eq!(arena.memo(root, KEY), None);
    }

    #[test]
    fn a_collection_can_keep_the_memos() {
        let (mut arena, root) = littered();
        let root = arena.collect_garbage(root, Memos::Keep);
        assert_eq!(row_of(&arena, arena.memo(root, KEY).unwrap()), 700);
    }
}
