// Package inbox searches, sorts and groups open tasks without reading their instances or their pages.
//
// All that it needs of a task is copied into an index, in the commit that changes the task or its page.
// The index is made of blocks, each for 64 consecutive instances, so that a query reads a few large
// records in place of very many small ones. A block has two records: its rows, which every query reads,
// and its texts, which only a search does.
//
// A query goes through all blocks and keeps the best page's worth. So any filter combines with any order,
// and opening or closing a task rewrites one block, however many orders there are.
//
// Secrets and page texts are kept apart, and count only for someone who may see them, so a search cannot
// probe them. Sorting by an uncopied variable or property, and searching past the first 4 KiB of a task's
// texts, read the instances and pages themselves.
package inbox
