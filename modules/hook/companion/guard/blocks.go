package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

const blockLife = 30 * 24 * time.Hour

// Block is a tool call that was denied.
type Block struct {
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	Tool    string    `json:"tool"`
	Rule    string    `json:"rule"`
	// Subject is the start of the command, or the file, with secrets masked.
	Subject string `json:"subject"`
}

// blockDir holds a file of JSON lines for each day, so that hooks only append and expiry only deletes.
func blockDir(root config.Root) string { return root.Join("companions", "blocks") }

func expireBlocks(root config.Root) { companion.Expire(blockDir(root), blockLife) }

func record(root config.Root, block Block) error {
	expireBlocks(root)
	if err := os.MkdirAll(blockDir(root), 0o700); err != nil {
		return err
	}
	path := filepath.Join(blockDir(root), block.Time.UTC().Format(time.DateOnly)+".jsonl")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(block), file.Close())
}

// Blocks returns a conversation's blocks of the last 30 days, oldest first.
func Blocks(root config.Root, session string) ([]Block, error) {
	days, err := os.ReadDir(blockDir(root))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var blocks []Block
	for _, day := range days {
		data, readErr := os.ReadFile(filepath.Join(blockDir(root), day.Name()))
		err = errors.Join(err, readErr)
		for line := range bytes.Lines(data) {
			var b Block
			if json.Unmarshal(line, &b) == nil && b.Session == session && time.Since(b.Time) <= blockLife {
				blocks = append(blocks, b)
			}
		}
	}
	return blocks, err
}
