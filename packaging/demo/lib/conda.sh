# shellcheck shell=bash
# Packages from conda-forge, through whichever conda tool is installed.

find_conda() {
  local candidate
  for candidate in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" "$HOME/.local/bin/micromamba"; do
    CONDA=$(type -P "$candidate") && return
  done
  die "No micromamba, mamba or conda found: install one (https://mamba.readthedocs.io, 'Micromamba Installation') and try again."
}

conda_create() { # PREFIX PACKAGE...
  CONDA_REGISTER_ENVS=false \
    "$CONDA" create --yes --quiet --override-channels --channel conda-forge --prefix "$@"
}
