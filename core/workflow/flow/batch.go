package flow

// Batch is several events that happen to an instance at once, such as the answers for many branches of
// an `and`. Tokens move on after the last, so the instance is copied and walked once for all of them.
type Batch []Event

func (b Batch) apply(m *machine) error {
	if len(b) > 1 {
		m.index = IndexTokens(m.Instance)
	}
	for _, event := range b {
		if err := event.apply(m); err != nil {
			return err
		}
	}
	return nil
}

// TokenIndex speeds up finding an instance's tokens by id. It only holds hints, so an index that is
// nil or outdated still gives the right answer.
type TokenIndex map[int]int

// IndexTokens indexes an instance's tokens, if they are too many to search one by one.
func IndexTokens(instance *Instance) TokenIndex {
	const few = 16
	if len(instance.Tokens) <= few {
		return nil
	}
	index := make(TokenIndex, len(instance.Tokens))
	for t := range instance.Tokens {
		index[instance.Tokens[t].ID] = t
	}
	return index
}

// Token returns the token with an id, or nil.
func (index TokenIndex) Token(instance *Instance, id int) *Token {
	if t := index[id]; t < len(instance.Tokens) && instance.Tokens[t].ID == id {
		return &instance.Tokens[t]
	}
	return instance.Token(id)
}

// Awaiting returns the token that still wants the answer to a call, or nil.
func (index TokenIndex) Awaiting(instance *Instance, call Call) *Token {
	if token := index.Token(instance, call.Token); instance.awaitsAt(token, call) {
		return token
	}
	return nil
}

// WaitingFor returns the token of the container step that waits for a child, or nil.
func (index TokenIndex) WaitingFor(parent, child *Instance) *Token {
	token := index.Token(parent, child.ParentToken)
	if token != nil && token.Wait == ForChild && token.Child == child.ID && parent.State != Stale {
		return token
	}
	return nil
}
