package runner

import (
	"slices"
	"time"

	"github.com/opgen/opgen/builder/store"
)

// A Summary describes the stored runs of one version of a model.
type Summary struct {
	Key      store.Key
	Model    string
	Runs     int // finished, with the imported ones
	Imported int
	Failed   int
	Typical  time.Duration // the median time of a run, if known
}

func summarise(key store.Key, log *store.Log) Summary {
	s := Summary{Key: key, Model: log.Model.Name}
	var times []time.Duration
	for _, e := range log.Entries() {
		if e.Failed {
			s.Failed++
			continue
		}
		s.Runs++
		if e.Imported {
			s.Imported++
		}
		if e.Took > 0 {
			times = append(times, e.Took)
		}
	}
	if slices.Sort(times); len(times) > 0 {
		s.Typical = times[len(times)/2]
	}
	return s
}
