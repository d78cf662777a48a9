package model

// MaxDescendants is how many instances one instance may start through containers, at any depth.
// A few small models that contain each other in wide splits would otherwise start millions in one commit.
const MaxDescendants = 50_000

// HasTooManyDescendants reports whether one way through the model can start more than MaxDescendants.
func (m *Model) HasTooManyDescendants(children Children) bool {
	return m.contains != nil && descendants{children, map[string]int{}}.ofSteps(m.Steps) > MaxDescendants
}

// descendants counts them, but no further than is needed to pass the limit.
type descendants struct {
	children Children
	known    map[string]int // by model
}

func (d descendants) ofSteps(steps []*Step) (count int) {
	for _, s := range steps {
		count += d.ofStep(s)
	}
	return min(count, MaxDescendants+1)
}

func (d descendants) ofStep(s *Step) (count int) {
	if s.Kind == Container {
		return 1 + d.ofModel(s.Child)
	}
	for _, branch := range s.Branches {
		if s.Kind == And {
			count += d.ofSteps(branch.Steps)
		} else {
			count = max(count, d.ofSteps(branch.Steps))
		}
	}
	return count
}

func (d descendants) ofModel(id string) int {
	if _, counted := d.known[id]; !counted {
		d.known[id] = 0 // a model that contains itself fails at that step
		if child := d.children(id); child != nil {
			d.known[id] = d.ofSteps(child.Steps)
		}
	}
	return d.known[id]
}
