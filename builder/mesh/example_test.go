package mesh_test

import (
	"fmt"

	"github.com/opgen/opgen/builder/mesh"
)

func ExampleNew() {
	m := mesh.New([][]float64{{0, 0}, {2, 0}, {2, 2}, {0, 2}}, 1)
	fmt.Println(len(m.X), "vertices and", len(m.Finest().Triangles), "triangles")
	fmt.Println("the corners and their mean come first:", m.X[:5], m.Y[:5])
	// Output:
	// 13 vertices and 16 triangles
	// the corners and their mean come first: [0 2 2 0 1] [0 0 2 2 1]
}
