//! `cudaMemcpy` and `cudaMemset`, which take any pointer.

use first_kernel_words::counted;

use super::causes::is_a_count;
use super::errors::{hold, mistake};
use crate::driver::pointers::{Host, Out};
use crate::driver::process::{self, origin};
use crate::driver::{Code, Device, Status, refuse};
use crate::memory::{Kind, address};
use crate::{Finding, FindingKind};

const INVALID_DIRECTION: Code = Code(21);
/// The values of `cudaMemcpyKind`. Bit 0 is set for a destination on the device, and bit 1 for a source.
const DIRECTIONS: [&str; 5] =
    ["HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice", "Default"];

/// Where one end of a copy lies.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Host,
    Device,
    /// Pinned or managed memory.
    Either,
}

impl Device {
    pub fn memory_type(&mut self, kind: Out<u32>, address: u64) -> Status {
        kind.set(match self.kind_at(address) {
            None | Some(Kind::Freed) => 0,
            Some(Kind::Pinned) => 1,
            Some(Kind::Device | Kind::Variable | Kind::Constant) => 2,
            Some(Kind::Managed) => 3,
        })
    }

    /// A room is the bytes that ordinary host memory has from there on, as far as that is known.
    #[allow(clippy::too_many_arguments, reason = "it mirrors cudaMemcpyAsync")]
    pub fn copy_any(
        &mut self,
        to: Host,
        to_room: usize,
        from: Host,
        from_room: usize,
        len: usize,
        direction: u32,
        stream: usize,
        waits: u32,
    ) -> Status {
        if direction as usize >= DIRECTIONS.len() {
            return Err(refuse(INVALID_DIRECTION, "the copy's direction is no `cudaMemcpyKind`"));
        }
        if len == 0 {
            return Ok(());
        }
        let sides = [self.side_of(to, "destination")?, self.side_of(from, "source")?];
        self.check_direction(direction as usize, sides, [to, from])?;
        self.check_length(to, len, "destination")?;
        self.check_length(from, len, "source")?;
        for (side, host, room, role) in
            [(sides[0], to, to_room, "destination"), (sides[1], from, from_room, "source")]
        {
            if side == Side::Host {
                self.check_room(host, room, len, role);
            }
        }
        self.runtime.watches.forget(to.address()..to.address() + len as u64);
        match sides {
            [Side::Host, Side::Host] => {
                self.synchronize_stream(stream)?;
                // SAFETY: `len` came with both pointers.
                unsafe { to.write(&from.bytes(len)) };
                Ok(())
            }
            [_, Side::Host] => self.upload_async(to.address(), from, len, stream),
            _ => self.download_async(to, from.address(), len, stream),
        }?;
        if waits != 0 && sides != [Side::Device; 2] {
            self.synchronize_stream(stream)?;
            self.watch_rest_of_download(to.address(), to_room, from.address(), len);
        }
        Ok(())
    }

    pub fn fill_any(
        &mut self,
        to: Host,
        value: u32,
        len: usize,
        stream: usize,
        waits: u32,
    ) -> Status {
        if len == 0 {
            return Ok(());
        }
        let side = self.side_of(to, "destination")?;
        if side == Side::Host {
            let reason =
                "`cudaMemset` is given a host pointer\nhelp: for host memory, use `memset`";
            return Err(refuse(Code::INVALID_VALUE, reason));
        }
        self.check_length(to, len, "destination")?;
        self.fill_async(to.address(), value as u8, len, stream)?;
        if waits != 0 && side == Side::Either { self.synchronize_stream(stream) } else { Ok(()) }
    }

    fn side_of(&self, pointer: Host, role: &str) -> Status<Side> {
        let address = pointer.address();
        match self.memory.nearest_buffer(address) {
            Some((base, buffer)) if buffer.kind == Kind::Freed || self.dying.contains(&base) => {
                let mut finding = mistake(
                    format!("the {role} has been freed"),
                    "free a buffer only after its last use",
                );
                finding.kind = FindingKind::UseAfterFree;
                self.runtime.add_free(&mut finding, base);
                Err(hold(Code::INVALID_VALUE, finding))
            }
            Some(_) if address::is_device(address) => Ok(Side::Device),
            Some(_) => Ok(Side::Either),
            None if process::is_readable(address) => Ok(Side::Host),
            None => {
                let sort = if address == 0 { "a null pointer" } else { "a pointer to no memory" };
                let help = "allocate it first. `cudaMalloc` takes the pointer's address, as in `cudaMalloc(&p, bytes)`";
                Err(hold(Code::INVALID_VALUE, mistake(format!("the {role} is {sort}"), help)))
            }
        }
    }

    fn check_direction(&mut self, given: usize, sides: [Side; 2], pointers: [Host; 2]) -> Status {
        let wrong_side = |end: usize| if given >> end & 1 == 1 { Side::Host } else { Side::Device };
        let wrong =
            Vec::from_iter((0..2).filter(|&end| given < 4 && sides[end] == wrong_side(end)));
        if wrong.is_empty() {
            return Ok(());
        }
        let on_host = wrong.into_iter().find(|&end| sides[end] == Side::Host);
        if let Some(name) =
            on_host.and_then(|end| self.runtime.variable_at(pointers[end].address()))
        {
            let title = format!("the host's address of `{name}` is not its address on the device");
            let help = "use `cudaMemcpyToSymbol` or `cudaMemcpyFromSymbol`";
            return Err(hold(Code::INVALID_VALUE, mistake(title, help)));
        }
        let is_on_device = sides.map(|side| usize::from(side == Side::Device));
        let [to, from] = is_on_device.map(|bit| ["host", "device"][bit]);
        let fitting = DIRECTIONS[is_on_device[0] | is_on_device[1] << 1];
        let title = match is_on_device {
            [0, 0] => "a copy is given two host pointers",
            _ => "a copy is in the wrong direction",
        };
        let help = match is_on_device {
            [0, 0] => {
                "one of them should come from `cudaMalloc`. Pass that pointer itself, with no `&`"
                    .into()
            }
            _ => format!(
                "the destination comes first, and then the source. For this order, the direction is `cudaMemcpy{fitting}`"
            ),
        };
        let mut finding = mistake(title, help);
        finding.notes.push(format!(
            "it says `cudaMemcpy{}`, but its destination is {to} memory and its source is {from} memory",
            DIRECTIONS[given]
        ));
        if on_host.is_some() {
            return Err(hold(Code::INVALID_VALUE, finding));
        }
        // A GPU's driver goes by the addresses if it can, although CUDA does not promise that.
        finding.add_line(&origin(), "this works only by chance");
        self.runtime.tell(&Finding { is_warning: true, ..finding });
        Ok(())
    }

    fn check_length(&self, pointer: Host, len: usize, role: &str) -> Status {
        let Some((base, buffer)) = self.memory.nearest_buffer(pointer.address()) else {
            return Ok(());
        };
        let offset = address::as_index(pointer.address().wrapping_sub(base));
        let room = buffer.len.saturating_sub(offset);
        if len <= room {
            return Ok(());
        }
        let mut finding = too_long(len, room, role);
        self.runtime.add_allocation(&mut finding, base, buffer.len);
        Err(hold(Code::INVALID_VALUE, finding))
    }

    /// A GPU's driver cannot notice this, and would overrun the host's memory.
    fn check_room(&mut self, host: Host, room: usize, len: usize, role: &str) {
        let mut finding = if len > room {
            let mut finding = too_long(len, room, role);
            if [8, 24].contains(&room) {
                let note = "that is also the size of a pointer or of a `std::vector` itself. For their elements, pass `p` or `v.data()`, with no `&`";
                finding.notes.push(note.into());
            }
            finding
        } else if !process::is_readable(host.offset(len - 1).address()) {
            mistake(format!("{} do not fit the {role}", counted(len, "byte")), CHECK_THE_SIZE)
        } else {
            return;
        };
        finding.add_line(&origin(), "this copy goes past the end of host memory");
        self.runtime.stop(&finding)
    }
}

const CHECK_THE_SIZE: &str = "check the size against that of the allocation";

fn too_long(len: usize, room: usize, role: &str) -> Finding {
    let title = format!(
        "{} do not fit the {role}, which has {}",
        counted(len, "byte"),
        counted(room, "byte")
    );
    let help = match is_a_count(room, len) {
        true => format!(
            "{CHECK_THE_SIZE}. Each counts bytes: the number of elements, multiplied by `sizeof` the element"
        ),
        false => CHECK_THE_SIZE.into(),
    };
    mistake(title, help)
}
