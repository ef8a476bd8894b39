package surrogate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/opgen/opgen/internal/decimal"
	"github.com/opgen/opgen/internal/program"
)

// MaxDegree is the highest degree of a polynomial in one variable.
const MaxDegree = 1000

// A PolynomialStage gives the components of each of its sums in turn. These
// are polynomials in its argument, and share their bases.
type PolynomialStage struct {
	From Spans `json:"from"`

	// Orthonormal says that the argument is the mapped coordinates, and that the
	// bases are orthonormal under their laws. Statistics are then exact.
	Orthonormal bool `json:"orthonormal,omitempty"`

	Bases []Basis  `json:"bases,omitempty"` // of each variable; none for Legendre's throughout
	Sums  []Series `json:"sums"`
}

// A Series is the terms of a [Polynomial], which give [Polynomial.Rank] components.
type Series struct {
	Float32 bool   `json:"float32,omitempty"`
	Terms   []Term `json:"terms"`
}

func (s Series) rank() int { return (&Polynomial{Terms: s.Terms}).Rank() }

// mark adds the variables that the terms have.
func (s Series) mark(used map[int]bool) {
	for _, t := range s.Terms {
		for _, f := range t.Index {
			used[int(f.Coordinate)] = true
		}
	}
}

func init() { register(new(PolynomialStage)) }

func (*PolynomialStage) kind() string   { return "polynomial" }
func (p *PolynomialStage) reads() Spans { return p.From }

func (p *PolynomialStage) size() (n int) {
	for _, sum := range p.Sums {
		n += sum.rank()
	}
	return n
}

func (p *PolynomialStage) basis(variable int) Basis {
	if p.Bases == nil {
		return Basis{}
	}
	return p.Bases[variable]
}

func (p *PolynomialStage) validate(*validation) error {
	variables := p.From.Size()
	if p.Bases != nil && len(p.Bases) != variables {
		return errors.New("it needs a basis for each variable")
	}
	for _, b := range p.Bases {
		if len(b.A) != len(b.B) || !finite(b.A...) || !finite(b.B...) || slices.Contains(b.B, 0) {
			return errors.New("invalid recurrence")
		}
	}
	for k, sum := range p.Sums {
		if err := p.validateTerms(sum.Terms, variables); err != nil {
			return fmt.Errorf("sum %d: %w", k, err)
		}
	}
	return nil
}

func (p *PolynomialStage) validateTerms(terms []Term, variables int) error {
	if len(terms) == 0 {
		return errors.New("it has no terms")
	}
	for i, t := range terms {
		if i > 0 && terms[i-1].Index.Compare(t.Index) >= 0 {
			return fmt.Errorf("term %d is out of order", i)
		}
		if len(t.Coefficients) == 0 || !finite(t.Coefficients...) {
			return fmt.Errorf("term %d needs finite coefficients", i)
		}
		previous := int32(-1)
		for _, f := range t.Index {
			if f.Coordinate <= previous || int(f.Coordinate) >= variables || f.Degree < 1 || f.Degree > MaxDegree {
				return fmt.Errorf("term %d has an invalid factor", i)
			}
			if b := p.basis(int(f.Coordinate)); b.A != nil && int(f.Degree) > len(b.A) {
				return fmt.Errorf("term %d has a degree beyond its basis", i)
			}
			previous = f.Coordinate
		}
	}
	return nil
}

func (p *PolynomialStage) lower(b *lowering, y program.Value) program.Value {
	bases := make([]program.Recurrence, b.Size(y))
	if p.Bases == nil { // stages that read the same values then share their factors
		if b.legendre[y] == nil {
			b.legendre[y] = bases
		}
		bases = b.legendre[y]
	}
	for _, sum := range p.Sums {
		for _, t := range sum.Terms {
			for _, f := range t.Index {
				bases[f.Coordinate] = p.basis(int(f.Coordinate)).extend(bases[f.Coordinate], int(f.Degree))
			}
		}
	}
	components := make([]program.Value, len(p.Sums))
	for k, sum := range p.Sums {
		lowered := &program.Polynomial{Bases: bases, Error: b.errors[&p.Sums[k]], Narrow: sum.Float32}
		for _, t := range sum.Terms {
			lowered.Terms = append(lowered.Terms, program.Term(t))
		}
		components[k] = b.Series(lowered, sum.rank(), y)
	}
	return b.concat(components)
}

// extend continues the basis's recurrence r up to a degree.
func (b Basis) extend(r program.Recurrence, degree int) program.Recurrence {
	for k := len(r); k < degree; k++ {
		alpha, beta := b.Recurrence(k)
		var behind float64
		if k > 0 {
			_, behind = b.Recurrence(k - 1)
		}
		// Subtracting from zero leaves no negative zero, which no literal has.
		r = append(r, program.Step{Alpha: 1 / beta, Beta: 0 - alpha/beta, Gamma: 0 - behind/beta})
	}
	return r
}

func (p *PolynomialStage) summarise(to *Summary, describe func(Spans) string) string {
	distinct, coefficients := map[string]bool{}, 0
	for _, sum := range p.Sums {
		n := 0
		for _, t := range sum.Terms {
			distinct[t.Index.Key()], n = true, n+len(t.Coefficients)
		}
		to.addProduct(n, sum.Float32)
		coefficients += n
	}
	to.addSize("terms", len(distinct))
	to.addSize("coefficients", coefficients)
	return fmt.Sprintf("polynomial with %s and %s", decimal.Count(len(distinct), "term"), decimal.Count(coefficients, "coefficient")) +
		clause(", applied to a ", describe(p.From))
}

func (p *PolynomialStage) expand(t *trace) (pieces []piece) {
	maps := t.piece(p.From).maps
	if !p.Orthonormal || maps == nil {
		return nil
	}
	coordinates := make([]Coordinate, len(maps))
	for j, m := range maps {
		coordinates[j] = Coordinate{t.laws[j], m, p.basis(j)}
	}
	first := 0
	for k, sum := range p.Sums {
		e := &Expansion{Polynomial: Polynomial{Terms: sum.Terms}, Float32: sum.Float32, sum: &p.Sums[k], coordinates: coordinates}
		pieces = append(pieces, piece{first: first, count: e.Rank(), expansion: e})
		first += e.Rank()
	}
	return pieces
}

func (p *PolynomialStage) outline(o *outlining, own Span) Structure {
	used, terms, first := map[int]bool{}, 0, 0
	for _, sum := range p.Sums {
		end := first + sum.rank()
		if first < own.end() && own.First < end {
			sum.mark(used)
			terms += len(sum.Terms)
		}
		first = end
	}
	return o.leaf("polynomial", " of "+decimal.Count(terms, "term"), p.From, used)
}
