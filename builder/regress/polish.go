package regress

import "github.com/opgen/opgen/builder/regress/dense"

func (l *learner) polish(a *axes, runs *runs) dense.Matrix { return l.post.mean }
