// Instructionset prints the name of the kernels that its build tags and this
// processor select.
package main

import (
	"fmt"

	"github.com/opgen/opgen/runtime"
)

func main() { fmt.Println(runtime.InstructionSet()) }
