// Package runner gets a model's values at points: from the run store if they
// are there, and otherwise from the model, storing each as soon as it is made.
package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/opgen/opgen/builder/model"
	"github.com/opgen/opgen/builder/runner/slurm"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/builder/store"
)

// Options are the optional parts of a [Runner].
type Options struct {
	Func     model.Func     // runs in this process, in place of the spec's model
	Log      io.Writer      // gets notices, a line each
	Progress func(Progress) // is called after each run, one call at a time
}

// Progress reports one run.
type Progress struct {
	Reused bool // it came from the store
	Failed bool
}

// A Run is the model's answer at a point.
type Run struct {
	ID  string    // a short hash of In
	In  []float64 // as the solver saw it
	Out []float64
	Err error // a [*RunError], only under on_failure: skip
}

// An engine makes runs, as [model.Pool] does.
type engine interface {
	Run(ctx context.Context, points [][]float64, done func(int, model.Result) (more bool)) error
	Close()
}

// A Runner serves one build. Another of the same model waits until it is closed.
// Its methods must be called one at a time.
type Runner struct {
	spec    *spec.Spec
	options Options
	store   store.Store
	key     store.Key
	log     *store.Log
	engine  engine        // nil until a run is needed
	old     []store.Entry // the runs to check the model against; nil once that is done
	works   bool          // the model has given a result, now or earlier
}

func storeOf(s *spec.Spec) store.Store {
	dir, _ := filepath.Abs(s.Resolve(s.Run.Store))
	return store.Store(dir)
}

// keyOf returns the key of the solver on this machine or, if there is none, of
// the one last built with.
func keyOf(s *spec.Spec, fingerprint string) (store.Key, error) {
	solver, err := model.Solver(s)
	if solver == "" && err == nil {
		solver, err = storeOf(s).Solver(fingerprint)
	}
	return store.Key{Fingerprint: fingerprint, Solver: solver}, err
}

// SolverChanged reports whether the store shows that the solver's binary
// differs from the one last built with; see [Runner.Built]. It creates nothing.
func SolverChanged(s *spec.Spec, fingerprint string) (bool, error) {
	last, err := storeOf(s).Solver(fingerprint)
	if last == "" {
		return false, err
	}
	key, err := keyOf(s, fingerprint)
	return err == nil && key.Solver != last, err
}

// Open opens the store for the model with that fingerprint. The model itself is
// compiled or contacted only when a run is needed.
func Open(ctx context.Context, s *spec.Spec, fingerprint string, o Options) (*Runner, error) {
	o.Log = cmp.Or(o.Log, io.Discard)
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	key, err := keyOf(s, fingerprint)
	if err != nil {
		return nil, err
	}
	r := &Runner{spec: s, options: o, store: storeOf(s), key: key}
	if r.log, err = r.store.Open(ctx, key, describe(s), o.Log); err != nil {
		return nil, err
	}
	os.RemoveAll(r.log.Path(workFolder)) // of a build that was killed
	err = slurm.Collect(r.slurmFolder(), r.keepLate)
	if last, _ := r.store.Solver(fingerprint); last == "" && err == nil {
		err = r.Built()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	for _, e := range r.log.Entries() {
		r.works = r.works || !e.Failed
		if !e.Failed && !e.Imported && !e.Doubted {
			r.old = append(r.old, e)
		}
	}
	return r, nil
}

func describe(s *spec.Spec) store.Model {
	m := store.Model{Name: model.Name(s)}
	for _, in := range s.Inputs {
		m.Inputs = append(m.Inputs, store.Variable{Name: in.Name, Count: in.Count})
	}
	for _, out := range s.Outputs {
		m.Outputs = append(m.Outputs, store.Variable{Name: out.Name, Count: out.Count})
	}
	return m
}

// Built records that the lock file now rests on this solver's runs. Until it is
// called, [SolverChanged] goes on reporting a change.
func (r *Runner) Built() error {
	if r.key.Solver == "" {
		return nil
	}
	return r.store.SetSolver(r.key)
}

// Close ends the model's processes and releases the store.
func (r *Runner) Close() error {
	if r.engine != nil {
		r.engine.Close()
	}
	os.RemoveAll(r.log.Path(workFolder))
	return r.log.Close()
}

// Batch returns the points stored under a key. If there are none yet, it stores
// and returns those proposed.
func (r *Runner) Batch(key string, propose func() [][]float64) ([][]float64, error) {
	points, found, err := r.log.Batch(key)
	if found || err != nil {
		return points, err
	}
	points = propose()
	return points, r.log.PutBatch(key, points)
}

// Imported returns the imported runs that answered no pending point, by ID.
func (r *Runner) Imported() ([]Run, error) {
	var runs []Run
	for _, e := range r.log.Entries() {
		if !e.Imported {
			continue
		}
		if run, err := r.log.Get(e.ID); err != nil {
			return nil, err
		} else if run != nil {
			runs = append(runs, Run{ID: e.ID.String(), In: run.In, Out: run.Out})
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(a.ID, b.ID) })
	return runs, nil
}

// Stored returns the number of this model's finished runs, and the median time
// of one. If it has none, the time is that of the latest model that has, or 0.
func (r *Runner) Stored() (count int, typical time.Duration) {
	own := summarise(r.key, r.log)
	for _, key := range r.store.Keys() {
		if own.Typical > 0 {
			break
		}
		if log, err := r.store.Read(key, io.Discard); err == nil {
			own.Typical = summarise(key, log).Typical
			log.Close()
		}
	}
	return own.Runs, own.Typical
}

// Folders beside the log.
const (
	workFolder   = "work"
	failedFolder = "failed"
)

func (r *Runner) newEngine(ctx context.Context) (engine, error) {
	if r.options.Func != nil {
		return model.NewFuncPool(r.spec, r.options.Func), nil
	}
	if r.spec.Run.Slurm != nil {
		return slurm.Open(ctx, r.spec, r.slurmFolder(), r.options.Log)
	}
	prepared, err := model.Prepare(ctx, r.spec, r.log.Path(workFolder))
	if err != nil {
		return nil, err
	}
	return prepared.Start(ctx, r.spec)
}

func (r *Runner) slurmFolder() string { return r.log.Path("slurm" + r.key.Solver) }

// keepLate stores a run that finished while no build was there.
func (r *Runner) keepLate(in []float64, result model.Result) error {
	id := store.PointID(in)
	if old, err := r.log.Get(id); err != nil || old != nil && !old.Failed {
		return err
	}
	return r.log.Put(&store.Run{Entry: store.Entry{ID: id, Took: result.Took}, In: in, Out: result.Out})
}

func (r *Runner) noticef(format string, args ...any) {
	fmt.Fprintf(r.options.Log, format+"\n", args...)
}
