"""Build the portable zip and the installer for Windows, on Linux. Needs micromamba and NSIS."""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib import metadata
from pathlib import Path

from PIL import Image, ImageDraw

HERE = Path(__file__).parent
PROJECT = HERE.parent
PYTHON = "3.11"  # Wine 8, which the tests use, crashes in 3.12's _wmi module
ONLY_ON_WINDOWS = ["colorama", "tzdata"]  # pip judges markers by the machine that it runs on
LARGEST_ZIP = 150_000_000
LONGEST_PATH = 160  # leaves 100 of Windows' 260 characters for the folder that it is put in

UNUSED_PACKAGES = {"ca-certificates", "packaging", "pip", "setuptools", "tk", "tzdata", "wheel"}
UNUSED_MODULES = ["ensurepip", "idlelib", "lib2to3", "site-packages", "test", "tkinter", "turtledemo", "venv"]
UNUSED_FILES = ["direct_url.json", "*.pyi", "*.pyx", "*.pxd", "*.h", "*.lib", "*.dll.a"]
SCIPY_KEPT = {"special", "linalg"}  # the rest would add 20 MB; a test holds the source to these
LIBRARIES = ["ffi-*.dll", "libbz2.dll", "libcrypto*.dll", "libexpat.dll", "liblzma.dll", "libssl*.dll", "sqlite3.dll"]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def add_python(runtime: Path, licences: Path, scratch: Path) -> list[str]:
    """Returns a line for each package, to list with the licences."""
    conda = scratch / "conda"
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "--quiet", "--yes", "--prefix", conda, *source, f"python={PYTHON}")
    shutil.copytree(conda / "Lib", runtime / "Lib", ignore=shutil.ignore_patterns("__pycache__", *UNUSED_MODULES))
    shutil.copytree(conda / "DLLs", runtime / "DLLs", ignore=shutil.ignore_patterns("_test*", "_tkinter*", "*.pdb"))
    for file in [*conda.glob("*.dll"), *conda.glob("python*.exe")]:
        shutil.copy(file, runtime)
    for pattern in LIBRARIES:  # conda finds these through PATH; beside the modules that need them, nothing has to
        (library,) = (conda / "Library" / "bin").glob(pattern)
        shutil.copy(library, runtime / "DLLs")
    # With this file, Python ignores the current folder and any other Python on the computer.
    (runtime / f"python{PYTHON.replace('.', '')}._pth").write_text("DLLs\nLib\nLib/site-packages\n")

    listed = []
    for record in sorted((conda / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text(encoding="utf-8"))
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if package["name"] not in UNUSED_PACKAGES:
            listed.append(f"{package['name']} {package['version']}: {package['license']}")
            if texts.is_dir():
                shutil.copytree(texts, licences / package["name"])
    return listed


def add_packages(packages: Path, licences: Path, scratch: Path) -> list[str]:
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-deps", "--wheel-dir", scratch, PROJECT)
    for_windows = ["--platform", "win_amd64", "--only-binary", ":all:", "--no-compile", "--root-user-action", "ignore"]
    run(*pip, "install", "--target", packages, *for_windows, *scratch.glob("*.whl"), *ONLY_ON_WINDOWS)
    scipy = [each for each in packages.glob("scipy/[a-z]*/") if each.name not in SCIPY_KEPT]
    for folder in [packages / "bin", *scipy, *packages.rglob("tests")]:
        shutil.rmtree(folder, ignore_errors=True)
    for file in [file for pattern in UNUSED_FILES for file in packages.rglob(pattern)]:
        file.unlink()

    listed = []
    for package in sorted(metadata.distributions(path=[str(packages)]), key=lambda each: each.name.lower()):
        if package.name == "rollbook":
            continue
        texts = [file for file in package.files or () if _is_licence(file) and Path(file.locate()).is_file()]
        for text in texts:
            target = licences / package.name / "-".join(text.parts[1:][-3:])
            target.parent.mkdir(exist_ok=True)
            shutil.copy(text.locate(), target)
        stated = package.metadata.get("License-Expression") or package.metadata.get("License") or "see its folder"
        listed.append(f"{package.name} {package.version}: {stated.strip().splitlines()[0]}")
        if not texts:
            (licences / package.name).mkdir()
            (licences / package.name / "METADATA.txt").write_text(package.read_text("METADATA") or "", encoding="utf-8")
    return listed


def _is_licence(file: metadata.PackagePath) -> bool:
    return "licenses" in file.parts[:-1] or file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))


def draw_icon(path: Path) -> None:
    picture = Image.new("RGBA", (256, 256))
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((8, 8, 248, 248), 48, fill="#1d5c96")
    for centre in (72, 128, 184):
        pen.ellipse((centre - 24, 232 - centre, centre + 24, 280 - centre), fill="white")
    picture.save(path)


def assemble(app: Path, scratch: Path) -> None:
    runtime, licences = app / "runtime", app / "licences"
    listed = add_python(runtime, licences, scratch) + add_packages(runtime / "Lib" / "site-packages", licences, scratch)
    (licences / "README.txt").write_text("\n".join(["Rollbook comes with:", "", *listed, ""]), "utf-8", newline="\r\n")
    # A zip does not keep times exactly, so the compiled files must not go by them.
    compiling = ["-qq", "-j0", "--invalidation-mode", "unchecked-hash", "-s", app]
    run(sys.executable, "-m", "compileall", *compiling, runtime / "Lib")
    for name in ("rollbook.cmd", "README.txt"):
        (app / name).write_text((HERE / name).read_text(encoding="utf-8"), "utf-8", newline="\r\n")
    if len(longest := max((str(file.relative_to(app)) for file in app.rglob("*")), key=len)) > LONGEST_PATH:
        sys.exit(f"This path is too long for Windows: {longest}")


def main(dist: Path) -> None:
    if missing := [program for program in ("micromamba", "makensis") if not shutil.which(program)]:
        sys.exit(f"Install {' and '.join(missing)} first. Debian's package for makensis is nsis.")
    if not sys.version.startswith(f"{PYTHON}."):
        sys.exit(f"Build with Python {PYTHON}, which the app holds: make windows-app PYTHON=python{PYTHON}")
    version = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    dist.mkdir(exist_ok=True)
    for old in dist.glob("rollbook-*-windows*"):
        old.unlink()
    with tempfile.TemporaryDirectory() as folder:
        app, icon = Path(folder, "Rollbook"), Path(folder, "rollbook.ico")
        assemble(app, Path(folder))
        draw_icon(icon)
        makensis = ["makensis", "-V2", "-WX", f"-DAPP={app}", f"-DICON={icon}", f"-DVERSION={version}"]
        run(*makensis, HERE / "launcher.nsi")
        installer = dist / f"rollbook-{version}-windows-setup.exe"
        with subprocess.Popen([*makensis, f"-DOUT={installer}", HERE / "installer.nsi"]) as making:
            portable = Path(shutil.make_archive(str(dist / f"rollbook-{version}-windows"), "zip", folder, app.name))
        if making.returncode:
            sys.exit("The installer could not be made.")
    for made in (portable, installer):
        print(f"{made.relative_to(PROJECT)}: {made.stat().st_size / 1e6:.0f} MB")
    if portable.stat().st_size > LARGEST_ZIP:
        sys.exit(f"The zip is over {LARGEST_ZIP / 1e6:.0f} MB.")


if __name__ == "__main__":
    main(PROJECT / "dist")
