//! A stand-in for the Hugging Face Hub, on this machine, that serves a folder.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

/// Gives its address. It cuts off the first download of the weights.
pub fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut has_cut = false;
        for stream in listener.incoming() {
            answer(stream.unwrap(), &folder, &mut has_cut);
        }
    });
    address
}

fn answer(mut stream: TcpStream, folder: &Path, has_cut: &mut bool) {
    let lines = BufReader::new(&stream).lines().map(Result::unwrap);
    let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let [method, path, _] = Vec::from_iter(request[0].split(' '))[..] else { panic!() };
    let [.., revision, name] = Vec::from_iter(path.split('/'))[..] else { panic!() };
    let mut body = std::fs::read(folder.join(name)).unwrap();
    let head = format!(
        "HTTP/1.1 200 OK\r\nConnection: close\r\nETag: \"{name}\"\r\n\
         X-Repo-Commit: {revision}\r\nContent-Length: {}\r\n\r\n",
        body.len(),
    );
    if method == "HEAD" {
        body.clear();
    } else if name == "model.safetensors" && !std::mem::replace(has_cut, true) {
        body.truncate(body.len() / 2);
    }
    stream.write_all(&[head.into_bytes(), body].concat()).unwrap();
}
