//! For tests: checks that a Rust struct lies in memory as the WGSL struct that it mirrors.

#[derive(Debug, PartialEq, Eq)]
pub struct StructField {
    pub name: String,
    pub offset: usize,
    pub size: usize,
}

/// Takes the WGSL source, the struct's name in it, and the Rust struct with all of its fields. One
/// named `padding` may fill the Rust struct up to a multiple of 16 bytes.
macro_rules! assert_mirrors {
    ($source:expr, $wgsl_name:literal, $rust_type:ident { $($field:ident),+ $(,)? }) => {{
        use $crate::engine::gpu::mirror::{StructField, assert_same_layout};
        // The pattern does not compile unless it names every field.
        let $rust_type { $($field),+ } = bytemuck::Zeroable::zeroed();
        let fields = vec![$(StructField {
            name: stringify!($field).to_owned(),
            offset: std::mem::offset_of!($rust_type, $field),
            size: size_of_val(&$field),
        }),+];
        assert_same_layout($source, $wgsl_name, fields, size_of::<$rust_type>());
    }};
}
pub(crate) use assert_mirrors;

#[track_caller]
pub fn assert_same_layout(
    source: &str,
    name: &str,
    mut rust_fields: Vec<StructField>,
    rust_size: usize,
) {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let (_, wgsl_type) = module
        .types
        .iter()
        .find(|(_, candidate)| candidate.name.as_deref() == Some(name))
        .unwrap_or_else(|| panic!("the shader has no type {name}"));
    let naga::TypeInner::Struct { members, span } = &wgsl_type.inner else {
        panic!("{name} is not a struct");
    };
    let wgsl_fields: Vec<StructField> = members
        .iter()
        .map(|member| StructField {
            name: member.name.clone().unwrap(),
            offset: member.offset as usize,
            size: module.types[member.ty].inner.size(module.to_ctx()) as usize,
        })
        .collect();

    let mut wgsl_size = *span as usize;
    if rust_fields.last().unwrap().name == "padding" {
        rust_fields.pop();
        wgsl_size = wgsl_size.next_multiple_of(16);
    }
    assert_eq!(rust_fields, wgsl_fields, "the fields of {name}");
    assert_eq!(rust_size, wgsl_size, "the size of {name}");
}

#[test]
#[should_panic(expected = "the fields of Pair")]
fn a_field_that_wgsl_aligns_otherwise_is_noticed() {
    #[repr(C)]
    #[derive(bytemuck::Zeroable)]
    struct Pair {
        count: u32,
        place: [u32; 2],
    }
    let source = "struct Pair { count: u32, place: vec2u }";
    assert_mirrors!(source, "Pair", Pair { count, place });
}
