# Arguments for `make fuzz`, `make test` and `make bench`.
FUZZ_ARGS ?= --seed 1 --count 200
TEST_ARGS ?= ./...
BENCH_ARGS ?=
# A campaign never overwrites an earlier one, so later runs get a directory of their own.
OUT ?= igcfuzz-out$(if $(wildcard igcfuzz-out),-$(shell date +%Y%m%d-%H%M%S))

.PHONY: build setup test fuzz lint race bench release check-release

build:
	go build -o igcfuzz ./cmd/igcfuzz

setup:
	scripts/setup.sh test

test: setup
	go test $(TEST_ARGS)

# Exit status 1 means that the campaign found something new, which is its job.
fuzz: build
	./igcfuzz toolchain install current
	./igcfuzz fuzz --out '$(OUT)' $(FUZZ_ARGS) || [ $$? -eq 1 ]

lint:
	go vet ./...
	scripts/setup.sh lint
	PATH="$$(scripts/setup.sh path)" golangci-lint run ./...

# The packages whose goroutines share state, with the tests that run them side by side.
race: setup
	go test -race ./internal/host/process
	go test -race -run 'Overlap|Cancellation|Wedged|Innocent' ./runner
	go test -race -run 'WhileItIsDrawn|HoldUp|Interruption' ./internal/job/campaign ./internal/difftest

# VERSION=1.2.3 replaces the version that git gives.
release:
	scripts/release.sh

# Needs root. MIRROR_ARGS, such as "--mirror URL", adds an install from a mirror.
check-release: release
	scripts/setup.sh current
	scripts/bare-root.sh dist/igcfuzz_*.tar.gz dist/igcfuzz_*.deb $(MIRROR_ARGS)

bench:
	scripts/setup.sh current
	go run ./internal/dev/bench $(BENCH_ARGS)
