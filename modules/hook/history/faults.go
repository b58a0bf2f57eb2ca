package history

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

const (
	faultsFile = "faults.jsonl"
	// spooledFaults lies in a spool's queue, where the hook notices it.
	spooledFaults = queueDir + "/" + faultsFile
	maxFaults     = 20
	maxFaultText  = 500
)

// Fault is something that went wrong inside buildtrim and was kept from disturbing a build.
type Fault struct {
	// Time is when it last happened.
	Time    time.Time `json:"time"`
	Message string    `json:"message"`
	Count   int       `json:"count"`
}

// Fault keeps err for doctor to report. It does nothing with nil, and gives up if there is nowhere to write.
func (s *Store) Fault(err error) {
	if err == nil {
		return
	}
	f, err := s.write(func(f *folder) error {
		return f.addFaults(Fault{Time: s.now(), Message: err.Error(), Count: 1})
	})
	if err == nil {
		f.close()
	}
}

// Faults returns the latest distinct faults, oldest first. They are forgotten when builds of their age are.
func (s *Store) Faults() []Fault {
	all := s.folders()
	defer all.close()
	var faults []Fault
	for _, f := range all {
		faults = append(faults, f.faults()...)
	}
	return slices.DeleteFunc(faults, func(f Fault) bool { return s.Expires(f.Time).Before(s.now()) })
}

func (f *folder) faultsName() string {
	if f.spool {
		return spooledFaults
	}
	return faultsFile
}

func (f *folder) faults() []Fault {
	data, _ := f.read(f.faultsName(), megabyte)
	var faults []Fault
	for line := range bytes.Lines(data) {
		var fault Fault
		if json.Unmarshal(line, &fault) == nil {
			faults = append(faults, fault)
		}
	}
	return faults
}

// addFaults rewrites the file. Of faults at the same instant one may be lost, which is better than a lock.
func (f *folder) addFaults(more ...Fault) error {
	faults := f.faults()
	for _, fault := range more {
		fault.Message = oneLine(strings.ReplaceAll(fault.Message, "\n", "; "), maxFaultText)
		if i := slices.IndexFunc(faults, func(old Fault) bool { return old.Message == fault.Message }); i >= 0 {
			fault.Count += faults[i].Count
			faults = slices.Delete(faults, i, i+1)
		}
		faults = append(faults, fault)
	}
	var data []byte
	for _, fault := range faults[max(len(faults)-maxFaults, 0):] {
		line, err := encode(fault)
		if err != nil {
			return err
		}
		data = append(data, line...)
	}
	_ = f.root.Mkdir(queueDir, 0o700)
	return f.replace(f.faultsName(), data)
}

func (f *folder) adoptFaults(spool *folder) {
	if faults := spool.faults(); len(faults) == 0 || f.addFaults(faults...) == nil {
		_ = spool.root.Remove(spooledFaults)
	}
}
