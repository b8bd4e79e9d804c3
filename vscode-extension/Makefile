TOOLS := $(abspath ../.tools)
EDITORS := $(TOOLS)/editors
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)

# The editors bring their own Node, which also serves a machine that has none.
export PATH := $(EDITORS)/bin:$(PATH)

.PHONY: vsix lint test-editors chromium screenshot

vsix: revsynth.vsix

lint: node_modules/.package-lock.json
	npm run --silent lint

test-editors: $(EDITORS)/.installed chromium
	$(MAKE) lint vsix
	cd .. && .venv/bin/pytest vscode-extension/tests

screenshot: test-editors
	cp $(TOOLS)/screenshots/overview.png ../docs/images/vscode.png

revsynth.vsix: node_modules/.package-lock.json package.json README.md ../LICENSE $(wildcard src/* media/*)
	npm run --silent build
	cp ../LICENSE .
	npx --no -- vsce package --no-dependencies --allow-missing-repository --out $@

node_modules/.package-lock.json: package-lock.json
	npm ci

$(EDITORS)/.installed: Makefile
	$(if $(CONDA),,$(error The editors come from conda-forge: install micromamba, mamba or conda))
	rm -rf $(EDITORS)
	$(CONDA) create --yes --quiet --prefix $(EDITORS) --override-channels --channel conda-forge \
		code-server=4.114.0 nvim=0.12.2 helix=25.07.1
	touch $@

chromium:
	@command -v chromium || command -v chromium-browser || command -v google-chrome || { \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo -n); \
		$$sudo apt-get update -qq && $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium; \
	} || { echo "Install Chromium, and put it on PATH." >&2; exit 1; }
