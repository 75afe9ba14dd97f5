//! Setting up on other people's machines: broken drivers, missing compilers, awkward cache
//! folders, and installing outside the checkout.

#[cfg(unix)]
mod cache;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
mod fakes;
mod install;
#[cfg(target_os = "linux")]
mod old_cards;

#[test]
fn the_doctor_runs_a_kernel_on_this_machine() {
    let phrases =
        ["driver", "NVRTC", "book", "notebooks", "programs will use", "every sum is right"];
    // The system's NVRTC may be no use to the system's card, which is no fault of the doctor's.
    let mut doctor = common::first_kernel();
    common::expect(doctor.arg("doctor").env("FIRST_KERNEL_NVRTC", "none"), true, &phrases);
}

#[test]
#[cfg(not(target_os = "linux"))]
fn fake_drivers_need_linux() {
    common::say_skipped("the tests with fake driver libraries run only on Linux");
}
