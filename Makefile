STATICCHECK = go run honnef.co/go/tools/cmd/staticcheck@v0.8.2

.PHONY: test integration lint generate demo bench

# Needs only Go.
test:
	go test ./...

# Also the tests that are slow or need other programs; .ci/run installs those.
integration:
	go test -tags integration -timeout 40m ./...

lint:
	test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet -tags integration ./...
	$(STATICCHECK) -tags integration ./...

generate:
	go generate ./...

demo:
	@go run ./bench/demo

bench:
	@go run ./bench/speed
