# For OpenBench: make EXE=name [EVALFILE=net.nnue]. The binary appears in the current folder.

ROOT := $(dir $(lastword $(MAKEFILE_LIST)))..
EXE ?= vaquita
# OpenBench passes no other variable, so a branch for SPSA changes this line to `FEATURES ?= tune`.
FEATURES ?=
CARGO_TARGET_DIR ?= $(ROOT)/target
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe,)

# The build script runs in the project's root, so a relative path would miss.
override EVALFILE := $(if $(EVALFILE),$(shell realpath "$(EVALFILE)" || echo "$(EVALFILE)"),)

.PHONY: all
all:
	EVALFILE="$(EVALFILE)" cargo build --release --locked --manifest-path "$(ROOT)/Cargo.toml" \
		--target-dir "$(CARGO_TARGET_DIR)" --features "$(FEATURES)"
	cp "$(CARGO_TARGET_DIR)/release/vaquita$(SUFFIX)" "$(EXE)$(SUFFIX)"
