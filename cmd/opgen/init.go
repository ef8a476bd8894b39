package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/spf13/pflag"
	"golang.org/x/mod/modfile"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/templates"
)

var initCommand = &command{
	name:    "init",
	args:    "[DIR]",
	summary: "Write a working spec, model and go:generate line",
	details: "DIR must lie in a Go module, and is created if need be. No existing file is replaced.",
	example: "opgen init pendulum\ngo generate ./pendulum",
	setup:   func(*pflag.FlagSet) action { return runInit },
}

const toolPath = "github.com/opgen/opgen/cmd/opgen"

// A scaffold is what the templates of init need to know.
type scaffold struct {
	Package string
	Model   string // the model function, by import path
	Command string // how go generate runs opgen
}

func runInit(_ context.Context, args []string) error {
	dir, err := folder(args)
	if err != nil {
		return err
	}
	s, err := newScaffold(dir)
	if err != nil {
		return err
	}
	var list []change
	for _, name := range []string{spec.File, "generate.go", "model/model.go"} {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if _, err := os.Lstat(target); err == nil {
			return fmt.Errorf("%s already exists; name a new folder, as in: opgen init surrogate", target)
		}
		var text bytes.Buffer
		if err := template.Must(template.ParseFS(templates.Scaffold, "scaffold/"+path.Base(name)+".tmpl")).Execute(&text, s); err != nil {
			return err
		}
		list = append(list, change{path: target, content: text.Bytes()})
	}
	if _, err := spec.Parse(list[0].path, list[0].content); err != nil {
		return fmt.Errorf("%q cannot be the package's name; name another folder, as in: opgen init surrogate", s.Package)
	}
	marks, err := markFolded(dir)
	if err != nil {
		return err
	}
	ignored, err := appendLines(filepath.Join(dir, ".gitignore"), []string{"/" + reportFile})
	if err != nil {
		return err
	}
	list = slices.Concat(list, marks, ignored)
	if err := os.MkdirAll(filepath.Join(dir, "model"), 0o777); err != nil {
		return err
	}
	if err := apply(list); err != nil {
		return err
	}
	for _, c := range list {
		fmt.Println(c.path)
	}
	if !filepath.IsAbs(dir) && filepath.IsLocal(dir) && filepath.Clean(dir) != "." {
		dir = "./" + filepath.ToSlash(filepath.Clean(dir))
	}
	fmt.Fprintln(os.Stderr, "Now run: go generate", dir)
	return nil
}

func newScaffold(dir string) (s scaffold, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return s, err
	}
	root := dir
	text, err := os.ReadFile(filepath.Join(root, "go.mod"))
	for errors.Is(err, fs.ErrNotExist) {
		if root == filepath.Dir(root) {
			return s, fmt.Errorf("%s is not in a Go module; first run: go mod init example.com/app", dir)
		}
		root = filepath.Dir(root)
		text, err = os.ReadFile(filepath.Join(root, "go.mod"))
	}
	if err != nil {
		return s, err
	}
	relative, err := filepath.Rel(root, dir)
	return scaffold{
		Package: spec.DefaultPackage(dir),
		Model:   path.Join(modfile.ModulePath(text), filepath.ToSlash(relative), "model") + ".Run",
		Command: generateLine(root, dir),
	}, err
}

// generateLine runs opgen the way that the module pins it: as a tool of go.mod
// or of another module file beside it, or else from the PATH.
func generateLine(root, dir string) string {
	names, _ := fs.Glob(os.DirFS(root), "*.mod")
	for _, name := range names {
		text, _ := os.ReadFile(filepath.Join(root, name))
		module, err := modfile.Parse(name, text, nil)
		if err != nil || !slices.ContainsFunc(module.Tool, func(t *modfile.Tool) bool { return t.Path == toolPath }) {
			continue
		}
		if name == "go.mod" {
			return "go tool opgen"
		}
		relative, _ := filepath.Rel(dir, filepath.Join(root, name))
		flag := "-modfile=" + filepath.ToSlash(relative)
		if strings.ContainsAny(flag, " \t\n") {
			flag = strconv.Quote(flag)
		}
		return "go tool " + flag + " opgen"
	}
	return "opgen"
}
