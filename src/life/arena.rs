//! Hash-consed quadtree nodes: each distinct square of cells is stored once, so equal squares have
//! equal ids. A node of level n is 2^n cells on a side.

/// 16×16 cells. Bit x of row y is the cell (x, y).
pub type Leaf = [u16; 16];
pub const LEAF_LEVEL: u32 = 4;

/// An index into the leaves if its top bit is set, else into the branches.
pub type NodeId = u32;
/// The empty square, of any level.
pub const EMPTY: NodeId = 0;
const LEAF_FLAG: NodeId = 1 << 31;

#[derive(Clone, Copy, Debug, Default)]
struct Branch {
    /// North-west, north-east, south-west, south-east.
    children: [NodeId; 4],
    /// A node that HashLife has worked out from this one, valid while `memo_key` is not 0.
    memo: NodeId,
    memo_key: u8,
}

/// An open-addressed set of indices, at most half full. 0 marks a free slot. It is here because
/// HashLife on a large soup took a tenth longer with hashbrown's table.
#[derive(Clone, Debug)]
struct Index(Vec<u32>);

impl Index {
    /// An index of items `1..count`, with room to grow.
    fn of(count: usize, hash: impl Fn(usize) -> u64) -> Self {
        let mut index = Self(vec![0; (count * 2 + 2).next_power_of_two().max(64)]);
        for item in 1..count {
            if let Err(slot) = index.find(hash(item), |_| false) {
                index.0[slot] = item as u32;
            }
        }
        index
    }

    /// The matching item, or else the free slot where it belongs.
    #[inline]
    fn find(&self, hash: u64, matches: impl Fn(usize) -> bool) -> Result<u32, usize> {
        let mask = self.0.len() - 1;
        let mut slot = (hash >> 32) as usize & mask;
        loop {
            match self.0[slot] {
                0 => return Err(slot),
                item if matches(item as usize) => return Ok(item),
                _ => slot = (slot + 1) & mask,
            }
        }
    }
}

#[inline]
fn mix(first: u64, second: u64) -> u64 {
    let product =
        u128::from(first ^ 0x243f_6a88_85a3_08d3) * u128::from(second ^ 0x1319_8a2e_0370_7344);
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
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
    leaves: Vec<Leaf>,
    branches: Vec<Branch>,
    leaf_index: Index,
    branch_index: Index,
}

impl Default for NodeArena {
    fn default() -> Self {
        Self {
            leaves: vec![[0; 16]],
            branches: vec![Branch::default()],
            leaf_index: Index::of(0, |_| 0),
            branch_index: Index::of(0, |_| 0),
        }
    }
}

impl NodeArena {
    /// The most memory in which ids cannot run out.
    pub const LARGEST: u64 = 48 << 30;

    pub fn memory(&self) -> u64 {
        let slots = self.leaf_index.0.len() + self.branch_index.0.len();
        (size_of_val(&self.leaves[..]) + size_of_val(&self.branches[..]) + slots * size_of::<u32>())
            as u64
    }

    #[inline]
    pub fn leaf(&mut self, rows: Leaf) -> NodeId {
        if rows == [0; 16] {
            return EMPTY;
        }
        let found = self
            .leaf_index
            .find(hash_leaf(rows), |item| self.leaves[item] == rows);
        LEAF_FLAG
            | found.unwrap_or_else(|slot| {
                self.leaf_index.0[slot] = self.leaves.len() as u32;
                self.leaves.push(rows);
                if self.leaves.len() * 2 > self.leaf_index.0.len() {
                    self.index_leaves();
                }
                self.leaves.len() as u32 - 1
            })
    }

    #[inline]
    pub fn branch(&mut self, children: [NodeId; 4]) -> NodeId {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let found = self.branch_index.find(hash_branch(children), |item| {
            self.branches[item].children == children
        });
        found.unwrap_or_else(|slot| {
            self.branch_index.0[slot] = self.branches.len() as u32;
            self.branches.push(Branch {
                children,
                ..Branch::default()
            });
            if self.branches.len() * 2 > self.branch_index.0.len() {
                self.index_branches();
            }
            self.branches.len() as u32 - 1
        })
    }

    #[cold]
    fn index_leaves(&mut self) {
        self.leaf_index.0 = Vec::new();
        self.leaf_index = Index::of(self.leaves.len(), |item| hash_leaf(self.leaves[item]));
    }

    #[cold]
    fn index_branches(&mut self) {
        self.branch_index.0 = Vec::new();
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

    #[inline]
    pub fn memo(&self, branch: NodeId, key: u8) -> Option<NodeId> {
        let branch = &self.branches[branch as usize];
        (branch.memo_key == key).then_some(branch.memo)
    }

    #[inline]
    pub fn set_memo(&mut self, branch: NodeId, key: u8, memo: NodeId) {
        let branch = &mut self.branches[branch as usize];
        (branch.memo_key, branch.memo) = (key, memo);
    }

    /// Frees every node that `root` does not lead to, in place, and gives the root's new id. With
    /// `follow_memos`, what was worked out from a kept node is kept too.
    pub fn collect_garbage(&mut self, root: NodeId, follow_memos: bool) -> NodeId {
        // The indices are rebuilt anyway; dropping them first pays for the tables below.
        (self.leaf_index.0, self.branch_index.0) = (Vec::new(), Vec::new());
        let mut new_ids = [
            vec![EMPTY; self.branches.len()],
            vec![EMPTY; self.leaves.len()],
        ];
        let place = |id: NodeId| (usize::from(id >= LEAF_FLAG), (id & !LEAF_FLAG) as usize);
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let (list, item) = place(id);
            if id != EMPTY && std::mem::replace(&mut new_ids[list][item], 1) == EMPTY && list == 0 {
                pending.extend(self.branches[item].children);
                pending.extend(follow_memos.then_some(self.branches[item].memo));
            }
        }
        for (ids, flag) in new_ids.iter_mut().zip([0, LEAF_FLAG]) {
            ids.iter_mut()
                .filter(|id| **id != EMPTY)
                .zip(1..)
                .for_each(|(id, next)| *id = next | flag);
        }
        let new_id = |id: NodeId| new_ids[place(id).0][place(id).1];
        let mut kept = new_ids.each_ref().map(|ids| {
            ids.iter()
                .enumerate()
                .map(|(item, &id)| item == 0 || id != EMPTY)
        });
        self.leaves.retain(|_| kept[1].next() == Some(true));
        self.branches.retain(|_| kept[0].next() == Some(true));
        for branch in &mut self.branches {
            if branch.memo != EMPTY && new_id(branch.memo) == EMPTY {
                branch.memo_key = 0;
            }
            (branch.children, branch.memo) = (branch.children.map(new_id), new_id(branch.memo));
        }
        self.leaves.shrink_to_fit();
        self.branches.shrink_to_fit();
        self.index_leaves();
        self.index_branches();
        new_id(root)
    }
}
