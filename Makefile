# `make run` and `make test` set up whatever they need first.

export PATH := $(CURDIR)/target/node/bin:$(CURDIR)/target/cargo-tools/bin:$(PATH):$(HOME)/.cargo/bin
NISSE := target/release/nisse
TOOLS := target/tools/bin
PYTHON := bench scripts crates/*/tests rigs rigs/sway/bin/rig-pointer rigs/web/serve
SHELL_SCRIPTS = $(shell grep -rlE '^(\#!.*sh$$|\# shellcheck shell)' scripts rigs packaging .ci)
MINGW := i686-w64-mingw32-gcc -Wall -Wextra -Werror -static-libgcc
# For what writes into the checkout, which the tests' user may not.
AS_MYSELF := --config 'target."cfg(target_os = \"linux\")".runner = "env"'
QUICK_SUITES := acs formats journal labelled overlay processes recognised remarks words
QUICK_COMMANDS := answers api bridge clutter export facts help hours off recall sets tidy undo
PROGRAMS := guest/SOLCHAT.EXE guest/SOLCLIP.EXE

.PHONY: run check test test-login test-tools test-programs lint lint-dependencies openapi build install uninstall package
.PHONY: guest guest-rig lint-guest test-guest fuzz train vocabulary bench

## The demo; with INBOX=DIR, the daemon on a real folder.
run: build
ifdef INBOX
	@case "$$INBOX" in "~"/*) INBOX="$$HOME/$${INBOX#??}";; esac; exec $(NISSE) run --inbox "$$INBOX"
else
	$(NISSE) demo
endif

## What needs no root, desktop, Wine or model server, and is quick.
check:
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --features nisse-fuzz/libfuzzer --locked -- -D warnings
	cargo test --workspace --locked --lib --bins $(addprefix --test ,$(QUICK_SUITES))
	cargo test --workspace --locked --test cli -- $(addsuffix ::,$(QUICK_COMMANDS))

test:
	scripts/setup run
	$(MAKE) -j2 test-tools test-programs
	$(MAKE) lint test-guest
	cargo test --workspace --locked
	scripts/check-package target/debug/nisse
	scripts/check-other-user target/debug/nisse
	NISSE_TEST_MODEL="$$(scripts/as-owner target/debug/nisse download)" scripts/as-owner \
		scripts/desktop x11 -- node --test --test-concurrency=1 crates/web/browser/*.test.js

## The package on a booted machine, under emulation. It takes an hour; ONLY names some of the classes in test_login.py.
test-login:
	scripts/setup login
	$(MAKE) package
	scripts/as-owner python3 -B rigs/login/test_login.py "$$(ls -t target/nisse_*.deb | head -1)" \
		"$$(scripts/as-owner $(NISSE) download)" $(ONLY)

test-tools:
	scripts/setup test

test-programs:
	cargo test --workspace --locked --no-run

lint: lint-guest lint-dependencies
	cargo fmt --all --check
	shellcheck $(SHELL_SCRIPTS)
	cargo clippy --workspace --all-targets --features nisse-fuzz/libfuzzer --locked -- -D warnings
	$(TOOLS)/ruff check --no-cache --line-length 120 $(PYTHON)
	$(TOOLS)/ruff format --no-cache --line-length 120 --check $(PYTHON)
	$(TOOLS)/mypy --strict --cache-dir target/mypy bench rigs/login/machine.py
	$(TOOLS)/mypy --strict --cache-dir target/mypy --python-executable target/chat/converter/bin/python scripts
	npx prettier --check crates/web/page crates/web/browser
	npx eslint --max-warnings 0
	npx openapi-typescript docs/openapi.json --default-non-nullable false --output target/api.d.ts
	npx tsc --project crates/web
	npx tsc --project crates/sense

## Licences, sources and unused dependencies, in both workspaces. Advisories need the network, and are left out.
lint-dependencies:
	cargo-deny --locked --workspace check licenses sources
	cargo-deny --locked --workspace --manifest-path guest/Cargo.toml check --config deny.toml licenses sources
	cargo-machete crates guest

## Writes docs/openapi.json from the routes.
openapi:
	NISSE_WRITE_OPENAPI=1 cargo $(AS_MYSELF) test --workspace --locked --lib published_description

build:
	scripts/setup run
	cargo build --release --locked

## What the package holds, under ~/.local; the Windows 98 programs too, if they are built.
install: build
	scripts/install $(NISSE)

uninstall:
	scripts/install --remove

## target/nisse_VERSION_ARCH.deb
package: build guest
	scripts/package $(NISSE)

## The Windows 98 programs, guest/SOLCHAT.EXE and guest/SOLCLIP.EXE.
guest:
	scripts/build-guest

lint-guest: guest-rig
	cd guest && cargo fmt --all --check && cargo clippy --all-targets --locked -- -D warnings
	scripts/build-guest clippy

## The guest's own tests and checks. Those under Wine are the workspace's, and need this first.
test-guest: guest guest-rig
	cd guest && cargo test --locked
	scripts/check-guest.py $(PROGRAMS)

guest-rig: target/guest-rig/AGENT.DLL target/guest-rig/windows.exe target/guest-rig/too-new.exe

target/guest-rig/AGENT.DLL: $(wildcard guest/tests/agent/*)
	mkdir -p $(@D)
	$(MINGW) -shared -Wl,--kill-at -o $@ $(filter %.c,$^) -lole32 -loleaut32 -luuid

target/guest-rig/%.exe: guest/tests/%.c
	mkdir -p $(@D)
	$(MINGW) -msse -o $@ $<

## Fuzzes our parsers for SECONDS each; ONLY names some of them.
fuzz:
	scripts/setup fuzz
	scripts/fuzz $(or $(SECONDS),10) $(ONLY)

## Refits the classifiers of files and of questions.
train:
	cargo $(AS_MYSELF) run --release --locked --example train
	cargo $(AS_MYSELF) run --release --locked --example train_questions

## Has the picture model's text tower read the vocabulary again.
vocabulary: target/speech-peer
	$</bin/python -B scripts/embed-vocabulary.py $(addprefix crates/filing/src/seeing/vocabulary,.txt .bin)

target/speech-peer:
	micromamba create --quiet --yes --prefix "$(CURDIR)/$@" --channel conda-forge pytorch-cpu transformers

## Every figure in docs/reference/performance.md. CORPUS and QUERIES are folders, as that page says.
bench: build
	scripts/setup bench
	cargo build --release --locked --example year --example cpu_noise
	scripts/as-owner $(TOOLS)/python -B bench/main.py $(NISSE) $(if $(CORPUS),--corpus "$$CORPUS") \
		$(if $(QUERIES),--queries "$$QUERIES") $(ONLY)
