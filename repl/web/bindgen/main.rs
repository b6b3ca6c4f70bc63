//! `bindgen MODULE FOLDER` does what the `wasm-bindgen` command does, without its being installed.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    Ok(wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("oxylog")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(!std::env::var("PROFILE").is_ok_and(|profile| profile == "dev"))
        .generate(folder)?)
}
