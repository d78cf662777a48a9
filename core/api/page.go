package api

import "github.com/wftui/wftui/core/fault"

// MaxPageSize is the most items that one page holds.
const MaxPageSize = 1000

// Paging asks for part of a list.
type Paging struct {
	Limit int    `json:"limit,omitempty"` // 0 or more than MaxPageSize means MaxPageSize
	After string `json:"after,omitempty"` // the Next of the page before
	Count bool   `json:"count,omitempty"` // also fill in Total
}

// Size is the number of items that the page may hold.
func (p Paging) Size() int {
	if p.Limit <= 0 {
		return MaxPageSize
	}
	return min(p.Limit, MaxPageSize)
}

// CheckLimit refuses a negative limit. The service asks every request that has this method.
func (p Paging) CheckLimit() error { return checkLimit(p.Limit) }

func checkLimit(limit int) error {
	if limit < 0 {
		return fault.Invalid.New("the limit is %d, and cannot be negative", limit)
	}
	return nil
}

// Page is part of a list.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty"` // "" on the last page
	Total int    `json:"total,omitempty"`
}
