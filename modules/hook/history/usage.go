package history

// Usage is how much the store holds, and when it will go.
type Usage struct {
	Builds int `json:"builds"`
	// Bytes is the size of the builds' files, which MaxBytes caps.
	Bytes         int64 `json:"bytes"`
	IndexBytes    int64 `json:"index_bytes"`
	MaxBytes      int64 `json:"max_bytes"`
	Pinned        int   `json:"pinned"`
	PinnedBytes   int64 `json:"pinned_bytes"`
	RetentionDays int   `json:"retention_days"`
	// Expiring has today, which includes what is overdue, and the next seven days.
	Expiring []Expiry `json:"expiring"`
	// Largest lists the ten builds with the largest logs, of those that are 100 KB or more.
	Largest []Summary `json:"largest"`
}

// Expiry is what expires on one day.
type Expiry struct {
	Date   string `json:"date"`
	Builds int    `json:"builds"`
	Bytes  int64  `json:"bytes"`
}

// Usage returns the store's size, and what expires on each of the next days.
func (s *Store) Usage() (*Usage, error) {
	type group struct {
		Expiry
		pinned bool
	}
	var groups []group
	u := &Usage{MaxBytes: s.maxStore(), RetentionDays: s.cfg.RetentionDays, Expiring: make([]Expiry, 1+7)}
	err := s.query(func(x *index) (err error) {
		groups, err = collect(x, func(g *group) []any { return []any{&g.Date, &g.pinned, &g.Builds, &g.Bytes} },
			`SELECT day, pinned, sum(builds), sum(disk_bytes) FROM days GROUP BY day, pinned`)
		if err != nil {
			return err
		}
		u.Largest, err = x.summaries(`WHERE log_bytes >= 100000 ORDER BY log_bytes DESC LIMIT ?`, rankingSize)
		if err != nil {
			return err
		}
		return x.db.QueryRow(`SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`).Scan(&u.IndexBytes)
	})
	if err != nil {
		return nil, err
	}
	for _, g := range groups {
		u.Builds += g.Builds
		u.Bytes += g.Bytes
		if g.pinned {
			u.Pinned += g.Builds
			u.PinnedBytes += g.Bytes
		}
	}
	for i := range u.Expiring {
		date := s.now().AddDate(0, 0, i)
		expiry, started := &u.Expiring[i], localDate(s.cutoff(date))
		expiry.Date = localDate(date)
		for _, g := range groups {
			if !g.pinned && (g.Date == started || i == 0 && g.Date < started) {
				expiry.Builds += g.Builds
				expiry.Bytes += g.Bytes
			}
		}
	}
	return u, nil
}
