//! Every shader is valid, and translates for Metal and DX12; and a board's textures waste little.

use crate::support::gpu::{
    ACTIVITY_SOURCES, Adder, BoardLayout, GpuPlaneEngine, HALO_SOURCE, Kernel, Method,
    RECEIPT_SOURCE, Subgroups, SweepShader, TextureLimits, Variant, soup_sources,
};
use crate::support::*;
use naga::back::{hlsl, msl};
use naga::valid::{self, ModuleInfo};

fn limits(side: u32, bytes: u64) -> TextureLimits {
    TextureLimits {
        side,
        bytes,
        buffer_bytes: 1 << 27,
    }
}

fn assert_translates(source: &str) {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::SUBGROUP)
        .subgroup_stages(valid::ShaderStages::COMPUTE)
        .subgroup_operations(valid::SubgroupOperationSet::all())
        .validate(&module)
        .unwrap();
    assert_translates_for_metal(&module, &info);
    assert_translates_for_dx12(&module, &info, hlsl::ShaderModel::V6_0);
    // Without dxcompiler.dll, DX12 has only the older compiler, and offers no subgroups.
    if !source.contains("subgroupShuffle") {
        assert_translates_for_dx12(&module, &info, hlsl::ShaderModel::V5_1);
    }
}

fn assert_translates_for_metal(module: &naga::Module, info: &ModuleInfo) {
    let options = msl::Options {
        lang_version: (2, 4),
        ..Default::default()
    };
    let pipeline = msl::PipelineOptions::default();
    let (text, translation) = msl::write_string(module, info, &options, &pipeline).unwrap();
    assert!(!text.is_empty());
    for entry_point in translation.entry_point_names {
        entry_point.unwrap();
    }
}

fn assert_translates_for_dx12(
    module: &naga::Module,
    info: &ModuleInfo,
    shader_model: hlsl::ShaderModel,
) {
    let options = hlsl::Options {
        shader_model,
        ..Default::default()
    };
    let pipeline = hlsl::PipelineOptions::default();
    let mut text = String::new();
    let mut writer = hlsl::Writer::new(&mut text, &options, &pipeline);
    let entry_points = writer.write(module, info, None).unwrap().entry_point_names;
    assert!(!entry_points.is_empty());
    for entry_point in entry_points {
        entry_point.unwrap();
    }
}

#[test]
fn every_step_kernel_translates_for_metal_and_dx12() {
    let shapes = ["plain,4,2,64", "subgroup,4,2,64", "patch,16,1,64"];
    let dense = shapes.map(|shape| Method::dense(shape.parse().unwrap()));
    let listed = [Variant::Plain, Variant::Patch].map(|variant| Method::listed(variant, 3, 1));
    for method in dense.into_iter().chain(listed) {
        for (topology, rule, adder) in [
            (Topology::Wrap(size(256, 9)), "life", Adder::Separate),
            (Topology::Wrap(size(259, 9)), "day & night", Adder::Shared),
            (Topology::Dead(size(99, 9)), "B/S", Adder::Shared),
            (board("K99*,9"), "tlife", Adder::Shared),
        ] {
            let kernel = Kernel {
                method,
                rule: rule.parse().unwrap(),
                no_memory: false,
                subgroups: Subgroups {
                    smallest: 32,
                    largest: 64,
                },
                adder,
            };
            let layout = BoardLayout::new(topology, limits(8192, 1 << 30)).unwrap();
            assert_translates(&kernel.source(&layout, 3));
        }
    }
}

#[test]
fn every_other_shader_translates_for_metal_and_dx12() {
    for source in SweepShader::SOURCES.into_iter().chain(ACTIVITY_SOURCES) {
        assert_translates(source);
    }
    assert_translates(RECEIPT_SOURCE);
    assert_translates(HALO_SOURCE);
    for source in BoardPass::sources() {
        assert_translates(&source);
    }
}

#[test]
fn the_shaders_for_more_states_and_longer_range_translate_for_metal_and_dx12() {
    for (rule, topology) in [
        ("/2/3", Topology::Wrap(size(99, 70))),
        ("3-a/2ak3i/25", Topology::Dead(size(99, 70))),
        ("R5,C0,M1,S34..58,B34..45,NM", Topology::Wrap(size(99, 70))),
        (
            "R33,C4,S900-1400,B1000-1200,NC",
            Topology::Wrap(size(99, 70)),
        ),
        ("LifeHistory", board("K99*,9")),
        ("JvN29", Topology::Dead(size(99, 70))),
    ] {
        let rule = rule.parse().unwrap();
        for source in GpuPlaneEngine::sources(rule, topology, Adder::Separate).unwrap() {
            assert_translates(&source);
        }
    }
}

#[test]
fn the_shaders_of_a_search_translate_for_metal_and_dx12() {
    for rule in ["life", "tlife"] {
        for source in soup_sources(rule.parse().unwrap(), Adder::Separate) {
            assert_translates(&source);
        }
    }
}

#[test]
fn a_board_takes_at_most_2_point_2_bits_a_cell() {
    for (side, bytes) in [(16384, 32 << 20), (16384, 1 << 30), (32768, 1 << 30)] {
        for cells in [10_001, 65_536, 100_003, 131_072, 262_144] {
            let topology = Topology::Wrap(size(cells, cells));
            let layout = BoardLayout::new(topology, limits(side, bytes)).unwrap();
            let what = format!("{topology} in textures of {side}");
            let bits_a_cell = (layout.bytes() * 8) as f64 / (cells * cells) as f64;
            assert!(bits_a_cell <= 2.2, "{what}: {bits_a_cell}");
            for slab in &layout.slabs {
                assert!(slab.extent().width <= side, "{what}: {slab:?}");
                assert!(slab.extent().height <= side, "{what}: {slab:?}");
            }
        }
    }
}
