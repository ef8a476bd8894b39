package model

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/paths"
)

// A File is one that a model reads, as it was when the model was prepared.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
	Sum      string
}

func snapshot(s *spec.Spec) ([]File, error) {
	sources, err := sourceFiles(s)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, name := range slices.Concat(sources, namedFiles(s), s.Model.Decks) {
		f := File{Path: absolute(s, name)}
		info, err := os.Stat(f.Path)
		if err != nil {
			return nil, err
		}
		if f.Sum, err = sumFile(f.Path); err != nil {
			return nil, err
		}
		f.Size, f.Modified = info.Size(), info.ModTime()
		files = append(files, f)
	}
	return files, nil
}

// checkFiles keeps runs of an edited model from being stored as the old one's.
func (p *Prepared) checkFiles() error {
	for _, f := range p.Files {
		if info, err := os.Stat(f.Path); err == nil && info.Size() == f.Size && info.ModTime().Equal(f.Modified) {
			continue
		}
		if sum, _ := sumFile(f.Path); sum != f.Sum {
			return fmt.Errorf("%s changed during the build, and the model depends on it.\nIf you edited it, generate again. If the solver writes it, delete it here, so that each run writes its own", f.Path)
		}
	}
	return nil
}

func absolute(s *spec.Spec, name string) string {
	path, _ := filepath.Abs(s.Resolve(name))
	return path
}

// matches expands a list of the spec's, and reports an entry that does not exist.
func matches(s *spec.Spec, patterns []string) (names []string, err error) {
	for i, pattern := range patterns {
		found := paths.Match(s.Dir(), pattern)
		if _, absent := os.Stat(s.Resolve(found[0])); absent != nil && err == nil {
			err = s.Errorf(&patterns[i], "there is no file %s; paths are relative to the spec", pattern)
		}
		names = append(names, found...)
	}
	return names, err
}

// placedPaths lists what a command copies or links.
func placedPaths(s *spec.Spec) ([]string, error) {
	copies, err1 := matches(s, s.Model.Copy)
	links, err2 := matches(s, s.Model.Link)
	return append(copies, links...), cmp.Or(err1, err2)
}

// sourceFiles lists the files under sources, and those that count as such.
func sourceFiles(s *spec.Spec) ([]string, error) {
	listed, missing := matches(s, s.Model.Sources)
	own, err := kindOf(s).sources()
	return expand(s, append(listed, own...)), cmp.Or(err, missing)
}

// namedFiles lists the files that a command names, copies or links by a
// relative path, as far as this machine has them.
func namedFiles(s *spec.Spec) []string {
	names, _ := placedPaths(s)
	for i := range s.Model.Command {
		if _, name := argumentFile(s, i); name != "" && !paths.Within(absolute(s, name), absolute(s, ".")) {
			names = append(names, name)
		}
	}
	return expand(s, slices.DeleteFunc(names, filepath.IsAbs))
}

// argumentFile splits an entry of the command that ends in a path relative to
// the spec, such as solver.py or --mesh=wing.msh. The path is empty if it does
// not exist, or if each run has a file of that name. A folder needs a slash.
func argumentFile(s *spec.Spec, i int) (prefix, name string) {
	m := &s.Model
	name = m.Command[i]
	if at := strings.IndexByte(name, '='); at >= 0 && i > 0 {
		prefix, name = name[:at+1], name[at+1:]
	}
	own := m.Written()
	for _, p := range paths.Placements(s.Dir(), slices.Concat(m.Copy, m.Link)...) {
		own = append(own, p.To)
	}
	info, err := os.Stat(s.Resolve(name))
	if err != nil || filepath.IsAbs(name) || filepath.Clean(name) == "." || info.IsDir() && !strings.Contains(name, "/") ||
		i > 0 && slices.ContainsFunc(own, func(path string) bool { return paths.Within(path, name) }) {
		return "", ""
	}
	return prefix, name
}

// findProgram looks for the command's program beside the spec, and then on the PATH.
func findProgram(s *spec.Spec) (string, error) {
	name := s.Model.Command[0]
	path, err := exec.LookPath(absolute(s, name))
	if _, absent := os.Stat(absolute(s, name)); err != nil && filepath.Base(name) == name {
		if found, lookErr := exec.LookPath(name); lookErr == nil || absent != nil {
			return found, lookErr
		}
	}
	return path, err
}

// expand replaces folders by their files, and drops what does not exist.
func expand(s *spec.Spec, names []string) (files []string) {
	for _, name := range names {
		if info, err := os.Stat(s.Resolve(name)); err == nil && info.Mode().IsRegular() {
			files = append(files, filepath.ToSlash(filepath.Clean(name)))
			continue
		}
		entries, _ := os.ReadDir(s.Resolve(name))
		for _, entry := range entries {
			child := filepath.Join(name, entry.Name())
			target, err := os.Stat(s.Resolve(child))
			if err == nil && !paths.Incidental(entry.Name()) && entry.IsDir() == target.IsDir() { // links to folders may loop
				files = append(files, expand(s, []string{child})...)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// isBinary applies git's test, a NUL near the start.
func isBinary(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 8000))
	return bytes.IndexByte(head, 0) >= 0
}

// sumFile hashes a file; if it is text, with its line ends normalised.
func sumFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	h, reader := sha256.New(), bufio.NewReaderSize(file, 1<<16)
	if isBinary(path) {
		_, err = io.Copy(h, reader)
		return hex.EncodeToString(h.Sum(nil)), err
	}
	for err == nil || err == bufio.ErrBufferFull {
		var line []byte
		line, err = reader.ReadSlice('\r')
		h.Write(bytes.TrimSuffix(line, []byte("\r")))
		if err == nil {
			if next, _ := reader.Peek(1); string(next) != "\n" {
				h.Write([]byte("\n"))
			}
		}
	}
	if err != io.EOF {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}
