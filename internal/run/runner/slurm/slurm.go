// Package slurm makes runs as job arrays on a cluster whose nodes share the
// run store's file system.
//
// Tasks leave their results in files, and these are the truth: Slurm is asked
// only to learn which tasks will never deliver. The jobs outlive a build that
// is killed, and the next one takes them over.
package slurm

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/internal/run/model"
	"github.com/opgen/opgen/internal/run/store"
)

// program is the name of the copy of this program that tasks run.
const program = "opgen.exe"

// A Cluster runs a model on Slurm.
type Cluster struct {
	spec   *spec.Spec
	dir    string
	notice io.Writer
	model  *model.Prepared
	limits limits
}

// Open prepares the model in a folder that only one build uses at a time.
func Open(ctx context.Context, s *spec.Spec, dir string, notice io.Writer) (*Cluster, error) {
	limits, err := siteLimits(ctx)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), error(s.Errorf(&s.Run.Slurm, "cannot use Slurm: %v", err)))
	}
	c := &Cluster{spec: s, dir: dir, notice: notice, limits: limits}
	if c.model, err = model.Prepare(ctx, s, filepath.Join(dir, unique())); err == nil {
		err = copyProgram(filepath.Join(c.model.Dir, program))
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func unique() string { return rand.Text()[:12] }

func copyProgram(to string) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(to, binary, 0o777)
}

// Close removes the files that no job needs any more.
func (c *Cluster) Close() { tidy(c.dir, "") }

// Run is like [model.Pool.Run]. If the context ends, the jobs are cancelled.
func (c *Cluster) Run(ctx context.Context, points [][]float64, done func(i int, r model.Result) (more bool)) error {
	defer tidy(c.dir, c.model.Dir)
	b := &batch{Cluster: c, points: points, done: done, awaited: map[*job]map[int]int{}, strikes: map[int]int{}}
	if err := b.attach(ctx); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return b.follow(ctx)
}

// newJob writes the files of a job for some points.
func (c *Cluster) newJob(points [][]float64, throttle int) (*job, error) {
	path, err := filepath.Abs(c.spec.Resolve(spec.File))
	if err != nil {
		return nil, err
	}
	j := &job{
		SpecPath: path, SpecText: c.spec.Text(), Run: c.spec.Run, Model: *c.model, Throttle: throttle,
		dir: filepath.Join(c.model.Dir, jobPrefix+unique()),
	}
	for _, point := range points {
		j.IDs = append(j.IDs, store.PointID(point))
	}
	err = j.create()
	for task, own := range slices.Collect(slices.Chunk(points, j.Run.Slurm.RunsPerTask)) {
		err = cmp.Or(err, save(j.input(task), own))
	}
	if err != nil {
		os.RemoveAll(j.dir)
	}
	return j, err
}

func (c *Cluster) noticef(format string, args ...any) { fmt.Fprintf(c.notice, format+"\n", args...) }
