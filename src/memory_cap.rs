//! For tests: a process of their own, in which a large allocation aborts.

use std::process::Command;

/// Runs the calling test again in a process that may map `mib` MiB, its code and stacks included.
/// Only Linux enforces such a cap, so elsewhere the test runs as it is.
pub fn capped(mib: usize, test: impl FnOnce()) {
    const IS_CAPPED: &str = "INSTEP_TEST_IS_CAPPED";
    if !cfg!(target_os = "linux") {
        return test();
    }
    if std::env::var_os(IS_CAPPED).is_some() {
        let mut probe = Vec::<u8>::new();
        assert!(probe.try_reserve(mib << 20).is_err(), "the cap does not hold");
        // Or the allocation could be optimised away.
        std::hint::black_box(probe);
        return test();
    }
    let output = Command::new("sh")
        .args(["-c", &format!("ulimit -v {} && exec \"$0\" \"$@\"", mib << 10)])
        .arg(std::env::current_exe().unwrap())
        .args([std::thread::current().name().unwrap(), "--exact", "--include-ignored"])
        // An abort would lose what the harness has captured.
        .arg("--nocapture")
        // glibc would reserve 64 MiB for each thread.
        .envs([(IS_CAPPED, "1"), ("MALLOC_ARENA_MAX", "1")])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains(" 1 passed"), "{}: {said}", output.status);
}
