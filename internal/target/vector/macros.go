package vector

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// definition matches a macro, with the comment above it.
	definition = regexp.MustCompile(`(?m)^(?://.*\n)*#define (\w+)((?:.*\\\n)*.*)\n`)

	comment    = regexp.MustCompile(`//.*`)
	word       = regexp.MustCompile(`\w+`)
	blankLines = regexp.MustCompile(`\n{3,}`)
)

// usedMacros returns the words that some assembly reaches, through its macros too.
func usedMacros(text string) map[string]bool {
	bodies, used := map[string]string{}, map[string]bool{}
	for _, match := range definition.FindAllStringSubmatch(text, -1) {
		bodies[match[1]] = match[2]
	}
	for pending := []string{definition.ReplaceAllString(text, "")}; len(pending) > 0; pending = pending[1:] {
		for _, w := range word.FindAllString(comment.ReplaceAllString(pending[0], ""), -1) {
			if !used[w] {
				used[w], pending = true, append(pending, bodies[w])
			}
		}
	}
	return used
}

// prune drops the macros that neither text nor its context reaches.
func prune(text string, context ...string) string {
	used := usedMacros(strings.Join(slices.Concat(context, []string{text}), "\n"))
	text = definition.ReplaceAllStringFunc(text, func(macro string) string {
		if used[definition.FindStringSubmatch(macro)[1]] {
			return macro
		}
		return ""
	})
	return blankLines.ReplaceAllString(text, "\n\n")
}
