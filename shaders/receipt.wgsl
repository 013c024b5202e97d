// Ends every compute pass. If the count falls behind the host's, the driver has dropped some work.

@group(0) @binding(4) var<storage, read_write> receipts: atomic<u32>;

@compute @workgroup_size(1)
fn add_receipt() {
    atomicAdd(&receipts, 1u);
}
