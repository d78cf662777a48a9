package service

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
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

// encodeCursor adds a checksum. Any text is a position, so a mistyped cursor would otherwise skip items unnoticed.
func encodeCursor(position string) string {
	sum := crc32.ChecksumIEEE([]byte(position))
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32([]byte(position), sum))
}

func decodeCursor(cursor string) (position string, err error) {
	if cursor == "" {
		return "", nil
	}
	decoded, _ := base64.RawURLEncoding.DecodeString(cursor) // what is not base64 fails the comparison too
	position = string(decoded[:max(0, len(decoded)-crc32.Size)])
	if encodeCursor(position) != cursor {
		return "", fault.Invalid.New("%.80q is not the cursor of a page; pass the `next` of the page before", cursor)
	}
	return position, nil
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
