// Asm writes the runtime's assembly. Each kernel is written once, for any
// precision and vector width, and does what its twin in portable.go does.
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
	amd64, err := declarations("amd64")
	if err != nil {
		return nil, err
	}
	arm64, err := declarations("arm64")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"float64_arm64.s": assembleNEON(arm64, 8), "float32_arm64.s": assembleNEON(arm64, 4)}
	for name, write := range map[string]func(*file){
		"cpu_amd64.s":     shared,
		"float64_amd64.s": func(f *file) { precision(f, 8) },
		"float32_amd64.s": func(f *file) { precision(f, 4) },
	} {
		if files[name], err = assemble(amd64, write); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return files, nil
}

// declarations loads the runtime, which gives the signatures and the offsets of fields.
func declarations(architecture string) (*types.Package, error) {
	loaded, err := packages.Load(&packages.Config{
		Dir: "..", Env: append(os.Environ(), "GOARCH="+architecture),
		Mode: packages.NeedTypes | packages.NeedSyntax | packages.NeedImports | packages.NeedDeps,
	}, ".")
	if err != nil {
		return nil, err
	}
	return loaded[0].Types, nil
}

// shared writes the kernels that serve both precisions.
func shared(f *file) {
	f.features()
	for _, bytes := range []int{zmm, ymm} {
		t := target{f, bytes, 8}
		t.transpose()
		t.exp()
		t.invert()
	}
}

// precision writes the kernels for numbers of the given size.
func precision(f *file, size int) {
	for _, bytes := range []int{zmm, ymm} {
		t := target{f, bytes, size}
		t.expand()
		t.multiply()
		t.sparse()
		t.bilinear()
		t.panel()
		t.tile()
		t.widen()
		if bytes <= panelRows*size {
			t.expandPoint()
			t.contract()
			t.panelPoint()
		}
		if size == 8 {
			t.subtract()
			t.squares()
		}
		if bytes == ymm {
			t.multiplyPoint()
			t.dotPoint()
		}
	}
}

// upperRegister matches a function for AVX2 that uses a register of AVX-512,
// which avo hands out when the others run short.
var upperRegister = regexp.MustCompile(`TEXT ·(\w+AVX2)\(.*\n(?:.+\n|\n[^/])*?.*\b[XY](?:1[6-9]|[23]\d)\b`)

func assemble(pkg *types.Package, write func(*file)) ([]byte, error) {
	f := &file{Context: build.NewContext(), pkg: pkg, constants: map[uint64]mem{}}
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
