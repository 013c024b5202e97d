//! The tests that need something of the machine: an adapter, Golly, a display or a language. One
//! whose need is not met is ignored with the reason; with `CI` or `LIFEBOARD_TEST_ALL` set, it
//! fails.

#[path = "../support/mod.rs"]
mod support;

/// Makes trials of a module's test functions, in groups: `[needs] => test, test;`.
macro_rules! trials {
    ($($needs:expr => $($test:ident),+;)+) => {
        vec![$($({
            let path = concat!(module_path!(), "::", stringify!($test));
            let name = path.trim_start_matches("system::").to_owned();
            crate::trial(name, $needs.to_vec(), $test)
        }),+),+]
    };
}

mod desktop;
mod document;
mod faults;
mod frames;
mod golly;
mod gpu;
#[cfg(target_os = "linux")]
mod input;
mod listings;
mod window;

use libtest_mimic::{Arguments, Completion, Trial};
use std::sync::LazyLock;

use support::{Devices, EngineKind, Setup};

#[derive(Clone, Copy)]
enum Need {
    Adapter,
    Subgroups,
    OpenGl,
    /// A Vulkan adapter, and the means to build a layer for it.
    FaultLayer,
    Program(&'static str),
    #[cfg(target_os = "linux")]
    File(&'static str),
    /// A shared library that the program loads as it runs.
    #[cfg(target_os = "linux")]
    Library(&'static str),
}

static DEVICES: LazyLock<Devices> = LazyLock::new(Devices::default);

/// On the adapter that all tests share, with a kernel that compiles quickly unless one is named.
fn on_gpu(shape: &str) -> Setup {
    Setup {
        devices: DEVICES.clone(),
        shape: (shape != "usual").then(|| shape.parse().unwrap()),
        ..support::on(EngineKind::Gpu)
    }
}

impl Need {
    fn lack(self) -> Option<String> {
        match self {
            Self::Adapter => DEVICES.gpu().err().map(|error| error.to_string()),
            Self::Subgroups => (!DEVICES
                .gpu()
                .is_ok_and(|gpu| gpu.device.features().contains(wgpu::Features::SUBGROUP)))
            .then(|| "no adapter has subgroups".to_owned()),
            Self::OpenGl => Devices::new(Some("(gl)".to_owned()))
                .gpu()
                .err()
                .map(|_| "there is no OpenGL 4.3 adapter".to_owned()),
            Self::FaultLayer => match Devices::new(Some("(vulkan)".to_owned())).gpu() {
                Ok(_) => faults::layer::BUILT.clone().err(),
                Err(_) => Some("there is no Vulkan adapter".to_owned()),
            },
            #[cfg(target_os = "linux")]
            Self::File(path) => {
                (!std::path::Path::new(path).exists()).then(|| format!("there is no {path}"))
            }
            #[cfg(target_os = "linux")]
            Self::Library(name) => {
                let listing = std::process::Command::new("/sbin/ldconfig")
                    .arg("-p")
                    .output();
                let found = listing
                    .is_ok_and(|listing| String::from_utf8_lossy(&listing.stdout).contains(name));
                (!found).then(|| format!("{name} is not installed"))
            }
            Self::Program(name) => {
                let found = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
                    .any(|folder| folder.join(name).is_file());
                (!found).then(|| format!("{name} is not installed"))
            }
        }
    }
}

fn trial(name: String, needs: Vec<Need>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::ignorable_test(name, move || match needs.into_iter().find_map(Need::lack) {
        Some(lack)
            if ["CI", "LIFEBOARD_TEST_ALL"]
                .iter()
                .any(|name| std::env::var_os(name).is_some()) =>
        {
            Err(lack.into())
        }
        Some(lack) => Ok(Completion::ignored_with(lack)),
        None => {
            test();
            Ok(Completion::Completed)
        }
    })
}

fn main() {
    if let Ok(role) = std::env::var(faults::simulation::ROLE) {
        return faults::simulation::play(&role);
    }
    let mut trials: Vec<Trial> = [
        gpu::trials(),
        document::trials(),
        faults::trials(),
        frames::trials(),
        golly::trials(),
        #[cfg(target_os = "linux")]
        input::trials(),
        window::trials(),
    ]
    .into_iter()
    .flatten()
    .collect();
    for (listing, program) in listings::programs() {
        trials.push(trial(
            format!("listings::{}_steps_as_the_engine_does", listing.file),
            vec![Need::Program(program)],
            move || listings::check(listing),
        ));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
