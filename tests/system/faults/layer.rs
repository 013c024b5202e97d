//! Builds layer.c, and runs the program under it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const NAME: &str = "VK_LAYER_LIFEBOARD_faults";
/// An outage longer than any test.
pub const FOR_EVER_MS: u64 = 3_600_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The device is lost in a submission, a wait, or a call on the swapchain.
    Lose,
    /// A submission is dropped without a word.
    Skip,
    /// A command buffer stops half way without a word.
    Abort,
    /// A compute shader does not compile.
    Reject,
    /// The device does not open.
    Refuse,
    /// Each present waits for a display's refresh.
    Hold,
}

/// What befalls one device.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub kind: Kind,
    /// How many calls that could suffer it go well first.
    pub moment: u64,
    /// No Vulkan device opens for this long after it.
    pub outage_ms: u64,
}

impl Kind {
    pub fn at(self, moment: u64) -> Fault {
        Fault {
            kind: self,
            moment,
            outage_ms: 0,
        }
    }
}

impl Fault {
    pub fn lasting(self, outage_ms: u64) -> Self {
        Self { outage_ms, ..self }
    }
}

/// The folder of the layer and its manifest, or why it cannot be built.
pub static BUILT: LazyLock<Result<PathBuf, String>> = LazyLock::new(build);

fn build() -> Result<PathBuf, String> {
    if !cfg!(target_os = "linux") {
        return Err("the fault layer is for Linux".to_owned());
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fault-layer");
    std::fs::create_dir_all(&folder).unwrap();
    let compiled = Command::new("cc")
        .args(["-shared", "-fPIC", "-Wall", "-Werror"])
        // The loader unloads a layer with its instance, and the plan must outlive that.
        .arg("-Wl,-z,nodelete")
        .arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/system/faults/layer.c"
        ))
        .arg("-o")
        .arg(folder.join("layer.so"))
        .output()
        .map_err(|error| format!("cc does not run: {error}"))?;
    if !compiled.status.success() {
        let errors = String::from_utf8_lossy(&compiled.stderr);
        return Err(format!("the fault layer needs Vulkan's headers: {errors}"));
    }
    let manifest = serde_json::json!({
        "file_format_version": "1.1.0",
        "layer": {
            "name": NAME,
            "type": "GLOBAL",
            "library_path": "./layer.so",
            "api_version": "1.3.0",
            "implementation_version": "1",
            "description": "Makes the driver fail on cue",
        },
    });
    std::fs::write(folder.join("layer.json"), manifest.to_string()).unwrap();
    Ok(folder)
}

/// Gives the program's first device the first fault, its second the second, and so on. The layer
/// keeps its log in `folder`.
pub fn inject(plan: &[Fault], folder: &Path, command: &mut Command) {
    let describe = |fault: &Fault| {
        format!("{:?} {} {} ", fault.kind, fault.moment, fault.outage_ms).to_lowercase()
    };
    std::fs::write(folder.join("faults"), "").unwrap();
    command
        .env("VK_LAYER_PATH", BUILT.as_ref().unwrap())
        .env("VK_INSTANCE_LAYERS", NAME)
        .env("FAULT_PLAN", plan.iter().map(describe).collect::<String>())
        .env("FAULT_LOG", folder.join("faults"))
        // Each new device compiles its kernel again, and this one is quick.
        .env("LIFEBOARD_KERNEL", "plain,2,1,16");
}

/// The faults that have happened so far, as "lose in QueueSubmit".
pub fn suffered(folder: &Path) -> Vec<String> {
    let log = std::fs::read_to_string(folder.join("faults")).unwrap();
    log.lines().map(str::to_owned).collect()
}
