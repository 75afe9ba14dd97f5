//! The names that PTX has, simulated or not. They tell "not simulated" from "not PTX".

const INSTRUCTIONS: &str = "abs activemask add addc alloca and applypriority atom bar barrier bfe bfi \
    bfind bmsk bra brev brkpt brx call clusterlaunchcontrol clz cnot copysign cos cp createpolicy cvt \
    cvta discard div dp2a dp4a elect ex2 exit fence fma fns getctarank griddepcontrol isspacep istypep \
    ld ldmatrix ldu lg2 lop3 mad mad24 madc mapa match max mbarrier membar min mma mov movmatrix mul \
    mul24 multimem nanosleep neg not or pmevent popc prefetch prefetchu prmt rcp red redux rem ret rsqrt \
    sad selp set setmaxnreg setp shf shfl shl shr sin slct sqrt st stackrestore stacksave stmatrix sub \
    subc suld suq sured sust szext tanh tcgen05 tensormap testp tex tld4 trap txq vabsdiff vabsdiff2 \
    vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 vote vset vset2 \
    vset4 vshl vshr vsub vsub2 vsub4 wgmma wmma xor";

const UNSIMULATED_REGISTERS: [&str; 11] = [
    "%cluster",
    "%ncluster",
    "%is_explicit_cluster",
    "%gridid",
    "%nwarpid",
    "%pm",
    "%envreg",
    "%total_smem",
    "%aggr_smem",
    "%reserved_smem",
    "%current_graph",
];

pub fn exists(name: &str) -> bool {
    INSTRUCTIONS.split(' ').any(|known| known == name)
}

pub fn is_special_register(name: &str) -> bool {
    UNSIMULATED_REGISTERS.iter().any(|prefix| name.starts_with(prefix))
}
