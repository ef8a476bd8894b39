package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/opgen/opgen/internal/words"
	"github.com/opgen/opgen/surrogate"
)

var infoCommand = &command{
	name:    "info",
	args:    "[--json] [DIR]",
	summary: "Show the surrogate's size, runs, errors and statistics",
	details: "Everything comes from opgen.lock; no model is run. Errors are relative to each\noutput's spread over the inputs' distributions.",
	example: "opgen info --json ./well",
	setup: func(flags *pflag.FlagSet) action {
		asJSON := flags.Bool("json", false, "print JSON")
		return func(_ context.Context, args []string) error {
			s, err := loadLock(args)
			if err != nil {
				return err
			}
			if *asJSON {
				return printJSON(newInfo(s))
			}
			return printInfo(os.Stdout, s)
		}
	},
}

type info struct {
	Package      string              `json:"package"`
	Method       string              `json:"method"`
	Structure    string              `json:"structure"`
	Precision    surrogate.Precision `json:"precision"`
	Runs         int                 `json:"runs"`
	Holdout      int                 `json:"holdout"`
	Folds        int                 `json:"folds,omitempty"`
	Failed       int                 `json:"failed"`
	Terms        int                 `json:"terms"`
	Coefficients int                 `json:"coefficients"`
	Network      *networkInfo        `json:"network,omitempty"`
	Measured     bool                `json:"measured"`
	Tolerance    float64             `json:"tolerance,omitempty"`
	Met          bool                `json:"met"`
	Unseen       float64             `json:"unseen,omitempty"`
	Inputs       []variableInfo      `json:"inputs"`
	Outputs      []outputInfo        `json:"outputs"`
	Notes        []string            `json:"notes,omitempty"`
}

type networkInfo struct {
	Size  int `json:"size"`
	Depth int `json:"depth"`
	Width int `json:"width"`
}

type variableInfo struct {
	surrogate.Label
	Count int `json:"count,omitempty"`
}

type outputInfo struct {
	variableInfo
	Error        float64            `json:"error"`
	Bound        *float64           `json:"bound,omitempty"`
	Worst        *float64           `json:"worst,omitempty"`
	NetworkBound *float64           `json:"network_bound,omitempty"`
	Spread       float64            `json:"spread"`
	Structure    string             `json:"structure,omitempty"`
	Drawing      []string           `json:"drawing,omitempty"`
	Rank         int                `json:"rank"`
	Constant     bool               `json:"constant"`
	Exact        bool               `json:"statistics_exact"`
	Mean         any                `json:"mean"` // a number for a scalar, and else a list
	Deviation    any                `json:"deviation"`
	Variance     any                `json:"variance"`
	First        map[string]float64 `json:"sobol_first"`
	Total        map[string]float64 `json:"sobol_total"`
}

func newInfo(s *surrogate.Surrogate) *info {
	b, summary, expansions := &s.Build, s.Summary(), s.Expansions()
	result := &info{
		Package: s.Package, Method: b.Method, Structure: summary.Description, Precision: summary.Precision,
		Runs: b.Runs(), Holdout: len(b.Holdout), Folds: b.Folds, Failed: len(b.Failed),
		Terms: summary.Size("terms"), Coefficients: summary.Size("coefficients"),
		Measured: b.Measured(), Tolerance: b.Tolerance, Met: b.Met, Unseen: b.Unseen, Notes: b.Notes,
	}
	if size := summary.Size("network weights"); size > 0 {
		result.Network = &networkInfo{size, summary.Size("network depth"), summary.Size("network width")}
	}
	for _, in := range s.Inputs {
		result.Inputs = append(result.Inputs, variableInfo{in.Label, in.Count})
	}
	for i, st := range s.Statistics() {
		out, variances := &s.Outputs[i], make([]*float64, len(st.Variance))
		for k := range variances {
			if squareFits(st.Deviation[k]) {
				variances[k] = &st.Variance[k]
			}
		}
		o := outputInfo{
			variableInfo: variableInfo{out.Label, out.Count},
			Error:        out.Accuracy.Error, Spread: out.Accuracy.Spread, Rank: rank(summary.Structures[i], expansions[i]),
			Constant: st.Constant(), Exact: st.Exact, Mean: st.Mean, Deviation: st.Deviation, Variance: variances,
			First: map[string]float64{}, Total: map[string]float64{},
		}
		if b.Measured() {
			o.Bound, o.Worst = &out.Accuracy.Bound, &out.Accuracy.Worst
		}
		if e := expansions[i]; e != nil && e.Emulated {
			o.NetworkBound = &e.Bound
		}
		if structure := summary.Structures[i]; structure != nil {
			o.Structure, o.Drawing = structure.String(), words.NewOutline(s, structure, words.Printable).Drawing()
			if structure.Emulated {
				o.NetworkBound = &structure.Bound
			}
		}
		if out.Count == 0 {
			o.Mean, o.Deviation, o.Variance = st.Mean[0], st.Deviation[0], variances[0]
		}
		for g, in := range s.Inputs {
			o.First[in.Name], o.Total[in.Name] = st.First[g], st.Total[g]
		}
		result.Outputs = append(result.Outputs, o)
	}
	return result
}

// rank is the number of components that an output's values are made from.
func rank(structure *surrogate.Structure, e *surrogate.Expansion) int {
	if e == nil {
		return structure.Rank
	}
	return e.Rank()
}

// squareFits reports whether a float64 holds all digits of a deviation's square.
func squareFits(deviation float64) bool {
	return deviation == 0 || 0x1p-511 <= deviation && deviation < 0x1p512
}

func printInfo(to io.Writer, s *surrogate.Surrogate) error {
	summary, expansions := s.Summary(), s.Expansions()
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s\n\n", words.Verdict(s))
	fmt.Fprintf(w, "package\t%s\n", words.Printable(s.Package))
	fmt.Fprintf(w, "method\t%s\n", words.Printable(s.Build.Method))
	fmt.Fprintf(w, "runs\t%s\n", words.Runs(&s.Build))
	fmt.Fprintf(w, "size\t%s, in %s\n", summary.Description, summary.Precision)
	for _, note := range s.Build.Notes {
		fmt.Fprintf(w, "note\t%s\n", words.Printable(note))
	}
	fmt.Fprint(w, "\ninputs\n")
	for i := range s.Inputs {
		in := &s.Inputs[i]
		fmt.Fprintf(w, "  %s\t%s\t%s\n", labelText(in.Label), words.Shape(in.Count, in.Field), words.Law(in))
	}
	for i, st := range s.Statistics() {
		printOutputInfo(w, s, &s.Outputs[i], expansions[i], summary.Structures[i], &st)
	}
	return w.Flush()
}

func labelText(l surrogate.Label) string {
	if l.Unit == "" {
		return words.Printable(l.Name)
	}
	return fmt.Sprintf("%s (%s)", words.Printable(l.Name), words.Printable(l.Unit))
}

func printOutputInfo(w io.Writer, s *surrogate.Surrogate, out *surrogate.Output, e *surrogate.Expansion, structure *surrogate.Structure, st *surrogate.Statistics) {
	fmt.Fprintf(w, "\noutput %s", labelText(out.Label))
	if out.Count > 0 {
		fmt.Fprintf(w, ": %s, of rank %d", words.Shape(out.Count, out.Field), rank(structure, e))
	}
	if a := out.Accuracy; s.Build.Measured() {
		fmt.Fprintf(w, "\n  error\t%s measured, bound %s, worst %s\n", words.Ratio(a.Error), words.Ratio(a.Bound), words.Ratio(a.Worst))
	} else {
		fmt.Fprintf(w, "\n  error\t%s, an estimate\n", words.Ratio(a.Error))
	}
	if e != nil && e.Emulated {
		fmt.Fprintf(w, "  network\tproved within %s of the polynomial, whose statistics follow\n", words.Number(e.Bound, 2))
	}
	if structure != nil {
		fmt.Fprintf(w, "  structure\t%s\n", strings.Join(words.NewOutline(s, structure, words.Printable).Drawing(), "\n\t"))
		if structure.Emulated {
			fmt.Fprintf(w, "  network\tproved within %s of that\n", words.Number(structure.Bound, 2))
		}
	}
	digits, kind := 8, ""
	if !st.Exact {
		kind = " (approximate)"
	}
	if st.Rough {
		digits = 5
	}
	if st.Constant() {
		fmt.Fprintf(w, "  constant\t%s\n", words.Span(st.Mean, digits))
		return
	}
	fmt.Fprintf(w, "  mean\t%s%s\n", words.Span(st.Mean, digits), kind)
	if squareFits(slices.Min(st.Deviation)) && squareFits(slices.Max(st.Deviation)) {
		fmt.Fprintf(w, "  variance\t%s%s\n", words.Span(st.Variance, digits), kind)
	}
	fmt.Fprintf(w, "  deviation\t%s%s\n", words.Span(st.Deviation, digits), kind)

	const most = 20
	order := st.Ranking()
	fmt.Fprintf(w, "\n  Sobol' indices%s\tfirst\ttotal\n", kind)
	for _, g := range order[:min(len(order), most)] {
		fmt.Fprintf(w, "  %s\t%.4f\t%.4f\n", words.Printable(s.Inputs[g].Name), st.First[g], st.Total[g])
	}
	if len(order) > most {
		fmt.Fprintf(w, "  and %d more, which --json lists\n", len(order)-most)
	}
}
