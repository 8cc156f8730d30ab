//! Runs the playground. Built as WebAssembly, it is the one program behind all the site's pages.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    defilade_demos::playground::run()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    defilade_demos::web::start();
}
