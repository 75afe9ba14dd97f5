//! The pictures that a reader has dropped on a cell, which the browser has decoded.

use std::collections::HashMap;

use first_kernel_runner::array::{Array, ReadFile};
use first_kernel_sim::Number;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Photo {
    width: usize,
    height: usize,
    rgba: Vec<u8>,
}

pub fn reader(photos: HashMap<String, Photo>) -> Box<ReadFile> {
    Box::new(move |name| {
        let photo =
            photos.get(name).filter(|photo| photo.rgba.len() == photo.width * photo.height * 4);
        let Photo { width, height, rgba } = photo.ok_or(
            "this page has no such file. Drop a picture on the cell, or press Add a photo. Only `first-kernel run` reads other files",
        )?;
        Ok(Array {
            number: Number::U8,
            shape: vec![*height, *width, 4],
            bytes: rgba.clone(),
            is_picture: true,
        })
    })
}
