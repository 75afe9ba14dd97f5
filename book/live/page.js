// The static book's stand-in for the live one. `cargo xtask book` puts the real script in its place.
export function start() {}
