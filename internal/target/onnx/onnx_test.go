package onnx_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/internal/target/onnx"
)

func TestPolynomialIsRefused(t *testing.T) {
	_, err := onnx.Model(surrogatetest.Random(1, surrogatetest.Shape{}))
	if err == nil || !strings.Contains(err.Error(), "form: relu") {
		t.Errorf("got the error %v", err)
	}
}

func TestWideLayersStaySparse(t *testing.T) {
	s := surrogatetest.Random(1, surrogatetest.Shape{Inputs: 20, Terms: 1500, Layers: 4})
	sparse, err := onnx.Model(s)
	if err != nil {
		t.Fatal(err)
	}
	dense, err := onnx.Dense(s)
	if err != nil {
		t.Fatal(err)
	}
	if len(sparse) > len(dense)/10 || bytes.Contains(dense, []byte("Gather")) {
		t.Errorf("the sparse form takes %d bytes, and the dense one %d", len(sparse), len(dense))
	}
	if again, _ := onnx.Model(s); !bytes.Equal(again, sparse) {
		t.Error("two exports differ")
	}
}
