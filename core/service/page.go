package service

import (
	"encoding/base64"
	"iter"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

// listing visits items after a position, each with its own. The empty position is the start.
type listing[T any] func(after string) iter.Seq2[string, T]

// pageOf makes one page of a listing. It calls count, or without one goes through the whole
// listing, only if the total is asked for.
func pageOf[T, Item any](paging api.Paging, list listing[T], count func() int, present func(T) Item) (api.Page[Item], error) {
	size := paging.Size()
	after, err := decodeCursor(paging.After)
	if err != nil {
		return api.Page[Item]{}, err
	}
	const screenful = 64
	page, last := api.Page[Item]{Items: make([]Item, 0, min(size, screenful))}, ""
	for position, item := range list(after) {
		if len(page.Items) == size {
			page.Next = encodeCursor(last)
			break
		}
		page.Items, last = append(page.Items, present(item)), position
	}
	switch {
	case !paging.Count:
	case paging.After == "" && page.Next == "":
		page.Total = len(page.Items)
	case count != nil:
		page.Total = count()
	default:
		for range list("") {
			page.Total++
		}
	}
	return page, nil
}

func encodeCursor(position string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(position))
}

func decodeCursor(cursor string) (position string, err error) {
	decoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil {
		return "", fault.Invalid.New("%.80q is not the cursor of a page", cursor)
	}
	return string(decoded), nil
}

// where keeps the wanted items of a listing.
func where[T any](list listing[T], wanted func(T) bool) listing[T] {
	return func(after string) iter.Seq2[string, T] {
		return func(yield func(string, T) bool) {
			for position, item := range list(after) {
				if wanted(item) && !yield(position, item) {
					return
				}
			}
		}
	}
}
