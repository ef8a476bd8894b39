package model

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/paths"
)

// A layout says what a run's folder starts with.
type layout struct {
	*Prepared
	spec          *spec.Spec
	inner         string // the working directory, within the folder
	copies, links []paths.Placement
}

func (l *layout) workingDir(folder string) string { return filepath.Join(folder, l.inner) }

// create makes a new folder.
func (l *layout) create() (string, error) {
	if err := l.checkFiles(); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(l.Dir, "run")
	if err != nil {
		return "", err
	}
	dir := l.workingDir(folder)
	err = os.MkdirAll(dir, 0o777)
	for _, p := range l.copies {
		err = cmp.Or(err, copyAll(absolute(l.spec, p.From), filepath.Join(dir, p.To)))
	}
	for _, p := range l.links {
		err = cmp.Or(err, link(absolute(l.spec, p.From), filepath.Join(dir, p.To)))
	}
	return folder, err
}

// link falls back on a copy, since Windows lets few users make links.
func link(from, to string) error {
	os.MkdirAll(filepath.Dir(to), 0o777)
	if err := os.Symlink(from, to); err == nil || errors.Is(err, os.ErrExist) {
		return nil
	}
	return copyAll(from, to)
}

// copyAll follows links, so that no run can write to the originals.
func copyAll(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		names, err := source.Readdirnames(0)
		err = cmp.Or(err, os.MkdirAll(to, 0o777))
		for _, name := range names {
			err = cmp.Or(err, copyAll(filepath.Join(from, name), filepath.Join(to, name)))
		}
		return err
	}
	os.MkdirAll(filepath.Dir(to), 0o777)
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close())
}

// keep attaches a folder and a process's output to a failure. After a success
// or any other error it removes the folder.
func keep(err error, folder string, stdout, stderr *tail) error {
	failure, ok := errors.AsType[*Failure](err)
	if !ok {
		os.RemoveAll(folder)
		return err
	}
	failure.Folder = folder
	for i, output := range []*tail{stdout, stderr} {
		if output != nil && len(bytes.TrimSpace(output.text())) > 0 {
			os.WriteFile(filepath.Join(folder, []string{"opgen.stdout", "opgen.stderr"}[i]), output.text(), 0o666)
			failure.Output = LastLines(output.text())
		}
	}
	return failure
}

// LastLines returns as much of the end of a log as a message has room for.
func LastLines(log []byte) string {
	lines := strings.Split(strings.TrimSpace(string(log[max(0, len(log)-2000):])), "\n")
	return strings.ToValidUTF8(strings.Join(lines[max(0, len(lines)-12):], "\n"), "?")
}

// A tail keeps the end of what is written to it: at least 1 MiB, and extra.
type tail struct {
	extra int

	mu   sync.Mutex
	data []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if size := 1<<20 + t.extra; len(t.data) > 2*size {
		t.data, t.cut = append(t.data[:0], t.data[len(t.data)-size:]...), true
	}
	return len(p), nil
}

func (t *tail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data, t.cut = t.data[:0], false
}

// text returns the whole lines kept, once the writer has ended.
func (t *tail) text() []byte {
	if t.cut {
		return t.data[bytes.IndexByte(t.data, '\n')+1:]
	}
	return t.data
}
