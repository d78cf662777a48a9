package api

import (
	"fmt"
	"time"

	"github.com/wftui/wftui/core/text"
)

// Operations on users, groups, grants and tokens. Every change goes into the audit log.
var (
	AddUser      = declare[AddUserRequest, User]("user.add", Admins, Writes)
	ImportPeople = declare[ImportPeopleRequest, ImportedPeople]("user.import", Admins, Writes)
	ChangeUser   = declare[ChangeUserRequest, User]("user.change", Admins, Writes)
	ListUsers    = declare[SearchRequest, Page[User]]("user.list", Admins, Reads)
	ShowUser     = declare[NameRequest, UserDetail]("user.show", Users, Reads) // oneself; for administrators, anyone
	RemoveUser   = declare[NameRequest, Departure]("user.remove", Admins, Writes)
	AddKeys      = declare[AddKeysRequest, User]("user.key.add", Admins, Writes)
	RemoveKey    = declare[RemoveKeyRequest, User]("user.key.remove", Admins, Writes)
	SetAbsence   = declare[AbsenceRequest, User]("user.away", Users, Writes) // one's own; for administrators, anyone's
	AddGroup     = declare[AddGroupRequest, Group]("group.add", Admins, Writes)
	ChangeGroup  = declare[ChangeGroupRequest, Group]("group.change", Admins, Writes)
	ListGroups   = declare[SearchRequest, Page[Group]]("group.list", Admins, Reads)
	ShowGroup    = declare[NameRequest, GroupDetail]("group.show", Admins, Reads)
	RemoveGroup  = declare[NameRequest, Departure]("group.remove", Admins, Writes)
	AddGrant     = declare[Grant, Grant]("grant.add", Admins, Writes)
	RevokeGrant  = declare[Grant, Revoked]("grant.revoke", Admins, Writes)
	ListGrants   = declare[SearchRequest, Page[Grant]]("grant.list", Admins, Reads)
	CreateToken  = declare[CreateTokenRequest, Token]("token.create", Admins, Writes)
	ListTokens   = declare[ListTokensRequest, Page[Token]]("token.list", Admins, Reads)
	RevokeToken  = declare[TokenRequest, Token]("token.revoke", Admins, Writes)
	ListAudit    = declare[SearchRequest, Page[AuditEntry]]("audit.list", Admins, Reads)
)

// SearchRequest lists users, groups or grants by name, or the audit log newest first.
type SearchRequest struct {
	Search string `json:"search,omitempty"` // words, each part of any text of a row
	Paging
}

// NameRequest names a user or a group.
type NameRequest struct {
	Name string `json:"name"`
}

// Departure says what a removed user or group leaves behind.
type Departure struct {
	Name     string   `json:"name"`
	Warnings []string `json:"warnings"`
}

// User is a person or a service user.
type User struct {
	Name     string   `json:"name"`
	Email    string   `json:"email"`
	Service  bool     `json:"service"`
	Disabled bool     `json:"disabled"`
	Groups   []string `json:"groups"` // direct memberships
	Keys     []Key    `json:"keys"`
	Absence  *Absence `json:"absence"` // nil once it is over
	Notices  Notices  `json:"notices"`
}

// UserDetail adds what follows from a user's groups and from others' absences.
type UserDetail struct {
	User
	AllGroups   []string `json:"all_groups"`
	Grants      []Grant  `json:"grants"` // their groups' too
	StandsInFor []string `json:"stands_in_for"`
}

// Key is an SSH public key.
type Key struct {
	Fingerprint string `json:"fingerprint"`
	Type        string `json:"type"`
	Comment     string `json:"comment"`
}

// Absence lets a substitute act on a user's tasks from From until just before Until.
type Absence struct {
	Substitute string    `json:"substitute"`
	From       time.Time `json:"from"`
	Until      time.Time `json:"until"`
}

// AddUserRequest creates a user, and those of Groups that are missing.
type AddUserRequest struct {
	Name    string    `json:"name"`
	Email   string    `json:"email,omitempty"`
	Groups  []string  `json:"groups,omitempty"`
	Keys    []KeyFile `json:"keys,omitempty"`
	Service bool      `json:"service,omitempty"`
	// Inherit accepts the tasks, requests and decisions that a removed user of this name left behind.
	Inherit bool `json:"inherit,omitempty"`
}

// ChangeUserRequest changes what it names. Missing groups in Join are created.
type ChangeUserRequest struct {
	Name     string   `json:"name"`
	Email    *string  `json:"email,omitempty"`
	Disabled *bool    `json:"disabled,omitempty"`
	Join     []string `json:"join,omitempty"`
	Leave    []string `json:"leave,omitempty"`
}

// ImportPeopleRequest adds and updates the users or groups in a CSV table: all of them, or none.
type ImportPeopleRequest struct {
	Name   string `json:"name,omitempty"` // of the file, for messages
	Text   string `json:"text"`
	Groups bool   `json:"groups,omitempty"` // a row is a group, unless it has a type
	DryRun bool   `json:"dry_run,omitempty"`
}

// ImportedPeople counts users and groups.
type ImportedPeople struct {
	Users     int      `json:"users_added"`
	Groups    int      `json:"groups_added"`
	Changed   int      `json:"changed"`
	Unchanged int      `json:"unchanged"`
	Warnings  []string `json:"warnings"`
}

// Summary puts the counts into words.
func (p ImportedPeople) Summary() string {
	return fmt.Sprintf("%s and %s, %d changed, %d unchanged", text.Count(p.Users, "new user"), text.Count(p.Groups, "new group"), p.Changed, p.Unchanged)
}

// KeyFile is a .pub or authorized_keys file.
type KeyFile struct {
	Name string `json:"name,omitempty"` // for messages
	Text string `json:"text"`
}

// AddKeysRequest gives a user every key in some files.
type AddKeysRequest struct {
	User string    `json:"user"`
	Keys []KeyFile `json:"keys"`
}

// RemoveKeyRequest names one of a user's keys by its fingerprint or its comment.
type RemoveKeyRequest struct {
	User string `json:"user"`
	Key  string `json:"key"`
}

// AbsenceRequest replaces a user's absence. Times without a zone are the server's.
type AbsenceRequest struct {
	User       string `json:"user,omitempty"` // default: the caller
	Substitute string `json:"substitute,omitempty"`
	From       string `json:"from,omitempty"`  // the first day, or a time; default: now
	Until      string `json:"until,omitempty"` // the last day, a time, or a length such as 2w
	Clear      bool   `json:"clear,omitempty"`
}

// Group is a set of users and other groups.
type Group struct {
	Name    string   `json:"name"`
	Email   string   `json:"email"`   // a mailing list, which gets the group's mail instead of its members
	Groups  []string `json:"groups"`  // those that it is directly in
	Members []string `json:"members"` // direct ones
}

// GroupDetail adds what follows from nesting.
type GroupDetail struct {
	Group
	People []string `json:"people"` // the enabled users in it, at any depth
	Grants []Grant  `json:"grants"` // those of the groups above it too
}

// AddGroupRequest creates a group, and those of Groups that are missing.
type AddGroupRequest struct {
	Name    string   `json:"name"`
	Email   string   `json:"email,omitempty"`
	Groups  []string `json:"groups,omitempty"`
	Members []string `json:"members,omitempty"`
}

// ChangeGroupRequest changes a group's address, and adds or removes users and groups.
type ChangeGroupRequest struct {
	Name   string   `json:"name"`
	Email  *string  `json:"email,omitempty"`
	Add    []string `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
}

// Right is what a grant allows. Every right includes read, and publish includes write.
type Right string

// The rights.
const (
	ReadRight    Right = "read"
	WriteRight   Right = "write"
	PublishRight Right = "publish"
	ManageRight  Right = "manage"
	AuditRight   Right = "audit"
)

// Grant is a user's or group's right on a subtree.
type Grant struct {
	Principal string `json:"principal"`
	Right     Right  `json:"right"`
	Path      string `json:"path"`
}

// Revoked lists the grants that went: the one named, and stronger ones on the same path.
type Revoked struct {
	Grants   []Grant  `json:"grants"`
	Warnings []string `json:"warnings"` // what still gives the principal that right
}

// Token signs a user in over HTTP.
type Token struct {
	ID      string     `json:"id"`
	User    string     `json:"user"`
	Label   string     `json:"label"`
	Created time.Time  `json:"created"`
	Expires *time.Time `json:"expires"`
	Expired bool       `json:"expired"`
	Secret  string     `json:"token,omitempty"` // only in CreateToken's answer; it is not stored
}

// CreateTokenRequest makes a token with all of a user's rights.
type CreateTokenRequest struct {
	User     string `json:"user,omitempty"` // default: the caller
	Label    string `json:"label,omitempty"`
	Lifetime string `json:"lifetime,omitempty"` // such as 90d; default: until it is revoked
}

// ListTokensRequest lists everyone's tokens, or one user's.
type ListTokensRequest struct {
	User string `json:"user,omitempty"`
	SearchRequest
}

// TokenRequest names a token by its id.
type TokenRequest struct {
	ID string `json:"id"`
}

// AuditEntry is one administrative action.
type AuditEntry struct {
	Number uint64    `json:"number"` // 1 for the first, without gaps
	Time   time.Time `json:"time"`
	User   string    `json:"user"`
	Actor  string    `json:"actor,omitempty"` // the administrator who acted as User
	Action string    `json:"action"`
	Target string    `json:"target"`
	Detail string    `json:"detail"`
}
