//! The profile of a kernel for each kind of cost, from PTX that is kept beside its source.
//!
//! Each is kept whole in `profiles/`. `UPDATE_EXPECT=1 cargo test` writes them again.

use expect_test::expect_file;
use first_kernel_sim::{Arg, Launch, Module, attach_source};

#[test]
fn each_cost_has_its_counts_and_its_advice() {
    let (ptx, source) = (include_str!("kernels/costs.ptx"), include_str!("kernels/costs.cu"));
    let module = Module::parse(&attach_source(ptx, "costs.cu", source)).unwrap();
    assert!(!module.kernels().is_empty());
    for kernel in module.kernels() {
        let mut launch = Launch::new([4, 1, 1], [256, 1, 1]);
        launch.profile = true;
        let mut input = 1f32.to_le_bytes().repeat(8192);
        let mut arguments = [Arg::Buffer(&mut input), Arg::Buffer(&mut [0; 4096])];
        let profile = module.run(&kernel.name, &launch, &mut arguments).unwrap().profile.unwrap();
        assert_eq!(profile.advice().is_empty(), kernel.name == "no_cost", "{profile}");
        expect_file![format!("profiles/{}.txt", kernel.name)].assert_eq(&format!("{profile}\n"));
    }
}
