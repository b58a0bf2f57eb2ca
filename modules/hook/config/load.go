package config

import (
	"errors"
	"io/fs"
	"os"

	"github.com/pelletier/go-toml/v2"
)

// Load reads the settings. The Config is usable even with an error, which says what was ignored.
func Load(root Root) (Config, error) {
	cfg := Default()
	data, err := os.ReadFile(root.ConfigFile())
	if errors.Is(err, fs.ErrNotExist) {
		return cfg, nil
	}
	if err == nil {
		err = toml.Unmarshal(data, &cfg)
	}
	if err != nil {
		return Default(), err
	}
	return cfg, nil
}
