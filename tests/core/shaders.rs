//! Every shader is valid, and translates for Metal and DX12.

use crate::support::gpu::{Kernel, Layout, Shader, TextureLimits};
use crate::support::*;
use naga::back::{hlsl, msl};

fn translate(source: &str) {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator = naga::valid::Validator::new(
        naga::valid::ValidationFlags::all(),
        naga::valid::Capabilities::SUBGROUP,
    );
    let info = validator
        .subgroup_stages(naga::valid::ShaderStages::COMPUTE)
        .subgroup_operations(naga::valid::SubgroupOperationSet::all())
        .validate(&module)
        .unwrap();
    let (metal, names) = msl::write_string(
        &module,
        &info,
        &msl::Options {
            lang_version: (2, 4),
            ..Default::default()
        },
        &Default::default(),
    )
    .unwrap();
    assert!(!metal.is_empty() && names.entry_point_names.iter().all(Result::is_ok));
    let (mut text, options) = (
        String::new(),
        hlsl::Options {
            shader_model: hlsl::ShaderModel::V6_0,
            ..Default::default()
        },
    );
    let names = hlsl::Writer::new(&mut text, &options, &Default::default())
        .write(&module, &info, None)
        .unwrap()
        .entry_point_names;
    assert!(!names.is_empty() && names.iter().all(Result::is_ok));
}

#[test]
fn every_shader_translates_for_metal_and_dx12() {
    let limits = TextureLimits {
        side: 8192,
        bytes: 1 << 30,
        buffer_bytes: 1 << 27,
    };
    for shape in ["plain,4,2,64", "subgroup,4,2,64", "patch,16,1,64"] {
        for (topology, rule) in [
            (Topology::Wrap(size(256, 9)), "life"),
            (Topology::Wrap(size(259, 9)), "day & night"),
            (Topology::Dead(size(99, 9)), "B/S"),
        ] {
            let rule = rule.parse().unwrap();
            let kernel = Kernel {
                shape: shape.parse().unwrap(),
                rule,
                sleeps: true,
                no_memory: false,
                subgroup_sizes: [32, 64],
            };
            translate(&kernel.source(&Layout::new(topology, limits).unwrap(), 3));
        }
    }
    [Shader::Fill, Shader::Count, Shader::Read, Shader::Blocks(0)]
        .iter()
        .for_each(|shader| translate(&shader.source().0));
    translate(include_str!("../../shaders/pyramid.wgsl"));
    translate(BoardPass::SOURCE);
}

#[test]
fn a_board_takes_at_most_two_and_a_half_bits_a_cell() {
    for (side, bytes) in [(16384, 32 << 20), (16384, 1 << 30), (32768, 1 << 30)] {
        for cells in [10_001, 65_536, 100_003, 131_072, 262_144] {
            let layout = Layout::new(
                Topology::Wrap(size(cells, cells)),
                TextureLimits {
                    side,
                    bytes,
                    buffer_bytes: 1 << 27,
                },
            )
            .unwrap();
            assert!(
                layout.bytes() * 16 <= cells * cells * 5,
                "{cells} in textures of {side}"
            );
            assert!(
                layout
                    .slabs
                    .iter()
                    .all(|slab| slab.extent().width <= side && slab.extent().height <= side)
            );
        }
    }
}
