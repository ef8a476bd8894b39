package model

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/paths"
)

// An Environment is what a model may depend on beyond its [Fingerprint] and its
// [Solver]: the files that lie beside it or that its text mentions, and the
// compiler's settings. It is a guess, so a change in it is a reason to repeat
// some runs, and no proof that the model has changed.
type Environment struct {
	spec     *spec.Spec
	settings map[string]string
	texts    []text
	folders  []string

	ownsGo bool // the fingerprint covers the Go files that matter
}

// Limits on a scan, so that it takes a moment whatever lies beside a solver.
const (
	maxEntries       = 10_000   // of all folders together, the nearest first
	maxFolderEntries = 2_000    // a larger folder holds results, and is passed over
	maxHashedFile    = 4 << 20  // bytes; a larger file is known by its size and time
	maxHashed        = 64 << 20 // and so are all files after this many bytes
)

// NewEnvironment finds where a scan of a model's environment starts.
func NewEnvironment(s *spec.Spec) (*Environment, error) {
	m, e := &s.Model, &Environment{spec: s, settings: map[string]string{}}
	listed, _ := matches(s, slices.Concat(m.Sources, m.Copy, m.Link))
	e.texts = []text{{dir: absolute(s, "."), words: slices.Concat(listed, m.Decks), own: true}}
	return e, kindOf(s).surroundings(e)
}

// Scan returns a stamp for each file and setting, which changes when that does.
// Files are named relative to the spec, unless they lie far from it.
func (e *Environment) Scan() map[string]string {
	c := &scan{
		spec: e.spec, dir: absolute(e.spec, "."), stamps: maps.Clone(e.settings),
		ownsGo: e.ownsGo, texts: slices.Clone(e.texts), seen: map[string]bool{realPath(absolute(e.spec, e.spec.Run.Store)): true},
	}
	for i := 0; i < len(c.texts); i++ {
		c.follow(c.texts[i])
	}
	c.folders = append(c.folders, e.folders...)
	for i := 0; i < len(c.folders) && c.entries < maxEntries; i++ {
		c.list(c.folders[i])
	}
	for _, deck := range e.spec.Model.Decks { // the fingerprint allows for renamed inputs
		delete(c.stamps, c.name(absolute(e.spec, deck)))
	}
	return c.stamps
}

// A scan is the state of one call of [Environment.Scan].
type scan struct {
	spec    *spec.Spec
	dir     string
	stamps  map[string]string
	texts   []text          // whose mentions are to be followed
	folders []string        // whose files are to be stamped
	seen    map[string]bool // folders, by their real paths
	ownsGo  bool
	callsGo bool // if not, Go files are in the fingerprint or no part of the model

	entries, words int
	hashed         int64
}

func (c *scan) name(path string) string {
	relative, err := filepath.Rel(c.dir, path)
	if err != nil || strings.Count(relative, "..") >= strings.Count(c.dir, string(filepath.Separator)) {
		return path
	}
	return relative
}

const programMark = "program "

// IsProgram reports whether a stamp is that of an executable file.
func IsProgram(stamp string) bool { return strings.HasPrefix(stamp, programMark) }

// stamp records a regular file, and reports whether it is new to the scan.
func (c *scan) stamp(path string, info fs.FileInfo) bool {
	name := c.name(path)
	if c.stamps[name] != "" || !info.Mode().IsRegular() || filepath.Ext(path) == ".go" && !c.callsGo {
		return false
	}
	stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	if info.Size() <= maxHashedFile && c.hashed < maxHashed {
		c.hashed += info.Size()
		if sum, err := sumFile(path); err == nil {
			stamp = sum[:16]
		}
	}
	if _, err := exec.LookPath(path); err == nil {
		stamp = programMark + stamp
	}
	c.stamps[name] = stamp
	return true
}

// list stamps a folder's files, and queues its folders.
func (c *scan) list(dir string) {
	real := realPath(dir)
	if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		target, _ := os.Readlink(dir)
		c.stamps[c.name(dir)] = shortSum(target) // it may turn from one known folder to another
	}
	if c.seen[real] || isShared(real) && dir != c.dir {
		return
	}
	c.seen[real] = true
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	names, _ := folder.Readdirnames(maxFolderEntries + 1)
	folder.Close()
	if c.entries += len(names); len(names) > maxFolderEntries {
		return
	}
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, ".runs") }) { // another package's store
		return
	}
	slices.Sort(names)
	for _, name := range names {
		path := filepath.Join(dir, name)
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir() && !paths.Incidental(name):
			c.folders = append(c.folders, path)
		case !unread.MatchString(name):
			c.stamp(path, info)
		}
	}
}

// unread matches the files that a model is taken not to read, unless it mentions them.
var unread = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`^(readme|licen[cs]e|changelog)(\.txt)?$|\.(md|rst|html|pdf)$`, // documents
	`\.log$|^(nohup|slurm-.*)\.out$`,
	`^\.?opgen[._]|^generate\.go$`,
	`^\.(git|ds_store|nfs|#)|^#|~$|\.sw[a-p]$|^thumbs\.db$`, // what tools and editors leave
}, "|"))

// isShared reports whether a folder holds too much else to say anything about a
// solver that lies in it.
func isShared(dir string) bool {
	home, _ := os.UserHomeDir()
	return dir == filepath.Dir(dir) || systemFolder.MatchString(filepath.ToSlash(dir)) || dir == realPath(home) || dir == realPath(os.TempDir())
}

var systemFolder = regexp.MustCompile(`(?i)^(/private)?(/usr(/local)?|/opt/homebrew)?(/(s?bin|lib(64)?(/[^/]*-gnu)?|include|share|etc|opt|home|users|var|(var/)?tmp))?$|^[a-z]:/windows`)

func realPath(path string) string {
	real, _ := filepath.EvalSymlinks(path)
	return cmp.Or(real, path)
}

// shortSum stamps a setting, which may be no business of the store's.
func shortSum(value string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(value))) }
