package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// folded are the patterns of what a review folds away, with their attributes.
var folded = []string{
	"opgen.lock linguist-generated",
	"opgen_tables.* linguist-generated",
	"opgen_runtime* linguist-generated",
	"opgen_derivatives.go linguist-generated",
	"opgen_batch* linguist-generated",
	"opgen_*.bin linguist-generated binary",
}

// markFolded adds to a folder's .gitattributes the patterns on which it is
// silent. It returns no change if there are none.
func markFolded(dir string) ([]change, error) {
	const comment = "# A review folds these away; opgen diff says what changed in them."
	return appendLines(filepath.Join(dir, ".gitattributes"), append([]string{comment}, folded...))
}

// appendLines adds to a file that the user may have already. A line is left out
// if the file has one with the same first word, or for a comment the same text.
func appendLines(path string, lines []string) ([]change, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	subject := func(line string) string {
		if words := strings.Fields(line); len(words) > 0 && !strings.HasPrefix(line, "#") {
			return words[0]
		}
		return strings.TrimSpace(line)
	}
	for have := range strings.Lines(string(text)) {
		lines = slices.DeleteFunc(lines, func(line string) bool { return subject(line) == subject(have) })
	}
	if len(lines) == 0 || strings.HasPrefix(lines[len(lines)-1], "#") {
		return nil, nil
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return []change{{path: path, content: append(text, strings.Join(lines, "\n")+"\n"...)}}, nil
}
