package history

import "errors"

// Sync brings in the spool and writes the record of each build whose recorder died.
func (s *Store) Sync() error {
	err := s.bringIn()
	logs, openErr := openFolder(s.root.Logs(), false)
	if openErr != nil {
		return err
	}
	defer logs.close()
	s.dropUntold(logs)
	for _, id := range logs.ids(queueDir, newExt) {
		if r, loadErr := logs.load(id); loadErr == nil && r.unfinished && !r.Running() {
			err = errors.Join(err, logs.save(id+recordExt, s.complete(r)))
		}
	}
	return err
}
