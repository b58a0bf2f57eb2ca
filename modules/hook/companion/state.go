package companion

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/internal/atomicfile"
)

// stateLife is how long the state of an idle conversation is kept.
const stateLife = 7 * 24 * time.Hour

func (e Env) statePath(name, session string) string {
	return e.Root.Join("companions", "state", name+"-"+url.PathEscape(session)+".json")
}

// Load returns what was saved under a name for a conversation, or the zero T if that is missing or damaged.
func Load[T any](env Env, name, session string) T {
	var state T
	data, err := os.ReadFile(env.statePath(name, session))
	if err != nil || json.Unmarshal(data, &state) != nil {
		return *new(T)
	}
	return state
}

// Save keeps a companion's state from one event of a conversation to the next.
func Save(env Env, name, session string, state any) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	path := env.statePath(name, session)
	if _, err := os.Stat(path); err != nil {
		Expire(filepath.Dir(path), stateLife) // once a conversation is often enough
	}
	return atomicfile.Write(path, data, 0o600)
}

// Expire deletes the files in dir that were last written longer ago than life. One that resists is left
// for the next time.
func Expire(dir string, life time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > life {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
