package service

import (
	"cmp"
	"iter"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
)

func (in *view) listPublications(request api.PublicationsRequest) (api.Page[api.Publication], error) {
	path, err := content.CleanPath(cmp.Or(request.Path, "/"))
	if err != nil {
		return api.Page[api.Publication]{}, err
	}
	path, _ = content.Split(path)
	list := func(after string) iter.Seq2[string, *live.Row] { return in.log(path, after) }
	if request.At != "" {
		at, err := in.readMoment(request.At)
		if err != nil {
			return api.Page[api.Publication]{}, err
		}
		list = func(after string) iter.Seq2[string, *live.Row] { return live.At(in.r, path, at, after) }
	}
	readable := func(row *live.Row) bool { return in.user.Can(access.Read, row.Path) }
	return pageOf(request.Paging, where(list, readable), nil, presentRow)
}

func (in *view) log(path, after string) iter.Seq2[string, *live.Row] {
	var present []uint64
	if path != "/" { // which has every row anyway
		present = append(gate.DocumentsBelow(in.r, path), gate.DocumentAt(in.r, path))
	}
	return live.Log(in.r, path, present, after)
}

func presentRow(row *live.Row) api.Publication {
	origin := row.Grounds.Origin
	shown := api.Publication{
		Time: row.Time, Path: row.Path, Action: api.PublicAction(row.Action), Revision: row.Revision,
		Authors: review.Names(row.Authors), Approvers: review.Names(row.Grounds.Approvers), Release: origin.Release,
		Cause: string(row.Grounds.Cause), By: origin.Requester.User, Actor: origin.Requester.Actor, Override: origin.Override,
		Ended: origin.Ended, SelfApproved: row.SelfApproved(), Unknown: row.Unknown,
	}
	if origin.Request != 0 {
		shown.Instance = formatID(origin.Request)
	}
	if origin.Run != 0 {
		shown.Run = formatID(origin.Run)
	}
	if len(origin.Models) > 0 {
		shown.Model = origin.Models[len(origin.Models)-1]
	}
	return shown
}
