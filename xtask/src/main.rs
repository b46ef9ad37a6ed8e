//! `cargo xtask`: the commands in the README.

mod addons;
mod bundle;
mod deck;
mod esbuild;
mod package;
mod site;
mod tools;
mod wheel;

use anyhow::{Context, Result, bail};
use tools::Tools;
use xshell::cmd;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [TRUNK OPTIONS]   Build the site, serve it, and rebuild it on changes
  dist                    Write the site, qboard.js, a zip, an npm tarball and a Python wheel to dist/
  test                    Run the lints and all tests
  bench [NAME...]         Print the benchmark tables
  env                     Print the lines that put the tools on PATH

Each installs the tools that it needs and cannot find. All of them need Node.js, which bundles the scripts.";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some((command, rest)) = arguments.split_first() else { bail!(USAGE) };
    match command.as_str() {
        "serve" => Tools::for_building()?.trunk("serve", rest),
        "dist" => dist(&Tools::for_building()?),
        "test" => test(&Tools::for_testing()?),
        "bench" => bench(&Tools::for_testing()?, rest),
        "env" => Tools::for_testing()?.print_path(),
        // Trunk runs this after each build.
        "bundle" => bundle(),
        _ => bail!(USAGE),
    }
}

fn say(message: &str) {
    eprintln!("==> {message}");
}

fn bundle() -> Result<()> {
    let staging = std::env::var_os("TRUNK_STAGING_DIR").context("only Trunk runs this command")?;
    [bundle::write, addons::write, deck::write, site::write].iter().try_for_each(|write| write(staging.as_ref()))
}

fn dist(tools: &Tools) -> Result<()> {
    say("Building the site into dist/");
    tools.trunk("build", &[])?;
    package::write(&tools.shell, &tools.shell.current_dir().join("dist"))?;
    bundle::print_size(&tools.shell.current_dir().join("dist/qboard.js"))
}

fn test(tools: &Tools) -> Result<()> {
    let shell = &tools.shell;
    say("Linting");
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --locked --workspace --exclude qboard --all-targets -- -D warnings").run()?;
    cmd!(shell, "cargo clippy --locked --target wasm32-unknown-unknown --all-targets -- -D warnings").run()?;
    tools.npm(&["run", "--silent", "lint"])?;
    check_python(tools)?;
    say("Running the native tests");
    cmd!(shell, "cargo test --locked --workspace --exclude qboard").run()?;
    for browser in ["--chrome", "--firefox"] {
        say(&format!("Running the WebAssembly tests with {browser}"));
        tools
            .command("wasm-pack")?
            .args(["test", "--headless", "--mode", "no-install", browser, "--test", "web"])
            .run()?;
    }
    dist(tools)?;
    say("Running the end-to-end tests");
    tools.npm(&["test", "--silent"])
}

fn check_python(tools: &Tools) -> Result<()> {
    let (shell, python) = (&tools.shell, tools.python_for_checks()?);
    say("Checking the Python package");
    let _folder = shell.push_dir("python");
    cmd!(shell, "{python} -m ruff check --quiet . ../tests/bench/reading_peers.py ../tests/bench/car_rental_peer.py ../tests/fixtures/make_gymnasium_worlds.py ../tests/fixtures/formats --config pyproject.toml").run()?;
    cmd!(shell, "{python} -m ruff format --check --quiet").run()?;
    cmd!(shell, "{python} -m mypy").run()?;
    Ok(cmd!(shell, "{python} -m pytest --quiet").run()?)
}

fn bench(tools: &Tools, names: &[String]) -> Result<()> {
    dist(tools)?;
    say("Benchmarking; the planning peers alone take about seven minutes");
    let python = tools.python_with_peers()?;
    Ok(cmd!(tools.shell, "node tests/bench/main.mjs {names...}").env("QBOARD_PYTHON", python).run()?)
}
