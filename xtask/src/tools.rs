//! Finds the tools, and installs those that are missing: with micromamba if it is there, else with cargo.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use xshell::{Cmd, Shell, cmd};

use crate::say;

const WASM_TARGET: &str = "wasm32-unknown-unknown";
const CHROMES: &[&str] = &["chromium", "chromium-browser", "google-chrome", "chrome"];
const UV: &str = "uv==0.14.1";

pub struct Tools {
    pub shell: Shell,
    /// The tools are installed in this folder. It is outside the checkout, so that all checkouts share it.
    home: PathBuf,
}

pub fn project_root() -> PathBuf {
    // The variable is read at run time, because checkouts may share a target folder.
    let manifest_folder = env::var_os("CARGO_MANIFEST_DIR").map_or(env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    manifest_folder.parent().expect("xtask is inside the project").to_owned()
}

impl Tools {
    pub fn for_building() -> Result<Self> {
        let home = match env::var_os("QBOARD_TOOLS") {
            Some(folder) => folder.into(),
            None => env::home_dir().context("set QBOARD_TOOLS to a folder for the tools")?.join(".cache/qboard"),
        };
        let tools = Self { shell: Shell::new()?, home };
        tools.shell.change_dir(project_root());
        let inherited = env::var_os("PATH").unwrap_or_default();
        tools.shell.set_var("PATH", env::join_paths(tools.folders()?.into_iter().chain(env::split_paths(&inherited)))?);

        tools.need_wasm_target()?;
        tools.need("trunk", "trunk=0.21.14", Some("trunk@0.21.14"))?;
        tools.need("wasm-opt", "binaryen=121", Some("wasm-opt"))?;
        tools.need_wasm_bindgen()?;
        tools.need("node", "nodejs>=26", None).context("every build needs Node.js, which bundles the scripts")?;
        tools.need_node_packages()?;
        crate::addons::fetch_numpy(&tools.shell);
        Ok(tools)
    }

    pub fn for_testing() -> Result<Self> {
        let tools = Self::for_building()?;
        tools.need("wasm-pack", "wasm-pack", Some("wasm-pack"))?;
        tools.need("firefox", "firefox", None)?;
        tools.need("geckodriver", "geckodriver", Some("geckodriver"))?;
        tools.need_chromium()?;
        tools.need_webkit()?;
        Ok(tools)
    }

    /// The folders of the installed tools, and that of this program, which Trunk runs after each build.
    fn folders(&self) -> Result<[PathBuf; 3]> {
        let own = env::current_exe()?.parent().context("this program is in a folder")?.to_owned();
        Ok([self.home.join("cargo/bin"), self.home.join("conda/bin"), own])
    }

    pub fn print_path(&self) -> Result<()> {
        println!("export PATH=\"{}:$PATH\"", env::join_paths(self.folders()?)?.display());
        Ok(())
    }

    /// Prepares a command that may be one of the installed tools.
    pub fn command(&self, program: &str) -> Result<Cmd<'_>> {
        Ok(self.shell.cmd(self.find(program).with_context(|| format!("{program} is missing"))?))
    }

    fn find(&self, program: &str) -> Option<PathBuf> {
        which::which_in(program, self.shell.var_os("PATH"), self.shell.current_dir()).ok()
    }

    /// Runs Trunk offline, so that it takes the tools on PATH and downloads none.
    pub fn trunk(&self, command: &str, options: &[String]) -> Result<()> {
        cmd!(self.shell, "cargo fetch --quiet --locked").quiet().run()?;
        Ok(self.command("trunk")?.args([command, "--release", "--offline"]).args(options).run()?)
    }

    pub fn npm(&self, arguments: &[&str]) -> Result<()> {
        let npm = self.find("npm").context("npm is missing; it comes with Node.js")?;
        Ok(cmd!(self.shell, "{npm} {arguments...}").run()?)
    }

    pub fn python_with_peers(&self) -> Result<PathBuf> {
        let folder = self.home.join("peers");
        let python = folder.join("bin/python");
        if cmd!(self.shell, "{python} -c 'import mdpsolver, pandas, quantecon'").quiet().ignore_stderr().run().is_err()
        {
            say(&format!("Installing QuantEcon, mdpsolver and pandas into {}", folder.display()));
            cmd!(self.shell, "python3 -m venv {folder}").run()?;
            cmd!(self.shell, "{python} -m pip install --quiet quantecon==0.11.4 mdpsolver==0.10.2 pandas==3.1.2")
                .run()?;
        }
        Ok(python)
    }

    /// Gives a Python with the linter, the type checker and the tests' libraries. `tests/e2e/notebook.test.mjs` uses
    /// its uv, which fills an environment in seconds where pip takes a minute.
    pub fn python_for_checks(&self) -> Result<PathBuf> {
        let folder = self.home.join("python");
        let python = folder.join("bin/python");
        if cmd!(self.shell, "{python} -m uv --version").quiet().ignore_stderr().read().is_err() {
            say(&format!("Installing the Python package's tools into {}", folder.display()));
            cmd!(self.shell, "python3 -m venv --clear {folder}").run()?;
            cmd!(self.shell, "{python} -m pip install --quiet {UV}").run()?;
        }
        let cache = self.home.join("uv");
        cmd!(self.shell, "{python} -m uv pip install --quiet --cache-dir {cache} --group python/pyproject.toml:checks")
            .quiet()
            .run()?;
        Ok(python)
    }

    fn need(&self, program: &str, conda_package: &str, crate_name: Option<&str>) -> Result<()> {
        if self.find(program).is_some() || self.conda_install(conda_package)? {
            return Ok(());
        }
        self.cargo_install(crate_name.with_context(|| format!("install {program}, or micromamba so that this can"))?)
    }

    /// Installs `package` with micromamba, and gives `false` if there is no micromamba.
    fn conda_install(&self, package: &str) -> Result<bool> {
        if self.find("micromamba").is_none() {
            return Ok(false);
        }
        let prefix = self.home.join("conda");
        say(&format!("Installing {package} into {}", prefix.display()));
        let verb = if prefix.join("conda-meta").exists() { "install" } else { "create" };
        cmd!(self.shell, "micromamba {verb} --quiet --yes --prefix {prefix} --channel conda-forge {package}")
            .quiet()
            .run()?;
        Ok(true)
    }

    fn cargo_install(&self, crate_name: &str) -> Result<()> {
        let root = self.home.join("cargo");
        say(&format!("Compiling {crate_name} into {}; this takes a few minutes, once", root.display()));
        Ok(cmd!(self.shell, "cargo install --locked --force --root {root} {crate_name}").quiet().run()?)
    }

    fn need_wasm_target(&self) -> Result<()> {
        let libraries = cmd!(self.shell, "rustc --print target-libdir --target {WASM_TARGET}").quiet().read()?;
        if !Path::new(&libraries).exists() {
            say(&format!("Adding the {WASM_TARGET} target with rustup"));
            cmd!(self.shell, "rustup target add {WASM_TARGET}").quiet().run()?;
        }
        Ok(())
    }

    /// Installs the wasm-bindgen command, which must have exactly the library's version.
    fn need_wasm_bindgen(&self) -> Result<()> {
        let id = cmd!(self.shell, "cargo pkgid --quiet wasm-bindgen").quiet().read()?;
        let version = id.rsplit('@').next().unwrap_or_default();
        let found = cmd!(self.shell, "wasm-bindgen --version").quiet().ignore_stderr().read().unwrap_or_default();
        if found.split(' ').nth(1) == Some(version) {
            Ok(())
        } else {
            self.cargo_install(&format!("wasm-bindgen-cli@{version}"))
        }
    }

    fn need_chromium(&self) -> Result<()> {
        let has_browser = env::var_os("CHROME").is_some() || CHROMES.iter().any(|name| self.find(name).is_some());
        if has_browser && self.find("chromedriver").is_some() {
            return Ok(());
        }
        self.apt_install("Chromium and chromedriver", &["chromium", "chromium-driver"])
    }

    /// WebKitGTK stands in for Safari. It runs only on Linux, and elsewhere its tests are skipped.
    fn need_webkit(&self) -> Result<()> {
        if !cfg!(target_os = "linux") || ["WebKitWebDriver", "Xvfb"].iter().all(|program| self.find(program).is_some())
        {
            return Ok(());
        }
        self.apt_install("WebKitWebDriver and Xvfb", &["webkit2gtk-driver", "xvfb"])
    }

    fn apt_install(&self, programs: &str, packages: &[&str]) -> Result<()> {
        let listed = packages.join(" ");
        if self.find("apt-get").is_none() || cmd!(self.shell, "id -u").quiet().read()? != "0" {
            bail!("install {programs}; on Debian: sudo apt-get install {listed}");
        }
        say(&format!("Installing {listed} with apt-get"));
        cmd!(self.shell, "apt-get update -qq").run()?;
        Ok(cmd!(self.shell, "apt-get install -qq --yes {packages...}")
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()?)
    }

    fn need_node_packages(&self) -> Result<()> {
        let modified =
            |path: &str| self.shell.current_dir().join(path).metadata().and_then(|file| file.modified()).ok();
        if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
            say("Installing the JavaScript packages into node_modules/");
            self.npm(&["ci", "--silent"])?;
        }
        Ok(())
    }
}
