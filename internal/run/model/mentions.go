package model

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/opgen/opgen/builder/spec"
)

// A text is a command line or a file, any of whose words may name something
// that the model imports, calls or reads.
type text struct {
	dir   string
	ext   string // a script leaves it out of the names of its modules
	words []string

	script  bool // a word may be a program on the PATH
	own     bool // it is no installed program's, so the folders that it mentions count too
	upwards bool // it may piece together a path that leads through its parent folder
}

// Limits on following mentions.
const (
	maxTextSize  = 256 << 10 // bytes of a file
	maxTextWords = 4_000     // distinct words of a file
	maxWords     = 20_000    // in all
)

var (
	scriptName = regexp.MustCompile(`(?i)\.(sh|bash|bat|cmd|ps1|py|jl|m|r|awk|pl|rb|js|lua|tcl)$`)
	pathWord   = regexp.MustCompile(`[\pL\pN_./+@-]+`)
	quoted     = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'`)
	remark     = regexp.MustCompile(`(?m)^\s*#( .*)?$`)
	volatile   = regexp.MustCompile(`^/(dev|proc|sys|(var/)?run|var/log)(/|$)`)
)

// splitWords returns the distinct parts of some source that could be paths.
func splitWords(source string) (words []string) {
	source = os.Expand(strings.ReplaceAll(source, "~/", "$HOME/"), func(name string) string {
		// These differ from shell to shell, or list folders that are no part of the model.
		if name == "_" || strings.HasSuffix(name, "PWD") || strings.HasSuffix(name, "PATH") {
			return ""
		}
		return os.Getenv(name)
	})
	seen := map[string]bool{}
	for _, word := range slices.Concat(pathWord.FindAllString(source, -1), quoted.FindAllString(source, -1)) {
		word = strings.TrimPrefix(strings.TrimPrefix(strings.Trim(word, `"'`), "-I"), "-L") // as for a C compiler
		if _, err := strconv.ParseFloat(word, 64); err != nil && !seen[word] && len(words) < maxTextWords {
			seen[word], words = true, append(words, word)
		}
	}
	return words
}

// follow visits all that a text's words may stand for.
func (c *scan) follow(t text) {
	for _, word := range t.words {
		if strings.Trim(word, "./") == "" {
			continue
		}
		if c.words++; c.words > maxWords {
			return
		}
		// In $here/solver, what is left of a relative path looks absolute.
		paths := []string{filepath.Join(t.dir, word)}
		if filepath.IsAbs(word) {
			paths = append(paths, filepath.Clean(word))
		}
		if t.upwards {
			paths = append(paths, filepath.Join(t.dir, "..", word))
		}
		if t.ext != "" {
			paths = append(paths, filepath.Join(t.dir, strings.ReplaceAll(word, ".", "/")+t.ext))
		}
		for _, path := range paths {
			c.visit(path, t.own)
		}
		if t.script && filepath.Base(word) == word {
			if path, err := exec.LookPath(word); err == nil {
				c.visit(path, false)
				c.callsGo = c.callsGo || word == "go" && !c.ownsGo
			}
		}
	}
}

// visit stamps a file that is mentioned, and queues what it leads to.
func (c *scan) visit(path string, own bool) {
	info, err := os.Stat(path)
	switch name := filepath.Base(path); {
	case err != nil || volatile.MatchString(path) || name == spec.File:
	case info.IsDir():
		if own {
			c.folders = append(c.folders, path)
		}
	case c.stamp(path, info):
		real := realPath(path)
		t := readText(real, info)
		if t.own = own; own && (t.script || IsProgram(c.stamps[c.name(path)])) {
			c.folders = append(c.folders, filepath.Dir(path), t.dir)
		}
		if own || !systemFolder.MatchString(filepath.ToSlash(t.dir)) {
			c.texts = append(c.texts, t)
		}
	}
}

// readText returns a file's text, which has no words if it is large or binary.
func readText(path string, info fs.FileInfo) text {
	t := text{dir: filepath.Dir(path), script: scriptName.MatchString(path)}
	if info.Size() > maxTextSize || isBinary(path) {
		return t
	}
	source, _ := os.ReadFile(path)
	t.words = splitWords(string(remark.ReplaceAll(source, nil)))
	if t.script = t.script || bytes.HasPrefix(source, []byte("#!")); t.script {
		t.ext, t.upwards = filepath.Ext(path), leadsUpwards.Match(source)
	} else { // in data, a plain word is seldom a file
		t.words = slices.DeleteFunc(t.words, func(word string) bool { return !strings.ContainsAny(word, `./\`) })
	}
	return t
}

var leadsUpwards = regexp.MustCompile(`["']\.\.["']|\.parents?\b|dirname\([\w.]*dirname`)
