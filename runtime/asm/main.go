// Asm writes the runtime's assembly. Each kernel is written once, for any
// precision and vector width, and does what its portable twin does.
package main

import (
	"fmt"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"golang.org/x/tools/go/packages"
)

const generator = "opgen's runtime/asm"

func main() {
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join("..", name), text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the contents of each file.
func generate() (map[string][]byte, error) {
	pkg, err := declarations()
	if err != nil {
		return nil, err
	}
	amd64, arm64 := &stubs{pkg: pkg}, &stubs{pkg: pkg}
	files := map[string][]byte{"kernels_arm64.s": assembleNEON(arm64)}
	for name, write := range map[string]func(*file){"cpu_amd64.s": (*file).features, "kernels_amd64.s": kernels} {
		if files[name], err = assemble(amd64, write); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	files["kernels_amd64.go"], files["kernels_arm64.go"] = amd64.source(), arm64.source()
	return files, nil
}

// declarations loads the portable runtime, which gives the signatures and the offsets of fields.
func declarations() (*types.Package, error) {
	loaded, err := packages.Load(&packages.Config{
		Dir: "..", Env: append(os.Environ(), "GOARCH=amd64"), BuildFlags: []string{"-tags=purego"},
		Mode: packages.NeedTypes | packages.NeedSyntax | packages.NeedImports | packages.NeedDeps,
	}, ".")
	if err != nil {
		return nil, err
	}
	return loaded[0].Types, nil
}

// kernels writes those for amd64. AVX-512 falls back on AVX2 for any that it lacks.
func kernels(f *file) {
	for _, bytes := range []int{zmm, ymm} {
		t, narrow := target{f, bytes, 8}, target{f, bytes, 4}
		t.toLanes()
		t.transpose()
		t.elementwise()
		t.squares()
		t.expand()
		t.expandPoint()
		t.derivePoint()
		t.sums()
		t.bilinear()
		t.narrow()
		t.widen()
		for _, t := range []target{t, narrow} {
			t.products()
			t.sparse()
			t.panel()
			t.tile()
			if bytes <= panelRows*t.size {
				t.panelPoint()
			}
		}
		if bytes == ymm {
			t.productsPoint()
			t.sumsPoint()
		}
	}
}

// upperRegister matches a function for AVX2 that uses a register of AVX-512,
// which avo hands out when the others run short.
var upperRegister = regexp.MustCompile(`TEXT ·(\w+AVX2)\(.*\n(?:.+\n|\n[^/])*?.*\b[XY](?:1[6-9]|[23]\d)\b`)

func assemble(s *stubs, write func(*file)) ([]byte, error) {
	f := &file{Context: build.NewContext(), stubs: s, constants: map[uint64]mem{}}
	f.ConstraintExpr("!purego")
	write(f)
	result, err := f.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(result); err != nil {
		return nil, err
	}
	text, err := printer.NewGoAsm(printer.Config{Name: generator}).Print(result)
	if match := upperRegister.FindSubmatch(text); match != nil {
		return nil, fmt.Errorf("%s needs more than 16 vector registers", match[1])
	}
	return text, err
}
