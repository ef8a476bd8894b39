package builder

import (
	"slices"

	"github.com/opgen/opgen/internal/fit/domain"
	"github.com/opgen/opgen/internal/fit/sample"
	"github.com/opgen/opgen/internal/linalg"
	"github.com/opgen/opgen/surrogate"
)

func projects(s surrogate.Stage) bool {
	_, ok := s.(*surrogate.ProjectionStage)
	return ok
}

// limitProjections refuses the points that lie beyond the runs along learned directions.
func (b *build) limitProjections(c *surrogate.Composition, d *draft) error {
	const negligible = 1e-4 // of a model's inputs; of a table's, about one in as many as it has rows lies beyond them
	reason, typical, known, share := surrogate.Improbable, d.survey, slices.Concat(b.fitted, d.survey, d.extremes), negligible
	if !b.choosesPoints() {
		reason, typical, known, share = surrogate.Remote, b.fitted, b.fitted, noteworthy
	}
	s, first := c.Surrogate(), len(c.Limits)
	for i, stage := range s.Stages {
		stage, ok := stage.(*surrogate.ProjectionStage)
		if !ok {
			continue
		}
		values, alone := surrogate.Span{Stage: i + 1, Count: len(stage.Modes[0])}, s.Unguarded()
		alone.Outputs = []surrogate.Output{{From: surrogate.Spans{values}, Count: values.Count}}
		places, err := predict(b.space.predictor(alone), slices.Concat(typical, known))
		if err != nil {
			return err
		}
		p := domain.Projection{
			Values: values, Radius: stage.Radius, Weights: weightsOf(typical),
			Typical: linalg.Stack(valuesOf(places[:len(typical)])), Known: linalg.Stack(valuesOf(places[len(typical):])),
		}
		c.Limits = append(c.Limits, surrogate.Limit{Core: p.Beyond(share), Reason: reason})
	}
	if added := c.Limits[first:]; len(added) > 0 && reason == surrogate.Remote {
		points := weighted(sample.Weighted(b.space.problem.Joint(), b.surveySize(), b.spec.Seed, sample.Survey))
		rare := b.space.predictor(c.Surrogate()).share(points) > 1-noteworthy
		for i := range added {
			added[i].Rare = rare
		}
	}
	return nil
}
