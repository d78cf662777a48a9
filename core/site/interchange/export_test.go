package interchange

import "iter"

// OpenFolder spares tests zipping their files.
func OpenFolder(files iter.Seq[File], o Options) (*Upload, error) {
	if err := o.clean(); err != nil {
		return nil, err
	}
	top, err := listFolder(o.Name, files)
	if err != nil {
		return nil, err
	}
	var skipped warnings
	top.followLinks(&skipped)
	return openListed(top, nil, o, skipped)
}
