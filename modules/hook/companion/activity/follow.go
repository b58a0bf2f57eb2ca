package activity

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/buildtrim/buildtrim/modules/hook/transcript"
)

// maxFollowed is how many conversations a Follower remembers.
const maxFollowed = 8

// Follower reads conversations, and of one that it has read before, only what has been added. The zero value is
// ready, and is safe for concurrent use.
type Follower struct {
	mu       sync.Mutex
	followed map[string]*progress // by the transcript's path
}

// progress is how far a conversation and its subagents have been read.
type progress struct {
	work
	agents map[string]*agent // by the transcript's path
}

func (f *Follower) tally(path string) (*Conversation, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	p := f.followed[path]
	if p == nil || !p.canGoOn() {
		if f.followed == nil || len(f.followed) == maxFollowed {
			f.followed = map[string]*progress{}
		}
		p = &progress{work{tools: map[string]Tool{}, files: map[string]File{}}, map[string]*agent{}}
		f.followed[path] = p
	}
	return p.catchUp(path)
}

// canGoOn reports whether every transcript is as it was, or has grown after a whole line.
func (p *progress) canGoOn() bool {
	for path, a := range p.agents {
		info, err := os.Stat(path)
		if err != nil || info.Size() < a.size || info.Size() > a.size && a.offset < a.size {
			return false
		}
	}
	return true
}

func (p *progress) read(path string, subagent bool) (*agent, error) {
	if p.agents[path] == nil {
		p.agents[path] = &agent{work: &p.work, subagent: subagent, calls: map[string]transcript.Entry{}}
	}
	return p.agents[path], p.agents[path].read(path)
}

// catchUp returns the conversation so far, which later reads do not change.
func (p *progress) catchUp(path string) (*Conversation, error) {
	main, err := p.read(path, false)
	if err != nil {
		return nil, err
	}
	c := main.Conversation
	for _, found := range transcript.Subagents(path) {
		sub, err := p.read(found.Path, true)
		if err != nil {
			c.Unreadable++
		}
		total := Subagent{Type: found.Type, Description: found.Description}
		for _, turn := range sub.Turns {
			total.Started = cmp.Or(total.Started, turn.Started)
			total.Duration += turn.Duration
			total.Calls += turn.Calls
			total.Output += turn.Output
		}
		c.Subagents = append(c.Subagents, total)
		c.Unreadable += sub.Unreadable
	}
	slices.SortStableFunc(c.Subagents, func(a, b Subagent) int { return a.Started.Compare(b.Started) })
	c.Turns, c.Tasks = slices.Clone(c.Turns), slices.Clone(p.tasks)
	c.Tools = slices.SortedFunc(maps.Values(p.tools), func(a, b Tool) int {
		return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Name, b.Name))
	})
	c.Files = slices.SortedFunc(maps.Values(p.files), func(a, b File) int {
		return cmp.Or(b.Edits-a.Edits, b.Reads-a.Reads, cmp.Compare(a.Path, b.Path))
	})
	return &c, nil
}
