//! Readers' kernels, from NVRTC 12 and 13, optimised and not: correct ones pass in silence, on
//! either device, and each faulty one gets the report that it should.

mod course;
mod faults;
mod harness;
mod idioms;
mod maths;
mod traces;
