package service

import (
	"io"
	"strings"

	"github.com/wftui/wftui/core/fault"
)

// MaxUploadBytes bounds one upload.
const MaxUploadBytes = 16 << 30

// upload returns the bytes that came with the request.
func (c *call) upload() io.Reader {
	all := c.unlimitedUpload()
	return io.MultiReader(io.LimitReader(all, MaxUploadBytes), refuseMore{all})
}

func (c *call) unlimitedUpload() io.Reader {
	if c.request.Upload == nil {
		return strings.NewReader("")
	}
	return c.request.Upload
}

type refuseMore struct{ rest io.Reader }

func (r refuseMore) Read(p []byte) (int, error) {
	if n, err := r.rest.Read(p); n == 0 {
		return 0, err
	}
	return 0, fault.Invalid.New("the upload is larger than %d GiB", MaxUploadBytes>>30)
}
