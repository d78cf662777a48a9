#!/bin/sh
# Makes moved.tar.zst in an empty directory, with the first release as `wftui`.
set -e
export WFTUI_DATA=workspace
model() { echo "{id: $1, starters: [everyone], steps: $2}" > model.yaml; wftui model sync model.yaml; }
page() { wftui --as author content add "/content/site/$1" --type cq:Page "jcr:title=$2"; }
move() { wftui --as author content mv "/content/site/$1" "/content/site/$2"; }
request() { wftui --as author start "$1" "/content/site/$2"; }

wftui user add author
wftui user add lena
wftui user add rita --group reviewers
wftui user add rob --group reviewers
wftui grant author write /content
wftui grant rita write /content/dam
model once '[{participant: reviewers}, {process: activate}]'
model twice '[{participant: lena}, {participant: reviewers}, {process: activate}]'
model legal '[{participant: lena}, {or: [{route: Approve, steps: [{process: activate}]}, {route: Reject, steps: []}]}]'
model retire '[{wait: 1h}, {process: deactivate}]'

# A page is moved between its two approvals.
page approved Approved
request twice approved
wftui --as lena task complete 1.1
move approved approved-2

# A refused page is moved, and another takes its path. A third has its content, and has been approved.
page refused Same
request legal refused
wftui --as lena task complete 2.1 --route Reject
page twin Same
request legal twin
wftui --as lena task complete 3.1 --route Approve
move refused refused-2
page refused Successor

# A page that is to be withdrawn is moved to where another is live.
page home Home
page retired Retired
wftui start publish_example /content/site/home
wftui start publish_example /content/site/retired
request retire retired
move home home-2
move retired home

# A step is the last to edit an upload.
echo Upload > upload.txt
wftui --as rita import upload.txt --to /content/dam/site/upload.txt

wftui backup moved.tar.zst
