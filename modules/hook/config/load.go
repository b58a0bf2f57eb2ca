package config

import (
	"errors"
	"fmt"
	"os"
)

// Load reads config.toml, then the plugin options of the conversation that this process belongs to.
// The Config is usable even with an error, which names each key that was ignored and its line.
func Load(root Root) (Config, error) {
	cfg := Default()
	err := cfg.read(root.ConfigFile())
	if session := os.Getenv(SessionVariable); session != "" {
		err = errors.Join(err, cfg.read(root.SessionFile(session, optionsSuffix)))
	}
	return cfg, err
}

func (c *Config) read(path string) error {
	f, err := readFile(path)
	if err != nil {
		c.Damaged = true
		return err
	}
	var faults []error
	for _, e := range f.entries {
		if err := c.assign(e.key(), f.value(e)); err != nil {
			faults = append(faults, fmt.Errorf("%s line %d: %w", path, f.line(e), err))
		}
	}
	return errors.Join(faults...)
}

func (c *Config) assign(key string, value any) error {
	if table, inline := value.(map[string]any); inline {
		var faults []error
		for name, value := range table {
			faults = append(faults, c.assign(key+"."+name, value))
		}
		return errors.Join(faults...)
	}
	setting, err := c.Lookup(key)
	if err != nil {
		return err
	}
	if err = setting.assign(value); err != nil {
		c.Damaged = true
	}
	return err
}
