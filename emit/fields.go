package emit

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/opgen/opgen/surrogate"
)

// fields adds the stages, and the functions and domains of any fields.
func (g *generator) fields() error {
	var domains []*surrogate.Domain
	var declarations []declaration
	for _, variables := range [][]variable{g.Inputs, g.Outputs} {
		for i, v := range variables {
			if v.Field == nil {
				continue
			}
			known := slices.IndexFunc(domains, func(d *surrogate.Domain) bool { return reflect.DeepEqual(d, v.Field) })
			if known < 0 {
				known, domains = len(domains), append(domains, v.Field)
				declarations = append(declarations, declaration{
					fmt.Sprint("domain", known), "is where the values of a field lie", v.Field.Interpolator(),
				})
			}
			variables[i].Domain = declarations[known].name
		}
	}
	if domains == nil {
		return nil
	}
	if err := g.data("domains", declarations...); err != nil {
		return err
	}
	return g.execute("fields.go")
}

// An axis is a direction of a field's domain. In a grid, the node of value i
// on it is i / Stride mod Size.
type axis struct{ Number, Size, Stride int }

// Axes returns the directions of a field's domain.
func (v variable) Axes() []axis {
	if v.Field.Mesh != nil {
		return []axis{{Number: 0}, {Number: 1}}
	}
	axes, stride := make([]axis, len(v.Field.Axes)), v.Count
	for i, a := range v.Field.Axes {
		stride /= len(a.Nodes)
		axes[i] = axis{i, len(a.Nodes), stride}
	}
	return axes
}
