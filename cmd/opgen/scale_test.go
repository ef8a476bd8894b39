package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"html"
	"math"
	"regexp"
	"testing"

	"github.com/opgen/opgen/internal/diff"
	"github.com/opgen/opgen/internal/report"
	"github.com/opgen/opgen/internal/surrogatetest"
	"github.com/opgen/opgen/surrogate"
)

// scaled returns a random surrogate whose values are multiplied by a factor.
func scaled(shape surrogatetest.Shape, factor float64) *surrogate.Surrogate {
	s := surrogatetest.RandomComposition(1, shape)
	scale := func(v []float64, by float64) {
		for i := range v {
			v[i] *= by
		}
	}
	for i := range s.Outputs {
		out, by := &s.Outputs[i], factor
		scale(out.Offset, factor)
		for _, mode := range out.Modes {
			scale(mode, factor)
			by = 1
		}
		switch l := &out.Link; l.Kind {
		case surrogate.Exponential:
			shift := math.Log(factor)
			l.Lo, l.Hi, out.Terms[0].Coefficients[0], by = l.Lo+shift, l.Hi+shift, out.Terms[0].Coefficients[0]+shift, 1
		case surrogate.Reciprocal:
			l.Lo, l.Hi, by = l.Lo/factor, l.Hi/factor, 1/factor
		}
		for _, term := range out.Terms {
			scale(term.Coefficients, by)
		}
	}
	return s.Surrogate()
}

func TestStatisticsAtAnyScale(t *testing.T) {
	notFinite, picture := regexp.MustCompile(`Inf\b|NaN|constant`), regexp.MustCompile(`base64,([^"]*)`)
	for _, shape := range []surrogatetest.Shape{
		{Terms: 6}, {Terms: 6, Size: 5, Rank: 2}, {Inputs: 2, Terms: 4, Outputs: 2, Links: true},
	} {
		other := shape
		other.Terms++
		want, wantMoved := newInfo(scaled(shape, 1)), diff.Compare(scaled(shape, 1), scaled(other, 1)).Largest()
		for _, factor := range []float64{1e200, 1e-200} {
			s := scaled(shape, factor)
			got, moved := newInfo(s), diff.Compare(s, scaled(other, factor)).Largest()
			if _, err := json.Marshal(got); err != nil {
				t.Errorf("%+v at %v: %v", shape, factor, err)
			}
			ratios := []float64{moved.Typical / wantMoved.Typical, moved.Worst / wantMoved.Worst}
			for i, out := range got.Outputs {
				ratios = append(ratios, out.Total["x1"]/want.Outputs[i].Total["x1"])
			}
			plain := scaled(shape, 1).Statistics()
			for i, st := range s.Statistics() {
				ratios = append(ratios, st.Mean[0]/factor/plain[i].Mean[0], st.Deviation[0]/factor/plain[i].Deviation[0])
			}
			for i, ratio := range ratios {
				if !(math.Abs(ratio-1) < 1e-6) {
					t.Errorf("%+v at %v: figure %d is off by a factor of %v", shape, factor, i, ratio)
				}
			}

			page, err := report.HTML(s)
			text := bytes.NewBuffer(picture.ReplaceAll(page, nil))
			for _, match := range picture.FindAllSubmatch(page, -1) {
				svg, _ := base64.StdEncoding.DecodeString(html.UnescapeString(string(match[1])))
				text.Write(svg)
			}
			printInfo(text, s)
			if word := notFinite.Find(text.Bytes()); word != nil || err != nil {
				t.Errorf("%+v at %v: the report or info says %q: %v", shape, factor, word, err)
			}
		}
	}
}
