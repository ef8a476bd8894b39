package emit

import (
	"bytes"
	"fmt"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The user's file declares every word of the generated files that does not look
// generated, and so each of their names and imports without its prefix.
func TestUsersNamesDoNotClash(t *testing.T) {
	const reserved = `^(opgen|c\d+_|[A-Z_]|(init|main|any|append|bool|byte|cap|error|false|float32|float64|int|int32|int64|iota|len|make|new|nil|panic|string|true|uint8|uint32|uint64|uintptr)$)`
	m, word, taken := kindsModule(t), regexp.MustCompile(`\b[A-Za-z]\w*`), regexp.MustCompile(reserved)
	for _, s := range kinds() {
		names := map[string]bool{"c0": true, "TestSurrogate": true, "BenchmarkEval": true}
		for _, name := range word.FindAllString(string(bytes.Join(slices.Collect(maps.Values(mustEmit(t, s))), nil)), -1) {
			if plain, ok := strings.CutPrefix(name, "opgen"); ok && plain != "" {
				name = strings.ToLower(plain[:1]) + plain[1:]
			}
			names[name] = names[name] || !taken.MatchString(name) && !token.IsKeyword(name)
		}
		file := "package " + s.Package + "\n"
		for name, free := range names {
			if free {
				file += fmt.Sprintf("func %s() {}\n", name)
			}
		}
		m.write(path.Join(s.Package, "mine.go"), []byte(file))
	}
	m.run(nil, "go", "test", "-vet=off", "-run", "Values|Opgen", "./driver", "./unrolled")
	m.run([]string{"GOARCH=arm64"}, "go", "build", "./fields")
}
