//! What `web/live/engine/in-simulator-worker.js` calls. Text goes both ways through one buffer.

use std::sync::Mutex;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

fn swap(bytes: Vec<u8>) -> Vec<u8> {
    std::mem::replace(&mut BUFFER.lock().expect("a panic ends the instance"), bytes)
}

/// Makes room for a request.
#[unsafe(no_mangle)]
extern "C" fn buffer_resize(len: usize) {
    swap(vec![0; len]);
}

#[unsafe(no_mangle)]
extern "C" fn buffer_start() -> *mut u8 {
    BUFFER.lock().expect("a panic ends the instance").as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn buffer_len() -> usize {
    BUFFER.lock().expect("a panic ends the instance").len()
}

/// Replaces the request with its answer. After a trap the buffer holds a panic's message, or else
/// nothing, which means that memory ran out.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    std::panic::set_hook(Box::new(|panic| {
        swap(panic.to_string().into_bytes());
    }));
    let request = swap(Vec::new());
    swap(crate::answer(&request).into_bytes());
}
