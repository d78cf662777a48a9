#!/bin/sh
# Makes waiting.tar.zst in an empty directory, with the first release as `wftui`, before February 2027.
set -e
export WFTUI_DATA=workspace
model() { echo "{id: $1, starters: [everyone], steps: $2}" > model.yaml; wftui model sync model.yaml; }
page() { wftui --as author content add "/content/site/$1" --type cq:Page "jcr:title=$2"; }
edit() { wftui --as "$1" content set "$2/jcr:content" "jcr:title=$3"; }
file() { echo "$2" > file.txt; wftui --as author content add "$1" --file file.txt; }
request() { wftui --as author start "$1" "/content/site/$2"; }
schedule() { wftui start scheduled_activation "/content/site/$1" --var 'at=2027-02-01 09:00 UTC'; }

wftui user add author
wftui user add lena
wftui user add rita --group reviewers
wftui grant author write /content
wftui grant rita write /content
model once '[{participant: reviewers}, {process: activate}]'
model twice '[{participant: lena}, {participant: reviewers}, {process: activate, args: {assets: true}}]'
model retire '[{participant: lena}, {participant: reviewers}, {process: deactivate}]'
model idle '[{process: noop}]'

# Two pages are approved once, each with an asset. One of those is edited since.
echo Bytes > upload.txt
for name in kept edited; do
	wftui --as author import upload.txt --to /content/dam/$name.txt --no-launchers
	edit author /content/dam/$name.txt Approved
	page $name Approved
	wftui --as author content add /content/site/$name/jcr:content/image sling:resourceType=image fileReference=/content/dam/$name.txt
	request twice $name
done
wftui --as lena task complete 1.1
wftui --as lena task complete 2.1
edit author /content/dam/edited.txt Unseen

# A withdrawal is approved once.
page retired Retired
request retire retired
wftui --as lena task complete 3.1
wftui start publish_example /content/site/retired

# A page is scheduled with its file, and both are changed since.
page pinned Pinned
file /content/site/pinned/price.txt 10
schedule pinned
edit author /content/site/pinned Later
wftui content rm /content/site/pinned/price.txt --yes
file /content/site/pinned/price.txt 20

# A correction is published after a page is scheduled.
page corrected Wrong
schedule corrected
edit author /content/site/corrected Right
wftui start publish_example /content/site/corrected

# Only a launcher has seen that a reviewer edited two pages. One was published since.
echo '{id: on-edit, event: modified, glob: /content/site/(shared|settled), model: idle}' > launcher.yaml
wftui launcher save launcher.yaml
for name in shared settled; do
	page $name First
	edit rita /content/site/$name Second
done
wftui start publish_example /content/site/settled
for name in shared settled; do
	edit author /content/site/$name Third
	request once $name
done

wftui backup waiting.tar.zst
