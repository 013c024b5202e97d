//! Asks a Vulkan driver what it made of step kernels and of a search's stages: their registers,
//! spills and instructions.
//!
//! wgpu cannot ask, so the pipelines are made through plain Vulkan. They are never run. So with
//! Mesa this also works for an AMD chip that is not there: `RADV_FORCE_FAMILY=navi21`.

#![expect(unsafe_code, reason = "every call of Vulkan is unsafe")]

use crate::Outcome;
use ash::khr::pipeline_executable_properties as executables;
use ash::vk;
use lifeboard::internals::gpu::{
    Adder, BoardLayout, Kernel, Method, Shape, Subgroups, TextureLimits, soup_sources,
};
use lifeboard::internals::{Rule, Size, Topology};
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use std::ffi::CString;
use std::ops::RangeInclusive;

const USUAL_SHAPES: [&str; 10] = [
    "subgroup,8,4,384",
    "subgroup,8,2,384",
    "subgroup,6,6,384",
    "subgroup,4,4,384",
    "subgroup,4,2,128",
    "plain,4,1,64",
    "patch,16,1,96",
    "listed plain,7,1,32",
    "listed plain,3,1,32",
    "listed patch,15,1,32",
];

/// The bindings of shaders/rows.wgsl, listed.wgsl and mark.wgsl.
const BINDINGS: [(u32, vk::DescriptorType); 6] = [
    (0, vk::DescriptorType::UNIFORM_BUFFER),
    (1, vk::DescriptorType::SAMPLED_IMAGE),
    (3, vk::DescriptorType::STORAGE_IMAGE),
    (6, vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC),
    (7, vk::DescriptorType::STORAGE_BUFFER),
    (9, vk::DescriptorType::STORAGE_BUFFER),
];

/// The storage buffers of shaders/soups/pool.wgsl.
const POOL_BINDINGS: RangeInclusive<u32> = 10..=17;

/// Whether the SPIR-V has the checks of loops, indices and divisions that wgpu has naga add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Checks {
    Checked,
    Unchecked,
}

pub fn print_table(shapes: &[&str]) -> Outcome<()> {
    let Some(driver) = Driver::open()? else {
        println!("No Vulkan driver here has VK_KHR_pipeline_executable_properties.");
        return Ok(());
    };
    println!("{}", driver.name);
    for shape in if shapes.is_empty() {
        &USUAL_SHAPES
    } else {
        shapes
    } {
        print_rows(shape, &kernel_of(shape, &driver)?, "main", &driver)?;
    }
    if shapes.is_empty() {
        for source in soup_sources(Rule::LIFE, Adder::for_vendor(driver.vendor)) {
            let module = naga::front::wgsl::parse_str(&source)?;
            for stage in &module.entry_points {
                print_rows(&stage.name, &module, &stage.name, &driver)?;
            }
        }
    }
    Ok(())
}

fn print_rows(
    title: &str,
    module: &naga::Module,
    entry_point: &str,
    driver: &Driver,
) -> Outcome<()> {
    for checks in [Checks::Checked, Checks::Unchecked] {
        let pipeline = driver.compile(&spirv_of(module, checks)?, entry_point)?;
        let statistics = driver.statistics(pipeline)?.join("; ");
        println!("{title}, {checks:?}: {statistics}");
    }
    Ok(())
}

pub fn print_listing(shape: &str) -> Outcome<()> {
    let driver = Driver::open()?.ok_or("no Vulkan driver here can list a pipeline")?;
    let spirv = spirv_of(&kernel_of(shape, &driver)?, Checks::Checked)?;
    let pipeline = driver.compile(&spirv, "main")?;
    println!("{}", driver.listings(pipeline)?.join("\n"));
    Ok(())
}

/// A full pass of Life on a 65536² torus.
fn kernel_of(shape: &str, driver: &Driver) -> Outcome<naga::Module> {
    let method = match shape.strip_prefix("listed ").map(str::parse::<Shape>) {
        Some(shape) => shape
            .map(|shape| Method::listed(shape.variant, shape.generations, shape.rows_at_once))?,
        None => Method::dense(shape.parse()?),
    };
    let kernel = Kernel {
        method,
        rule: Rule::LIFE,
        no_memory: false,
        subgroups: Subgroups {
            smallest: driver.subgroup_size,
            largest: driver.subgroup_size,
        },
        adder: Adder::for_vendor(driver.vendor),
    };
    let limits = TextureLimits {
        side: 32768,
        bytes: 1 << 30,
        buffer_bytes: 1 << 27,
    };
    let layout =
        BoardLayout::new(Topology::Wrap(Size::new(65536, 65536)?), limits).ok_or("no layout")?;
    let source = kernel.source(&layout, kernel.method.shape.generations);
    Ok(naga::front::wgsl::parse_str(&source)?)
}

fn spirv_of(module: &naga::Module, checks: Checks) -> Outcome<Vec<u32>> {
    let info = naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::SUBGROUP)
        .subgroup_stages(naga::valid::ShaderStages::COMPUTE)
        .subgroup_operations(naga::valid::SubgroupOperationSet::all())
        .validate(module)?;
    let is_checked = checks == Checks::Checked;
    let options = spv::Options {
        lang_version: (1, 3),
        bounds_check_policies: BoundsCheckPolicies {
            index: if is_checked {
                BoundsCheckPolicy::Restrict
            } else {
                BoundsCheckPolicy::Unchecked
            },
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: is_checked,
        emit_int_div_checks: is_checked,
        ..Default::default()
    };
    Ok(spv::write_vec(module, &info, &options, None)?)
}

/// An open device. Nothing that is made on it is destroyed, since the program ends straight after.
struct Driver {
    name: String,
    vendor: u32,
    subgroup_size: u32,
    device: ash::Device,
    executables: executables::Device,
    layout: vk::PipelineLayout,
    /// It keeps the loader in memory.
    _entry: ash::Entry,
}

// SAFETY, for all of this block: each call is given handles that earlier ones have made and that
// are never destroyed, and descriptions that outlive it.
impl Driver {
    /// The first device that can be asked.
    fn open() -> Outcome<Option<Self>> {
        let entry = unsafe { ash::Entry::load() }?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let description = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = unsafe { entry.create_instance(&description, None) }?;
        let can_be_asked = |&adapter: &vk::PhysicalDevice| {
            let offered = unsafe { instance.enumerate_device_extension_properties(adapter) };
            let mut offered = offered.into_iter().flatten();
            offered.any(|extension| extension.extension_name_as_c_str() == Ok(executables::NAME))
        };
        let adapters = unsafe { instance.enumerate_physical_devices() }?;
        let Some(adapter) = adapters.into_iter().find(can_be_asked) else {
            return Ok(None);
        };

        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
        unsafe { instance.get_physical_device_properties2(adapter, &mut properties) };
        let name = properties
            .properties
            .device_name_as_c_str()?
            .to_string_lossy()
            .into_owned();
        let vendor = properties.properties.vendor_id;

        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [executables::NAME.as_ptr()];
        let mut feature = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let description = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut feature);
        let device = unsafe { instance.create_device(adapter, &description, None) }?;
        Ok(Some(Self {
            name,
            vendor,
            subgroup_size: subgroups.subgroup_size,
            executables: executables::Device::new(&instance, &device),
            layout: Self::layout_on(&device)?,
            device,
            _entry: entry,
        }))
    }

    fn layout_on(device: &ash::Device) -> Outcome<vk::PipelineLayout> {
        let of_pool = POOL_BINDINGS.map(|number| (number, vk::DescriptorType::STORAGE_BUFFER));
        let describe = |(number, kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        };
        let bindings = Vec::from_iter(BINDINGS.into_iter().chain(of_pool).map(describe));
        let description = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let sets = [unsafe { device.create_descriptor_set_layout(&description, None) }?];
        let description = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        Ok(unsafe { device.create_pipeline_layout(&description, None) }?)
    }

    fn compile(
        &self,
        spirv: &[u32],
        entry_point: &str,
    ) -> Outcome<vk::PipelineExecutableInfoKHR<'static>> {
        let entry_point = CString::new(entry_point)?;
        let description = vk::ShaderModuleCreateInfo::default().code(spirv);
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(unsafe { self.device.create_shader_module(&description, None) }?)
            .name(&entry_point);
        let keep_everything = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
            | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
        let descriptions = [vk::ComputePipelineCreateInfo::default()
            .flags(keep_everything)
            .stage(stage)
            .layout(self.layout)];
        let no_cache = vk::PipelineCache::null();
        let pipelines = unsafe {
            self.device
                .create_compute_pipelines(no_cache, &descriptions, None)
        };
        let pipelines = pipelines.map_err(|(_, error)| error)?;
        Ok(vk::PipelineExecutableInfoKHR::default().pipeline(pipelines[0]))
    }

    fn statistics(&self, pipeline: vk::PipelineExecutableInfoKHR<'_>) -> Outcome<Vec<String>> {
        use vk::PipelineExecutableStatisticFormatKHR as Format;
        let mut lines = Vec::new();
        for statistic in unsafe {
            self.executables
                .get_pipeline_executable_statistics(&pipeline)
        }? {
            // SAFETY: the format says which field of the union the driver has written.
            let value = unsafe {
                match statistic.format {
                    Format::BOOL32 => statistic.value.b32.to_string(),
                    Format::INT64 => statistic.value.i64.to_string(),
                    Format::UINT64 => statistic.value.u64.to_string(),
                    _ => statistic.value.f64.to_string(),
                }
            };
            lines.push(format!(
                "{} {value}",
                statistic.name_as_c_str()?.to_string_lossy()
            ));
        }
        Ok(lines)
    }

    /// Each form of the kernel that the driver will show as text. NVIDIA's may show none.
    fn listings(&self, pipeline: vk::PipelineExecutableInfoKHR<'_>) -> Outcome<Vec<String>> {
        let executables = &self.executables;
        let mut forms =
            unsafe { executables.get_pipeline_executable_internal_representations(&pipeline) }?;
        let mut texts: Vec<Vec<u8>> = forms.iter().map(|form| vec![0; form.data_size]).collect();
        for (form, text) in forms.iter_mut().zip(&mut texts) {
            form.p_data = text.as_mut_ptr().cast();
        }
        // ash asks only for their sizes.
        let fill = executables
            .fp()
            .get_pipeline_executable_internal_representations_khr;
        let mut count = forms.len() as u32;
        unsafe {
            fill(
                executables.device(),
                &pipeline,
                &mut count,
                forms.as_mut_ptr(),
            )
        }
        .result()?;
        Ok(texts
            .iter()
            .map(|text| String::from_utf8_lossy(text).replace('\0', ""))
            .collect())
    }
}
