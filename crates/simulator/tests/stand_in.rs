//! The stand-in library comes from nowhere that another user could write to.

use first_kernel_sim::driver;

#[test]
fn it_installs_once_and_leaves_no_file() {
    assert!(!driver::is_installed());
    driver::install().unwrap();
    driver::install().unwrap();
    assert!(driver::is_installed());
    if cfg!(target_os = "linux") {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        assert_eq!(
            maps.lines()
                .filter(|line| line.contains("r-xp") && line.contains("/memfd:first-kernel-driver"))
                .count(),
            1
        );
    }
}
