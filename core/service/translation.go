package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/translation"
)

func (in *view) exportXLIFF(request api.NodeRequest) (api.XLIFF, error) {
	payload, err := in.findPayload(request.Path)
	if err != nil {
		return api.XLIFF{}, err
	}
	text, err := translation.Export(in.r, payload.Path)
	return api.XLIFF{Path: payload.Path, Text: text}, err
}
