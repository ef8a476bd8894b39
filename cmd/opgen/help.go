package main

import (
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"
)

func printOverview(w io.Writer) {
	fmt.Fprint(w, "opgen compiles an expensive model into a fast, dependency-free Go package.\n\n")
	fmt.Fprint(w, "Usage:\n  opgen COMMAND [flags] [arguments]\n\nCommands:\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-10s%s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "\nDIR is a package's folder, by default the current one.\n")
	fmt.Fprint(w, "Run \"opgen help COMMAND\" for flags and an example, and \"opgen --version\" for the release.\n")
}

func (c *command) printHelp(w io.Writer, flags *pflag.FlagSet) {
	fmt.Fprintf(w, "%s.\n\nUsage:\n  opgen %s %s\n", c.summary, c.name, c.args)
	if c.details != "" {
		fmt.Fprintf(w, "\n%s\n", c.details)
	}
	if flags.HasFlags() {
		fmt.Fprintf(w, "\nFlags:\n%s", flags.FlagUsages())
	}
	fmt.Fprintf(w, "\nExample:\n  %s\n", strings.ReplaceAll(c.example, "\n", "\n  "))
}

// version is the module version that the go command stamped on the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
