//! How `build.rs` packs the built-in save, and the firmware unpacks it.

/// LZSS with a window of 256 bytes, which lies on the stack while it unpacks.
pub type Packing = lzss::Lzss<8, 6, 0, 256, 512>;
