package surrogate

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
)

const (
	// LockFile is the lock file's name in a package's folder.
	LockFile = "opgen.lock"

	// MaxLockSize is the largest lock file that is read, in bytes.
	MaxLockSize = 1 << 30

	lockVersion = 1
)

// A lock is the JSON document of a lock file. Indented, and with the one-line
// forms of text.go, it has a line for each term, mode and neuron.
type lock struct {
	Version  int    `json:"opgen_lock"`
	Checksum string `json:"checksum"`
	*Surrogate
}

// Lock returns the text of the surrogate's lock file.
func (s *Surrogate) Lock() ([]byte, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(lock{Version: lockVersion, Surrogate: s}); err != nil {
		return nil, err
	}
	sum := fmt.Appendf(nil, `"checksum": %q`, checksum(text.Bytes()))
	return bytes.Replace(text.Bytes(), []byte(`"checksum": ""`), sum, 1), nil
}

// ReadLock reads a lock file.
func ReadLock(path string) (*Surrogate, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > MaxLockSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, MaxLockSize>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ParseLock(path, text)
}

var (
	versionLine  = regexp.MustCompile(`"opgen_lock": *(\d+)`)
	conflictLine = []byte("\n<<<<<<< ")
)

// ParseLock reads the text of a lock file, which path names in messages.
func ParseLock(path string, text []byte) (*Surrogate, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	fail := func(offset int, cause any, remedy string) error {
		line := 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
		return fmt.Errorf("%s:%d: %v; %s", path, line, cause, remedy)
	}
	const restore = "restore it from version control, or delete it and run opgen generate"

	if at := bytes.Index(text, conflictLine); at >= 0 {
		return nil, fail(at+1, "the lock file has a merge conflict",
			"take either side whole (git checkout --ours or --theirs), then run opgen generate")
	}
	header := versionLine.FindSubmatchIndex(text[:min(len(text), 100)])
	if header == nil {
		return nil, fail(0, "this is not an opgen lock file", restore)
	}
	if version := string(text[header[2]:header[3]]); version != strconv.Itoa(lockVersion) {
		return nil, fail(header[0], fmt.Sprintf("the lock file has format %s, and this opgen reads format %d", version, lockVersion),
			"upgrade opgen")
	}
	l := lock{Surrogate: &Surrogate{}}
	if err := json.Unmarshal(text, &l); err != nil {
		offset := 0
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = int(syntax.Offset)
		} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			offset = int(mismatch.Offset)
		}
		return nil, fail(offset, fmt.Errorf("the lock file is damaged or cut short (%w)", err), restore)
	}
	if l.Checksum != checksum(text) {
		return nil, fail(max(bytes.Index(text, []byte(`"checksum"`)), 0), "the lock file was edited: its checksum does not match", restore)
	}
	if err := l.Validate(); err != nil {
		return nil, fail(0, err, restore)
	}
	return l.Surrogate, nil
}

// unsummed lists the lines that the checksum leaves out. Labels are compared
// with the spec instead, so that changing one touches only its own line.
var unsummed = [][]byte{
	[]byte(`"checksum":`), []byte(`"package":`), []byte(`"name":`), []byte(`"unit":`), []byte(`"description":`),
}

// checksum covers a lock's lines, whatever their indentation and line ends.
func checksum(text []byte) string {
	hash := sha256.New()
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if !slices.ContainsFunc(unsummed, func(key []byte) bool { return bytes.HasPrefix(line, key) }) {
			hash.Write(line)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
